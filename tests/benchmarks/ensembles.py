"""Fitting ensembles to 50,000 rows of 20 numbers, from a DataFrame. Each side may use as many threads as Splitscope."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core import adaboost, bagging, gradient_boosting
from core.workers import THREADS
from tests.benchmarks.timing import Result, race

ROWS, TEST_ROWS, COLUMNS = 50_000, 10_000, 20
MEMBERS = 50


def _contests(X, y):
    """For each kind of work: our fit, and each peer's name, fit and target."""
    import lightgbm
    import ydf
    from sklearn import ensemble

    ydf.verbose(0)
    labelled, tried = X.assign(label=y), int(np.sqrt(COLUMNS))

    def fit(estimator, **settings):
        return lambda: estimator(n_estimators=MEMBERS, random_state=0, **settings).fit(X, y)

    def yggdrasil_forest():
        full_trees = {"max_depth": -1, "min_examples": 1, "compute_oob_performances": False}
        return ydf.RandomForestLearner(
            label="label", num_trees=MEMBERS, num_candidate_attributes=tried, num_threads=THREADS, **full_trees
        ).train(labelled)

    yield (
        f"Random forest, {MEMBERS} full trees",
        partial(bagging, X, y, members=MEMBERS, max_features="sqrt"),
        [("scikit-learn", fit(ensemble.RandomForestClassifier, n_jobs=THREADS), 4), ("YDF", yggdrasil_forest, 2)],
    )
    yield (
        f"AdaBoost, {MEMBERS} stumps",
        partial(adaboost, X, y, rounds=MEMBERS),
        [("scikit-learn", fit(ensemble.AdaBoostClassifier), 10)],
    )
    binned = fit(lightgbm.LGBMClassifier, max_depth=3, num_leaves=8, n_jobs=THREADS, verbose=-1)
    yield (
        f"Gradient boosting, {MEMBERS} rounds of depth 3",
        partial(gradient_boosting, X, y, rounds=MEMBERS),
        [("scikit-learn", fit(ensemble.GradientBoostingClassifier), 10), ("LightGBM (binned cuts)", binned, None)],
    )


def results(data: Path | None) -> Iterator[Result]:
    from sklearn.datasets import make_classification

    numbers, labels = make_classification(ROWS + TEST_ROWS, COLUMNS, n_informative=10, flip_y=0.05, random_state=0)
    table = pd.DataFrame(numbers).add_prefix("x")
    for work, ours, peers in _contests(table[:ROWS], labels[:ROWS]):
        fits, models = [ours, *(fit for _, fit, _ in peers)], {}
        times = race(*(lambda fit=fit, models=models: models.update({fit: fit()}) for fit in fits))
        # YDF predicts the chance of class 1.
        accuracy = [((models[fit].predict(table[ROWS:]) > 0.5) == labels[ROWS:]).mean() for fit in fits]
        for (peer, _, target), seconds, theirs in zip(peers, times[1:], accuracy[1:], strict=True):
            note = f"test accuracy {accuracy[0]:.1%} against {theirs:.1%}"
            yield Result(f"{work}, {ROWS:,} × {COLUMNS}", times[0], peer, seconds, target, note)
