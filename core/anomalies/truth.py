"""A column that marks the known anomalies."""

import numpy as np
import pandas as pd

from core import wording

MOST_MARKS = 100


class Marks:
    """A column's commonest values, as text. `names` has the rarest of them first: the likeliest to mark anomalies."""

    def __init__(self, cells: pd.Series) -> None:
        self._cells = cells
        counts = cells.value_counts().head(MOST_MARKS)
        self._values = {wording.label(value): value for value in counts.index[counts > 0][::-1]}
        self.names = list(self._values)

    def rows_with(self, mark: str) -> np.ndarray:
        """A blank marks nothing."""
        return self._cells.isin([self._values[mark]]).to_numpy()
