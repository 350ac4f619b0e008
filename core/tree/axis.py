"""Any column as an axis from 0 to 1: numbers and dates in proportion, levels side by side, and blanks at the start."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from core import wording
from core.data.schema import Column
from core.tree.rules import value_text

_BLANKS_WIDTH = 0.1
_MARGIN = 0.03
_MOST_TICKS = 12
_FARTHEST = 1e300
_A_DAY = 86_400e6


class Axis(NamedTuple):
    column: Column
    low: float
    high: float
    start: float
    """Where `low` stands. Blanks have the room before it."""
    marks: np.ndarray
    """The column's levels or, if it has only a few, its numbers."""

    @classmethod
    def of(cls, column: Column, values: np.ndarray) -> "Axis":
        start = _BLANKS_WIDTH if np.isnan(values).any() else 0.0
        if column.kind == "category":
            return cls(column, -0.5, len(column.levels) - 0.5, start, np.arange(len(column.levels)))
        distinct = np.unique(values[np.abs(values) < _FARTHEST])
        marks = distinct if len(distinct) <= _MOST_TICKS else distinct[:0]
        low, high = (distinct[0], distinct[-1]) if len(distinct) else (0.0, 0.0)
        margin = max(_MARGIN * ((high - low) or abs(high) or 1.0), _least_gap(marks) / 2)
        return cls(column, float(low - margin), float(high + margin), start, marks)

    def place(self, values: np.ndarray) -> np.ndarray:
        shares = (np.clip(values, self.low, self.high) - self.low) / (self.high - self.low)
        return np.where(np.isnan(values), self.start / 2, self.start + (1 - self.start) * shares)

    def scatter(self, values: np.ndarray, seed: int = 0) -> np.ndarray:
        """Places, with rows that share a mark, or a blank, spread out so that they do not hide each other."""
        room = 1 - self.start if len(self.marks) == 1 else _least_gap(self.place(self.marks))
        widths = np.where(np.isnan(values), self.start, room) * pd.Index(values).duplicated(keep=False)
        return self.place(values) + widths * np.random.default_rng(seed).uniform(-0.36, 0.36, len(values))

    def cells(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The edges of about `count` cells, and the value that each stands for."""
        levels = len(self.column.levels)
        count = min(levels or count, 4 * count)
        edges = np.linspace(self.start, 1, count + 1)
        middles = self.low + (np.arange(count) + 0.5) / count * (self.high - self.low)
        middles = np.rint(middles) if levels else middles
        return (np.append(0, edges), np.append(np.nan, middles)) if self.start else (edges, middles)

    def ticks(self) -> dict[float, str]:
        if len(self.marks):
            values = self.marks[:: math.ceil(len(self.marks) / _MOST_TICKS)]
        elif self.column.kind == "date":
            values, unit = (
                np.linspace(self.low, self.high, 7)[1::2],
                _A_DAY if self.high - self.low > 6 * _A_DAY else 1e6,
            )
            values = np.rint(values / unit) * unit
        else:
            values = _round_numbers(self.low, self.high)
        values = np.append(np.nan, values) if self.start else values
        labels = [wording.clipped(value_text(self.column, value), 20) for value in values]
        return dict(zip(self.place(values).tolist(), labels, strict=True))


def _least_gap(rising: np.ndarray) -> float:
    return float(np.diff(rising).min()) if len(rising) > 1 else 0.0


def _round_numbers(low: float, high: float) -> np.ndarray:
    rough = (high - low) / 6
    step = min(size for size in 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10]) if size >= rough)
    multiples = np.ceil(low / step) + np.arange(7)
    return np.array([float(f"{value + 0.0:.14g}") for value in multiples * step if value <= high])
