"""Which training rows each member of a bag drew, how often, and which it left out."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from core import wording
from core.data.problem import Problem
from core.ensembles.bagging import Bagging
from core.workers import Progress, in_parallel, reported, unreported

ROWS_SHOWN = 28


class Draws(NamedTuple):
    first_rows: np.ndarray
    """By member, how often it drew each of the first few training rows."""
    tallies: np.ndarray
    """By member, how many rows it drew never, once and more often."""

    def sentence(self, number: int) -> str:
        never, once, often = self.tallies[number - 1].tolist()
        left_out = f"{never:,} ({wording.percent(never / (never + once + often), 0)})"
        return (
            f"Tree {number} drew {wording.count(once, 'row')} once and {often:,} more often, and left out {left_out}."
        )


def survey_draws(model: Bagging, progress: Progress = unreported) -> Draws:
    def survey(member: int) -> tuple[np.ndarray, np.ndarray]:
        draws = model.draws(member)
        return draws[:ROWS_SHOWN].copy(), np.bincount(np.minimum(draws, 2), minlength=3)

    count = len(model.members)
    surveys = reported(in_parallel(survey, range(count)), count, progress)
    return Draws(*map(np.array, zip(*surveys, strict=True)))


def draws_table(model: Bagging, problem: Problem, number: int) -> pd.DataFrame:
    return pd.DataFrame({"row": problem.train_rows + 1, "times drawn": model.draws(number - 1)})
