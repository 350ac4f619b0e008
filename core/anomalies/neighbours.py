"""The detectors that judge a row by its neighbours: the k-th neighbour's distance, and the local outlier factor."""

from abc import abstractmethod

import numpy as np

from core.anomalies.detector import Detector, pieces
from core.data.sampling import sample_rows
from core.workers import Progress, in_parallel, reported

ALL_ROWS = 10_000
ALL_ROWS_IF_NARROW, NARROW = 100_000, 8  # a k-d tree stays quick in few dimensions
SAMPLED_ROWS = 5_000
LEAF_SIZE = 48
LEAST_RADIUS = 0.75  # of the distance to the k-th distinct neighbour


def reference_count(rows: int, columns: int) -> int:
    """How many of a table's rows serve as neighbours."""
    return rows if rows <= (ALL_ROWS_IF_NARROW if columns <= NARROW else ALL_ROWS) else SAMPLED_ROWS


class NeighbourDetector(Detector):
    """Keeps each distinct reference row once, with its number of copies. No row is its own neighbour."""

    cells_at_once = 16_000

    def __init__(self, matrix: np.ndarray, k: int, seed: int) -> None:
        from scipy.spatial import KDTree

        rows = matrix[sample_rows(len(matrix), reference_count(*matrix.shape), seed)]
        # If every other row were a neighbour, the outlier would set everyone's radius.
        self.k = k if len(rows) > k + 1 else max(1, (len(rows) - 1) // 2)
        distinct, position, copies = np.unique(rows, axis=0, return_inverse=True, return_counts=True)
        # Stored in the tree's own order, neighbours in space are neighbours in memory.
        order = KDTree(distinct, LEAF_SIZE).indices
        self.tree = KDTree(distinct[order], LEAF_SIZE)
        self.copies = copies[order]
        self.position = np.argsort(order)[position]

    @abstractmethod
    def fit(self, progress: Progress) -> np.ndarray:
        """Finish fitting, and return the score of each reference row."""

    def search(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The distances to each point's nearest distinct reference rows, and their positions."""
        return self.tree.query(points, range(1, min(self.k + 1, self.tree.n) + 1))

    def weights(self, distances: np.ndarray, found: np.ndarray) -> np.ndarray:
        """How many copies of each distinct row that was found are among the point's k nearest rows."""
        copies = self.copies[found]
        copies[:, 0] -= distances[:, 0] == 0
        return np.diff(np.minimum(copies.cumsum(axis=1), self.k), axis=1, prepend=0)

    def kth_distance(self, distances: np.ndarray, found: np.ndarray) -> np.ndarray:
        return (distances * (self.weights(distances, found) > 0)).max(axis=1)

    def compared_with(self, point: np.ndarray) -> np.ndarray:
        distances, found = self.search(point[None])
        neighbours = np.repeat(found[0], self.weights(distances, found)[0])
        return np.median(self.tree.data[neighbours], axis=0) if len(neighbours) else point


class KthNeighbour(NeighbourDetector):
    """The distance to the k-th nearest other row."""

    def fit(self, progress: Progress) -> np.ndarray:
        return self.score(self.tree.data, progress)[self.position]

    def score_piece(self, points: np.ndarray) -> np.ndarray:
        return self.kth_distance(*self.search(points))


class LocalOutlierFactor(NeighbourDetector):
    """How many times denser a point's neighbours lie than the point itself does."""

    def fit(self, progress: Progress) -> np.ndarray:
        work = pieces(self.tree.data, self.cells_at_once)
        searches = reported(in_parallel(self.search, work), len(work), progress)
        distances, found = map(np.concatenate, zip(*searches, strict=True))
        # A pile of copies has a radius of zero and so an infinite density, unless the radius has a floor.
        self.radius = np.maximum(self.kth_distance(distances, found), LEAST_RADIUS * distances[:, -1])
        self.reach = self._mean_reach(distances, found, self.weights(distances, found))
        return self._factor(distances, found)[self.position]

    def score_piece(self, points: np.ndarray) -> np.ndarray:
        return self._factor(*self.search(points))

    def _mean_reach(self, distances: np.ndarray, found: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return (np.maximum(distances, self.radius[found]) * weights).sum(axis=1) / self.k

    def _factor(self, distances: np.ndarray, found: np.ndarray) -> np.ndarray:
        if not self.reach.all():  # the reference rows are all alike, so there is no density to compare with
            return 1 + distances[:, 0]
        weights = self.weights(distances, found)
        ratios = self._mean_reach(distances, found, weights)[:, None] / self.reach[found]
        return (ratios * weights).sum(axis=1) / self.k
