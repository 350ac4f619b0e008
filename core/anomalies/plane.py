"""Rows on a flat picture: which two axes, and which rows to draw."""

from dataclasses import dataclass

import numpy as np

from core.anomalies.detector import pieces, sample_rows
from core.anomalies.features import Feature, Features, Kind
from core.anomalies.thresholds import Ranking

MARGIN = 0.06
JITTER = 0.3
ORDINARY_DRAWN, FLAGGED_DRAWN = 1_200, 2_000
SPOTS = (110, 55)  # across and up: a spot is about the size of a drawn point
ROWS_TO_PROJECT = 20_000


@dataclass(frozen=True)
class Axis:
    """Every row's position along one side of the picture."""

    title: str
    positions: np.ndarray
    kind: Kind = "number"
    levels: tuple[str, ...] = ()

    @property
    def limits(self) -> tuple[float, float]:
        if self.kind == "category":
            return -0.5, len(self.levels) - 0.5
        low, high = float(self.positions.min()), float(self.positions.max())
        margin = MARGIN * (high - low) or 1.0
        return low - margin, high + margin


Plane = tuple[Axis, Axis]


def column_axis(column: Feature, seed: int) -> Axis:
    """A column in its own units. A blank stands at the typical value, and a level's rows are spread across a band."""
    positions = np.where(np.isnan(column.values), column.typical, column.values)
    if column.kind == "category":
        positions += np.random.default_rng(seed).uniform(-JITTER, JITTER, len(positions))
    return Axis(column.name, positions, column.kind, column.levels)


def column_plane(features: Features, across: int, up: int) -> Plane:
    return column_axis(features.columns[across], seed=0), column_axis(features.columns[up], seed=1)


def score_plane(features: Features, scores: np.ndarray) -> Plane:
    """The picture of a table with one column: that column against the score."""
    return column_axis(features.columns[0], seed=0), Axis("score", scores)


def projection(features: Features) -> Plane:
    """The first two principal components, each titled with the columns that weigh most in it."""
    sample = features.matrix[sample_rows(len(features.matrix), ROWS_TO_PROJECT)]
    mean = sample.mean(axis=0)
    directions = np.linalg.eigh((sample - mean).T @ (sample - mean)).eigenvectors[:, :-3:-1]
    positions = np.concatenate([(piece - mean) @ directions for piece in pieces(features.matrix)])

    def axis(component: int) -> Axis:
        weights = directions[:, component]
        heaviest = np.argsort(-np.abs(weights))[:2]
        names = " and ".join(features.columns[j].name for j in heaviest)
        return Axis(
            f"Component {component + 1} (led by {names})", np.sign(weights[heaviest[0]]) * positions[:, component]
        )

    return axis(0), axis(1)


def telling_columns(features: Features, ranking: Ranking) -> tuple[int, int]:
    """The two columns in which the oddest rows stand out most; measurements make a better picture, so come first."""
    odd = features.matrix[ranking.oddest(max(10, len(ranking) // 50))]
    usual = features.matrix[sample_rows(len(ranking), ROWS_TO_PROJECT)]
    standing_out = np.abs(odd - np.median(usual, axis=0)).mean(axis=0) / np.maximum(usual.std(axis=0), 1e-300)
    few_values = [len(np.unique(column)) < 5 for column in usual.T]
    first, second = np.lexsort((-standing_out, features.is_category | few_values))[:2]
    return int(first), int(second)


def rows_to_draw(plane: Plane, ranking: Ranking, cut: float) -> np.ndarray:
    """A sample of the ordinary rows and all the flagged ones, least odd first.

    Where flagged rows are too many for a browser, those that fall on one spot are drawn once, as the oddest of them.
    """
    sample = sample_rows(len(ranking), ORDINARY_DRAWN)
    flagged = np.flatnonzero(ranking.flags(cut))
    if len(flagged) > FLAGGED_DRAWN:
        flagged = flagged[np.argsort(-ranking.scores[flagged], kind="stable")]
        across, up = (
            np.digitize(axis.positions[flagged], np.linspace(*axis.limits, spots))
            for axis, spots in zip(plane, SPOTS, strict=True)
        )
        flagged = flagged[np.unique(across * (SPOTS[1] + 1) + up, return_index=True)[1]]
    rows = np.concatenate([sample[ranking.scores[sample] <= cut], flagged])
    return rows[np.argsort(ranking.scores[rows], kind="stable")]
