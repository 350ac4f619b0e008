"""The table that lies in a grid: its named columns, without the rows that are no data."""

from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core import wording
from core.data.reading.cells import Cells, flags
from core.data.reading.footer import find_footer, subtotals
from core.data.reading.grid import Grid
from core.data.reading.header import Heading, Pattern, Row, filled, find_heading
from core.data.reading.names import unique_names
from core.data.reading.remarks import numbered_rows, quoted
from core.data.table import NO_HEADER, ReadOptions
from core.errors import InputError

_HEAD_ROWS = 150


@dataclass
class Body:
    columns: dict[str, Cells]
    read_as: ReadOptions
    notes: list[str]
    sheets: list[str] = field(default_factory=list)


def find_body(grid: Grid) -> Body:
    keep = ~_rows_equal_to(grid, [""] * len(grid.columns))
    if not keep.any():
        raise InputError("This file is empty. Choose one with a header row and some rows of data.")
    end = len(keep) - int(keep[::-1].argmax())
    top, pattern, heading = _find_heading(grid, int(keep.argmax()), end)
    head = pattern.rows
    first = top + heading.first_data_row
    keep[:first] = False
    if not keep.any():
        raise InputError("This file has a header but no rows of data. Add some rows, or choose another file.")
    header = None if heading.header is None else top + heading.header
    notes = grid.notes + _heading_notes(head, heading)
    footer = find_footer(grid, int(keep.argmax()), end, pattern)
    keep[footer.start :] = False
    if empty := np.flatnonzero(~keep[first : footer.start]).size:
        notes.append(f"Skipped {wording.count(empty, 'empty row')}.")

    def skip(rows: np.ndarray | list[int], what: str) -> None:
        if len(rows):
            keep[rows] = False
            notes.append(f"Skipped {wording.count(len(rows), 'row')} {what} ({numbered_rows(list(rows))}).")

    skip(subtotals(grid, footer, keep) + footer.totals, "of totals")
    if footer.footnotes:
        skip(footer.footnotes, f"of notes below the table, from {_opening(grid.rows(footer.footnotes[0], end)[0])}")
    written = [f"column {place + 1}" for place in range(len(grid.columns))]
    if heading.header is not None:
        written = head[heading.header]
        if filled(written) > 1:
            skip(np.flatnonzero(_rows_equal_to(grid, written) & keep), "repeating the header")
        written = _with_groups(written, head[heading.header - 1] if heading.header else [])
    if not keep.any():
        raise InputError("This file has headers but no rows of data. Add some rows, or choose another file.")
    if grid.widths is not None:
        width = int(np.median(grid.widths[keep]) if header is None else grid.widths[header])
        if header is not None and _has_row_names(grid, width, keep):
            written = ["", *written[:-1]]
        else:
            skip(
                _long_rows(grid, width, keep), "with more cells than there are columns, perhaps from a stray separator"
            )
        if short := int((grid.widths[keep] < width).sum()):
            notes.append(f"Filled {wording.count(short, 'short row')} with blanks at the end.")
    columns, naming = _named_columns(grid, written, keep)
    read_as = replace(grid.read_as, header_row=NO_HEADER if header is None else header + 1)
    return Body(columns, read_as, notes + naming, grid.sheets)


def _find_heading(grid: Grid, top: int, end: int) -> tuple[int, Pattern, Heading]:
    """The position of the rows that were looked at, their pattern, and the heading among them."""
    chosen = grid.read_as.header_row
    if chosen is not None and not 0 <= chosen <= end:
        raise InputError(
            f"There is no row {chosen:,} to be the header: the last row is {end:,}. Choose an earlier one."
        )
    if chosen:
        top = min(top, chosen - 1) if chosen < _HEAD_ROWS / 2 else chosen - 1
    head = grid.rows(top, min(end, top + _HEAD_ROWS))
    if not any(map(any, head)):
        raise InputError(f"Row {top + 1:,} and the rows below it are empty. Choose another header row.")
    pattern = Pattern(head)
    if chosen == NO_HEADER:
        return top, pattern, Heading(None, 0)
    return top, pattern, find_heading(pattern, None if chosen is None else chosen - 1 - top)


def _opening(row: Row) -> str:
    return quoted([", ".join(filter(None, row))])


def _heading_notes(head: list[Row], heading: Heading) -> list[str]:
    notes = []
    start = heading.first_data_row if heading.header is None else heading.header
    if titles := [row for row in head[:start] if any(row)]:
        notes.append(f"Skipped {wording.count(len(titles), 'row')} above the table, from {_opening(titles[0])}.")
    if heading.header is None:
        notes.append("The first row is read as data, not as a header, so the columns are numbered.")
    elif units := head[start + 1 : heading.first_data_row]:
        notes.append(f"Skipped {wording.count(len(units), 'row')} of units below the header: {_opening(units[0])}.")
    return notes


def _with_groups(names: Row, above: Row) -> Row:
    """Under a row of group names, a blank name takes the one above it, and a repeated name its group's too."""
    if filled(above) < 2:
        return names
    group, full = "", []
    for name, over in zip(names, above, strict=True):
        group = over or group
        full.append(f"{group} {name}".strip() if name and names.count(name) > 1 else name or over)
    return full


def _rows_equal_to(grid: Grid, row: Row) -> np.ndarray:
    """Each column looks only at the rows that the columns before it have not ruled out."""
    equal = np.ones(len(grid), bool)
    for column, cell in zip(grid.columns, row, strict=True):
        if not equal.any():
            break
        cells = column if equal.all() else column.filter(equal)
        equal[equal.copy()] = pc.equal(pc.utf8_trim_whitespace(cells), cell).fill_null(not cell).to_numpy()
    return equal


def _has_row_names(grid: Grid, width: int, keep: np.ndarray) -> bool:
    """R writes a row's name in front of it, and nothing in front of the header."""
    if grid.widths is None or width + 1 != len(grid.columns) or (grid.widths[keep] != width + 1).any():
        return False
    names, last = grid.columns[0].filter(keep), grid.columns[-1].filter(keep)
    return last.null_count < len(last) and pc.count_distinct(names).as_py() == len(names)


def _long_rows(grid: Grid, width: int, keep: np.ndarray) -> np.ndarray:
    """Rows that run past the header, so that their cells may sit in the wrong columns."""
    long = np.zeros(len(grid), bool)
    for column in grid.columns[width:]:
        long |= flags(pc.not_equal(pc.utf8_trim_whitespace(column), ""))
    rows = np.flatnonzero(long & keep)
    if grid.widths is None or len(np.unique(grid.widths[keep])) == 1:
        return rows[:0]
    if len(rows) > max(1, keep.sum() / 10):
        raise InputError(
            f"The table has {wording.count(width, 'column')}, but there are more cells in {numbered_rows(list(rows))}. "
            "Put quotation marks around values that hold the separator, or name every column in the header."
        )
    return rows


def _named_columns(grid: Grid, written: Row, keep: np.ndarray) -> tuple[dict[str, pa.ChunkedArray], list[str]]:
    """The grid gives up its columns, so that each can be freed once it is read."""
    start, rows = int(keep.argmax()), int(keep.sum())
    mask = None if keep[start : start + rows].all() else pa.array(keep)
    wanted = dict(grid.read_as.kinds)
    names, columns, empty = [], [], []
    for name in written:
        column = grid.columns.pop(0)
        column = column.slice(start, rows) if mask is None else column.filter(mask)
        if name not in wanted and _is_empty(column[:100]) and _is_empty(column):
            empty.append(name)
        else:
            names.append(name)
            columns.append(column)
    names, notes = unique_names(names)
    if empty:
        named = f": {quoted([name for name in empty if name])}" if any(empty) else ""
        notes.append(f"Skipped {wording.count(len(empty), 'empty column')}{named}.")
    return dict(zip(names, columns, strict=True)), notes


def _is_empty(cells: pa.ChunkedArray) -> bool:
    return pc.all(pc.utf8_is_space(cells), min_count=0).as_py()
