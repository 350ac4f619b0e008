"""Where to draw the line. Every threshold is a cut, and a row is flagged when its score is above the cut."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from core.errors import InputError

PERCENTILES = (80, 85, 90, 95, 99)
SLIDER_STOPS = (*range(50, 100), 99.5, 99.9)
MAD_TO_SD = 1.4826


@dataclass(frozen=True)
class Threshold:
    name: str
    mark: str  # its short label on a chart
    cut: float
    percentile: float | None = None


class Ranking:
    """Scores sorted once, so that a threshold costs a search and never a score."""

    def __init__(self, scores: ArrayLike) -> None:
        self.scores = np.asarray(scores, dtype=np.float64)
        if self.scores.ndim != 1 or not len(self.scores) or not np.isfinite(self.scores).all():
            raise InputError("The scores are empty, blank or infinite. Give one finite score for each row.")
        self.ascending = np.sort(self.scores)

    def __len__(self) -> int:
        return len(self.scores)

    def flags(self, cut: float) -> np.ndarray:
        return self.scores > cut

    def count_above(self, cuts: ArrayLike) -> np.ndarray:
        return len(self) - np.searchsorted(self.ascending, cuts, side="right")

    def ranks(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """1 for the oddest row. Equal scores share the best rank among them."""
        return self.count_above(self.scores[rows]) + 1

    def oddest(self, count: int) -> np.ndarray:
        """The positions of the highest-scoring rows, oddest first."""
        candidates = np.flatnonzero(self.scores >= self.ascending[-min(count, len(self))])
        return candidates[np.argsort(-self.scores[candidates], kind="stable")[:count]]

    def cut_below(self, score: float) -> float:
        """A cut that flags this score and none lower: the middle of the gap beneath it."""
        just_below = np.nextafter(score, -np.inf)
        lower = np.searchsorted(self.ascending, score) - 1
        return float(just_below if lower < 0 else min((self.ascending[lower] + score) / 2, just_below))

    def percentile_cuts(self, percentiles: ArrayLike) -> np.ndarray:
        """NumPy's percentiles, lowered beneath the top group where its ties would leave nothing flagged."""
        asked = np.asarray(percentiles, dtype=np.float64)
        if not ((asked >= 0) & (asked <= 100)).all():
            raise InputError(f"{asked} is not a percentile. Choose a number from 0 to 100.")
        cuts = np.percentile(self.ascending, asked)
        lowest, highest = self.ascending[[0, -1]]
        return np.where((cuts >= highest) & (asked < 100) & (lowest < highest), self.cut_below(highest), cuts)

    @cached_property
    def stops(self) -> dict[float, Threshold]:
        """The threshold at each of `SLIDER_STOPS`."""
        cuts = self.percentile_cuts(SLIDER_STOPS).tolist()
        return {
            stop: Threshold(f"{ordinal(stop)} percentile", f"{stop:g}", cut, stop)
            for stop, cut in zip(SLIDER_STOPS, cuts, strict=True)
        }

    def nearest_stop(self, threshold: Threshold) -> float:
        """The slider's percentile that asks for most nearly what this threshold flags."""
        percentile = threshold.percentile or 100 * (1 - self.count_above(threshold.cut) / len(self))
        return min(SLIDER_STOPS, key=lambda stop: float(abs(stop - percentile)))

    @cached_property
    def usual_thresholds(self) -> tuple[Threshold, ...]:
        """The five usual percentiles, then the three rules that follow the scores' own spread."""
        low, median, high = np.percentile(self.ascending, [25, 50, 75])
        above_median = self.scores - median  # centred, so that equal scores give exactly their own value
        mad = np.median(np.abs(above_median))
        return (
            *(self.stops[percentile] for percentile in PERCENTILES),
            Threshold("Mean + 3 SD", "SD", float(median + above_median.mean() + 3 * above_median.std())),
            Threshold("Median + 3 × 1.4826 MAD", "MAD", float(median + 3 * MAD_TO_SD * mad)),
            Threshold("Tukey's fence", "Tukey", float(high + 1.5 * (high - low))),
        )


def flag_anomalies(scores: ArrayLike, percentile: float) -> np.ndarray:
    """Flag the rows whose score is above the percentile, by NumPy's default definition.

    Equal scores are treated alike. If ties at the top would leave nothing flagged although scores differ, the top
    group is flagged.
    """
    ranking = Ranking(scores)
    return ranking.flags(float(ranking.percentile_cuts(percentile)))


def ordinal(number: float) -> str:
    """81 → "81st", 99.5 → "99.5th"."""
    ending = "th" if number % 100 in (11, 12, 13) else {1.0: "st", 2.0: "nd", 3.0: "rd"}.get(number % 10, "th")
    return f"{number:g}{ending}"
