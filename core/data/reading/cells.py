"""A column's distinct texts, which are far fewer than its cells, and what reading them gives."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.blanks import BLANK_MARKS
from core.data.reading.remarks import Remark, blanks_remark, quoted

Choice = Literal["decimal", "day_first"]

_BLANK_MARKS = pa.array(sorted(BLANK_MARKS))
_FEW_VALUES = 12
_WORTH_A_SAMPLE = 100_000
_INVISIBLE_EDGES = "^[\\s\\p{Z}\u200b\ufeff]+|[\\s\\p{Z}\u200b\ufeff]+$"


@dataclass
class Reading:
    values: Any
    remarks: list[Remark] = field(default_factory=list)
    spellings: dict[str, str | None] = field(default_factory=dict)
    merged: bool = False
    level_sizes: np.ndarray | None = None
    shows: dict[Choice, Any] = field(default_factory=dict)
    """The conventions that this column's own values prove."""
    open_choice: Choice | None = None
    """The convention that its values leave open, and that another column may prove."""
    question: Remark | None = None


def flags(truths: pa.Array) -> np.ndarray:
    return truths.fill_null(False).to_numpy(zero_copy_only=False)


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(texts, pattern))


def spread(texts: pa.Array | pa.ChunkedArray, run: int = 20) -> list[str]:
    """A few runs of filled values, from all over."""
    filled = texts.drop_null() if texts.null_count * 2 > len(texts) else texts
    starts = range(0, len(filled), max(run, len(filled) // 8))
    return [text for start in starts for text in filled[start : start + run].to_pylist() if text]


def hardly_repeats(cells: pa.ChunkedArray) -> bool:
    """Whether a long column's random sample has no text twice. Each cell may then as well stand for itself."""
    if len(cells) <= _WORTH_A_SAMPLE or len(cells[:100].unique()) < 100:
        return False
    rows = np.sort(np.random.default_rng(0).choice(len(cells), 10 * math.isqrt(len(cells)), replace=False))
    # Chunk by chunk, since Arrow would join them first.
    starts = np.cumsum([0, *map(len, cells.chunks)])
    parts = zip(cells.chunks, np.split(rows, rows.searchsorted(starts[1:-1])), starts, strict=False)
    return len(pa.concat_arrays([chunk.take(part - start) for chunk, part, start in parts]).unique()) == len(rows)


def _count(cells: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    if hardly_repeats(cells):
        return cells.combine_chunks(), np.ones(len(cells), np.int64)
    return tuple(pc.value_counts(cells).flatten())


class Distinct:
    def __init__(self, cells: pa.ChunkedArray, counted: tuple[pa.Array, np.ndarray] | None = None) -> None:
        self.column = cells
        self._values, counts = counted or _count(cells)
        self.counts = np.asarray(counts)
        self.written = self._values.cast(pa.string()).fill_null("")
        self.trimmed = pc.utf8_trim_whitespace(self.written)
        self.is_ascii = flags(pc.string_is_ascii(self.written))
        if not self.is_ascii.all():
            self.trimmed = pc.replace_substring_regex(self.trimmed, _INVISIBLE_EDGES, "")

    @cached_property
    def places(self) -> np.ndarray:
        """For each row, the position of its text."""
        if len(self._values) == len(self.column) and self.column.equals(pa.chunked_array([self._values])):
            return np.arange(len(self.column))
        return pc.index_in(self.column, self._values).to_numpy()

    @cached_property
    def plain(self) -> pa.Array:
        """In lower case, with full-width characters and no-break spaces as their plain twins."""
        return pc.utf8_lower(self.trimmed if self.is_ascii.all() else pc.utf8_normalize(self.trimmed, "NFKD"))

    @cached_property
    def is_blank(self) -> np.ndarray:
        """Among numbers or dates."""
        return flags(pc.is_in(self.trimmed, _BLANK_MARKS))

    def cells(self, chosen: np.ndarray) -> int:
        return int(self.counts[chosen].sum())

    def first(self, chosen: np.ndarray) -> str:
        return pc.min(self.trimmed.filter(chosen)).as_py()

    def texts(self, chosen: np.ndarray) -> list[str]:
        return sorted(pc.unique(self.trimmed.filter(chosen)).to_pylist())

    def strays_are_few(self, parsed: np.ndarray) -> bool:
        """Whether what did not parse is a slip of the pen, rather than a level such as "3+" beside 0, 1 and 2."""
        stray = ~parsed & ~self.is_blank
        good, bad = self.cells(parsed), self.cells(stray)
        if not bad:
            return good > 0
        if parsed.sum() <= _FEW_VALUES:
            return good >= 3 and bad <= max(1, min(5, good // 50))
        return bad * 9 <= good or (stray.sum() <= 3 and bad <= good)

    def blanking(self, parsed: np.ndarray, kind: str) -> list[Remark]:
        """Remarks on the texts that are not `parsed`, and so become blanks."""
        marks = self.is_blank & flags(pc.not_equal(self.trimmed, ""))
        stray = ~parsed & ~self.is_blank
        remarks = [blanks_remark(self.texts(marks), self.cells(marks))] if marks.any() else []
        if stray.any():
            advice = "To keep such text, make the column a category."
            what = f"Blanked {quoted(self.texts(stray), most=8)}, among the {kind}s"
            remarks.append(Remark(what, self.cells(stray), advice))
        return remarks


Cells = pa.ChunkedArray | Distinct | Reading
"""A column's cells, which may have been counted or read on the way."""
