"""Rows on a flat picture: which two axes, and which rows to draw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.anomalies.detector import pieces
from core.anomalies.features import Feature, Features
from core.anomalies.thresholds import Ranking
from core.data.sampling import sample_rows
from core.data.table import Kind

MARGIN = 0.06
JITTER, FEW_STEPS = 0.3, 12
ORDINARY_DRAWN, FLAGGED_DRAWN = 1_000, 2_000
SPOTS = (64, 36)  # across and up: a spot is about the size of a drawn point
ROWS_TO_PROJECT = 20_000


@dataclass(frozen=True)
class Axis:
    """Every row's position along one side of the picture."""

    title: str
    positions: np.ndarray
    kind: Kind = "number"
    levels: tuple[str, ...] = ()

    @cached_property
    def limits(self) -> tuple[float, float]:
        if self.kind == "category":
            return -0.5, len(self.levels) - 0.5
        low, high = float(self.positions.min()), float(self.positions.max())
        margin = MARGIN * (high - low) or max(1.0, MARGIN * abs(low))
        return low - margin, high + margin


Plane = tuple[Axis, Axis]


def _column_axis(column: Feature, seed: int, *, exact: bool) -> Axis:
    """A column in its own units. A level's rows are spread across a band; unless `exact`, so are a small count's."""
    positions = column.filled()
    is_count = (
        not exact and column.kind == "number" and 0 < np.ptp(positions) <= FEW_STEPS and not (positions % 1).any()
    )
    if column.kind == "category" or is_count:
        positions += np.random.default_rng(seed).uniform(-JITTER, JITTER, len(positions))
    return Axis(column.name, positions, column.kind, column.levels)


def column_plane(features: Features, across: int, up: int) -> Plane:
    exact = len(features.columns) == 2  # a boundary is drawn, and each row must stay on its side
    return _column_axis(features.columns[across], 0, exact=exact), _column_axis(features.columns[up], 1, exact=exact)


def score_plane(features: Features, scores: np.ndarray) -> Plane:
    """The picture of a table with one column: that column against the score."""
    return _column_axis(features.columns[0], 0, exact=False), Axis("score", scores)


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


class RowsToDraw:
    """A sample of the ordinary rows, and all the flagged ones.

    Where flagged rows are too many for a browser, those that fall on one spot are drawn once, as the oddest of them.
    """

    def __init__(self, plane: Plane, ranking: Ranking) -> None:
        self.ranking = ranking
        self.sample = sample_rows(len(ranking), ORDINARY_DRAWN)
        self.oddest = ranking.oddest(FLAGGED_DRAWN)
        across, up = (
            ((axis.positions - axis.limits[0]) / np.ptp(axis.limits) * (count - 1)).astype(np.intp)
            for axis, count in zip(plane, SPOTS, strict=True)
        )
        spots = across * SPOTS[1] + up
        highest = np.full(SPOTS[0] * SPOTS[1], -np.inf)
        np.maximum.at(highest, spots, ranking.scores)
        leaders = np.flatnonzero(ranking.scores == highest[spots])
        self.leaders = leaders[np.unique(spots[leaders], return_index=True)[1]]

    def is_crowded(self, cut: float) -> bool:
        return bool(self.ranking.count_above(cut) > FLAGGED_DRAWN)

    def at(self, cut: float) -> np.ndarray:
        """Their positions, least odd first."""
        scores = self.ranking.scores
        odd = self.leaders if self.is_crowded(cut) else self.oddest
        rows = np.concatenate([self.sample[scores[self.sample] <= cut], odd[scores[odd] > cut]])
        return rows[np.argsort(scores[rows], kind="stable")]
