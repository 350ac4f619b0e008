"""A column's distinct texts, which are far fewer than its cells, and what reading them gives."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.blanks import BLANK_MARKS
from core.data.reading.remarks import Remark, quoted

Choice = Literal["decimal", "day_first"]

_BLANK_MARKS = pa.array(sorted(BLANK_MARKS))
_FEW_VALUES = 12
_INVISIBLE_EDGES = "^[\\s\\p{Z}\u200b\ufeff]+|[\\s\\p{Z}\u200b\ufeff]+$"


@dataclass
class Reading:
    values: Any
    remarks: list[Remark] = field(default_factory=list)
    spellings: dict[str, str | None] = field(default_factory=dict)
    merged: bool = False
    shows: dict[Choice, Any] = field(default_factory=dict)
    """The conventions that this column's own values prove."""
    open_choice: Choice | None = None
    """The convention that its values leave open, and that another column may prove."""
    question: Remark | None = None


def flags(truths: pa.Array) -> np.ndarray:
    return truths.fill_null(False).to_numpy(zero_copy_only=False)


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(texts, pattern))


def spread(values: pa.Array | pa.ChunkedArray, most: int = 200) -> list[Any]:
    """A few values from all over."""
    places = np.linspace(0, len(values) - 1, min(most, len(values))).astype(np.intp)
    return values.take(places).to_pylist()


class Distinct:
    def __init__(self, cells: pa.ChunkedArray) -> None:
        encoded = pc.dictionary_encode(cells, null_encoding="encode").combine_chunks()
        self.written = encoded.dictionary.fill_null("")
        self.places = encoded.indices.to_numpy()
        """For each row, the position of its text."""
        self.trimmed = pc.utf8_trim_whitespace(self.written)
        self.is_ascii = flags(pc.string_is_ascii(self.written))
        if not self.is_ascii.all():
            self.trimmed = pc.replace_substring_regex(self.trimmed, _INVISIBLE_EDGES, "")

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.places, minlength=len(self.written))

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
        return self.trimmed[int(chosen.argmax())].as_py()

    def listed(self, chosen: np.ndarray) -> str:
        return quoted(pc.unique(self.trimmed.filter(chosen)).to_pylist(), most=8)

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
        remarks = [Remark(f"Read {self.listed(marks)} as blank", self.cells(marks))] if marks.any() else []
        if stray.any():
            advice = "To keep such text, make the column a category."
            remarks.append(Remark(f"Blanked {self.listed(stray)}, among the {kind}s", self.cells(stray), advice))
        return remarks
