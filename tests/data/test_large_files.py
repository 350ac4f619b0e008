"""The one-pass reader of large files gives what the careful reader gives, or gives up."""

import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from core import read_table
from core.data import reading
from core.data.reading import blocks, columns
from core.data.reading.large import read_large
from core.data.table import ReadOptions

ROWS = 1_500
MAKERS = [
    lambda rng: str(rng.randint(-99, 10**6)),
    lambda rng: repr(rng.gauss(0, 1) * 10 ** rng.randint(-7, 7)),
    lambda rng: f"{rng.uniform(0, 99):.2f}",
    lambda rng: rng.choice(["1.5", "2", "", "NA", "?", '"3.25"', "-0.0"]),
    lambda rng: rng.choice(["rain", "Rain ", '"a,b"', '"say ""hi"""', '5" nail', "天气", "", '""', "?"]),
    lambda rng: f"2024-01-{rng.randint(10, 31)}",
    lambda rng: f"k{rng.random()}",
]
ODD_CELLS = ["007", "1.234", "9" * 17, "word", "1e999", " 5", "+5", "5.", "-", '"1,5"', "0x1F", '"5"x', "a\0", "1-2"]
ODD_LINES = ["", ",,,,,,", " , ,,,,,", "1,2", "1,2,3,4,5,6,7,8", "a,b,c,d,e,f,g", '1,2,3,4,"two\nlines",,', "1\r2"]


def rows_of(seed):
    rng = random.Random(seed)
    return [list("abcdefg"), *([make(rng) for make in MAKERS] for _ in range(ROWS))]


def saved(rows, end="\n"):
    return end.join(",".join(row) for row in rows).encode()


@pytest.fixture
def both_ways(monkeypatch):
    """Checks that they agree, and tells whether the quick way was taken."""
    monkeypatch.setattr(blocks, "_BLOCK", 0)

    def compare(data):
        careful = read_table(data)
        with monkeypatch.context() as patch:
            patch.setattr(reading, "_LARGE", 0)
            quick = read_table(data)
        pd.testing.assert_frame_equal(quick.frame, careful.frame, check_exact=True)
        assert (quick.notes, quick.left_out, quick.read_as) == (careful.notes, careful.left_out, careful.read_as)
        assert quick.frame.attrs == careful.frame.attrs
        return read_large(np.frombuffer(data, np.uint8), ReadOptions()) is not None

    return compare


def test_regular_files_take_the_quick_way(both_ways):
    rows = rows_of(0)
    assert both_ways(saved(rows))
    assert both_ways(b"\xef\xbb\xbf" + saved(rows, "\r\n") + b"\r\n\r\n")
    assert both_ways(b"A title\n\n" + saved(rows))
    assert both_ways(b"\xef\xbb\xbf" + saved(rows[1:]))
    assert both_ways(saved([row[:3] for row in rows]).replace(b",", b";").replace(b".", b","))


@pytest.mark.parametrize("cell", ODD_CELLS)
def test_an_odd_cell_that_the_sample_misses(both_ways, cell):
    rows = rows_of(1)
    rows[777][:3] = [cell] * 3
    both_ways(saved(rows))


@pytest.mark.parametrize("line", ODD_LINES)
def test_an_odd_line_is_left_to_the_careful_reader(both_ways, line):
    rows = rows_of(2)
    rows[777] = [line]
    assert not both_ways(saved(rows))


def test_a_total_or_another_encoding_is_left_to_the_careful_reader(both_ways):
    rows = [["town", "n"], *[["Oslo", "2"]] * ROWS]
    assert not both_ways(saved([*rows, ["Total", str(2 * ROWS)]]))
    assert not both_ways(saved([*rows[:777], ["Zürich", "1"], *rows[777:]]).decode().encode("cp1252"))
    names = [[f"town {row}", "2"] for row in range(4 * ROWS)]
    assert not both_ways(saved([rows[0], *names[:777], ["Zürich", "1"], *names[777:]]).decode().encode("cp1252"))


@pytest.mark.parametrize("odd", ["plain", " padded", "padded\u00a0", "#N/A", "NA", "", "x", "Zoë"])
def test_a_long_column_of_names_is_mended_like_any_other(monkeypatch, odd):
    names = [f"name {row:x}" for row in range(120_000)]
    names[77_777] = odd
    data = saved([["who", "n"], *([name, "1"] for name in names)])
    quick = read_table(data)
    monkeypatch.setattr(columns, "read_names", lambda cells, glance: None)
    careful = read_table(data)
    pd.testing.assert_frame_equal(quick.frame, careful.frame)
    assert (quick.notes, quick.left_out, quick.frame.attrs) == (careful.notes, careful.left_out, careful.frame.attrs)


def test_long_decimals_round_as_python_rounds_them():
    rng = random.Random(0)
    cells = []
    for _ in range(20_000):
        # As near as eighteen digits come to the midpoint of two floats.
        value = rng.uniform(1, 10) * 10 ** rng.randint(0, 15)
        midpoint, decimals = Fraction(value) + Fraction(np.spacing(value)) / 2, 18 - len(str(int(value)))
        digits = str(round(midpoint * 10**decimals))
        cells += [f"{digits[:-decimals]}.{digits[-decimals:]}", f"0.{digits}", f"0.0{digits}", repr(value / 10**15)]
    data = ("x,y\n" + "".join(f"{cell},1\n" for cell in cells)).encode()
    body = read_large(np.frombuffer(data, np.uint8), ReadOptions())
    assert body.columns["x"].values.tolist() == list(map(float, cells))
