"""The majority rule and the lookup table, fitted to numbered combinations."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit

from core.baselines.combinations import Codes, column_codes, combine
from core.data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Lookup:
    """One answer for each combination of feature values: a label's code, or a mean."""

    train: np.ndarray
    """Each training row's combination."""
    test: np.ndarray
    rows: np.ndarray
    """How many training rows each combination has."""
    answers: np.ndarray
    """The majority's answer stands in for a combination that training never showed."""
    majority: Any

    @property
    def train_answers(self) -> np.ndarray:
        return self.answers.take(self.train)

    @property
    def test_answers(self) -> np.ndarray:
        return self.answers.take(self.test)

    @property
    def unseen(self) -> np.ndarray:
        """Whether each test row has a combination that training never showed."""
        return self.rows.take(self.test) == 0

    @property
    def lonely_share(self) -> float:
        """The share of training rows that are alone in their combination."""
        return int(np.count_nonzero(self.rows == 1)) / len(self.train)


def fit_lookup(combinations: Codes, target: np.ndarray, regression: bool) -> Lookup:
    """The first `len(target)` rows of `combinations` are the training rows, and the rest are test rows."""
    train, test = np.split(combinations.of_row, [len(target)])
    rows, majority = np.bincount(train, minlength=combinations.span), _majority(target, regression)
    answers = np.full(combinations.span, majority, target.dtype)
    if regression:
        # Measured from one of the combination's own values, so that rows that agree have exactly their value.
        answers[train] = target
        answers += np.bincount(train, target - answers.take(train), len(rows)) / np.maximum(rows, 1)
    else:
        pairs = combine([Codes(train, combinations.span), Codes(target, int(target.max()) + 1)]).of_row
        _write_commonest(train, target, pairs, np.bincount(pairs), answers)
    return Lookup(train, test, rows, answers, majority)


@njit(nogil=True, cache=True)
def _write_commonest(
    combinations: np.ndarray, labels: np.ndarray, pairs: np.ndarray, pair_rows: np.ndarray, answers: np.ndarray
) -> None:
    """A label takes a combination only with strictly more rows, so a tie stays with the label that came first."""
    most = np.zeros(len(answers), np.int64)
    for row, combination in enumerate(combinations):
        if pair_rows[pairs[row]] > most[combination]:
            most[combination], answers[combination] = pair_rows[pairs[row]], labels[row]


def _majority(target: np.ndarray, regression: bool) -> Any:
    if regression:
        return target[0] + (target - target[0]).mean()
    return target[np.bincount(target).take(target).argmax()]


def lookup_of(train: Dataset, values: np.ndarray) -> Lookup:
    """The lookup table of `train`, with the encoded rows `values` as its test rows."""
    return fit_lookup(combine(column_codes(train.values, values)), train.target, train.schema.is_regression)


def lookup_predictions(train: Dataset, values: np.ndarray) -> np.ndarray:
    """The lookup table's class code, or mean, for each encoded row."""
    return lookup_of(train, values).test_answers


def majority_prediction(train: Dataset) -> Any:
    """The code of the most common class (on a tie, the one seen first), or a numeric target's mean."""
    return _majority(train.target, train.schema.is_regression)
