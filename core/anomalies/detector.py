"""What every detector can do, and the three that need no neighbours."""

from abc import ABC, abstractmethod

import numpy as np

from core.data.sampling import sample_rows
from core.workers import Progress, in_parallel, reported, unreported

CELLS_AT_ONCE = 400_000
FLAT_DIRECTION = 1e-12  # a direction with this share of the largest variance holds only rounding noise
TREES, ROWS_A_TREE = 100, 256
FARTHEST_FLOAT32 = 1e30


def pieces(points: np.ndarray, cells: int = CELLS_AT_ONCE) -> list[np.ndarray]:
    """Cut rows into runs of about `cells` numbers, so that memory stays flat and work can be cancelled."""
    rows = max(1, cells // points.shape[1])
    return [points[start : start + rows] for start in range(0, len(points), rows)]


class Detector(ABC):
    """A fitted detector. A score depends on the point alone, so equal rows score equally; higher is odder."""

    cells_at_once = CELLS_AT_ONCE
    centres: np.ndarray

    @abstractmethod
    def score_piece(self, points: np.ndarray) -> np.ndarray:
        """Score a few points, on this thread."""

    def score(self, points: np.ndarray, progress: Progress = unreported) -> np.ndarray:
        """Score any points, given as coordinates."""
        work = pieces(points, self.cells_at_once)
        return np.concatenate(list(reported(in_parallel(self.score_piece, work), len(work), progress)))

    def compared_with(self, point: np.ndarray) -> np.ndarray:
        """The ordinary point that this one is measured against."""
        return self.centres[np.linalg.norm(self.centres - point, axis=1).argmin()]


class Distance(Detector):
    """The Euclidean distance to the nearest of some centres."""

    def __init__(self, centres: np.ndarray) -> None:
        self.centres = centres

    def score_piece(self, points: np.ndarray) -> np.ndarray:
        return np.min([np.linalg.norm(points - centre, axis=1) for centre in self.centres], axis=0)


class Mahalanobis(Detector):
    """The distance to the mean, in standard deviations along each principal direction."""

    def __init__(self, matrix: np.ndarray) -> None:
        mean = matrix[0] + sum((piece - matrix[0]).sum(axis=0) for piece in pieces(matrix)) / len(matrix)
        scatter = np.zeros((len(mean), len(mean)))
        for piece in pieces(matrix):
            centred = piece - mean
            scatter += centred.T @ centred
        covariance = scatter / max(1, len(matrix) - 1)
        # Working on correlations keeps a column in small units from being mistaken for a flat direction.
        deviations = np.sqrt(covariance.diagonal())
        deviations[deviations == 0] = 1
        variances, directions = np.linalg.eigh(covariance / np.outer(deviations, deviations))
        varied = variances > FLAT_DIRECTION * variances[-1]
        self.centres = mean[None]
        self.whitening = np.ascontiguousarray((directions[:, varied] / np.sqrt(variances[varied])).T / deviations)

    def score_piece(self, points: np.ndarray) -> np.ndarray:
        # Not `@`: BLAS rounds a row by its position in the piece, which would part equal rows.
        return np.linalg.norm(np.einsum("ij,kj->ik", points - self.centres, self.whitening), axis=1)


class Isolation(Detector):
    """An isolation forest: a point that few random cuts set apart scores near 1."""

    def __init__(self, matrix: np.ndarray, median: np.ndarray, seed: int) -> None:
        from sklearn.ensemble import IsolationForest

        self.centres = median[None]
        seen = matrix[sample_rows(len(matrix), TREES * ROWS_A_TREE, seed)]
        self.forest = IsolationForest(n_estimators=TREES, random_state=seed).fit(self._single_precision(seen))

    def _single_precision(self, points: np.ndarray) -> np.ndarray:
        return np.clip(points - self.centres, -FARTHEST_FLOAT32, FARTHEST_FLOAT32).astype(np.float32)

    def score_piece(self, points: np.ndarray) -> np.ndarray:
        return -self.forest.score_samples(self._single_precision(points))
