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


def survey(scoring: Scoring, plane: Plane) -> Landscape:
    """Score a grid over the picture of a table's two columns."""
    sides = (np.linspace(*axis.limits, count) for axis, count in zip(plane, GRID, strict=True))
    points = np.dstack(np.meshgrid(*sides, indexing="ij"))
    return Landscape(points, scoring.detector.score(scoring.features.place(points.reshape(-1, 2))).reshape(GRID))
