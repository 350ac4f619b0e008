"""How well scores find the rows that are known to be anomalies."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from core.anomalies.thresholds import Ranking, Threshold
from core.errors import InputError
from core.evidence import Estimate, estimate

Z_95 = 1.959964
CURVE_POINTS = 200
OUTCOMES = ("True outlier", "False outlier", "False inlier", "True inlier")


class Evaluation:
    """A ranking beside the truth."""

    def __init__(self, ranking: Ranking, truth: np.ndarray) -> None:
        if truth.all() or not truth.any():
            raise InputError(
                f"That value marks {'every' if truth.any() else 'no'} row as an anomaly, so there is nothing to tell "
                "apart. Choose another value or column."
            )
        self.ranking, self.truth = ranking, truth
        self.anomalies = Ranking(ranking.scores[truth])

    def outcomes(self, cut: float, rows: np.ndarray) -> np.ndarray:
        """Each of these rows' entry in `OUTCOMES`."""
        return np.array(OUTCOMES)[2 * (self.ranking.scores[rows] <= cut) + ~self.truth[rows]]

    def at(self, cuts: ArrayLike) -> pd.DataFrame:
        """For each cut, the count of each outcome and the rates. With nothing flagged, precision is blank."""
        cuts = np.atleast_1d(cuts)
        flagged, found = self.ranking.count_above(cuts), self.anomalies.count_above(cuts)
        anomalies, ordinary = len(self.anomalies), len(self.ranking) - len(self.anomalies)
        counts = (found, flagged - found, anomalies - found, ordinary - (flagged - found))
        return pd.DataFrame(
            {
                **dict(zip(OUTCOMES, counts, strict=True)),
                "cut": cuts,
                "percentile": 100 * (1 - flagged / len(self.ranking)),
                "flagged": flagged,
                "precision": found / np.where(flagged, flagged, np.nan),
                "recall": found / anomalies,
                "f1": 2 * found / (flagged + anomalies),
                "false_alarms": (flagged - found) / ordinary,
            }
        )

    def precision_and_recall(self, cut: float) -> dict[str, Estimate]:
        """Each with its 95% interval. With nothing flagged there is no precision."""
        flags = self.ranking.flags(cut)
        hits = {"Precision": self.truth[flags], "Recall": flags[self.truth]}
        return {name: estimate(rows, regression=False) for name, rows in hits.items() if len(rows)}

    @cached_property
    def best_f1(self) -> Threshold:
        """The cut with the best F1 on these same rows; of equals, the one that flags fewest."""
        candidates = np.unique(self.anomalies.ascending)[::-1]
        best = candidates[self.at(np.nextafter(candidates, -np.inf)).f1.argmax()]
        return Threshold("Best F1 on these rows", "F1", self.ranking.cut_below(best))

    @cached_property
    def curve(self) -> pd.DataFrame:
        """`at` for cuts from the highest down: every corner of the curves, or a few hundred of them."""
        scores = np.concatenate([_evenly(self.ranking.ascending), _evenly(self.anomalies.ascending)])
        return self.at(np.unique([*scores, *np.nextafter(scores, -np.inf)])[::-1]).drop_duplicates("flagged")

    @cached_property
    def roc_auc(self) -> tuple[float, float, float]:
        """The chance that an anomaly outscores an ordinary row (a tie counts half), and its 95% interval."""
        anomalies, ordinary = self.anomalies.ascending, self.ranking.scores[~self.truth]
        ordinary.sort()
        beaten = np.searchsorted(ordinary, anomalies, "left") + np.searchsorted(ordinary, anomalies, "right")
        auc = float(beaten.mean() / (2 * len(ordinary)))
        return auc, *_auc_interval(auc, len(anomalies), len(ordinary))


def _evenly(ascending: np.ndarray) -> np.ndarray:
    return ascending[np.linspace(0, len(ascending) - 1, CURVE_POINTS).round().astype(int)]


def _auc_interval(auc: float, anomalies: int, ordinary: int) -> tuple[float, float]:
    """Every true AUC that the observed one is within 1.96 Hanley–McNeil errors of.

    Taking the error at the true value, as Wilson's interval does, keeps a perfect score on few rows from looking sure.
    """
    true = np.append(np.linspace(0, 1, 10_001), auc)
    shared = ((anomalies + ordinary) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
    plausible = true[(true - auc) ** 2 <= Z_95**2 * true * (1 - true) * (1 + shared) / (anomalies * ordinary)]
    return float(plausible.min()), float(plausible.max())
