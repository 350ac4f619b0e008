"""An ensemble's errors as its members are added, and the point at which it begins to overfit."""

from typing import NamedTuple

import numpy as np

from core.data.dataset import Dataset
from core.ensembles.bagging import Bagging, ballots_of
from core.ensembles.model import Ensemble, ask_each, in_pieces, losses_on
from core.evidence import compare, error_name, error_text, losses, mean_error
from core.workers import Progress, part_of, reported, unreported


class Curves(NamedTuple):
    """Each array has the error after 1, 2, 3... members."""

    training: np.ndarray
    test: np.ndarray | None
    out_of_bag: np.ndarray | None
    regression: bool
    turning_point: int | None = None
    """The last round with the lowest test error, if test error ends higher and training error no higher."""
    rise_is_real: bool = False


def bagging_curves(model: Bagging, train: Dataset, test: Dataset, progress: Progress = unreported) -> Curves:
    return Curves(
        error_curve(model, train, part_of(progress, 0, 3)),
        error_curve(model, test, part_of(progress, 1, 3)) if len(test) else None,
        out_of_bag_curve(model, train, part_of(progress, 2, 3)),
        train.schema.is_regression,
    )


def boosting_curves(model: Ensemble, train: Dataset, test: Dataset, progress: Progress = unreported) -> Curves:
    regression, training = train.schema.is_regression, error_curve(model, train, part_of(progress, 0, 2))
    if not len(test):
        return Curves(training, None, None, regression)
    errors = error_curve(model, test, part_of(progress, 1, 2))
    best = len(errors) - int(errors[::-1].argmin())
    if best == len(errors) or training[-1] > training[best - 1]:
        return Curves(training, errors, None, regression)
    real = compare(losses_on(model.first(best), test), losses_on(model, test), regression) < 0
    return Curves(training, errors, None, regression, best, real)


def error_curve(model: Ensemble, rows: Dataset, progress: Progress = unreported) -> np.ndarray:
    regression, totals = rows.schema.is_regression, np.zeros(len(model.members))
    for report, _, piece in in_pieces(rows, progress):
        for member, scores in enumerate(reported(model.stages(piece.values), len(totals), report)):
            totals[member] += losses(model.decide(scores), piece.target, regression).sum()
    return mean_error(totals, len(rows), regression)


def out_of_bag_curve(model: Bagging, train: Dataset, progress: Progress = unreported) -> np.ndarray:
    """Each training row is judged by the members that never drew it; a row that all of them drew does not count."""
    regression = train.schema.is_regression
    totals, judged_rows = np.zeros((2, len(model.members)))
    for report, positions, piece in in_pieces(train, progress):
        sums, judges = model.no_scores(len(piece)), np.zeros(len(piece))
        for member, ballots in enumerate(
            reported(ask_each(ballots_of, model.members, piece.values), len(totals), report)
        ):
            left_out = model.draws(member)[positions] == 0
            sums += ballots * left_out
            judges += left_out
            answers = model.decide(sums / np.maximum(judges, 1))
            totals[member] += losses(answers, piece.target, regression)[judges > 0].sum()
            judged_rows[member] += np.count_nonzero(judges)
    return mean_error(totals / np.where(judged_rows, judged_rows, np.nan), 1, regression)


def overfitting_sentence(curves: Curves) -> str:
    if curves.test is None:
        return "No rows are held out, so overfitting cannot be seen here."
    name, point = error_name(curves.regression), curves.turning_point
    if point is None:
        return "No overfitting shows yet."
    lowest, last = (error_text(curves.test[index], curves.regression) for index in (point - 1, -1))
    if curves.rise_is_real:
        return f"Overfitting begins after round {point}: test {name} climbs from {lowest} to {last}."
    return f"Overfitting may begin after round {point}, but the rise from {lowest} to {last} is within noise."
