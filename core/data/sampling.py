"""A seeded sample of rows, for work and pictures that do not need them all."""

import numpy as np


def sample_rows(rows: int, limit: int, seed: int = 0) -> np.ndarray:
    """The positions of all rows, or of a random `limit` of them, in order."""
    if rows <= limit:
        return np.arange(rows)
    return np.sort(np.random.default_rng(seed).choice(rows, limit, replace=False))
