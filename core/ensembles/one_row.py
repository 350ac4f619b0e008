"""One row of the user's table, and how an ensemble arrives at its answer."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from core import wording
from core.data.problem import Problem
from core.ensembles.bagging import Bagging, ballots_of
from core.ensembles.model import Model
from core.ensembles.stacking import Stacking

_CANDIDATES = 300
_TELLING_SHARE = 0.7


class Row(NamedTuple):
    position: int
    """In the whole table."""
    role: Literal["test", "training", "unused"]
    values: np.ndarray
    """Encoded, as a table of one row."""
    truth: Any
    """As the table has it; None for a blank."""


class Votes(NamedTuple):
    answers: np.ndarray
    """Each member's class code or number."""
    running: np.ndarray
    """By member, of those so far: each class's share of the vote, or the mean."""
    drew_it: np.ndarray
    """Whether each member was grown on this row."""


class Way(NamedTuple):
    forecasts: np.ndarray
    """By base model: its share for each class, or its number."""
    blend: np.ndarray


def row_at(problem: Problem, position: int) -> Row:
    cells = problem.frame.iloc[[position]]
    truth = cells[problem.schema.target].iloc[0]
    role: Any = "test" if position in problem.test_rows else "training" if position in problem.train_rows else "unused"
    return Row(position, role, problem.schema.encode(cells), None if pd.isna(truth) else truth)


def telling_row(model: Bagging, problem: Problem) -> int:
    """A row, held out if any is, on which the members neither agree nor are at a loss."""
    rows, positions = (problem.test, problem.test_rows) if len(problem.test) else (problem.train, problem.train_rows)
    if rows.schema.is_regression:
        return int(positions[0])
    winning_shares = model.forecast(rows.values[:, :_CANDIDATES]).max(axis=0)
    return int(positions[np.abs(winning_shares - _TELLING_SHARE).argmin()])


def votes_on(model: Bagging, problem: Problem, row: Row) -> Votes:
    answers = np.array([model.decide(ballots_of(tree, row.values))[0] for tree in model.members])
    drew_it = np.zeros(len(answers), bool)
    if row.role == "training":
        place = np.searchsorted(problem.train_rows, row.position)
        drew_it[:] = [model.draws(member)[place] for member in range(len(answers))]
    return Votes(answers, np.array([scores[:, 0] for scores in model.stages(row.values)]), drew_it)


def way_through(model: Stacking, row: Row) -> Way:
    forecasts = np.array([base.forecast(row.values)[:, 0] for base in model.bases.values()])
    return Way(forecasts, model.scores(row.values)[:, 0])


def answer_sentence(model: Model, who: str, scores: np.ndarray, row: Row) -> str:
    """`who` is the subject, such as "The blend"."""
    schema, answer = model.schema, model.decide(scores[:, None])[0]
    if schema.is_regression:
        said = f"{who} is {wording.rounded(answer)}."
        return said if row.truth is None else f"{said} The true “{schema.target}” is {wording.rounded(row.truth)}."
    said = f"{who} is {wording.percent(scores[answer], 0)} for “{wording.label(schema.classes[answer])}”"
    if row.truth is None:
        return f"{said}."
    right = row.truth == schema.classes[answer]
    return f"{said}, which is right." if right else f"{said}, but the truth is “{wording.label(row.truth)}”."


def row_text(problem: Problem, row: Row, most_columns: int = 8) -> str:
    """Such as "A test row: age 29, sex female"."""
    cells = problem.frame.iloc[row.position][problem.schema.names[:most_columns]]
    said = [
        f"{wording.clipped(name, 24)} {'blank' if pd.isna(cell) else wording.clipped(_cell_text(cell), 24)}"
        for name, cell in cells.items()
    ]
    opening = "A row that no model used" if row.role == "unused" else f"A {row.role} row"
    return f"{opening}: {', '.join(said)}{'…' if len(problem.schema.columns) > most_columns else '.'}"


def _cell_text(cell: Any) -> str:
    return wording.label(float(f"{cell:.10g}") if isinstance(cell, float) else cell)
