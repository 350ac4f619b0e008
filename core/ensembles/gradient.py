"""Gradient boosting: each round's trees fit what the model so far still gets wrong.

The loss is the squared error for a numeric target, and the log loss of the scores' softmax for classes. Two classes
need one tree a round, since only the difference of their scores counts.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from core.data.dataset import Dataset, build_dataset
from core.data.schema import Task
from core.ensembles.model import Ensemble, ask_each, require_whole, seen_classes
from core.errors import InputError
from core.tree.grower import grow
from core.tree.routing import sum_upward
from core.tree.settings import TreeSettings
from core.tree.tree import Tree
from core.workers import Progress, in_parallel, unreported

# Newton's step is unbounded where a leaf's chances are all near 0 or 1, as a rare class's are.
_LONGEST_STEP = 20.0
_LARGEST_EXPONENT = 700.0


@dataclass(frozen=True, eq=False)
class GradientBoosting(Ensemble[tuple[Tree, ...]]):
    """A member is one round's trees, whose answers are what they add to the scores."""

    start: np.ndarray
    """The scores before any round: the mean, or each class's log share."""
    boosted: tuple[int, ...]
    """The score that each of a round's trees adds to."""
    learning_rate: float

    def starting_scores(self, rows: int) -> np.ndarray:
        return np.repeat(self.start[:, None], rows, axis=1)

    def stages(self, values: np.ndarray) -> Iterator[np.ndarray]:
        scores = self.starting_scores(values.shape[1])
        steps = ask_each(Tree.answer, [tree for trees in self.members for tree in trees], values)
        for _ in self.members:
            for score in self.boosted:
                scores[score] += next(steps)
            yield scores

    def forecast(self, values: np.ndarray) -> np.ndarray:
        return self.expected(self.scores(values))

    def expected(self, scores: np.ndarray) -> np.ndarray:
        """Each class's chance, or the predicted number."""
        if self.schema.is_regression:
            return scores
        if len(scores) == 2:  # the same softmax in a third of the time
            second = 1 / (1 + np.exp(np.minimum(scores[0] - scores[1], _LARGEST_EXPONENT)))
            return np.array([1 - second, second])
        chances = scores - scores.max(axis=0)
        np.exp(chances, out=chances)
        chances /= chances.sum(axis=0)
        return chances


def gradient_boosting(
    X: Any,
    y: Any,
    *,
    task: Task = "classification",
    rounds: int = 100,
    max_depth: int | None = 3,
    learning_rate: float = 0.1,
) -> GradientBoosting:
    """Boost small trees on residuals, for two classes, many classes or a numeric target."""
    train = build_dataset(X, y, task)
    return fit_gradient_boosting(train, rounds=rounds, max_depth=max_depth, learning_rate=learning_rate)


def fit_gradient_boosting(
    train: Dataset,
    *,
    rounds: int,
    max_depth: int | None = 3,
    learning_rate: float = 0.1,
    progress: Progress = unreported,
) -> GradientBoosting:
    require_whole("rounds", rounds, 1)
    if not (isinstance(learning_rate, Real) and 0 < learning_rate <= 1):
        raise InputError("learning_rate must be a number above 0 and up to 1.")
    settings = TreeSettings("variance", order="best", max_depth=max_depth)
    model = GradientBoosting(train.schema, seen_classes(train), (), *_start(train), learning_rate)
    scores = model.starting_scores(len(train))
    _ = train.sorted_rows  # sorted here, once, and not by each of the first trees
    each = in_parallel if len(model.boosted) > 1 else map
    members = []
    for done in range(rounds):
        expected = model.expected(scores)

        def boost(score: int, expected: np.ndarray = expected) -> Tree:
            tree, ends = _residual_tree(model, train, settings, expected, score)
            scores[score] += tree.answers[ends]
            return tree

        trees = []
        for tree in each(boost, model.boosted):
            trees.append(tree)
            progress((done + len(trees) / len(model.boosted)) / rounds)
        members.append(tuple(trees))
    return replace(model, members=tuple(members))


def residuals(rows: Dataset, expected: np.ndarray, score: int) -> np.ndarray:
    """The truth less the model's expectation: of the number, or of a row's being of this class."""
    return (rows.target if rows.schema.is_regression else rows.target == score) - expected[score]


def _start(train: Dataset) -> tuple[np.ndarray, tuple[int, ...]]:
    if train.schema.is_regression:
        return np.array([train.target.mean()]), (0,)
    counts = np.bincount(train.target, minlength=len(train.schema.classes))
    present = np.flatnonzero(counts).tolist()
    start = np.log(counts / len(train), out=np.full(len(counts), -np.inf), where=counts > 0)
    return start, tuple(present if len(present) > 2 else present[-1:])


def _residual_tree(
    model: GradientBoosting, train: Dataset, settings: TreeSettings, expected: np.ndarray, score: int
) -> tuple[Tree, np.ndarray]:
    """A tree on the residuals, answering with its shrunken step, and the leaf of each training row."""
    tree = grow(train, settings, numeric_target=residuals(train, expected, score))
    ends, steps = tree.apply(train.values), tree.answers
    if not train.schema.is_regression:
        chances, trees = expected[score], len(model.boosted)
        curvature = np.bincount(ends, chances * (1 - chances), len(tree.nodes))
        sum_upward(np.ascontiguousarray(tree.nodes["parent"]), curvature[:, None])
        newton = steps * tree.nodes["weight"] / np.maximum(curvature, 1e-150)
        steps = np.clip(newton * ((trees - 1) / trees if trees > 1 else 1), -_LONGEST_STEP, _LONGEST_STEP)
    return tree.with_answers(model.learning_rate * steps), ends
