"""The quick way through columns that a program wrote: plain numbers, ISO dates, and names or keys."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.blanks import BLANK_MARKS
from core.data.reading.cells import Reading, hardly_repeats
from core.data.reading.dates import looks_like_date
from core.data.reading.numbers import LARGEST_EXACT, may_be_number
from core.data.reading.remarks import blanks_remark, comma_remark
from core.data.table import ReadOptions
from core.workers import share_out

_PLAIN_LINES = re.compile(r"(?:-?(?:[0-9]*[.,][0-9]+(?:[eE][-+]?[0-9]+)?|0|[1-9][0-9]*|[1-9]e-[0-9]+)\n)++")
_EITHER_WAY = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")
_LONGEST_BLANK_MARK = max(map(len, BLANK_MARKS))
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


def read_names(cells: pa.ChunkedArray, glance: list[str]) -> Reading | None:
    """None unless these are texts that hardly repeat, with nothing to trim or to blank."""
    if any(may_be_number(text.lower()) or looks_like_date(text) for text in glance) or not hardly_repeats(cells):
        return None
    cells = cells.cast(pa.large_string())
    if cells.null_count or not all(map(_needs_no_mending, cells.chunks)):
        return None
    return Reading(pd.array(cells, dtype="str"), level_sizes=np.ones(len(cells), np.int64))


def _needs_no_mending(texts: pa.Array) -> bool:
    _, offsets, text = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64)[texts.offset :][: len(texts) + 1]
    short = np.diff(bounds) <= _LONGEST_BLANK_MARK
    if short.any() and pc.any(pc.is_in(texts.filter(short), pa.array(sorted(BLANK_MARKS)))).as_py():
        return False
    # As signed bytes, all that is not ASCII is below a space too.
    signed = np.frombuffer(text, np.int8)
    return all(signed.take(edges).min(initial=127) > ord(" ") for edges in (bounds[:-1], bounds[1:] - 1))


def _iso_dates(cells: pa.ChunkedArray) -> Reading | None:
    return Reading(_array(cells, pa.timestamp("us")))


def _array(cells: pa.ChunkedArray, kind: pa.DataType) -> np.ndarray:
    return np.concatenate(share_out(lambda chunk: chunk.cast(kind).to_numpy(zero_copy_only=False), cells.chunks))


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
