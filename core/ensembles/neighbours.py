"""Stacking's nearest-neighbours base model, on numbers, dates and categories together."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from core.data.dataset import Dataset
from core.data.sampling import sample_rows
from core.ensembles.model import Model, add_votes, seen_classes
from core.ensembles.scaling import Scaling
from core.workers import share_out

NEIGHBOURS = 15
MOST_ROWS = 5_000
_ROWS_A_TASK = 500
_BLANK_LEVEL = -2.0


@dataclass(frozen=True, eq=False)
class Neighbours(Model):
    scaling: Scaling
    known: np.ndarray
    """The coordinates of the rows that serve as neighbours."""
    targets: np.ndarray

    def scores(self, values: np.ndarray) -> np.ndarray:
        points, rows = _coordinates(self.scaling, values).T.copy(), values.shape[1]
        found = np.zeros((rows, max(1, min(NEIGHBOURS, len(self.targets) // 3))), np.intp)

        def search(first: int) -> None:
            piece = slice(first, first + _ROWS_A_TASK)
            _find_nearest(self.known, self.scaling.is_category, points[piece], found[piece])

        share_out(search, range(0, rows, _ROWS_A_TASK))
        if self.schema.is_regression:
            return self.targets[found].mean(axis=1)[None]
        votes = self.no_scores(rows)
        for neighbours in found.T:
            add_votes(votes, self.targets[neighbours], 1.0)
        return votes


def fit_neighbours(train: Dataset, seed: int) -> Neighbours:
    # Shuffled, since equal distances go to the earlier row and a file may be sorted by its target.
    rows = train.take(np.random.default_rng(seed).permutation(sample_rows(len(train), MOST_ROWS, seed)))
    scaling = Scaling.learn(rows)
    return Neighbours(train.schema, seen_classes(train), scaling, _coordinates(scaling, rows.values), rows.target)


def _coordinates(scaling: Scaling, values: np.ndarray) -> np.ndarray:
    points = np.empty(values.shape, np.float32)
    points[scaling.is_category] = np.nan_to_num(values[scaling.is_category], nan=_BLANK_LEVEL)
    points[~scaling.is_category] = scaling.standard_scores(values)
    return points


@njit(nogil=True, cache=True)
def _find_nearest(known: np.ndarray, is_category: np.ndarray, points: np.ndarray, found: np.ndarray) -> None:
    """Two different levels are as far apart as their one-hot codes: a squared distance of 2."""
    distances, nearest = np.empty(known.shape[1], np.float32), np.empty(found.shape[1], np.float32)
    for point in range(len(points)):
        distances[:] = 0
        for column in range(len(known)):
            own, others = points[point, column], known[column]
            if is_category[column]:
                for row in range(len(others)):
                    distances[row] += np.float32(2) * np.float32(others[row] != own)
            else:
                for row in range(len(others)):
                    distances[row] += (others[row] - own) * (others[row] - own)
        nearest[:] = np.inf
        for row in range(len(distances)):
            place = len(nearest) - 1
            if distances[row] < nearest[place]:
                while place and nearest[place - 1] > distances[row]:
                    nearest[place], found[point, place] = nearest[place - 1], found[point, place - 1]
                    place -= 1
                nearest[place], found[point, place] = distances[row], row
