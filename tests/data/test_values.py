"""What a column's cells mean."""

import copy

import pytest

from tests.data.reading_tools import contents, dates, read, read_column, said

MANY = [str(number) for number in range(100, 140)]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,5", "2,25", "3"], [1.5, 2.25, 3]),
        (["1,234.5", "1,000", "7"], [1234.5, 1000, 7]),
        (["1.234,5", "1.000", "7"], [1234.5, 1000, 7]),
        (["1.234.567", "1.000"], [1234567, 1000]),
        (["1\u00a0234,5", "2\u202f000", "1 000"], [1234.5, 2000, 1000]),
        (["1'234.5", "1,23,456"], [1234.5, 123456]),
        (["19,582", "472"], [19582, 472]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["$1,200 ", "-$5", "$-6", "($7.50)", "$ (8)"], [1200, -5, -6, -7.5, -8]),
        (["12,50 €", "3 €"], [12.5, 3]),
        (["12.5%", "-3 %"], [12.5, -3]),
        (["5 kg", "7.5kg", "8"], [5, 7.5, 8]),
        (["1 year", "2 years"], [1, 2]),
        (["−7.5", "7-", "+2", "１２", "1E3", ".5", "5."], [-7.5, -7, 2, 12, 1000, 0.5, 5]),
        (["1", "?", "n/a", "#DIV/0!", "  ", "NA", "-", "None", "2"], [1, *[None] * 7, 2]),
        (["1.5", "inf", "2.5", "3.5", "NaN"], [1.5, None, 2.5, 3.5, None]),
        (["1.5", "1e999"], [1.5, None]),
        ([*MANY, "refused", "5k", "tbc"], [*range(100, 140), None, None, None]),
        ([f"{cell} kg" for cell in MANY] + ["5 lb"], [*range(100, 140), None]),
        (["0.1", "0.30000000000000004", "1e-320"], [0.1, 0.30000000000000004, 1e-320]),
    ],
)
def test_numbers(cells, numbers):
    table = read_column(cells)
    assert contents(table)["v"] == numbers
    assert table.questions == []


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "120", "013"],
        ["12345678901234567891", "12345678901234567892"],
        ["9007199254740993", "5"],
        ["0x1F", "0x20"],
        ["0", "1", "2", "3+"] * 10,
        ["1", "2", "None of these"] * 10,
        ["1st", "2nd", "3rd"],
        ["1A", "2B", "3A"],
        ["1.2.3", "1.10.12", "2.0.1"],
        ["10.0.0.1", "10.0.0.2"],
        ["10-19", "20-29"],
        ["None", "Some", "Full"],
        ["NA", "EU", "null"],
        ["TRUE", "FALSE"],
        ["a", "A", "b"],
        ["AA", "Aa", "aa"],
        ["a.b", "x[0]", "it's", "$$$", "<=50K", "<b>x</b>", "![a](b.png)", "=1+1", "天气", "w" * 200],
    ],
)
def test_text_that_stays_as_it_is(cells):
    assert contents(read_column(cells))["v"] == cells


@pytest.mark.parametrize(
    ("late", "value"), [("007", "007"), ("1.5", 1.5), ("2,5", 2.5), ("?", None), ("9" * 20, "9" * 20), ("nan", None)]
)
def test_one_odd_cell_deep_in_a_column_is_seen(late, value):
    cells = [str(number) for number in range(5_000)]
    cells[3_333] = late
    assert contents(read_column(cells))["v"][3_333] == value


def test_blanked_words_are_listed_with_their_count():
    assert "Blanked “refused” and “tbc”, among the numbers in “v” (3 cells)" in said(
        read_column([*MANY, "refused", "tbc", "refused"])
    )


@pytest.mark.parametrize(
    ("separator", "cells"), [(";", ["1.234", "2.500"]), (";", ["1,234"]), ("\t", ["1.200", "950"])]
)
def test_a_number_that_reads_two_ways_is_asked_about(separator, cells):
    table = read_column(cells, separator)
    assert cells[0] in table.questions[0] and table.questions[0] in table.notes
    by_point, by_comma = (read_column(cells, separator, decimal=mark) for mark in ".,")
    assert by_point.questions == by_comma.questions == []
    assert contents(by_point)["v"][0] == float(cells[0].replace(",", ""))
    assert contents(by_comma)["v"][0] == float(cells[0].replace(".", "").replace(",", "."))


def test_another_column_settles_the_decimal_mark():
    table = read("a;b\n1.234;0,5\n2.500;1,75\n")
    assert contents(table) == {"a": [1234, 2500], "b": [0.5, 1.75]}
    assert (table.questions, table.read_as.decimal) == ([], ",")


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        *[
            (cell, "2024-01-31")
            for cell in (
                *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "31-Jan-24", "31 January 2024"),
                *("Jan 31, 2024", "Wednesday, January 31st, 2024", "2024年1月31日", "31JAN2024"),
            )
        ],
        ("2024-03", "2024-03-01"),
        ("Mar 2024", "2024-03-01"),
        ("31/12/85", "1985-12-31"),
        ("2024-01-31T08:30:15.25", "2024-01-31 08:30:15.250000"),
        ("2024-01-31T08:30:00Z", "2024-01-31 08:30:00"),
        ("2024-01-31 08:30:00-03:30", "2024-01-31 12:00:00"),
        ("1/31/2024 12:05 AM", "2024-01-31 00:05:00"),
        ("1/31/2024 1:05:09 pm", "2024-01-31 13:05:09"),
    ],
)
def test_dates(cell, moment):
    table = read_column([cell, "", "n/a"])
    assert contents(table)["v"] == dates(moment, None, None)
    assert table.frame["v"].dtype == "datetime64[us]"


def test_a_day_that_no_calendar_has_is_blanked_and_listed():
    table = read_column(["2023-02-27", "2023-02-28", "2023-02-29", "2023-03-01"])
    assert contents(table)["v"] == dates("2023-02-27", "2023-02-28", None, "2023-03-01")
    assert "“2023-02-29”" in said(table)


@pytest.mark.parametrize("cells", [["01/02/2024", "03/04/2024"], ["01/02/2024", "13/04/2024", "04/13/2024"]])
def test_day_and_month_are_never_guessed(cells):
    table = read_column(cells)
    assert contents(table)["v"] == cells
    assert "01/02/2024" in table.questions[0] and "v" not in table.features
    assert contents(read_column(cells, day_first=True))["v"][:1] == dates("2024-02-01")
    assert contents(read_column(cells, day_first=False))["v"][:1] == dates("2024-01-02")


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["01/02/2024", "13/04/2024"], "2024-02-01"),
        (["01/02/2024", "04/13/2024"], "2024-01-02"),
        (["01.02.2024", "03.04.2024"], "2024-02-01"),
        ([f"{month % 12 + 1}/1/{2020 + month // 12}" for month in range(1, 30)], "2020-02-01"),
        ([f"24-03-{day:02}" for day in range(1, 30)], "2024-03-01"),
    ],
)
def test_evidence_settles_the_date_order(cells, first):
    table = read_column(cells)
    assert (contents(table)["v"][:1], table.questions) == (dates(first), [])


def test_another_column_settles_the_date_order():
    table = read("start,end\n01/02/2024,13/02/2024\n03/04/2024,05/04/2024\n")
    assert (contents(table)["start"], table.read_as.day_first) == (dates("2024-02-01", "2024-04-03"), True)


@pytest.mark.parametrize("cell", ["45322", "20240131"])
def test_day_numbers_are_dates_only_if_they_are_called_so(cell):
    assert contents(read_column([cell], name="Order date"))["Order date"] == dates("2024-01-31")
    assert contents(read_column([cell], kinds=(("v", "date"),)))["v"] == dates("2024-01-31")
    assert contents(read_column([cell], name="update"))["update"] == [int(cell)]


def test_spellings_merge_into_the_commonest_and_can_stay_apart():
    cells = ["rain ", "Rain", "RAIN", "Rain", "caf\u00e9", "cafe\u0301", "Ｓｕｎ", "Sun", "Sun.", "Sun", "?", " "]
    table = read_column(cells)
    assert contents(table)["v"] == ["Rain"] * 4 + ["café"] * 2 + ["Sun"] * 4 + [None] * 2
    assert "Merged “RAIN” and “rain” into “Rain” in “v” (2 cells)" in said(table)
    assert table.merged == ["v"]
    spellings = table.frame.attrs["spellings"]
    assert spellings["v"] == {
        "rain ": "Rain",
        "RAIN": "Rain",
        "cafe\u0301": "café",
        "Ｓｕｎ": "Sun",
        "Sun.": "Sun",
        "?": None,
        " ": None,
    }
    assert copy.deepcopy(spellings) is spellings
    assert contents(read_column(cells, unmerged=("v",)))["v"][:3] == ["rain", "Rain", "RAIN"]


def test_single_letters_merge_only_as_answers():
    assert contents(read_column(["M", "m", "M", "F", "f", "F"]))["v"] == list("MMMFFF")
    assert "Kept “A” and “a” apart" in said(read_column(["a", "A", "b"]))


def test_a_merge_does_not_depend_on_the_order_of_rows():
    assert contents(read_column(["yes", "Yes"]))["v"] == contents(read_column(["Yes", "yes"]))["v"]


@pytest.mark.parametrize(("repeats", "reason"), [(1, "an identifier"), (6, None)])
def test_a_long_column_of_names(repeats, reason):
    names = [f"name {row % (120_000 // repeats)}" for row in range(120_000)]
    table = read("a,b,v\n" + "".join(f"1,2,{name} \n" for name in names))
    assert (table.frame["v"].tolist(), table.left_out.get("v")) == (names, reason)


def test_forced_kinds():
    kinds = (("code", "category"), ("zip", "number"), ("gone", "date"), ("empty", "number"), ("word", "category"))
    table = read("code,zip,empty,word\n1.50,007,,rain \n2,x,,RAIN\n", kinds=kinds)
    assert contents(table) == {"code": ["1.50", "2"], "zip": [7, None], "empty": [None] * 2, "word": ["rain ", "RAIN"]}
    assert table.frame["empty"].dtype == "float64"


@pytest.mark.parametrize("kind", ["number", "date", "category"])
@pytest.mark.parametrize("cells", [["1", "2"], ["x", "y"], ["2024-01-31"], ["31/01/2024"], ["", ""], ["1.234"]])
def test_any_column_takes_any_kind(cells, kind):
    table = read_column(cells, ";", kinds=(("v", kind),))
    assert table.frame["v"].dtype.kind in {"number": "if", "date": "M", "category": "O"}[kind]
