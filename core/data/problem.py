"""A table with its target and features chosen, divided once into training and test rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core import wording
from core.data.dataset import Dataset, encode_target
from core.data.schema import Schema, Task, learn_columns
from core.errors import InputError

FEWEST_ROWS_TO_HOLD_OUT = 50
USUAL_TEST_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Problem:
    frame: pd.DataFrame
    """The whole table."""
    train_rows: np.ndarray
    """Positions in `frame`, rising."""
    test_rows: np.ndarray
    train: Dataset
    test: Dataset
    """May have no rows."""
    notes: list[str]

    @property
    def schema(self) -> Schema:
        return self.train.schema


def usual_test_share(rows: int) -> float:
    return USUAL_TEST_SHARE if rows >= FEWEST_ROWS_TO_HOLD_OUT else 0.0


def pose_problem(
    frame: pd.DataFrame,
    target: str,
    features: Sequence[str],
    task: Task,
    test_share: float = USUAL_TEST_SHARE,
    seed: int = 0,
    latest_by: str | None = None,
) -> Problem:
    """Hold out a stratified share of the rows or, given a date column `latest_by`, the latest ones."""
    if not features:
        raise InputError("There is no column to split on. Choose at least one feature in the sidebar.")
    rows = np.flatnonzero(frame[target].notna())
    if not len(rows):
        raise InputError(f"“{target}” is blank in every row, so there is nothing to learn. Pick another target.")
    notes = []
    if blanks := len(frame) - len(rows):
        notes.append(f"Left out {wording.count(blanks, 'row')} where “{target}” is blank.")
    y, classes = encode_target(frame[target].iloc[rows], task)
    if latest_by is None:
        held = stratified_share(y if classes else np.zeros(len(y), np.uint16), test_share, seed)
    else:
        held = _latest_share(frame[latest_by].iloc[rows], test_share)
    table = frame[list(features)]
    columns, values = learn_columns(table.take(rows[~held]))
    schema = Schema(tuple(columns), target, task, classes)
    train = Dataset(schema, values, y[~held])
    test = replace(train, values=schema.encode(table.take(rows[held])), target=y[held])
    return Problem(frame, rows[~held], rows[held], train, test, notes)


def _shuffled_by_stratum(strata: np.ndarray, seed: int) -> np.ndarray:
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    return shuffled[np.argsort(strata[shuffled], kind="stable")]


def stratified_share(strata: np.ndarray, share: float, seed: int) -> np.ndarray:
    """Mark `share` of each stratum at random, always leaving one of its rows unmarked."""
    sizes = np.bincount(strata)
    wanted = np.minimum(np.floor(sizes * share + 0.5), sizes - 1)
    order = _shuffled_by_stratum(strata, seed)
    place = np.arange(len(strata)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    held = np.zeros(len(strata), bool)
    held[order[place < np.repeat(wanted, sizes)]] = True
    return held


def fold_numbers(dataset: Dataset, folds: int, seed: int) -> np.ndarray:
    """Each row's fold for cross-validation, dealt out class by class; a class may have fewer rows than folds."""
    strata = np.zeros(len(dataset), np.uint16) if dataset.schema.is_regression else dataset.target
    numbers = np.empty(len(dataset), np.intp)
    numbers[_shuffled_by_stratum(strata, seed)] = np.arange(len(dataset)) % folds
    return numbers


def _latest_share(dates: pd.Series, share: float) -> np.ndarray:
    """Rows of one date stay together, and rows without a date are training rows."""
    if not share or dates.isna().all():
        return np.zeros(len(dates), bool)
    return (dates > dates.quantile(1 - share, interpolation="lower")).to_numpy()
