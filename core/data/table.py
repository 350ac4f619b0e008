"""A table as it was read, and the choices that reading it took."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from core.data.roles import unusable_columns

Kind = Literal["number", "date", "category"]

NO_HEADER = 0


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "find it out"."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    """Settles numbers such as 1.234, in columns whose own values don't."""
    header_row: int | None = None
    """Counted from 1, as a spreadsheet shows the file, or `NO_HEADER`."""
    sheet: str | None = None
    day_first: bool | None = None
    """Settles dates such as 01/02/2024, in columns whose own values don't."""
    kinds: tuple[tuple[str, Kind], ...] = ()
    """A column that is made a category keeps its text as written. Absent columns are ignored."""
    unmerged: tuple[str, ...] = ()
    """Columns in which `Rain` and `RAIN` stay apart."""


class Spellings(Mapping[str, Mapping[str, str | None]]):
    """By column, what each changed spelling became (None is a blank). Read-only, so pandas need not copy it."""

    def __init__(self, by_column: Mapping[str, Mapping[str, str | None]]) -> None:
        self._by_column = by_column

    def __getitem__(self, column: str) -> Mapping[str, str | None]:
        return self._by_column[column]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_column)

    def __len__(self) -> int:
        return len(self._by_column)

    def __deepcopy__(self, memo: Any) -> "Spellings":
        return self


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    notes: list[str]
    """Whatever was skipped, merged or blanked, as plain text."""
    features: list[str]
    left_out: dict[str, str]
    """Why each of the other columns is of no use."""
    questions: list[str] = field(default_factory=list)
    """What the file leaves open and the user must settle."""
    asked_about: list[str] = field(default_factory=list)
    """For each question, the field of `ReadOptions` that answers it."""
    read_as: ReadOptions = ReadOptions()
    """What was found or used. None where a choice does not apply to this file, or is still open."""
    sheets: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    """The columns in which spellings were merged."""

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, level_sizes: Mapping[str, np.ndarray | None] | None = None) -> "Table":
        """`level_sizes` spares counting the values of text columns a second time."""
        left_out = unusable_columns(frame, level_sizes or {})
        return cls(frame, [], [name for name in frame if name not in left_out], left_out)
