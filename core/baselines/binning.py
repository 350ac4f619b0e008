"""Numbers and dates gathered into bins of about equal size, with edges from the training rows alone."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from core.data.dataset import Dataset
from core.data.schema import Column
from core.tree.rules import Condition
from core.tree.thresholds import round_moment, short_decimal

MOST_DISCRETE_VALUES = 12


def continuous_columns(train: Dataset) -> list[int]:
    """The number and date columns with too many values for each to be met often."""
    return [
        position
        for position, (column, x) in enumerate(zip(train.schema.columns, train.values, strict=True))
        # The first rows nearly always settle it.
        if column.kind != "category" and (_has_many_values(x[:1_000]) or _has_many_values(x))
    ]


def _has_many_values(x: np.ndarray) -> bool:
    return len(pd.unique(x[~np.isnan(x)])) > MOST_DISCRETE_VALUES


def bin_edges(column: Column, x: np.ndarray, bins: int) -> list[float]:
    """Edges stand in the gaps between values that lie nearest the quantiles, so equal values share a bin."""
    distinct, counts = np.unique(x[~np.isnan(x)], return_counts=True)
    below = counts.cumsum()[:-1]
    gaps = {int(np.abs(below - counts.sum() * part / bins).argmin()) for part in range(1, bins)}
    place = round_moment if column.kind == "date" else short_decimal
    return [place(distinct[gap], distinct[gap + 1]) for gap in sorted(gaps)]


def bin_column(column: Column, edges: list[float]) -> Column:
    names = (Condition(column, low=low, high=high).branch_text() for low, high in pairwise([None, *edges, None]))
    return Column(column.name, "category", tuple(names))


def bin_numbers(x: np.ndarray, edges: list[float]) -> np.ndarray:
    """Each value's bin. A value on an edge goes up, and a blank stays blank."""
    return np.where(np.isnan(x), np.nan, np.searchsorted(edges, x, side="right"))


def binned(train: Dataset, test: Dataset, bins: int | None) -> tuple[Dataset, Dataset]:
    """Both datasets with each continuous column as a category of at most `bins` levels; None leaves them exact."""
    if bins is None:
        return train, test
    columns, train_values, test_values = list(train.schema.columns), train.values.copy(), test.values.copy()
    for position in continuous_columns(train):
        edges = bin_edges(columns[position], train_values[position], bins)
        columns[position] = bin_column(columns[position], edges)
        for values in (train_values, test_values):
            values[position] = bin_numbers(values[position], edges)
    schema = replace(train.schema, columns=tuple(columns))
    return Dataset(schema, train_values, train.target), Dataset(schema, test_values, test.target)
