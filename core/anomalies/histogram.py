"""The scores, counted into bars."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.anomalies.thresholds import Ranking

FEWEST_BARS, MOST_BARS = 40, 80
LONG_TAIL = 12  # times as far above the lowest score as the median is
ENDLESS_TAIL = 100  # times as far above the lowest score as the 99th percentile is


@dataclass(frozen=True)
class Histogram:
    edges: np.ndarray
    knee: float | None
    """Where given, a long tail is squeezed: the axis is linear below this score and logarithmic above."""
    clipped: bool
    """Whether the last bar also holds scores beyond it."""

    def bars(self, ranking: Ranking, cut: float) -> pd.DataFrame:
        """Each bar's `low` and `high` edge, its `rows`, and the `flagged` among them."""
        above = np.array([len(ranking), *ranking.count_above(self.edges[1:-1]), 0])
        flagged = np.minimum(above, ranking.count_above(cut))
        return pd.DataFrame(
            {"low": self.edges[:-1], "high": self.edges[1:], "rows": -np.diff(above), "flagged": -np.diff(flagged)}
        )


def histogram(ranking: Ranking) -> Histogram:
    """Bars wide enough to hold every usual threshold."""
    lowest, median, high, highest = np.percentile(ranking.ascending, [0, 50, 99, 100])
    shown = min(highest, lowest + ENDLESS_TAIL * (high - lowest)) if high > lowest else highest
    top = max(shown, *(threshold.cut for threshold in ranking.usual_thresholds)) if shown == highest else shown
    top = top if top > lowest else lowest + 1
    edges = int(np.clip(np.sqrt(len(ranking)), FEWEST_BARS, MOST_BARS)) + 1
    if median == lowest or top - lowest <= LONG_TAIL * (median - lowest):
        return Histogram(np.linspace(lowest, top, edges), None, shown < highest)
    knee = float(median)
    return Histogram(knee * np.expm1(np.linspace(*np.log1p([lowest / knee, top / knee]), edges)), knee, shown < highest)
