"""The neighbour detectors against scikit-learn's, which also search all rows, on all cores."""

from functools import partial

import numpy as np

from core import anomaly_scores
from tests.benchmarks.timing import Result, race

K = 20


def clusters(rows, columns, seed=0):
    """Five clusters of different widths. One row in 100 is an anomaly: drawn from its cluster, but 2.5 times wider."""
    random = np.random.default_rng(seed)
    cluster, truth = random.integers(5, size=rows), random.random(rows) < 0.01
    widths = np.linspace(0.6, 1.4, 5)[cluster] * np.where(truth, 2.5, 1)
    return random.normal(0, 3, (5, columns))[cluster] + widths[:, None] * random.normal(size=(rows, columns)), truth


def peer_scores(X, method):
    from sklearn.ensemble import IsolationForest
    from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

    if method == "knn":
        return NearestNeighbors(n_neighbors=K, n_jobs=-1).fit(X).kneighbors()[0][:, -1]
    if method == "lof":
        return -LocalOutlierFactor(K, n_jobs=-1).fit(X).negative_outlier_factor_
    return -IsolationForest(random_state=0).fit(X).score_samples(X)


def _race(method, name):
    from sklearn.metrics import roc_auc_score
    from sklearn.preprocessing import robust_scale

    X, truth = clusters(100_000, 8)
    rivals = partial(anomaly_scores, X, method), lambda: peer_scores(robust_scale(X), method)
    scores = {}
    ours, theirs = race(*(lambda rival=rival: scores.update({rival: rival()}) for rival in rivals))
    aucs = " against ".join(f"{roc_auc_score(truth, scores[rival]):.4f}" for rival in rivals)
    return Result(f"{name}, 100,000 × 8", ours, "scikit-learn", theirs, 2, f"ROC-AUC {aucs}")


def results(data):
    yield _race("knn", "k-th neighbour scores")
    yield _race("lof", "Local outlier factor")
