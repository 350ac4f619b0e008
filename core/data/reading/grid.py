"""A file's cells as text, before anyone knows where its table lies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.limits import check_shape
from core.data.table import ReadOptions

_CELLS_A_BATCH = 1_000_000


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


def gather(rows: Iterable[Sequence[str]]) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    """Rows of any length as columns, and each row's length. Stops as soon as a limit is passed."""
    chunks: list[list[pa.Array]] = []
    widths: list[int] = []
    batch: list[Sequence[str]] = []
    widest = 1

    def store() -> None:
        before = len(widths)
        check_shape(before + len(batch), widest)
        chunks.extend([pa.nulls(before, pa.string())] for _ in range(widest - len(chunks)))
        for column, cells in zip_longest(chunks, zip_longest(*batch)):
            texts = pa.array(cells or [None] * len(batch), pa.string())
            column.append(pc.if_else(pc.equal(texts, ""), None, texts))
        widths.extend(map(len, batch))
        batch.clear()

    for row in rows:
        batch.append(row)
        if len(row) > widest:
            widest = len(row)
        if len(batch) * widest > _CELLS_A_BATCH:
            store()
    store()
    return [pa.chunked_array(column) for column in chunks], np.array(widths, np.int32)
