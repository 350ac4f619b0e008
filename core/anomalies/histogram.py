"""The scores, counted into bars."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core.anomalies.thresholds import Ranking

FEWEST_BARS, MOST_BARS = 40, 80
LONG_TAIL = 10  # times the median score
ENDLESS_TAIL = 100  # times as far above the lowest score as the 99th percentile is


@dataclass(frozen=True)
class Histogram:
    edges: np.ndarray
    knee: float | None
    """Where given, a long tail is squeezed: the axis is linear below this score and logarithmic above."""
    clipped: bool
    """Whether the last bar also holds scores beyond it."""

    def clamp(self, scores: ArrayLike) -> np.ndarray:
        return np.minimum(np.maximum(scores, self.edges[0]), self.edges[-1])

    def place(self, score: float) -> float:
        """How far along the axis a score lies, from 0 to 1."""
        return float(np.interp(score, self.edges, np.linspace(0, 1, len(self.edges))))

    @property
    def ticks(self) -> list[float]:
        """Round scores, about evenly spaced along the axis."""
        low, high = self.edges[[0, -1]]
        if self.knee:
            powers = 10.0 ** np.arange(np.floor(np.log10(self.knee)), np.log10(high))
            ticks = np.outer(powers, (1, 2, 5)).ravel()
        else:
            steps = 10.0 ** np.floor(np.log10((high - low) / 8)) * np.array([1, 2, 5, 10])
            step = steps[steps >= (high - low) / 8][0]
            ticks = step * (np.floor(low / step) + np.arange(10))
        return ticks[(ticks >= low) & (ticks <= high)].tolist()

    def bars(self, ranking: Ranking, cut: float) -> pd.DataFrame:
        """Each bar's `low` and `high` edge, its `rows`, and the `flagged` among them."""
        above = np.array([len(ranking), *ranking.count_above(self.edges[1:-1]), 0])
        flagged = np.minimum(above, ranking.count_above(cut))
        return pd.DataFrame(
            {"low": self.edges[:-1], "high": self.edges[1:], "rows": -np.diff(above), "flagged": -np.diff(flagged)}
        )


def histogram(ranking: Ranking) -> Histogram:
    """Bars wide enough to hold every usual threshold."""
    lowest, median, high, highest = np.percentile(ranking.ascending, [0, 50, 99, 100], method="higher").tolist()
    clipped = 0 < ENDLESS_TAIL * (high - lowest) < highest - lowest
    usual_cuts = [threshold.cut for threshold in ranking.usual_thresholds]
    top = lowest + ENDLESS_TAIL * (high - lowest) if clipped else max(highest, *usual_cuts)
    top = top if top > lowest else lowest + max(1, lowest)
    edges = int(np.clip(np.sqrt(len(ranking)), FEWEST_BARS, MOST_BARS)) + 1
    if not median or top <= LONG_TAIL * median:
        return Histogram(np.linspace(lowest, top, edges), None, clipped)
    squeezed = np.linspace(np.log1p(lowest / median), np.log1p(top / median), edges)
    return Histogram(median * np.expm1(squeezed), median, clipped)
