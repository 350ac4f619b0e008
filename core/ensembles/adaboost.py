"""AdaBoost (SAMME): each small tree attends most to the rows that the earlier ones got wrong."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core.data.dataset import Dataset, build_dataset
from core.ensembles.model import Ensemble, add_votes, ask_each, require_whole
from core.errors import InputError
from core.tree.grower import grow
from core.tree.settings import TreeSettings
from core.tree.tree import Tree
from core.workers import Progress, unreported

_CHANCE_TOLERANCE = 1e-9
# No row weighs less than e to this power of the heaviest, so none drops out and no mistake is free.
_LEAST_LOG_WEIGHT = -36.0


class Voter(NamedTuple):
    tree: Tree
    say: float
    error: float
    """The share of its round's weight that it got wrong."""


@dataclass(frozen=True, eq=False)
class AdaBoost(Ensemble[Voter]):
    stop_reason: str | None
    """Why boosting ended of its own accord."""

    def stages(self, values: np.ndarray) -> Iterator[np.ndarray]:
        votes = self.no_scores(values.shape[1])
        trees = [member.tree for member in self.members]
        for member, answers in zip(self.members, ask_each(Tree.answer, trees, values), strict=True):
            add_votes(votes, answers, member.say)
            yield votes


def adaboost(X: Any, y: Any, *, rounds: int = 100, max_depth: int | None = 1) -> AdaBoost:
    """Boost small trees by reweighting the rows, for any number of classes."""
    return fit_adaboost(build_dataset(X, y), rounds=rounds, max_depth=max_depth)


def fit_adaboost(
    train: Dataset, *, rounds: int, max_depth: int | None = 1, progress: Progress = unreported
) -> AdaBoost:
    require_whole("rounds", rounds, 1)
    if train.schema.is_regression:
        raise InputError("AdaBoost votes on classes. For a numeric target, use gradient boosting.")
    settings, classes = TreeSettings("gini", order="best", max_depth=max_depth), len(train.classes_as_seen)
    support = np.zeros(len(train))
    members: list[Voter] = []
    reason = None
    while len(members) < rounds and not reason:
        progress(len(members) / rounds)
        weights = row_weights(support)
        tree = grow(train, settings, weights=weights)
        right = tree.answer(train.values) == train.target
        error = float((weights * ~right).sum())
        if right.all():
            say = 1 + sum(member.say for member in members)
            reason = f"The tree of round {len(members) + 1} gets every training row right, so it decides alone."
        elif error >= 1 - 1 / classes - _CHANCE_TOLERANCE:
            say = 0.0
            reason = f"The tree of round {len(members) + 1} is no better than chance, so it gets no say."
        else:
            say = math.log((1 - error) / error) + math.log(classes - 1)
        support += say * right
        members.append(Voter(tree, say, error))
    return AdaBoost(train.schema, train.classes_as_seen, tuple(members), reason)


def row_weights(support: np.ndarray) -> np.ndarray:
    """The rows' weights, summing to 1, from the say that has so far gone to each row's true class."""
    weights = np.exp(np.maximum(support.min() - support, _LEAST_LOG_WEIGHT))
    weights /= weights.sum()
    return weights
