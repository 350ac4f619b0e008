"""What a model answers at every point of a table with two features."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from core.data.dataset import Dataset
from core.data.sampling import sample_rows
from core.ensembles.model import Answering, Ensemble
from core.tree.axis import Axis
from core.workers import Progress, reported, unreported

MOST_POINTS = 400
_CELLS = 90
_SHADES = 24


class Plane(NamedTuple):
    across: Axis
    up: Axis
    points: Dataset
    """The training rows that are drawn."""
    span: tuple[float, float]
    """Of a numeric target."""

    @classmethod
    def of(cls, train: Dataset) -> "Plane":
        across, up = map(Axis.of, train.schema.columns, train.values)
        span = float(train.target.min()), float(train.target.max())
        return cls(across, up, train.take(sample_rows(len(train), MOST_POINTS)), span)

    def answers(self, model: Answering, progress: Progress = unreported) -> np.ndarray:
        """By members so far (one entry for a model without members), row of cells and cell: a class or a shade."""
        x, y = np.meshgrid(self.across.cells(_CELLS)[1], self.up.cells(_CELLS)[1])
        grid = np.array([x.ravel(), y.ravel()])
        if isinstance(model, Ensemble):
            stages = map(model.decide, reported(model.stages(grid), len(model.members), progress))
            return np.array([self._shades(answers).reshape(x.shape) for answers in stages])
        return self._shades(model.answer(grid)).reshape(1, *x.shape)

    def patches(self, cells: np.ndarray) -> pd.DataFrame:
        """Runs of equal cells in a row, as rectangles with their `answer`: far fewer than there are cells."""
        x_edges, y_edges = self.across.cells(_CELLS)[0], self.up.cells(_CELLS)[0]
        rows, starts = np.nonzero(np.diff(cells.astype(int), axis=1, prepend=-1))
        stops = np.append(starts[1:], 0)
        stops[stops == 0] = cells.shape[1]
        answers, (low, high) = cells[rows, starts], self.span
        return pd.DataFrame(
            {
                "x": x_edges[starts],
                "x2": x_edges[stops],
                "y": y_edges[rows],
                "y2": y_edges[rows + 1],
                "answer": low + answers / _SHADES * (high - low) if self.points.schema.is_regression else answers,
            }
        )

    def _shades(self, answers: np.ndarray) -> np.ndarray:
        if self.points.schema.is_regression:
            low, high = self.span
            answers = np.rint(np.clip((answers - low) / ((high - low) or 1.0), 0, 1) * _SHADES)
        return answers.astype(np.uint8)
