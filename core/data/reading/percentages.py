"""Cells that a workbook shows as 26% but stores as 0.26. Calamine does not report formats."""

import re
import zipfile
from collections import Counter
from decimal import Decimal
from xml.etree import ElementTree

_BUILT_IN = {"9", "10"}
_LITERAL_TEXT = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_NUMBER_CELL = re.compile(
    rb"""[<:]c (?![^>]*\bt=["'][^n])(?=[^>]*\br=["']([A-Z]+)(\d+))(?:(?=[^>]*\bs=["'](\d+)))?[^>]*(?<!/)>"""
)


def column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def percent_columns(package: zipfile.ZipFile, sheet: str) -> dict[int, int]:
    """Each column whose numbers are mostly shown as percentages, and the first row of those, both counted from 0."""
    if not (styles := _percent_styles(package)):
        return {}
    lead: Counter[bytes] = Counter()
    first: dict[bytes, bytes] = {}
    for cell in _NUMBER_CELL.finditer(package.read(_part_of(package, sheet))):
        letters, row, style = cell.groups(b"0")
        lead[letters] += 1 if style in styles else -1
        if style in styles:
            first.setdefault(letters, row)
    return {column_number(letters) - 1: int(row) - 1 for letters, row in first.items() if lead[letters] >= 0}


def hundredfold(value: float) -> float:
    """In decimal, so that 0.07 gives 7 and not 7.000000000000001."""
    return float(Decimal(repr(value)).scaleb(2))


def _elements(package: zipfile.ZipFile, part: str, path: str) -> list[ElementTree.Element]:
    name = next((name for name in package.namelist() if name.endswith(f"/{part}")), None)
    return ElementTree.fromstring(package.read(name)).findall(path) if name else []


def _percent_styles(package: zipfile.ZipFile) -> set[bytes]:
    formats = _BUILT_IN | {
        custom.attrib["numFmtId"]
        for custom in _elements(package, "styles.xml", "{*}numFmts/{*}numFmt")
        if "%" in _LITERAL_TEXT.sub("", custom.get("formatCode", ""))
    }
    styles = _elements(package, "styles.xml", "{*}cellXfs/{*}xf")
    return {b"%d" % number for number, style in enumerate(styles) if style.get("numFmtId") in formats}


def _part_of(package: zipfile.ZipFile, sheet: str) -> str:
    entry = next(one for one in _elements(package, "workbook.xml", "{*}sheets/{*}sheet") if one.get("name") == sheet)
    link = next(value for name, value in entry.items() if name.endswith("}id"))
    target = next(one for one in _elements(package, "workbook.xml.rels", "*") if one.get("Id") == link).attrib["Target"]
    return next(name for name in package.namelist() if f"/{name}".endswith(f"/{target.lstrip('/')}"))
