"""Encodings, workbooks, Parquet, and the files that are refused."""

import datetime
import decimal
import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core import InputError, read_table
from tests.data.reading_tools import contents, dates, read, said


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def parquet(columns, **options):
    pq.write_table(pa.table(columns), saved := io.BytesIO(), **options)
    return saved.getvalue()


def archive(**parts):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *[(name, ["Zürich", "天气"]) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")],
        ("cp1252", ["Zürich", "it’s café"]),
        ("cp1252", ["Oslo", "José"]),
        ("cp1250", ["Łódź", "Gdańsk"]),
        ("cp1251", ["Москва", "Город"]),
        ("gbk", ["北京天气", "上海下雨"]),
        ("cp932", ["東京", "くもり"]),
    ],
)
@pytest.mark.parametrize("ascii_rows", [0, 40_000])
def test_encodings_even_if_the_first_accent_comes_late(encoding, words, ascii_rows):
    text = "n,town\n" + "1,Rome\n" * ascii_rows + "".join(f"2,{word}\n" for word in words)
    assert read(text.encode(encoding)).frame["town"].tolist()[ascii_rows:] == words


def test_the_encoding_can_be_chosen_and_lost_characters_are_counted():
    data = "n,town\n1,Genève\n".encode("mac-roman")
    assert contents(read(data, encoding="mac-roman"))["town"] == ["Genève"]
    assert "Could not read 1 character" in said(read(data, encoding="utf-8"))


def test_a_path_reads_as_its_bytes_whatever_its_name(tmp_path):
    path = tmp_path / "table.xlsx"
    path.write_text("a,b\n1,x\n")
    assert contents(read_table(path)) == contents(read_table(str(path))) == {"a": [1], "b": ["x"]}
    with pytest.raises(InputError, match="cannot be opened"):
        read_table(tmp_path / "absent.csv")


def test_a_workbook_opens_on_its_first_real_table():
    day = datetime.date(2024, 1, 2)
    rows = [
        ["Rents"],
        [],
        [None, "code", "day", "rent", "typed", "ok", 2024],
        [None, "007", day, 1.234, "1,5", True, 3],
        [None, "012", datetime.datetime(2024, 3, 4, 5, 6), 2.125, "2,5", False, "#DIV/0!"],
        [None, "Total", None, 3.359, None, None, 3],
    ]
    data = workbook(Cover=[["Read me"]], Rents=rows, Other=[["z"], [1]])
    table = read(data)
    assert contents(table) == {
        "code": ["007", "012"],
        "day": dates("2024-01-02", "2024-03-04 05:06:00"),
        "rent": [1.234, 2.125],
        "typed": [1.5, 2.5],
        "ok": ["TRUE", "FALSE"],
        "2024": [3, None],
    }
    assert (table.sheets, table.read_as.sheet, table.read_as.header_row) == (["Cover", "Rents", "Other"], "Rents", 3)
    assert "“#DIV/0!”" in said(table)
    assert contents(read(data, sheet="Other")) == {"z": [1]}
    with pytest.raises(InputError, match="no sheet “Gone”"):
        read(data, sheet="Gone")


def test_a_header_row_is_numbered_as_the_spreadsheet_shows_it():
    assert read(workbook(Sheet=[[], [], ["a", "b"], [1, 2], [3, 4]])).read_as.header_row == 3


def test_parquet_keeps_its_types():
    table = read(
        parquet(
            {
                "n": [1, None],
                "big": [2**60 + 1, 5],
                "x": [1.234, np.inf],
                "money": [decimal.Decimal("1.10"), None],
                "day": [datetime.date(2024, 1, 2), None],
                "word": pa.array(["rain ", "None"]).dictionary_encode(),
                "ok": [True, False],
                "list": [[1], [2]],
            }
        )
    )
    assert contents(table) == {
        "n": [1, None],
        "big": [str(2**60 + 1), "5"],
        "x": [1.234, None],
        "money": [1.1, None],
        "day": dates("2024-01-02", None),
        "word": ["rain", "None"],
        "ok": ["true", "false"],
    }
    assert "Skipped “list”" in said(table)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"a,b\n", "no rows"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "picture"),
        (b"\xff\xd8\xff\xe0" + bytes(40), "picture"),
        (gzip.compress(b"a,b\n1,2\n"), "compressed"),
        (archive(table="a,b\n1,2\n"), "zip archive"),
        (b'[{"a": 1},\n{"a": 2}]', "JSON"),
        (b"<!DOCTYPE html>\n<html>", "web page"),
        (np.random.default_rng(0).bytes(5_000), "not text"),
        (workbook(Sheet=[["a"], [1]])[:-200], "cut off"),
        (workbook(Sheet=[]), "empty"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "cut off"),
        (parquet({"a": [1, 2]})[:-20], "cut off"),
        (parquet({"a": pa.array([], pa.int64())}), "no rows"),
    ],
    ids=range(16),
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_table(data)


def far_corner():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["CV900000"] = "a", 1
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_workbooks_percentages_read_as_its_csv_file_would():
    book = openpyxl.Workbook()
    book.active.title = "cover"
    sheet = book.create_sheet("R&D")
    formats = ["0%", "0.000%", '0.0"%"', "General"]
    for row, values in enumerate([list("abcd"), [0.07, 0.01234, 26, 0.5], [1, -0.5, 7.5, 0.25], [0.3, 0, 1, 2]], 3):
        for column, (value, shown) in enumerate(zip(values, formats, strict=True), 2):
            sheet.cell(row, column, value).number_format = shown
    sheet["B6"].number_format = "General"
    book.save(saved := io.BytesIO())
    expected = {"a": [7, 100, 30], "b": [1.234, -50, 0], "c": [26, 7.5, 1], "d": [0.5, 0.25, 2]}
    assert read_table(saved.getvalue()).frame.to_dict("list") == expected


def repeated_text():
    return parquet({"a": pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 100_000])})


TOO_LARGE = {
    "bytes": (lambda: b"1,2\n" * (51 * 2**20), "204 MB, and the limit is 200 MB"),
    "columns": (lambda: (b"1," * 2_000 + b"1\n") * 3, "2,001 columns"),
    "one long line": (lambda: b"a,b\n" + b"1,2\n" * 100_000 + b"," * 60_000_000, "One line"),
    "cells": (lambda: (b"," * 99 + b"\n") * 500_001, "50,000,000"),
    "short rows": (lambda: b"a," * 1_999 + b"a\n" + b"1\n" * 1_000_000, "50,000,000"),
    "unpacked workbook": (lambda: archive(**{"xl/workbook.xml": bytes(201 * 2**20)}), "Unpacked"),
    "far corner": (far_corner, "90,000,000 cells"),
    "parquet cells": (lambda: parquet({name: pa.nulls(9_000_000) for name in "abcdef"}), "54,000,000 cells"),
    "parquet text": (repeated_text, "Unpacked"),
}

CAPPED_READER = """
import resource, sys
import psutil
from core import InputError, read_table
read_table(b"a,b\\n1,2\\n")
room = psutil.Process().memory_info().data + 2**30
resource.setrlimit(resource.RLIMIT_DATA, (room, room))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for path in sys.argv[1:]:
    try:
        print(read_table(path).frame.shape)
    except InputError as refusal:
        print(refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The cap on memory is Linux's.")
def test_a_file_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    paths = [tmp_path / name for name in TOO_LARGE]
    for path, (make, _) in zip(paths, TOO_LARGE.values(), strict=True):
        path.write_bytes(make())
    command = [sys.executable, "-c", CAPPED_READER, *paths]
    printed = subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True, check=True)
    for path, refusal, (_, cause) in zip(paths, printed.stdout.splitlines(), TOO_LARGE.values(), strict=True):
        path.unlink()
        assert cause in refusal, path.name
