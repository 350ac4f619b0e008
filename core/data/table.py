"""A table as it was read, and the choices that reading it took."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from core.data.roles import unusable_columns

Kind = Literal["number", "date", "category"]


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "find it out"."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    day_first: bool | None = None
    kinds: tuple[tuple[str, Kind], ...] = ()
    unmerged: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    notes: list[str]
    features: list[str]
    left_out: dict[str, str]
    questions: list[str] = field(default_factory=list)
    read_as: ReadOptions = ReadOptions()

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> "Table":
        left_out = unusable_columns(frame)
        return cls(frame, [], [name for name in frame if name not in left_out], left_out)
