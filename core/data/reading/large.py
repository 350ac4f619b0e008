"""The quick way through a large, regular UTF-8 file: a sample shows its layout, and one pass reads it.

It gives what the careful way would, or gives up.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.blanks import BLANK_MARKS
from core.data.reading.blocks import IrregularError, Scanned, line_after, scan_lines
from core.data.reading.body import Body, find_body
from core.data.reading.cells import Reading, flags, spread
from core.data.reading.delimited import read_delimited
from core.data.reading.footer import may_close_table
from core.data.reading.header import Pattern
from core.data.reading.plain import decimal_mark
from core.data.reading.remarks import blanks_remark, comma_remark
from core.data.reading.scanning import SKIPPED, TEXT
from core.data.table import ReadOptions
from core.errors import InputError
from core.workers import share_out

_FIRST_LINES, _LATER_LINES = 150, 100
_NOT_SIMPLE = re.compile(rb"\r(?!\n)|\\\"|(^|[,;\t|])'", re.MULTILINE)


def read_large(data: np.ndarray, options: ReadOptions) -> Body | None:
    try:
        return _read(data, options)
    except (IrregularError, InputError, pa.ArrowInvalid):
        return None


def _read(data: np.ndarray, options: ReadOptions) -> Body:
    tail = data[-(2**20) :].tobytes()
    data = data[: len(data) - len(tail) + len(tail.rstrip(b"\r\n"))]
    lines = _sample(data, tail.rstrip(b"\r\n").rpartition(b"\n")[2])
    body = _layout(lines, options)
    above = lines[: body.read_as.header_row]
    header = above[-1].removeprefix(b"\xef\xbb\xbf").rstrip(b"\r\n") if above else b"\n"
    rows = data[sum(map(len, above)) if above else 3 * lines[0].startswith(b"\xef\xbb\xbf") :]
    separator, forced = str(body.read_as.separator), dict(options.kinds)

    def mark(name: str, cells: pa.ChunkedArray) -> str | None:
        found = decimal_mark(spread(cells), body.read_as)
        return found if forced.get(name, "number") == "number" and found != separator else None

    marks = {name: mark(name, cells) for name, cells in body.columns.items()}
    modes = np.array([TEXT if found is None else ord(found or ".") for found in marks.values()], np.uint8)
    scanned = scan_lines(rows, separator, header, modes)
    numeric = {name: found for name, found in marks.items() if found is not None}
    readings = share_out(lambda item: _numbers(scanned, *item), list(enumerate(numeric.values())))
    columns: dict[str, Any] = dict(zip([name for name in marks if name not in numeric], scanned.texts, strict=True))
    columns |= zip(numeric, readings, strict=True)
    if again := [name for name, column in columns.items() if column is None]:
        modes = np.array([TEXT if name in again else SKIPPED for name in marks], np.uint8)
        columns |= zip(again, scan_lines(rows, separator, header, modes).texts, strict=True)
    return replace(body, columns={name: columns[name] for name in marks})


def _sample(data: np.ndarray, last_line: bytes) -> list[bytes]:
    """The first lines, some from all over, and the last."""
    starts = [0]
    for _ in range(_FIRST_LINES):
        starts.append(line_after(data, starts[-1]))
    starts += [line_after(data, int(place)) for place in np.linspace(starts[-1], len(data), _LATER_LINES)[1:-1]]
    return [*(data[start : line_after(data, start)].tobytes() for start in starts), last_line]


def _layout(lines: list[bytes], options: ReadOptions) -> Body:
    """The sample's table, provided that every line below its header is a whole row of it."""
    text = b"".join(lines)
    if _NOT_SIMPLE.search(text) or b"\0" in text:
        raise IrregularError
    grid = read_delimited(text, options)
    width, last = len(grid.columns), grid.rows(len(grid) - 1, len(grid))[0]
    usual = grid.rows(_FIRST_LINES - 4, _FIRST_LINES)
    if grid.notes or len(grid) != len(lines) or not all(map(any, usual)) or may_close_table(last, Pattern(usual)):
        raise IrregularError
    body = find_body(grid)
    header_row = body.read_as.header_row or 0
    rows = len(next(iter(body.columns.values())))
    ragged = grid.widths is not None and (grid.widths[max(header_row - 1, 0) :] != width).any()
    plain_text = body.read_as.encoding in ("utf-8", "utf-8-sig") and body.read_as.separator != " "
    if ragged or not plain_text or (header_row + rows, len(body.columns)) != (len(lines), width):
        raise IrregularError
    return body


def _numbers(scanned: Scanned, slot: int, mark: str) -> Reading | None:
    """None if the column is not as plain as its sample. `mark` is empty where that held only whole numbers."""
    values, decimals = scanned.numbers[slot], int(scanned.with_decimals[slot])
    here = np.flatnonzero(scanned.odd_places[:, 0] == slot)
    odd = scanned.odd_texts.filter(scanned.odd_places[:, 0] == slot).cast(pa.string())
    odd.validate(full=True)
    blank = flags(pc.is_in(odd, pa.array(sorted(BLANK_MARKS))))
    long = odd.filter(~blank)
    if not mark and (decimals or len(long)):
        return None
    if len(long):
        if not flags(pc.match_substring_regex(long, rf"^-?\d+([{mark}]\d+|([{mark}]\d+)?[eE][-+]?\d\d?)$")).all():
            return None
        values[scanned.odd_places[here[~blank], 1]] = pc.replace_substring(long, ",", ".").cast(pa.float64()).to_numpy()
        decimals += int(flags(pc.match_substring(long, mark)).sum())
    remarks = [blanks_remark(pc.unique(odd.filter(blank)).to_pylist(), int(blank.sum()))] if blank.any() else []
    if mark:
        return Reading(values, remarks + [comma_remark(decimals)] * (mark == ","), shows={"decimal": mark})
    if not np.isnan(values.sum()):
        values.view(np.int64)[:] = values
        values = values.view(np.int64)
    return Reading(values, remarks)
