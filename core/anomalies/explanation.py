"""Which columns make a row unusual."""

import numpy as np
import pandas as pd

from core.anomalies.features import Feature
from core.anomalies.scores import Scoring


def explain_row(scoring: Scoring, row: int) -> pd.DataFrame:
    """One line a column, strongest first: `column`, `value`, `typical` and its `share` of the row's oddness.

    "Typical" is what the detector measures the row against: its centre, or its neighbours. A column's effect is the
    mean of two changes in the squared score: making it alone typical, and making it alone odd. For the Euclidean and
    Mahalanobis distances, that is its exact term in the squared distance.
    """
    features, detector = scoring.features, scoring.detector
    point = features.matrix[row]
    ordinary = np.where(features.is_category, 0, detector.compared_with(point))
    alone = np.eye(len(point), dtype=bool)
    with_all, with_none = detector.score(np.array([point, ordinary])) ** 2
    without_it = detector.score(np.where(alone, ordinary, point)) ** 2
    with_it_alone = detector.score(np.where(alone, point, ordinary)) ** 2
    effects = np.maximum((with_all - without_it) + (with_it_alone - with_none), 0)
    lines = pd.DataFrame(
        {
            "column": [column.name for column in features.columns],
            "value": [_value(column, column.values[row]) for column in features.columns],
            "typical": [
                _value(column, column.value_at(at)) for column, at in zip(features.columns, ordinary, strict=True)
            ],
            "share": effects / (effects.sum() or 1),
        }
    )
    return lines.sort_values("share", ascending=False, kind="stable")


def _value(column: Feature, value: float) -> str:
    if column.kind != "category" or np.isnan(value):
        return column.text(value)
    return f"{column.text(value)} ({column.counts[round(value)]:,} of {len(column.values):,} rows)"
