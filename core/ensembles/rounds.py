"""One round of boosting, replayed from the fitted model: what its tree saw, and what it changed."""

from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from core import wording
from core.data.dataset import Dataset
from core.ensembles.adaboost import AdaBoost, row_weights
from core.ensembles.gradient import GradientBoosting, residuals
from core.ensembles.model import in_pieces
from core.evidence import losses
from core.tree.tree import Tree


class Round(NamedTuple):
    tree: Tree
    rows: Dataset
    """The training rows with the target that the tree was grown on."""
    attention: np.ndarray
    """Each row's weight, as a multiple of the average, or its residual."""
    change: np.ndarray
    """-1 where the round mends a row's mistake or brings its number closer, and 1 where it does the opposite."""
    wrong: int
    """How many training rows are in the wrong class after the round."""

    @property
    def mended(self) -> int:
        return int((self.change < 0).sum())

    @property
    def made(self) -> int:
        return int((self.change > 0).sum())


def replay(model: AdaBoost | GradientBoosting, train: Dataset, number: int, which: int = 0) -> Round:
    """Round `number`, counted from 1. With many classes, gradient boosting grows several trees: `which` picks one."""
    pieces = [_replay_piece(model, rows, number, which) for _, _, rows in in_pieces(train)]
    attention, before, after = map(np.concatenate, zip(*pieces, strict=True))
    change, wrong = np.sign(after - before), np.count_nonzero(after)
    if isinstance(model, AdaBoost):
        return Round(model.members[number - 1].tree, train, len(train) * row_weights(attention), change, int(wrong))
    tree = model.members[number - 1][which]
    tree = replace(tree, schema=replace(tree.schema, target=residual_name(model, which)))
    return Round(tree, Dataset(tree.schema, train.values, attention), attention, change, int(wrong))


def residual_name(model: GradientBoosting, which: int) -> str:
    schema = model.schema
    subject = schema.target if schema.is_regression else wording.label(schema.classes[model.boosted[which]])
    return f"residual of “{subject}”"


def _replay_piece(
    model: AdaBoost | GradientBoosting, rows: Dataset, number: int, which: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's support or residual before the round, and its loss before and after."""
    stages = model.first(number).stages(rows.values)
    opening = model.no_scores(len(rows)) if isinstance(model, AdaBoost) else model.starting_scores(len(rows))
    scores = next(islice(chain([opening], stages), number - 1, None)).copy()
    if isinstance(model, AdaBoost):
        attention = scores[rows.target, np.arange(len(rows))]
        # Before any tree has voted, the best guess is the majority, which the first tree's root holds.
        scores = scores if number > 1 else scores + model.members[0].tree.counts[0][:, None]
    else:
        attention = residuals(rows, model.expected(scores), model.boosted[which])
    before, after = (
        losses(model.decide(one), rows.target, rows.schema.is_regression) for one in (scores, next(stages))
    )
    return attention, before, after
