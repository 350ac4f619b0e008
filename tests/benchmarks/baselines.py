"""`lookup_report` beside the same four numbers from a pandas `groupby`."""

from functools import partial

import numpy as np
import pandas as pd

from core import lookup_report
from tests.benchmarks.timing import Result, race

TRAINING_ROWS, TEST_ROWS = 1_000_000, 250_000


def groupby_report(X_train, y_train, X_test, y_test):
    """One pass over the rows, unsorted. Groups stand in the order of their first rows, so `idxmax` breaks ties."""
    train, test, truth = pd.DataFrame(X_train), pd.DataFrame(X_test), pd.Series(y_test).array
    features, unsorted = list(train.columns), {"sort": False, "dropna": False}
    counts = train.assign(label=y_train).groupby([*features, "label"], **unsorted).size().reset_index(name="rows")
    table = counts.loc[counts.groupby(features, **unsorted)["rows"].idxmax()]
    majority = counts.groupby("label", **unsorted)["rows"].sum().idxmax()
    answers = test.merge(table, on=features, how="left")["label"]
    return (
        (len(train) - table["rows"].sum()) / len(train),
        (answers.fillna(majority) != truth).mean(),
        (truth != majority).mean(),
        answers.isna().sum(),
    )


def _table(rows, levels, seed):
    """Three columns of strings and two of whole numbers, and a label."""
    random, words = np.random.default_rng(seed), pd.Index([f"value {level}" for level in range(levels)])
    codes = random.integers(levels, size=(5, rows))
    X = pd.DataFrame(dict(zip("abcde", [*map(words.take, codes[:3]), *codes[3:]], strict=True)))
    return X, pd.Series(pd.Index(["late", "ok"]).take(random.integers(2, size=rows)))


def _as_lists(X, y):
    return [list(row) for row in zip(*(X[name].tolist() for name in X), strict=True)], y.tolist()


def results(data):
    for form, levels in (("frames", 10), ("lists of rows", 10), ("frames", 10_000)):
        train, test = _table(TRAINING_ROWS, levels, 0), _table(TEST_ROWS, levels, 1)
        inputs = (*train, *test) if form == "frames" else (*_as_lists(*train), *_as_lists(*test))
        assert lookup_report(*inputs) == groupby_report(*inputs)
        ours, theirs = race(partial(lookup_report, *inputs), partial(groupby_report, *inputs))
        work = f"lookup_report, {TRAINING_ROWS:,} rows × 5 columns of {levels:,} values, as {form}"
        note = "More than 2^64 possible combinations. " * (levels**5 > 2**64) + "Both give the same four numbers."
        yield Result(work, ours, "pandas groupby", theirs, 2, note)
