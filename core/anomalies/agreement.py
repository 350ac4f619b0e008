"""Where detectors agree, when each flags rows at the same percentile."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.anomalies.thresholds import Ranking


class Agreement:
    def __init__(self, rankings: Mapping[str, Ranking], percentile: float) -> None:
        self.flags = {name: ranking.flags(ranking.stops[percentile].cut) for name, ranking in rankings.items()}
        votes = np.sum(list(self.flags.values()), axis=0)
        self.by_all, self.by_any = int((votes == len(rankings)).sum()), int((votes > 0).sum())

    def pairs(self) -> pd.DataFrame:
        """For each `first` and `second` detector, the rows that `both` flag, and their `share` of those either does."""
        lines = [
            (first, second, np.count_nonzero(one & other), np.count_nonzero(one | other))
            for first, one in self.flags.items()
            for second, other in self.flags.items()
        ]
        pairs = pd.DataFrame(lines, columns=["first", "second", "both", "either"])
        return pairs.assign(share=(pairs.both / pairs.either).fillna(0))
