"""Numbers and dates on one scale, for the models that measure distances or add columns up."""

from typing import NamedTuple

import numpy as np

from core.data.dataset import Dataset


class Scaling(NamedTuple):
    """Learnt from training rows. Each array has one row for each number or date column."""

    is_category: np.ndarray
    low: np.ndarray
    high: np.ndarray
    size: np.ndarray
    """Values are divided by this first, so that no square overflows."""
    mean: np.ndarray
    spread: np.ndarray

    @classmethod
    def learn(cls, train: Dataset) -> "Scaling":
        is_category = np.array([column.kind == "category" for column in train.schema.columns])
        facts = np.array([_facts(values) for values in train.values[~is_category]]).reshape(-1, 5)
        return cls(is_category, *facts.T[:, :, None])

    def standard_scores(self, values: np.ndarray) -> np.ndarray:
        """The number and date columns, kept within training's range, in standard deviations. A blank is the mean."""
        numbers = np.clip(values[~self.is_category], self.low, self.high) / self.size
        return np.nan_to_num((numbers - self.mean) / self.spread)


def _facts(values: np.ndarray) -> tuple[float, float, float, float, float]:
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    if low == high:
        return low, high, 1.0, low, 1.0
    size = max(-low, high)
    return low, high, size, (finite / size).mean(), (finite / size).std() or 1.0
