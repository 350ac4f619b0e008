"""The quick way through columns that a program wrote: plain numbers and ISO dates."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.blanks import BLANK_MARKS
from core.data.reading.cells import Reading
from core.data.reading.numbers import LARGEST_EXACT
from core.data.reading.remarks import blanks_remark, comma_remark
from core.data.table import ReadOptions

_PLAIN_LINES = re.compile(r"(?:-?(?:[0-9]*[.,][0-9]+(?:[eE][-+]?[0-9]+)?|0|[1-9][0-9]*|[1-9]e-[0-9]+)\n)++")
_EITHER_WAY = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?")


def read_plain(cells: pa.ChunkedArray, glance: list[str], options: ReadOptions) -> Reading | None:
    """None unless every cell is as plain as those in `glance`."""
    marks = sorted(BLANK_MARKS.intersection(glance))
    values = [text for text in glance if text not in BLANK_MARKS]
    if values and all(map(_ISO_DATE.fullmatch, values)):
        convert = _iso_dates
    elif (mark := decimal_mark(values, options)) is not None:
        convert = {"": _whole_numbers, ".": _decimal_points, ",": _decimal_commas}[mark]
    else:
        return None
    remarks = []
    if marks:
        blank = pc.is_in(cells, pa.array(marks, cells.type))
        remarks.append(blanks_remark(marks, pc.sum(blank).as_py()))
        cells = pc.if_else(blank, None, cells)
    with suppress(pa.ArrowInvalid):
        if reading := convert(cells):
            reading.remarks[:0] = remarks
            return reading
    return None


def decimal_mark(glance: list[str], options: ReadOptions) -> str | None:
    """The mark of these plain numbers, "" if they are all whole, and None if they are not plain or leave it open."""
    values = set(glance) - BLANK_MARKS
    lines = "".join(f"{text}\n" for text in values)
    mark = "".join(mark for mark in ".," if mark in lines)
    if len(mark) > 1 or lines.count("\n") != len(values) or not _PLAIN_LINES.fullmatch(lines):
        return None
    if mark and all(_EITHER_WAY.fullmatch(text) for text in values if mark in text):
        # A program that separates with commas and always writes three decimals means a decimal point.
        usual = "." if options.separator == "," and lines.count(mark) == len(values) else None
        return mark if mark == (options.decimal or usual) else None
    return mark


def _iso_dates(cells: pa.ChunkedArray) -> Reading | None:
    return Reading(_array(cells, pa.timestamp("us")))


def _array(cells: pa.ChunkedArray, kind: pa.DataType) -> np.ndarray:
    return np.concatenate([chunk.cast(kind).to_numpy(zero_copy_only=False) for chunk in cells.chunks])


def _whole_numbers(cells: pa.ChunkedArray) -> Reading | None:
    numbers = _array(cells, pa.int64())
    # Arrow also takes 007 and 0x1F, which are codes.
    padded = pc.and_(pc.starts_with(cells, "0"), pc.greater(pc.binary_length(cells), 1))
    if pc.any(padded).as_py() or np.nanmax(numbers) >= LARGEST_EXACT or np.nanmin(numbers) <= -LARGEST_EXACT:
        return None
    return Reading(numbers)


def _decimal_points(cells: pa.ChunkedArray) -> Reading | None:
    numbers = _array(cells, pa.float64())
    finite = np.count_nonzero(np.isfinite(numbers)) + cells.null_count == len(cells)
    return Reading(numbers, shows={"decimal": "."}) if finite else None


def _decimal_commas(cells: pa.ChunkedArray) -> Reading | None:
    if pc.any(pc.match_substring(cells, ".")).as_py():
        return None
    if not (reading := _decimal_points(pc.replace_substring(cells, ",", "."))):
        return None
    remark = comma_remark(pc.sum(pc.match_substring(cells, ",")).as_py())
    return Reading(reading.values, [remark], shows={"decimal": ","})
