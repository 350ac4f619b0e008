"""A file's cells as text, before anyone knows where its table lies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.limits import check_shape
from core.data.table import ReadOptions

Rows = tuple[list[pa.ChunkedArray], np.ndarray]
"""Columns, and how many fields each row had."""

_CELLS_A_BATCH = 400_000


@dataclass
class Grid:
    columns: list[pa.ChunkedArray]
    """Strings; an empty cell is null. Empty lines are rows too, so rows keep their numbers."""
    read_as: ReadOptions
    notes: list[str]
    widths: np.ndarray | None = None
    """How many fields each row had, if they were not all alike."""
    sheets: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def rows(self, start: int, stop: int) -> list[list[str]]:
        """Trimmed, with "" for a blank."""
        cells = (column[start:stop].to_pylist() for column in self.columns)
        return [[cell.strip() if cell else "" for cell in row] for row in zip(*cells, strict=True)]


def gather(rows: Iterable[Sequence[str]]) -> Rows:
    """Rows of any length as columns. Stops as soon as a limit is passed."""
    parts: list[Rows] = []
    batch: list[Sequence[str]] = []
    widest, stored = 1, 0
    for row in rows:
        # The garbage collector soon stops looking at a tuple of strings, but would visit every list again and again.
        batch.append(tuple(row))
        if len(row) > widest:
            widest = len(row)
        if len(batch) * widest > _CELLS_A_BATCH:
            stored += len(batch)
            check_shape(stored, widest)
            parts.append(_transposed(batch))
            batch.clear()
    check_shape(stored + len(batch), widest)
    return stack([*parts, _transposed(batch)])


def _transposed(rows: list[Sequence[str]]) -> Rows:
    texts = (pa.chunked_array([cells], pa.string()) for cells in zip_longest(*rows))
    return [pc.if_else(pc.equal(cells, ""), None, cells) for cells in texts], np.array(list(map(len, rows)), np.int32)


def stack(parts: list[Rows]) -> Rows:
    """One part below another, with blanks where a part is narrower."""

    def column(place: int) -> pa.ChunkedArray:
        pieces = (
            own[place].chunks if place < len(own) else [pa.nulls(len(widths), pa.string())] for own, widths in parts
        )
        return pa.chunked_array([chunk for piece in pieces for chunk in piece], pa.string())

    width, widths = max(1, *(len(columns) for columns, _ in parts)), np.concatenate([widths for _, widths in parts])
    check_shape(len(widths), width)
    return list(map(column, range(width))), widths
