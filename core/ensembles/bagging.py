"""Bagging: full trees, each grown on its own draw of the rows, vote or average. With sampled columns, a forest."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from core.data.dataset import Dataset, build_dataset
from core.data.schema import Task
from core.ensembles.model import Ensemble, ask_each, require_whole, seen_classes
from core.errors import InputError
from core.tree.grower import grow
from core.tree.settings import TreeSettings
from core.tree.tree import Tree
from core.workers import Progress, in_parallel, reported, unreported

MaxFeatures = str | int | float | None


@dataclass(frozen=True, eq=False)
class Bagging(Ensemble[Tree]):
    training_rows: int
    columns_tried: int
    """How many columns each node chose among."""
    seed: int

    def draws(self, member: int) -> np.ndarray:
        """How many times this member drew each training row."""
        return _lottery(self.training_rows, self.seed, member)[0]

    def stages(self, values: np.ndarray) -> Iterator[np.ndarray]:
        totals = self.no_scores(values.shape[1])
        for count, ballots in enumerate(ask_each(ballots_of, self.members, values), 1):
            totals += ballots
            yield totals / count


def ballots_of(tree: Tree, values: np.ndarray) -> np.ndarray:
    """A tree's number for each row, or its one vote, which a leaf of mixed classes shares out among them."""
    ends = tree.apply(values)
    if tree.schema.is_regression:
        return tree.answers[ends][None]
    return tree.counts.take(ends, axis=0).T / tree.nodes["weight"][ends]


def bagging(
    X: Any,
    y: Any,
    *,
    task: Task = "classification",
    members: int = 100,
    max_features: MaxFeatures = None,
    seed: int = 0,
) -> Bagging:
    """Bag full trees. `max_features` ("sqrt", "log2", a count or a share of the columns) makes a random forest."""
    return fit_bagging(build_dataset(X, y, task), members=members, max_features=max_features, seed=seed)


def fit_bagging(
    train: Dataset,
    *,
    members: int,
    max_features: MaxFeatures = None,
    min_leaf: int = 1,
    seed: int = 0,
    progress: Progress = unreported,
) -> Bagging:
    require_whole("members", members, 1)
    require_whole("seed", seed, 0)
    columns = _columns_to_try(max_features, len(train.values))
    settings = TreeSettings("gini", order="best", min_leaf=min_leaf)
    _ = train.sorted_rows  # sorted here, once, and not by each of the first members

    def grow_member(member: int) -> Tree:
        draws, tree_seed = _lottery(len(train), seed, member)
        return grow(train, settings, weights=draws, max_features=columns, seed=tree_seed)

    trees = tuple(reported(in_parallel(grow_member, range(members)), members, progress))
    return Bagging(train.schema, seen_classes(train), trees, len(train), columns, seed)


def _lottery(rows: int, seed: int, member: int) -> tuple[np.ndarray, int]:
    """A member's draws and the seed of its column samples. They depend on no other member, and so on no thread."""
    random = np.random.default_rng([seed, member])
    return np.bincount(random.integers(rows, size=rows), minlength=rows), int(random.integers(2**63))


def _columns_to_try(max_features: MaxFeatures, columns: int) -> int:
    named: dict[MaxFeatures, float] = {None: columns, "sqrt": math.sqrt(columns), "log2": math.log2(columns)}
    if isinstance(max_features, str | None) and max_features in named:
        return max(1, int(named[max_features]))
    if isinstance(max_features, Integral) and int(max_features) >= 1:
        return min(int(max_features), columns)
    if isinstance(max_features, float) and 0 < max_features <= 1:
        return max(1, int(max_features * columns))
    raise InputError("max_features must be None, “sqrt”, “log2”, a count of columns, or a share above 0 and up to 1.")
