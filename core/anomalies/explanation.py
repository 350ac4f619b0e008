"""Which columns make a row unusual."""

import numpy as np
import pandas as pd

from core.anomalies.features import Feature
from core.anomalies.scores import Scoring


def explain_row(scoring: Scoring, row: int) -> pd.DataFrame:
    """One line a column, strongest first: `column`, `value`, `typical` and its `share` of the row's oddness.

    `rarity` counts the rows with the same level, unless that is the commonest.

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
    lines = [
        _describe(column, row, at) | {"share": effect / (effects.sum() or 1)}
        for column, at, effect in zip(features.columns, ordinary, effects, strict=True)
    ]
    return pd.DataFrame(lines).sort_values("share", ascending=False, kind="stable")


def _describe(column: Feature, row: int, ordinary: float) -> dict[str, str]:
    value, rarity = column.values[row], ""
    if column.kind == "category" and value > 0:
        rarity = f"{column.counts[int(value)]:,} of {len(column.values):,} rows"
    typical = column.text(column.value_at(ordinary))
    return {"column": column.name, "value": column.text(value), "typical": typical, "rarity": rarity}
