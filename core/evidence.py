"""How wrong a model is, how sure we are of that, and whether two models really differ."""

import math
from typing import NamedTuple

import numpy as np

from core import wording

_Z = 1.959963984540054
_MOST_ROWS_TO_FLIP, _FLIPS = 200, 9_999


class Estimate(NamedTuple):
    """An error rate or an RMSE, with its 95% interval."""

    value: float
    low: float
    high: float
    rows: int
    regression: bool

    @property
    def text(self) -> str:
        return error_text(self.value, self.regression)

    @property
    def interval_text(self) -> str:
        return f"{error_text(self.low, self.regression)} to {error_text(self.high, self.regression)}"

    @property
    def full_text(self) -> str:
        return f"{self.text} (95% interval {self.interval_text}; {wording.count(self.rows, 'row')})"


def error_name(regression: bool) -> str:
    return "RMSE" if regression else "error"


def error_text(value: float, regression: bool) -> str:
    return wording.rounded(value) if regression else wording.percent(value)


def losses(predicted: np.ndarray, truth: np.ndarray, regression: bool) -> np.ndarray:
    """Each row's squared error, or 1 where its class is wrong."""
    return np.square(predicted - truth) if regression else (predicted != truth).astype(np.float64)


def mean_error(total_loss: np.ndarray | float, rows: int, regression: bool) -> np.ndarray:
    """The error rate or RMSE that summed losses amount to."""
    mean = np.maximum(total_loss, 0.0) / rows
    return np.sqrt(mean) if regression else mean


def estimate(row_losses: np.ndarray, regression: bool) -> Estimate:
    """Wilson's interval for an error rate. An RMSE's is normal on a log scale, since squared errors are skewed."""
    rows, mean = len(row_losses), float(row_losses.mean())
    if regression:
        spread = float((row_losses / mean).std()) / math.sqrt(max(rows - 1, 1)) if mean else 0.0
        rmse, factor = math.sqrt(mean), math.exp(_Z * spread / 2)
        return Estimate(rmse, rmse / factor, rmse * factor, rows, True)
    pull = _Z**2 / rows
    centre = (mean + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return Estimate(mean, min(max(centre - reach, 0.0), mean), max(min(centre + reach, 1.0), mean), rows, False)


def paired_p_value(first: np.ndarray, second: np.ndarray, regression: bool) -> float:
    """Two-sided, for two models' losses on the same rows: McNemar's exact test, or a test of the mean difference."""
    from scipy.special import bdtr, stdtr

    differences = first - second
    if not regression:
        wins, defeats = int((differences < 0).sum()), int((differences > 0).sum())
        return min(1.0, 2 * float(bdtr(min(wins, defeats), wins + defeats, 0.5))) if wins + defeats else 1.0
    if len(differences) < 2 or np.allclose(first, second, rtol=1e-9, atol=0):
        return 1.0
    if len(differences) <= _MOST_ROWS_TO_FLIP:
        return _sign_flip_p_value(differences)
    spread = differences.std(ddof=1) / math.sqrt(len(differences))
    return 2 * float(stdtr(len(differences) - 1, -abs(differences.mean()) / spread)) if spread else 0.0


def _sign_flip_p_value(differences: np.ndarray) -> float:
    """On few rows, one large miss blinds a t-test, even to a model that is closer on every row."""
    signs = np.random.default_rng(0).integers(0, 2, (_FLIPS, len(differences)), np.int8) * 2.0 - 1
    as_large = np.abs(signs @ differences) >= abs(differences.sum()) * (1 - 1e-12)
    return (1 + int(as_large.sum())) / (1 + _FLIPS)


def compare(first: np.ndarray, second: np.ndarray, regression: bool) -> int:
    """-1 where the first model's losses are really lower, 1 where they are higher, and 0 within noise."""
    if paired_p_value(first, second, regression) >= 0.05:
        return 0
    return -1 if first.mean() < second.mean() else 1
