"""Any table as a matrix of finite numbers, one coordinate for each column.

A cell's *value* is its number, its date in microseconds since 1970, or its level's position; a blank is NaN. Its
*coordinate* is what the detectors see.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core import wording
from core.data.schema import Column
from core.data.table import Kind
from core.errors import InputError
from core.workers import Progress, in_parallel, unreported

IQR_OF_NORMAL = 1.349
FARTHEST = 1e100  # squares, and sums of squares, stay finite
ROUNDING_NOISE = 1e-14
A_DAY = 86_400e6


@dataclass(frozen=True)
class Feature:
    """One column, and how its values become coordinates."""

    name: str
    kind: Kind
    values: np.ndarray
    typical: float = 0.0
    spread: float = 1.0
    origin: float = 0.0
    unit: float = 1.0
    levels: tuple[str, ...] = ()  # most common first
    counts: np.ndarray = field(default_factory=lambda: np.zeros(0))

    @cached_property
    def has_blanks(self) -> bool:
        return bool(np.isnan(self.values).any())

    def filled(self, rows: int | slice = slice(None)) -> np.ndarray:
        """These rows' values, with the typical one for a blank."""
        return np.nan_to_num(self.values[rows], nan=self.typical)

    def coordinates(self, values: np.ndarray) -> np.ndarray:
        """Place values for the detectors."""
        if self.kind != "category":
            return np.clip((values - self.origin) / self.unit, -FARTHEST, FARTHEST)
        # A level that is r times rarer than the commonest stands where a normal density has fallen r times.
        rarity = np.sqrt(2 * np.log(self.counts[0] / self.counts))
        return rarity[np.clip(np.rint(values), 0, len(rarity) - 1).astype(np.intp)]

    def value_at(self, coordinate: float) -> float:
        """The value that has this coordinate; for a category, the commonest level."""
        return self.typical if self.kind == "category" else coordinate * self.unit + self.origin

    def text(self, value: float) -> str:
        """A value as a person would write it; a number, to about a hundredth of the column's spread."""
        if np.isnan(value):
            return "blank"
        if self.kind == "category":
            return self.levels[round(value)]
        if self.kind == "date":
            return wording.moment(round(value, -6))
        decimals = max(0, 2 - int(np.floor(np.log10(self.spread))))
        # Four digits may be a year.
        return format(round(float(value), decimals) + 0.0, ",.12g" if abs(value) >= 10_000 else ".12g")


@dataclass(frozen=True)
class Features:
    """A table's columns, and its rows' coordinates."""

    columns: tuple[Feature, ...]
    matrix: np.ndarray

    @property
    def is_category(self) -> np.ndarray:
        return np.array([column.kind == "category" for column in self.columns])

    def place(self, values: np.ndarray) -> np.ndarray:
        """The coordinates of new points, given as one row of values each."""
        return np.column_stack([column.coordinates(values[:, j]) for j, column in enumerate(self.columns)])


def prepare(X: pd.DataFrame | ArrayLike, *, scale: bool = True, progress: Progress = unreported) -> Features:
    """Turn a table into coordinates: (value − median) / spread, or the raw values if `scale` is off."""
    frame = pd.DataFrame(X)
    if frame.empty:
        raise InputError("There is nothing to score. Choose a table with at least one row and one column.")
    matrix = np.empty(frame.shape)
    columns = []
    for j, column in enumerate(in_parallel(lambda item: _feature(str(item[0]), item[1], scale), frame.items())):
        matrix[:, j] = column.coordinates(column.filled())
        columns.append(column)
        progress((j + 1) / frame.shape[1])
    return Features(tuple(columns), matrix)


def _feature(name: str, cells: pd.Series, scale: bool) -> Feature:
    if cells.isna().all():
        return Feature(name, "number", np.full(len(cells), np.nan))
    column, values = Column.learn(name, cells / pd.Timedelta(days=1) if cells.dtype.kind == "m" else cells, {})
    return _category(column, values) if column.kind == "category" else _measurement(name, column.kind, values, scale)


def _measurement(name: str, kind: Kind, values: np.ndarray, scale: bool) -> Feature:
    values = np.where(np.isinf(values), values, np.clip(values, -FARTHEST, FARTHEST))
    finite = values[np.isfinite(values)]
    if not len(finite):
        finite = np.zeros(1)
    low, median, high = np.percentile(finite, [25, 50, 75])
    noise = ROUNDING_NOISE * abs(median)
    spread = (high - low) / IQR_OF_NORMAL
    if spread <= noise:  # mostly one value
        spread = finite.std()
    if spread <= noise:  # constant
        spread = A_DAY if kind == "date" else max(1.0, abs(median))
    # An infinity becomes the column's oddest value, without drowning every other row.
    reach = max(2 * np.abs(finite - median).max(), 10 * spread)
    values = np.clip(values, median - reach, median + reach)
    origin, unit = (median, spread) if scale else (0.0, A_DAY if kind == "date" else 1.0)
    return Feature(name, kind, values, median, spread, origin, unit)


def _category(column: Column, codes: np.ndarray) -> Feature:
    filled = ~np.isnan(codes)
    counts = np.bincount(codes[filled].astype(np.intp))
    commonest_first = np.argsort(-counts, kind="stable")
    positions = codes.copy()
    positions[filled] = np.argsort(commonest_first)[codes[filled].astype(np.intp)]
    levels = tuple(wording.label(column.levels[code]) for code in commonest_first)
    return Feature(column.name, "category", positions, levels=levels, counts=counts[commonest_first])
