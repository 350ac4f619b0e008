"""Finding the table in a file."""

import pytest

from core import InputError
from tests.data.reading_tools import contents, read, said

HEADER, ROWS = "town,size,rent\n", "Oslo,3,1.5\nRome,4,2.25\nOslo,9,8.5\nBern,5,0.5\n"
CLEAN = HEADER + ROWS
TABLE = {"town": ["Oslo", "Rome", "Oslo", "Bern"], "size": [3, 4, 9, 5], "rent": [1.5, 2.25, 8.5, 0.5]}

SAME_TABLE = {
    "clean": (CLEAN, ""),
    "windows line ends": (CLEAN.replace("\n", "\r\n"), ""),
    "old mac line ends": (CLEAN.replace("\n", "\r"), ""),
    "no last line end": (CLEAN.rstrip(), ""),
    "byte-order mark": ("\ufeff" + CLEAN, ""),
    "ctrl-z": (CLEAN + "\x1a", ""),
    "tabs": (CLEAN.replace(",", "\t"), ""),
    "bars": (CLEAN.replace(",", "|"), ""),
    "aligned with spaces": ("  " + CLEAN.replace(",", "   "), ""),
    "semicolons and decimal commas": (CLEAN.replace(",", ";").replace(".", ","), "comma as the decimal mark"),
    "space after the separator": (CLEAN.replace(",", ", "), ""),
    "single quotes": (CLEAN.replace("Oslo", "'Oslo'").replace("Rome", "'Rome'").replace("Bern", "'Bern'"), ""),
    "code fence": (f"```csv\n{CLEAN}```\n", ""),
    "markdown table": (
        "".join(f"| {line.replace(',', ' | ')} |\n" for line in (HEADER + "---,---,---\n" + ROWS).splitlines()),
        "2 empty columns",
    ),
    "sep line": ("sep=;\n" + CLEAN.replace(",", ";"), "sep="),
    "title": ("Rents in 2024\n\n" + CLEAN, "Skipped 1 row above the table, from “Rents in 2024”"),
    "padded title": (",,\nRents,,\n,,\n" + CLEAN, "Skipped 1 row above"),
    "title with commas": ("Rents, by town, in 2024\n\n" + CLEAN, "Skipped 1 row above"),
    "export details": ("Report,Rents\nExported,2024-01-05\nRows,4\n" + CLEAN, "Skipped 3 rows above"),
    "padded export details": ("Report:,Rents,\nRows:,4,\n\n" + CLEAN, "Skipped 2 rows above"),
    "comments": ("# made by a tool, v2, today\n# units: none\n" + CLEAN, "Skipped 2 rows above"),
    "long preamble": ("Some words\n" * 40 + CLEAN, "Skipped 40 rows above"),
    "group names": (",Flat,\n" + CLEAN, "Skipped 1 row above"),
    "full group names": ("Flat,Flat,Flat\n" + CLEAN, "Skipped 1 row above"),
    "units": (HEADER + ",rooms,kEUR\n" + ROWS, "1 row of units"),
    "units in brackets": (HEADER + "[-],[m2],[EUR]\n" + ROWS, "1 row of units"),
    "empty rows": (CLEAN.replace("Rome", "\n,,\n  \nRome") + ",,\n\n", "Skipped 3 empty rows"),
    "empty row under the header": (HEADER + "\n" + ROWS, "Skipped 1 empty row"),
    "empty columns": ("".join(f",{line},\n" for line in CLEAN.splitlines()), "Skipped 2 empty columns"),
    "separator closing the data rows": (HEADER + ROWS.replace("\n", ",\n"), "1 empty column"),
    "total": (CLEAN + "Total,21,12.75\n", "1 row of totals (row 6)"),
    "total without a label": (CLEAN + ",21,12.75\n", "1 row of totals"),
    "total and mean": (CLEAN + "\nSumme,21,12.75\nAverage,5.25,3.19\n", "2 rows of totals"),
    "subtotals": (
        HEADER + "Oslo,3,1.5\nRome,4,2.25\nSubtotal,7,3.75\nOslo,9,8.5\nBern,5,0.5\nSubtotal,14,9\nTotal,21,12.75\n",
        "3 rows of totals",
    ),
    "footnotes": (CLEAN + "Total,21,12.75\nSource: a survey, 2024\n* provisional\n", "2 rows of notes"),
    "row count": (CLEAN + "(4 rows)\n", "1 row of notes"),
    "files joined": (CLEAN.replace("Bern", HEADER + "Bern"), "1 row repeating the header (row 5)"),
    "stray separator": (CLEAN.replace("Bern", "Paris, Texas,2,1.0\nBern"), "more cells than there are columns"),
}


@pytest.mark.parametrize(("text", "note"), SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_file_as_saved_gives_the_clean_table(text, note):
    table = read(text)
    assert contents(table) == TABLE
    assert note in said(table)
    assert table.questions == []


def test_a_clean_file_needs_no_notes_and_has_plain_types():
    table = read(CLEAN)
    assert table.notes == []
    assert list(map(str, table.frame.dtypes)) == ["str", "int64", "float64"]
    assert (table.read_as.separator, table.read_as.header_row, table.read_as.encoding) == (",", 1, "utf-8")


@pytest.mark.parametrize(
    "text",
    [ROWS, "1,?,3\n4,5,6\n7,8,9\n", "a,x,yes\nb,y,no\na,y,yes\nb,x,no\n", "A title\n" + ROWS, "1\n2\n3\n4\n"],
)
def test_a_file_without_a_header_keeps_its_first_row(text):
    table = read(text)
    assert table.frame.columns[0] == "column 1"
    assert len(table.frame) == len(text.removeprefix("A title\n").splitlines())
    assert table.read_as.header_row == 0


@pytest.mark.parametrize(
    "text",
    [
        "country,2019,2020\nA,5,6\nB,7,8\n",
        "0,1,2\n" + "5.5,6,1\n7.5,8,0\n" * 3,
        "400,402.5,405,kind\n" + "0.5,0.1,0.3,a\n0.2,0.9,0.1,b\n" * 8,
        "shop,2024-01-01,2024-02-01\nA,5,6\nB,7,8\n",
        "x,y\nyes,no\nno,no\n",
        "a,b\n1,2\n",
        "a,b,c,d\n" + "a,a,b,d\nc,b,c,a\nd,d,a,b\n" * 2,
        "x\n1\n2\n",
        "id,1,2,3,4,5,6\n1,5,6,7,8,9,1\n2,3,4,1,2,2,2\n",
    ],
)
def test_a_header_is_found_even_if_it_looks_like_data(text):
    assert list(read(text).frame) == text.split("\n")[0].split(",")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + "Total,2,1.5\n",
        CLEAN + "Total Recall,40,99.5\n",
        CLEAN + "Lima,,\n",
        CLEAN + "Lima\n",
        CLEAN + ",2,1.5\n",
        HEADER + "Lima,,\n" + ROWS,
        HEADER + "Lima,?,?\n" + ROWS,
        HEADER + "Lima,many,1.5\n" + ROWS,
        "town,size,kind\nLima,many,flat\nOslo,3,flat\nRome,4,house\nBern,5,flat\n",
        "sex,n\nmale,1\nfemale,2\nTotal,3\nmale,4\nfemale,5\nTotal,9\n",
        "a,b,\nx,y,\nz,w,note\n",
        "name,note,kind\nAnn,,x\nBob,tall,y\nCy,short,x\n",
    ],
)
def test_rows_that_only_resemble_titles_units_or_totals_are_kept(text):
    table = read(text)
    assert (len(table.frame), table.read_as.header_row) == (len(text.splitlines()) - 1, 1)


def test_details_above_a_table_of_two_columns():
    assert contents(read("Device,T-100\nSamples,3\n\ntime,volts\n1,0.5\n2,0.7\n3,0.2\n4,0.1\n"))["time"] == [1, 2, 3, 4]


def test_short_rows_are_filled_with_blanks():
    table = read("a,b,c\n1,2\n3,4,5\n6\n7,8\n")
    assert contents(table) == {"a": [1, 3, 6, 7], "b": [2, 4, None, 8], "c": [None, 5, None, None]}
    assert "3 short rows" in said(table)


def test_names_are_trimmed_filled_and_distinct():
    table = read(' a ,a,,a (2),"two\nlines"\n1,2,3,4,5\n6,7,8,9,0\n')
    assert list(table.frame) == ["a", "a (3)", "unnamed 3", "a (2)", "two lines"]
    assert contents(table)["a (2)"] == [4, 9]


def test_group_names_tell_repeated_names_apart():
    table = read("Town,2023 rent,,2024 rent,\n,low,high,low,high\nOslo,1,2,3,4\nRome,5,6,7,8\nBern,1,3,5,7\n")
    assert list(table.frame) == ["Town", "2023 rent low", "2023 rent high", "2024 rent low", "2024 rent high"]


@pytest.mark.parametrize("header", ["size,rent", ",size,rent"])
def test_row_names_do_not_shift_the_header(header):
    table = read(header + "\n1,30,5\n2,40,6\n3,50,9\n")
    assert contents(table) == {"unnamed 1": [1, 2, 3], "size": [30, 40, 50], "rent": [5, 6, 9]}
    assert table.features == ["size", "rent"]


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ('n,t\n1,"a, ""b"""\n2,"two\nlines"\n', ['a, "b"', "two\nlines"]),
        ('n, t\n1, "a, b"\n2, "c"\n', ["a, b", "c"]),
        ('n,t\n1,5" nail\n2,7" nail\n', ['5" nail', '7" nail']),
        ("n,t\n1,'tis\n2,boys'\n3,it's\n", ["'tis", "boys'", "it's"]),
        ('n,t\n1,"say \\"hi\\", ok"\n2,"b"\n', ['say "hi", ok', "b"]),
        ('n,t\n1,"C:\\a\\"\n2,"D:\\b\\"\n', ["C:\\a\\", "D:\\b\\"]),
        ('n,t\n1,"open\n2,b\n3,c\n', ['"open', "b", "c"]),
        ('n,t\n1,"open\n2,b', ['"open', "b"]),
        ('n\tt\n1\t"open\n2\tb\n3\t"c\n4\td\n', ['"open', "b", '"c', "d"]),
        ('n,t\n1,"Dear Ann,\nwell, yes\nbye"\n2,b\n', ["Dear Ann,\nwell, yes\nbye", "b"]),
        ("n,t\n1," + "x" * 300_000 + "\n2,b\n3\n", ["x" * 300_000, "b", None]),
    ],
    ids=range(11),
)
def test_quotation_marks(text, cells):
    assert contents(read(text))["t"] == cells


def test_an_open_quotation_mark_that_cannot_be_mended_is_refused():
    with pytest.raises(InputError, match="opens in row 3"):
        read('n,t,u\n1,"a,b",x\n2,"open,y\n3,c,z\n4,d,z\n5,"e,f",z\n')


def test_many_rows_that_are_too_long_are_refused():
    with pytest.raises(InputError, match="rows 3 and 5"):
        read("a,b\nx,1\ny,z,2\nw,3\nu,v,4\n")


def test_the_header_row_and_the_separator_can_be_chosen():
    assert list(read("x,y,z\n" + CLEAN, header_row=2).frame) == list(TABLE)
    assert contents(read("1,2\n3,4\n", header_row=1)) == {"1": [3], "2": [4]}
    assert contents(read("a,b\nc,d\n", header_row=0)) == {"column 1": ["a", "c"], "column 2": ["b", "d"]}
    assert contents(read("a:b,c\n1:x,y\n", separator=":")) == {"a": [1], "b,c": ["x,y"]}
    with pytest.raises(InputError, match="no row 9"):
        read(CLEAN, header_row=9)


def test_commas_in_every_line_do_not_beat_another_separator():
    assert contents(read("size, in m|town\n1,5|Oslo\n2,5|Rome\n")) == {
        "size, in m": [1.5, 2.5],
        "town": ["Oslo", "Rome"],
    }


def test_one_column():
    assert contents(read("town\nNew York\nOslo\nSan Jose\n")) == {"town": ["New York", "Oslo", "San Jose"]}
    assert contents(read("rent\n1,5\n2,25\n3\n")) == {"rent": [1.5, 2.25, 3]}


def test_a_large_file_with_a_short_row_in_the_middle():
    table = read(HEADER + ROWS * 20_000 + "Lima,7\n" + ROWS * 20_000)
    assert (len(table.frame), contents(table)["rent"][79_999:80_002]) == (160_001, [0.5, None, 1.5])


def test_a_large_file_with_ragged_ends():
    table = read("Rents\n\n" + HEADER + ROWS * 20_000 + "Source: a survey\n")
    assert (len(table.frame), table.frame["size"].sum()) == (80_000, 21 * 20_000)
