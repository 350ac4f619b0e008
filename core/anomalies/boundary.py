"""The line between flagged and ordinary, for a table of two columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.anomalies.plane import Plane
from core.anomalies.scores import Scoring

GRID = (150, 90)  # across and up


@dataclass(frozen=True)
class Landscape:
    """The score at each point of a grid. It is scored once; each threshold is then a contour of it."""

    points: np.ndarray  # across × up × (x, y)
    scores: np.ndarray  # across × up

    def contour(self, cut: float) -> pd.DataFrame:
        """Short segments (`x`, `y`, `x2`, `y2`) along which the score equals the cut, by marching squares."""
        # Each cell's four sides, going round it: a side runs from `start` to `end`, which hold (x, y, score).
        nodes = np.dstack([self.points, self.scores])
        start = np.stack([nodes[:-1, :-1], nodes[1:, :-1], nodes[1:, 1:], nodes[:-1, 1:]], axis=2)
        end = np.roll(start, -1, axis=2)
        crossed = (start[..., 2] > cut) != (end[..., 2] > cut)
        start, end = start[crossed], end[crossed]
        along = (cut - start[:, 2:]) / (end[:, 2:] - start[:, 2:])
        crossings = (start + along * (end - start))[:, :2]
        # A cell is crossed on two sides or on four, so crossings pair up in order.
        return pd.DataFrame(crossings.reshape(-1, 4), columns=["x", "y", "x2", "y2"])

    def inside(self, cut: float) -> pd.DataFrame:
        """Upright strips (`x`, `y`, `x2`, `y2`) that fill the region where a point would not be flagged."""
        xs, ys = self.points[:, 0, 0], self.points[0, :, 1]
        column, step = np.nonzero(np.diff(self.scores <= cut, axis=1, prepend=False, append=False))
        below, above = np.maximum(step - 1, 0), np.minimum(step, len(ys) - 1)
        rise = self.scores[column, above] - self.scores[column, below]
        ends = ys[below] + (ys[above] - ys[below]) * (cut - self.scores[column, below]) / np.where(rise, rise, 1)
        sides = np.concatenate([xs[:1], (xs[:-1] + xs[1:]) / 2, xs[-1:]])
        return pd.DataFrame({"x": sides[column[::2]], "y": ends[::2], "x2": sides[column[::2] + 1], "y2": ends[1::2]})

    @property
    def spots(self) -> np.ndarray:
        """A coarser grid of (x, y), for choosing a point by clicking."""
        return self.points[1::3, 1::3].reshape(-1, 2)


def survey(scoring: Scoring, plane: Plane) -> Landscape:
    """Score a grid over the picture of a table's two columns."""
    sides = (np.linspace(*axis.limits, count) for axis, count in zip(plane, GRID, strict=True))
    points = np.dstack(np.meshgrid(*sides, indexing="ij"))
    return Landscape(points, scoring.detector.score(scoring.features.place(points.reshape(-1, 2))).reshape(GRID))
