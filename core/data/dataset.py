"""Rows encoded for the engine, with each column sorted once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, get_args

import numpy as np
import pandas as pd

from core.data.limits import MAX_CLASSES
from core.data.schema import Schema, Task, as_frame, in_sorted_order, learn_columns
from core.data.sorting import sort_rows
from core.errors import InputError
from core.workers import share_out

_CELLS_WORTH_THREADS = 50_000
# Squares of anything larger overflow when they are summed.
_LARGEST_TARGET = 1e140


class SortedRows(NamedTuple):
    lanes: np.ndarray
    """For each number or date column, the rows by rising value, blanks last."""
    lane_of: np.ndarray
    """Each column's lane, or -1 for a category, which needs no order."""
    has_ties: np.ndarray


@dataclass(frozen=True, eq=False)
class Dataset:
    schema: Schema
    values: np.ndarray
    """Float64, one array row a column."""
    target: np.ndarray
    """Class codes (uint16) or numbers (float64)."""

    def __len__(self) -> int:
        return len(self.target)

    @cached_property
    def sorted_rows(self) -> SortedRows:
        ordered = [position for position, column in enumerate(self.schema.columns) if column.kind != "category"]
        lanes = np.empty((len(ordered), len(self)), np.uint32)
        lane_of = np.full(len(self.values), -1)
        lane_of[ordered] = np.arange(len(ordered))
        has_ties = share_out(
            lambda lane: sort_rows(self.values[ordered[lane]], lanes[lane]),
            range(len(ordered)),
            worthwhile=lanes.size > _CELLS_WORTH_THREADS,
        )
        return SortedRows(lanes, lane_of, np.array(has_ties, bool))

    @cached_property
    def classes_as_seen(self) -> np.ndarray:
        """The codes of the classes that these rows hold, in the order of their first rows."""
        return pd.unique(self.target).astype(np.intp)

    def take(self, rows: np.ndarray) -> "Dataset":
        return Dataset(self.schema, self.values.take(rows, axis=1), self.target[rows])


def encode_target(y: pd.Series, task: Task, max_classes: int = MAX_CLASSES) -> tuple[np.ndarray, tuple[Any, ...]]:
    """A target without blanks as class codes and their classes, or as numbers."""
    if task == "regression":
        return _numeric_target(y), ()
    positions, distinct = y.array.factorize()
    if len(distinct) > max_classes:
        raise InputError(
            f"The target has {len(distinct):,} different labels, and at most {max_classes} classes can be told apart. "
            "Pick another target or, if these are numbers, use regression."
        )
    labels = distinct.tolist()
    classes = in_sorted_order(labels)
    code_of = {label: code for code, label in enumerate(classes)}
    return np.array([code_of[label] for label in labels], np.uint16).take(positions), classes


def _numeric_target(y: pd.Series) -> np.ndarray:
    refusal = InputError("Regression needs a target of numbers. Treat this one as classes, or pick another target.")
    if y.dtype.kind in "mM":
        raise refusal
    try:
        numbers = y.to_numpy(np.float64, copy=True)
    except (ValueError, TypeError) as problem:
        raise refusal from problem
    if not np.abs(numbers).max() < _LARGEST_TARGET:
        raise InputError("The target holds an infinite or enormous number. Remove that row or leave its target blank.")
    return numbers


def build_dataset(X: Any, y: Any, task: Task = "classification", *, max_classes: int = MAX_CLASSES) -> Dataset:
    """Encode training rows. Rows whose target is blank are left out."""
    if task not in get_args(Task):
        raise InputError(f"There is no task “{task}”. Use “classification” or “regression”.")
    frame = as_frame(X)
    if np.ndim(y) != 1:
        raise InputError("The target must be one column of labels or numbers.")
    labels = y if isinstance(y, pd.Series) else pd.Series(y)
    if len(labels) != len(frame):
        raise InputError(f"There are {len(frame):,} rows but {len(labels):,} targets. Give one target for each row.")
    if labels.hasnans:
        filled = labels.notna().to_numpy()
        frame, labels = frame[filled], labels[filled]
    if not len(labels):
        raise InputError("No row has a target, so there is nothing to learn from. Add rows, or pick another target.")
    if not frame.shape[1]:
        raise InputError("There is no column to split on. Choose at least one feature.")
    target, classes = encode_target(labels, task, max_classes)
    columns, values = learn_columns(frame)
    name = "target" if labels.name is None else str(labels.name)
    return Dataset(Schema(tuple(columns), name, task, classes), values, target)
