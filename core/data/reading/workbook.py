"""A sheet of an Excel workbook as a grid of cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from core import wording
from core.data.limits import check_bytes, check_shape
from core.data.reading.grid import Grid, gather
from core.data.reading.percentages import column_number, hundredfold, percent_columns
from core.data.table import ReadOptions
from core.errors import InputError

_FILLED_CELL = re.compile(rb"""[<:]c [^>]*?\br=["']([A-Z]{1,3})(\d+)["'][^>]*(?<!/)>""")
_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, ParseError),
    *(EOFError, OSError, RuntimeError, ValueError, OverflowError, KeyError, StopIteration),
)


def read_workbook(data: bytes, options: ReadOptions) -> Grid:
    try:
        if data.startswith(b"PK"):
            _check_package(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if options.sheet is not None and options.sheet not in names:
            raise InputError(f"This workbook has no sheet “{options.sheet}”. Choose {wording.listing(names, 'or')}.")
        sheet = _first_table(workbook, visible or names if options.sheet is None else [options.sheet])
        rows: Iterable[list[Any]] = sheet.iter_rows(preserve_errors=True) if sheet.height else ()
        if sheet.start and data.startswith(b"PK"):
            rows = _as_shown(rows, percent_columns(zipfile.ZipFile(io.BytesIO(data)), sheet.name), sheet.start[1])
        columns, _ = gather([_text(cell) for cell in row] for row in rows)
    except InputError:
        raise
    except BaseException as problem:
        # Calamine panics on some damage, and Rust's panic is no `Exception`.
        if not isinstance(problem, _DAMAGE) and type(problem).__name__ != "PanicException":
            raise
        raise InputError(
            "This workbook cannot be opened: it is cut off, damaged or locked with a password. "
            "Open it in Excel and save it again, without a password."
        ) from problem
    others = [f"“{name}”" for name in names if name != sheet.name]
    notes = [f"Read the sheet “{sheet.name}”. The workbook also has {wording.listing(others, most=4)}."]
    read_as = replace(options, encoding=None, separator=None, sheet=sheet.name)
    return Grid(columns, read_as, notes if others else [], sheets=names)


def _check_package(data: bytes) -> None:
    """Calamine fills a sheet's whole rectangle, so two far-apart cells could take gigabytes. Measure first."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = package.namelist()
        if not any(part.endswith("workbook.xml") for part in parts):
            raise InputError(
                "This is a zip archive or a document, not an Excel workbook. "
                "Unpack it, or save the table as CSV or .xlsx."
            )
        check_bytes(sum(part.file_size for part in package.infolist()), "Unpacked, this workbook")
        for name in parts:
            if "worksheets/" in name and name.endswith(".xml"):
                check_shape(*_extent(package, name))


def _extent(package: zipfile.ZipFile, name: str) -> tuple[int, int]:
    rows, letters, tail = 0, {b"A"}, b""
    with package.open(name) as part:
        while block := part.read(2**20):
            if cells := _FILLED_CELL.findall(tail + block):
                columns, numbers = zip(*cells, strict=True)
                letters.update(columns)
                rows = max(rows, *map(int, set(numbers)))
            tail = block[-256:]
    last = max(letters, key=lambda column: (len(column), column))
    return rows, column_number(last)


def _first_table(workbook: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet that is more than a cover page, or else the fullest."""
    seen = []
    for name in names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.width > 1 and sheet.height > 2:
            return sheet
        seen.append(sheet)
    return max(seen, key=lambda sheet: sheet.width * sheet.height)


def _as_shown(rows: Iterable[list[Any]], percents: dict[int, int], first_column: int) -> Iterator[list[Any]]:
    """With percentages as a CSV file of the sheet would have them. A column keeps one scale throughout."""
    for number, row in enumerate(rows):
        for column, first_row in percents.items():
            cell = row[column - first_column] if 0 <= column - first_column < len(row) else None
            # A whole number above the percentages is a heading, such as a year.
            if isinstance(cell, float | int) and not isinstance(cell, bool) and (number >= first_row or cell % 1):
                row[column - first_column] = _text(hundredfold(cell)) + "%"
        yield row


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        text = wording.exact(cell)
        # A stored 1.234 is certain, and must not look like a written 1.234, which may mean 1234.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
