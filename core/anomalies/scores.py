"""Scoring every row of a table with a chosen detector."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core.anomalies.detector import Detector, Distance, Isolation, Mahalanobis
from core.anomalies.features import Features, prepare
from core.anomalies.neighbours import KthNeighbour, LocalOutlierFactor, reference_count
from core.errors import InputError
from core.workers import Progress, unreported

METHODS = {
    "distance": "Distance",
    "mahalanobis": "Mahalanobis distance",
    "knn": "k-th neighbour",
    "lof": "Local outlier factor",
    "isolation": "Isolation forest",
}
NEIGHBOUR_METHODS = {"knn": KthNeighbour, "lof": LocalOutlierFactor}
NEIGHBOURS = 20
MOST_CLASSES = 50

Reference = str | Sequence[float] | np.ndarray


@dataclass(frozen=True)
class Scoring:
    """Each row's score, with the detector that can score further points."""

    features: Features
    detector: Detector
    scores: np.ndarray
    sampled_rows: int | None = None  # how many rows served as neighbours, if not all of them


def anomaly_scores(
    X: pd.DataFrame | ArrayLike,
    method: str = "distance",
    *,
    scale: bool = True,
    reference: Reference = "median",
    classes: ArrayLike | None = None,
    k: int = NEIGHBOURS,
    seed: int = 0,
    progress: Progress = unreported,
) -> np.ndarray:
    """Score every row; higher is odder.

    `reference` is what "distance" measures from: "median", "mean", a point in the columns' own units, or "class"
    for the nearest median of the `classes`. `k` is the number of neighbours of "knn" and "lof".
    """
    features = prepare(X, scale=scale, progress=lambda share: progress(share / 4))
    return score_rows(
        features,
        method,
        reference=reference,
        classes=classes,
        k=k,
        seed=seed,
        progress=lambda share: progress((1 + 3 * share) / 4),
    ).scores


def score_rows(
    features: Features,
    method: str = "distance",
    *,
    reference: Reference = "median",
    classes: ArrayLike | None = None,
    k: int = NEIGHBOURS,
    seed: int = 0,
    progress: Progress = unreported,
) -> Scoring:
    """Fit a detector to prepared rows and score them. The arguments are those of `anomaly_scores`."""
    matrix = features.matrix
    detector: Detector
    if method in NEIGHBOUR_METHODS:
        return _score_by_neighbours(features, method, k, seed, progress)
    if method == "distance":
        detector = Distance(_centres(features, reference, classes))
    elif method == "mahalanobis":
        detector = Mahalanobis(matrix)
    elif method == "isolation":
        detector = Isolation(matrix, _centres(features, "median", None)[0], seed)
    else:
        raise InputError(f"There is no detector called {method!r}. Choose one of: {', '.join(METHODS)}.")
    return Scoring(features, detector, detector.score(matrix, progress))


def _score_by_neighbours(features: Features, method: str, k: int, seed: int, progress: Progress) -> Scoring:
    if k < 1:
        raise InputError(f"A row cannot be compared with {k} neighbours. Choose 1 or more.")
    matrix = features.matrix
    detector = NEIGHBOUR_METHODS[method](matrix, k, seed)
    references = reference_count(*matrix.shape)
    if references == len(matrix):
        return Scoring(features, detector, detector.fit(progress))
    detector.fit(lambda share: progress(0))
    return Scoring(features, detector, detector.score(matrix, progress), references)


def _centres(features: Features, reference: Reference, classes: ArrayLike | None) -> np.ndarray:
    if not isinstance(reference, str):
        centres = features.place(_point(reference, len(features.columns)))
    elif reference == "median":
        centres = features.place(np.array([[column.typical for column in features.columns]]))
    elif reference == "mean":
        centres = features.matrix.mean(axis=0, keepdims=True)
    elif reference == "class":
        centres = _class_medians(features.matrix, classes)
    else:
        raise InputError(f"There is no reference called {reference!r}. Choose median, mean, class or a point.")
    return np.where(features.is_category, 0, centres)  # the commonest level, so that rarer is always odder


def _point(reference: Sequence[float] | np.ndarray, columns: int) -> np.ndarray:
    point = pd.to_numeric(pd.Series(np.ravel(reference)), errors="coerce").to_numpy(np.float64)
    if len(point) != columns or not np.isfinite(point).all():
        raise InputError(f"The reference point does not fit the table. Give {columns} numbers, one for each column.")
    return point[None]


def _class_medians(matrix: np.ndarray, classes: ArrayLike | None) -> np.ndarray:
    codes, names = pd.factorize(pd.Series(classes))
    if len(codes) != len(matrix) or not 1 <= len(names) <= MOST_CLASSES:
        raise InputError(
            f"Class centres need a class for each row, and at most {MOST_CLASSES} classes. "
            "Choose another class column, or measure from the median."
        )
    return np.array([np.median(matrix[codes == code], axis=0) for code in range(len(names))])
