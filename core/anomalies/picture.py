"""A study laid out on two axes, ready for any threshold."""

import numpy as np
import pandas as pd

from core.anomalies.boundary import survey
from core.anomalies.detector import Distance
from core.anomalies.plane import RowsToDraw, column_plane, projection, score_plane
from core.anomalies.study import Study


class Picture:
    """`columns` are the positions of the two features to plot; None asks for a projection."""

    def __init__(self, study: Study, columns: tuple[int, int] | None) -> None:
        self.study = study
        features, detector = study.scoring.features, study.scoring.detector
        self.landscape = None
        self.centres = np.empty((0, 2))
        if len(features.columns) == 1:
            self.plane = score_plane(features, study.scoring.scores)
        elif columns is None:
            self.plane = projection(features)
        else:
            self.plane = column_plane(features, *columns)
            if len(features.columns) == 2:
                self.landscape = survey(study.scoring, self.plane)
            if isinstance(detector, Distance):
                self.centres = np.array(
                    [[features.columns[j].value_at(at[j]) for j in columns] for at in detector.centres]
                )
        self.rows = RowsToDraw(self.plane, study.ranking)

    def points(self, cut: float, rows: np.ndarray) -> pd.DataFrame:
        """Each row's number (from 1), place, score and outcome."""
        across, up = self.plane
        return pd.DataFrame(
            {
                "row": rows + 1,
                "x": across.positions[rows],
                "y": up.positions[rows],
                "score": self.study.scoring.scores[rows],
                "outcome": self.study.outcomes(cut, rows),
            }
        )

    def boundary(self, cut: float) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The line's segments and the strips inside it. More than two columns have no line on a flat picture."""
        if self.landscape:
            return self.landscape.contour(cut), self.landscape.inside(cut)
        sides = ["x", "x2", "y", "y2"]
        (left, right), (bottom, top) = (axis.limits for axis in self.plane)
        if len(self.study.scoring.features.columns) > 1 or not bottom <= cut <= top:
            return (pd.DataFrame(columns=sides, dtype=float),) * 2
        line, inside = (pd.DataFrame([[left, right, start, cut]], columns=sides) for start in (cut, bottom))
        return line, inside
