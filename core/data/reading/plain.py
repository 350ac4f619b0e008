"""The quick way through columns that a program wrote: plain numbers and ISO dates."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.blanks import BLANK_MARKS
from core.data.reading.cells import Reading
from core.data.reading.numbers import LARGEST_EXACT
from core.data.reading.remarks import Remark, quoted

_WHOLE = re.compile(r"-?(0|[1-9][0-9]*)")
_DECIMAL = re.compile(r"-?[0-9]*([.,])[0-9]+([eE][-+]?[0-9]+)?")
_EITHER_WAY = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?")


def read_plain(cells: pa.ChunkedArray, glance: list[str]) -> Reading | None:
    """None unless every cell is as plain as those in `glance`. The result is what the careful way would give."""
    marks = sorted(BLANK_MARKS.intersection(glance))
    values = [text for text in glance if text not in BLANK_MARKS]
    if not values or not (convert := _converter(values)):
        return None
    remarks = []
    if marks:
        blank = pc.is_in(cells, pa.array(marks))
        remarks.append(Remark(f"Read {quoted(marks, most=8)} as blank", pc.sum(blank).as_py()))
        cells = pc.if_else(blank, None, cells)
    with suppress(pa.ArrowInvalid):
        if reading := convert(cells):
            reading.remarks[:0] = remarks
            return reading
    return None


def _converter(values: list[str]) -> Callable[[pa.ChunkedArray], Reading | None] | None:
    fractions = [text for text in values if not _WHOLE.fullmatch(text)]
    if not fractions:
        return _whole_numbers
    if all(map(_ISO_DATE.fullmatch, values)):
        return lambda cells: Reading(_array(cells, pa.timestamp("us")))
    marks = {found[1] if found else "" for found in map(_DECIMAL.fullmatch, fractions)}
    if all(map(_EITHER_WAY.fullmatch, fractions)):
        return None
    return _decimal_points if marks == {"."} else _decimal_commas if marks == {","} else None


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
    remark = Remark("Read the comma as the decimal mark", pc.sum(pc.match_substring(cells, ",")).as_py())
    return Reading(reading.values, [remark], shows={"decimal": ","})
