"""Boosting's rounds, replayed from the fitted model: what each tree saw, and what it changed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from core import wording
from core.data.dataset import Dataset
from core.data.sampling import sample_rows
from core.ensembles.adaboost import AdaBoost
from core.ensembles.gradient import GradientBoosting, residuals
from core.ensembles.model import in_pieces
from core.evidence import losses
from core.tree.tree import Tree
from core.workers import Progress, reported, unreported

Booster = AdaBoost | GradientBoosting

MOST_ROWS_SHOWN = 1_000


class Round(NamedTuple):
    tree: Tree
    attention: np.ndarray
    """Each row's weight, as a multiple of the average, or its residual: what the tree was grown on."""
    change: np.ndarray
    """-1 where the round mends a row's mistake or brings its number closer, and 1 where it does the opposite."""


def shown_rows(train: Dataset) -> Dataset:
    return train.take(sample_rows(len(train), MOST_ROWS_SHOWN))


def replay(model: Booster, rows: Dataset, number: int, which: int = 0) -> Round:
    """Round `number`, from 1, on any of the training rows. `which` picks one of a round's trees for many classes."""
    before, after = next(islice(pairwise(_scores_from_the_start(model, rows)), number - 1, None))
    change = np.sign(_losses(model, rows, after) - _losses(model, rows, before))
    if isinstance(model, AdaBoost):
        earlier = model.members[: number - 1]
        # Each round multiplies its mistakes' weights by exp(say), and so the average weight by this.
        log_average = sum(np.log1p(member.error * np.expm1(member.say)) for member in earlier)
        missed = sum(member.say for member in earlier) - before[rows.target, np.arange(len(rows))] * (number > 1)
        return Round(model.members[number - 1].tree, np.exp(missed - log_average), change)
    tree, score, schema = model.members[number - 1][which], model.boosted[which], model.schema
    subject = schema.target if schema.is_regression else f"“{wording.label(schema.classes[score])}” score"
    # Residuals sum to 0, so the root would otherwise show rounding noise.
    answers = np.where(np.abs(tree.answers) < 1e-9 * np.abs(tree.answers).max(), 0.0, tree.answers)
    tree = replace(tree, schema=replace(tree.schema, target=f"change in {subject}"), answers=answers)
    return Round(tree, residuals(rows, model.expected(before), score), change)


def mended_and_made(model: Booster, train: Dataset, progress: Progress = unreported) -> np.ndarray:
    """By round: for how many training rows the loss fell, and for how many it rose."""
    counts = np.zeros((len(model.members), 2), int)
    for report, _, rows in in_pieces(train, progress):
        row_losses = (_losses(model, rows, scores) for scores in _scores_from_the_start(model, rows))
        for member, (before, after) in enumerate(reported(pairwise(row_losses), len(counts), report)):
            counts[member] += np.count_nonzero(after < before), np.count_nonzero(after > before)
    return counts


def round_sentence(model: Booster, number: int, mended: int, made: int) -> str:
    if isinstance(model, AdaBoost):
        _, say, error = model.members[number - 1]
        opening = (
            f"Tree {number} is wrong on {wording.percent(error)} of the weight, which earns it a say of {say:.2f}."
        )
    else:
        trees = f"{len(model.boosted)} trees, one a class," if len(model.boosted) > 1 else "a tree"
        opening = f"Round {number} fits {trees} to the residuals, with a say of {model.learning_rate:g}."
    if model.schema.is_regression:
        return f"{opening} It brings {wording.count(mended, 'training row')} closer and moves {made:,} further off."
    if not mended and not made:
        return f"{opening} It moves the scores, but mends no mistake and makes none."
    return f"{opening} It mends {wording.count(mended, 'training mistake')} and makes {made:,}."


def _scores_from_the_start(model: Booster, rows: Dataset) -> Iterator[np.ndarray]:
    """Before AdaBoost's first vote, the best guess is the majority, which its first tree's root holds."""
    start = model.members[0].tree.counts[0] if isinstance(model, AdaBoost) else model.start
    yield model.no_scores(len(rows)) + start[:, None]
    yield from map(np.copy, model.stages(rows.values))


def _losses(model: Booster, rows: Dataset, scores: np.ndarray) -> np.ndarray:
    return losses(model.decide(scores), rows.target, rows.schema.is_regression)
