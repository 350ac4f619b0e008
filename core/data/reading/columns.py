"""What each column means: numbers, dates or categories."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import get_args

import numpy as np
import pyarrow as pa

from core.data.reading.cells import Cells, Choice, Distinct, Reading, spread
from core.data.reading.dates import from_day_numbers, looks_like_date, read_dates
from core.data.reading.numbers import may_be_number, read_numbers
from core.data.reading.plain import read_names, read_plain
from core.data.reading.remarks import Remark
from core.data.reading.text import as_written, read_text
from core.data.table import Kind, ReadOptions
from core.workers import share_out

_TEXT = (pa.string(), pa.large_string())
_ROWS_WORTH_THREADS = 10_000
_CALLED_DATE = re.compile(r"(^|[\W_])(date|datum|fecha)$|^date([\W_]|$)|(?-i:[a-z]Date$)", re.IGNORECASE)


def read_columns(columns: dict[str, Cells], options: ReadOptions) -> tuple[dict[str, Reading], ReadOptions]:
    """Each column's reading, and `options` with the conventions that the file showed. Empties `columns` as it goes."""
    names = list(columns)
    large = any(
        not isinstance(cells, pa.ChunkedArray) or len(cells) > _ROWS_WORTH_THREADS for cells in columns.values()
    )

    def read(name: str) -> Reading:
        reading = _read_column(name, columns[name], options)
        if not reading.open_choice:
            del columns[name]
        return reading

    readings = dict(zip(names, share_out(read, names, worthwhile=large), strict=True))
    for choice in get_args(Choice):
        shown = {reading.shows[choice] for reading in readings.values() if choice in reading.shows}
        if len(shown) == 1 and getattr(options, choice) is None:
            options = replace(options, **{choice: shown.pop()})
            settled = [name for name in names if readings[name].open_choice == choice]
            readings |= zip(settled, share_out(read, settled, worthwhile=large), strict=True)
    return readings, options


def _read_column(name: str, cells: Cells, options: ReadOptions) -> Reading:
    kind = dict(options.kinds).get(name)
    reading = cells if isinstance(cells, Reading) else _read_cells(cells, kind, options, name not in options.unmerged)
    if reading.values.dtype.kind in "if" and (kind == "date" or (kind is None and _CALLED_DATE.search(name))):
        if dates := from_day_numbers(reading.values.astype(np.float64), anywhere=kind == "date"):
            return replace(dates, remarks=reading.remarks + dates.remarks)
        if kind == "date":
            return read_dates(_counted(cells), options.day_first, forced=True) or reading
    return reading


def _counted(cells: pa.ChunkedArray | Distinct) -> Distinct:
    return cells if isinstance(cells, Distinct) else Distinct(cells if cells.type in _TEXT else cells.cast(pa.string()))


def _read_cells(cells: pa.ChunkedArray | Distinct, kind: Kind | None, options: ReadOptions, merge: bool) -> Reading:
    column = cells.column if isinstance(cells, Distinct) else cells
    if column.type not in _TEXT:
        if kind in (None, "number" if pa.types.is_floating(column.type) else "date"):
            return _as_stored(column)
        column = column.cast(pa.string())
    if kind == "category":
        return as_written(_counted(cells))
    glance = spread(column)
    reading = read_plain(column, glance, options) or (None if kind else read_names(column, glance))
    if reading is None or (kind == "number" and reading.values.dtype.kind == "M"):
        return _read_with_care(_counted(cells), kind, options, merge)
    return reading


def _read_with_care(distinct: Distinct, kind: Kind | None, options: ReadOptions, merge: bool) -> Reading:
    glance = spread(distinct.plain.filter(~distinct.is_blank), 5)

    def likely(looks_right: Callable[[str], bool]) -> bool:
        return sum(map(looks_right, glance)) * 4 >= len(glance) > 0

    reading = None
    if kind == "number" or likely(may_be_number):
        reading = read_numbers(distinct, options, forced=kind == "number")
    if reading is None and (kind == "date" or likely(looks_like_date)):
        reading = read_dates(distinct, options.day_first, forced=kind == "date")
    if reading is None:
        return read_text(distinct, merge)
    if reading.values is None:
        return replace(read_text(distinct, merge), open_choice=reading.open_choice, question=reading.question)
    return reading


def _as_stored(cells: pa.ChunkedArray) -> Reading:
    values = np.array(cells.to_numpy())
    if values.dtype.kind == "f" and (infinite := np.isinf(values)).any():
        values[infinite] = np.nan
        return Reading(values, [Remark("Blanked infinite numbers", int(infinite.sum()))])
    return Reading(values)
