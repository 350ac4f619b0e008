"""Any table as a matrix of finite numbers, one coordinate for each column.

A cell's *value* is its number, its date in days since 1970, or its level's position; a blank is NaN. Its
*coordinate* is what the detectors see.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api import types

from core.errors import InputError
from core.workers import Progress, in_parallel, unreported

IQR_OF_NORMAL = 1.349
FARTHEST = 1e100  # squares, and sums of squares, stay finite
ROUNDING_NOISE = 1e-14
SECONDS_A_DAY = 86_400

Kind = Literal["number", "date", "category"]


@dataclass(frozen=True)
class Feature:
    """One column, and how its values become coordinates."""

    name: str
    kind: Kind
    values: np.ndarray
    typical: float = 0.0
    origin: float = 0.0
    unit: float = 1.0
    levels: tuple[str, ...] = ()  # most common first
    counts: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def coordinates(self, values: np.ndarray) -> np.ndarray:
        """Place values for the detectors. A blank counts as the typical value."""
        values = np.where(np.isnan(values), self.typical, values)
        if self.kind != "category":
            return np.clip((values - self.origin) / self.unit, -FARTHEST, FARTHEST)
        # A level that is r times rarer than the commonest stands where a normal density has fallen r times.
        rarity = np.sqrt(2 * np.log(self.counts[0] / self.counts))
        return rarity[np.clip(np.rint(values), 0, len(rarity) - 1).astype(np.intp)]

    def value_at(self, coordinate: float) -> float:
        """The value that has this coordinate; for a category, the commonest level."""
        return self.typical if self.kind == "category" else coordinate * self.unit + self.origin

    def text(self, value: float) -> str:
        """A value as a person would write it."""
        if np.isnan(value):
            return "blank"
        if self.kind == "category":
            return self.levels[round(value)]
        if self.kind == "date":
            return str(np.datetime64(round(value * SECONDS_A_DAY), "s")).replace("T", " ").removesuffix(" 00:00:00")
        return f"{value:,.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"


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
        matrix[:, j] = column.coordinates(column.values)
        columns.append(column)
        progress((j + 1) / frame.shape[1])
    return Features(tuple(columns), matrix)


def _feature(name: str, cells: pd.Series, scale: bool) -> Feature:
    if cells.isna().all():
        return Feature(name, "number", np.full(len(cells), np.nan))
    if types.is_object_dtype(cells):
        cells = cells.convert_dtypes()
    if types.is_datetime64_any_dtype(cells):
        days = (cells.dt.tz_localize(None).to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "D")
        return _measurement(name, "date", days, scale)
    if types.is_timedelta64_dtype(cells):
        cells = cells / pd.Timedelta(days=1)
    if types.is_any_real_numeric_dtype(cells):
        return _measurement(name, "number", cells.to_numpy(np.float64, na_value=np.nan), scale)
    return _category(name, cells)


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
        spread = max(1.0, abs(median))
    # An infinity becomes the column's oddest value, without drowning every other row.
    reach = max(2 * np.abs(finite - median).max(), 10 * spread)
    values = np.clip(values, median - reach, median + reach)
    return Feature(name, kind, values, median, *((median, spread) if scale else (0.0, 1.0)))


def _category(name: str, cells: pd.Series) -> Feature:
    codes, levels = pd.factorize(cells.astype("str"), sort=True)
    counts = np.bincount(codes[codes >= 0])
    commonest_first = np.argsort(-counts, kind="stable")
    positions = np.where(codes < 0, np.nan, np.argsort(commonest_first)[codes])
    return Feature(name, "category", positions, levels=tuple(levels[commonest_first]), counts=counts[commonest_first])
