"""`lookup_report`: the floor, and the test errors of the lookup table and the majority rule."""

from typing import Any

import numpy as np
import pandas as pd

from core.baselines.combinations import combine
from core.baselines.lookup import fit_lookup
from core.baselines.rows import as_labels, as_rows, coded
from core.errors import InputError


def lookup_report(X_train: Any, y_train: Any, X_test: Any, y_test: Any) -> tuple[float, float, float, int]:
    """Return `(floor, lookup_test, majority_test, unseen)` for lists of rows, frames or arrays.

    `floor` is the lowest training error rate of any rule that gives one label to each combination of feature values.
    The lookup table gives a combination its most common training label, and an unseen one the overall majority; every
    tie goes to the label that comes first. `unseen` counts the test rows whose combination training never showed.
    Two frames match by column name, and anything else by position.
    """
    train, test = as_rows(X_train, "X_train"), as_rows(X_test, "X_test")
    train_labels, test_labels = as_labels(y_train, "y_train", len(train)), as_labels(y_test, "y_test", len(test))
    by_name = isinstance(X_train, pd.DataFrame) and isinstance(X_test, pd.DataFrame)
    try:
        *columns, labels = coded(train, test, train_labels, test_labels, by_name)
    except TypeError as problem:
        raise InputError("A cell holds a list or another collection. Give each cell one string or number.") from problem
    known, truth = np.split(labels.of_row, [len(train)])
    lookup = fit_lookup(combine(columns), known, regression=False)
    return (
        _share(lookup.train_answers != known),
        _share(lookup.test_answers != truth),
        _share(lookup.majority != truth),
        int(lookup.unseen.sum()),
    )


def _share(wrong: np.ndarray) -> float:
    return int(np.count_nonzero(wrong)) / len(wrong)
