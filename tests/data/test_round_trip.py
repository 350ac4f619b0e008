"""Random tables in random dialects read back, and arbitrary bytes give a table or a refusal."""

import csv
import datetime
import io
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, read_table
from tests.data.reading_tools import contents, read
from tests.data.test_formats import parquet, workbook

WORDS = ["rain", "New York", "it's", 'a "b"', "x,y", "p;q", "a|b", "two\nlines", "None", "Zürich", "天气", "=1+1", "#1"]
NAMES = ["a.b", "x[0]", "it's", "$$$", "<=50K", "<b>x</b>", "![a](b.png)", "größe", "size, in m", "n", "rate;day"]
DATE_FORMATS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]


def random_column(rng, rows, comma, blanks):
    """The values, and their cells."""
    kind = rng.choice(["whole", "decimal", "money", "date", "word", "code"])
    marks = str.maketrans(".,", ",.") if comma else {}
    if kind == "whole":
        values = [rng.randint(-500, 1_500) for _ in range(rows)]
        cells = list(map(str, values))
    elif kind == "decimal":
        values = [rng.uniform(-1, 1) * 10 ** rng.randint(-6, 6) for _ in range(rows)]
        cells = [repr(value).translate(marks) for value in values]
    elif kind == "money":
        values = [rng.randint(0, 10**9) / 100 for _ in range(rows)]
        form = rng.choice(["{:,.2f}", "${:,.2f}", "{:,.2f} €", "{:.2f}%"])
        cells = [form.format(value).translate(marks) for value in values]
    elif kind == "date":
        days = [datetime.date(2020, 1, 25) + datetime.timedelta(rng.randint(0, 900) * bool(row)) for row in range(rows)]
        form = rng.choice(DATE_FORMATS)
        values, cells = [("date", day.isoformat()) for day in days], [day.strftime(form) for day in days]
    elif kind == "code":
        values = cells = [f"{rng.randint(0, 999):05}" for _ in range(rows)]
    else:
        values = cells = rng.choices(rng.sample(WORDS, 3), k=rows)
    blank = rng.choice(["", "?"] if kind in ("word", "code") else ["", "?", "NA", "n/a", " "])
    gaps = {row for row in range(1, rows) if blanks and rng.random() < 0.15}
    return (
        [None if row in gaps else value for row, value in enumerate(values)],
        [blank if row in gaps else cell for row, cell in enumerate(cells)],
    )


def random_file(seed):
    rng = random.Random(seed)
    rows, comma = rng.choice([3, 8, 30, 200]), rng.random() < 0.4
    names = rng.sample(NAMES, rng.randint(2, 7))
    # Two full columns keep every row from being taken for an empty one or a footnote.
    columns = [random_column(rng, rows, comma, blanks=position > 1) for position in range(len(names))]
    writer = csv.writer(
        text := io.StringIO(),
        delimiter=rng.choice(",;\t|"),
        lineterminator=rng.choice(["\n", "\r\n"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    if rng.random() < 0.3:
        writer.writerows([["Monthly report"] + [""] * rng.choice([0, len(names) - 1]), []])
    writer.writerows([names, *zip(*(cells for _, cells in columns), strict=True)])
    if rng.random() < 0.3:
        writer.writerows([[], ["Source: our own survey"]])
    data = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]))
    return data, {name: values for name, (values, _) in zip(names, columns, strict=True)}


@pytest.mark.parametrize("batch", range(4))
def test_random_tables_in_random_dialects_read_back(batch):
    for seed in range(batch, 200, 4):
        data, expected = random_file(seed)
        assert contents(read_table(data)) == expected, seed


def table_or_refusal(data, **options):
    with suppress(InputError):
        table = read(data, **options)
        assert table.frame.size and table.frame.columns.is_unique
        assert set(map(str, table.frame.dtypes)) <= {"int64", "float64", "datetime64[us]", "str"}
        assert sorted([*table.features, *table.left_out]) == sorted(table.frame)


PIECES = [
    *(b",", b",", b";", b"\t", b"|", b"\n", b"\n", b"\r", b'"', b"'", b" ", b"\\", b"\0", b"\xff\xfe", b"\xe9", b"#"),
    *(b"1", b"0", b"2.5", b"1,234", b"e9", b"-", b"%", b"(", b")", b"a", b"A", b"?", b"Total", b"sep=", b"date"),
    *(b"2024-01-31", b"1/2/2024", b" 9:30", "é€１".encode()),
]
OPTIONS = {
    "separator": st.sampled_from(",; "),
    "header_row": st.integers(0, 3),
    "decimal": st.sampled_from(".,"),
    "encoding": st.sampled_from(["utf-8", "utf-16", "cp932"]),
    "day_first": st.booleans(),
    "kinds": st.tuples(st.tuples(st.sampled_from(["a", "column 1"]), st.sampled_from(["number", "date", "category"]))),
}


@settings(max_examples=500)
@given(
    st.binary(max_size=200) | st.lists(st.sampled_from(PIECES), max_size=60).map(b"".join),
    st.just({}) | st.fixed_dictionaries({}, optional=OPTIONS),
)
def test_arbitrary_bytes_give_a_table_or_a_refusal(data, options):
    table_or_refusal(data, **options)


@pytest.mark.parametrize(
    "data", [workbook(Sheet=[["a", "b"], [1, "x"], [2, "y"]]), parquet({"a": [1, 2], "b": ["x", "y"]})], ids=range(2)
)
def test_a_damaged_binary_file_gives_a_table_or_a_refusal(data):
    rng = random.Random(0)
    for _ in range(200):
        damaged = bytearray(data)
        damaged[rng.randrange(len(data))] = rng.randrange(256)
        table_or_refusal(bytes(damaged))
