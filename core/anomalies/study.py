"""One detector's scores on one table, with all that a threshold is then judged by."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from core.anomalies.evaluation import OUTCOMES, Evaluation
from core.anomalies.histogram import Histogram, histogram
from core.anomalies.scores import Scoring
from core.anomalies.thresholds import Ranking, Threshold

OWN_MARK = "yours"
VERDICTS = ("Flagged", "Ordinary")


class Study:
    def __init__(self, scoring: Scoring, truth: np.ndarray | None = None) -> None:
        self.scoring = scoring
        self.ranking = Ranking(scoring.scores)
        self.evaluation = None if truth is None else Evaluation(self.ranking, truth)

    @cached_property
    def histogram(self) -> Histogram:
        return histogram(self.ranking)

    @cached_property
    def oddest_row(self) -> int:
        return int(self.scoring.scores.argmax())

    def thresholds(self, own_cut: float | None = None) -> list[Threshold]:
        """Those that are compared side by side."""
        best = [self.evaluation.best_f1] if self.evaluation else []
        own = [] if own_cut is None else [Threshold("Your own value", OWN_MARK, own_cut)]
        return [*self.ranking.usual_thresholds, *best, *own]

    def compare(self, thresholds: Sequence[Threshold]) -> pd.DataFrame:
        """Each threshold's `cut` and the rows `flagged`; with the truth, all of `Evaluation.at`."""
        cuts = [threshold.cut for threshold in thresholds]
        if self.evaluation:
            return self.evaluation.at(cuts)
        return pd.DataFrame({"cut": cuts, "flagged": self.ranking.count_above(cuts)})

    def outcomes(self, cut: float, rows: np.ndarray) -> np.ndarray:
        """Each of these rows' entry in `OUTCOMES` or, without the truth, in `VERDICTS`."""
        if self.evaluation:
            return self.evaluation.outcomes(cut, rows)
        return np.where(self.scoring.scores[rows] > cut, *VERDICTS)

    def outcome_counts(self, cut: float) -> dict[str, int]:
        if self.evaluation:
            line = self.evaluation.at(cut).iloc[0]
            return {outcome: int(line[outcome]) for outcome in OUTCOMES}
        flagged = int(self.ranking.count_above(cut))
        return dict(zip(VERDICTS, (flagged, len(self.ranking) - flagged), strict=True))

    def scored_rows(self, frame: pd.DataFrame, cut: float, rows: np.ndarray | slice = slice(None)) -> pd.DataFrame:
        """The table's rows after their score, rank and flag. No column of the table is replaced."""
        scores = self.scoring.scores[rows]
        added = {"anomaly_score": scores, "anomaly_rank": self.ranking.ranks(rows), "anomaly_flag": scores > cut}
        scored = frame.iloc[rows].copy(deep=False)
        for position, (name, values) in enumerate(added.items()):
            while name in scored:
                name += "_new"
            scored.insert(position, name, values)
        return scored
