"""Growth: every node of one depth is searched and split together.

No split depends on the order in which nodes are visited, so the order that a user watches is laid over the finished
tree.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numba import njit

from core.data.dataset import Dataset, build_dataset
from core.data.schema import Task
from core.errors import InputError
from core.tree import search
from core.tree.forcing import Forcing
from core.tree.frontier import Frontier
from core.tree.routing import route_the_unseen
from core.tree.settings import Criterion, ForcedSplits, Order, TreeSettings
from core.tree.tree import Tree
from core.workers import Progress, unreported

# Without a depth limit, progress is reported against a depth that few trees pass by much.
_USUAL_DEPTH = 30


def grow_tree(
    X: Any,
    y: Any,
    *,
    task: Task = "classification",
    criterion: Criterion = "entropy",
    multiway: bool = False,
    order: Order = "depth",
    max_depth: int | None = None,
    min_leaf: int = 1,
) -> Tree:
    """Grow an exact decision tree on a frame of numbers, categories, dates and blanks."""
    settings = TreeSettings(criterion, multiway, order, max_depth, min_leaf)
    return grow(build_dataset(X, y, task), settings)


def grow(
    dataset: Dataset,
    settings: TreeSettings,
    *,
    weights: np.ndarray | None = None,
    numeric_target: np.ndarray | None = None,
    max_features: int | None = None,
    seed: int = 0,
    forced: ForcedSplits | None = None,
    tie_rank: np.ndarray | None = None,
    progress: Progress = unreported,
) -> Tree:
    """Grow a tree on an encoded dataset, whose sorted order it shares with every other tree.

    A row of weight 0 takes no part. `numeric_target` grows a regression tree on other values, such as residuals.
    `max_features` columns are drawn for each node. Among tied cuts, `tie_rank` prefers the one whose first row on the
    right has the lowest rank; rows with equal values must share a rank.
    """
    schema = dataset.schema
    if numeric_target is not None:
        schema = replace(schema, task="regression", classes=())
    if schema.is_regression:
        settings = replace(settings, criterion="variance")
    elif settings.criterion == "variance":
        raise InputError("Variance needs a numeric target. Use task=“regression”, or entropy, gain_ratio or gini.")
    frontier = Frontier(dataset, settings, weights, numeric_target, tie_rank)
    forcing = Forcing(forced or {})
    random = np.random.default_rng(seed) if max_features and max_features < len(schema.columns) else None
    depth = 0
    while frontier.is_open() or forcing.is_pending():
        progress(min(depth / (settings.max_depth or _USUAL_DEPTH), 0.99))
        scores = frontier.unscored()
        if random and max_features:
            _score_a_sample(frontier, scores, max_features, random)
        else:
            forcing.narrow(frontier, scores)
            frontier.score(scores)
        frontier.choose(scores)
        forcing.impose(frontier)
        frontier.advance(keep_sorted=forcing.is_pending())
        forcing.follow(frontier)
        depth += 1
    nodes, sums, routes = frontier.finished()
    route_the_unseen(nodes)
    if schema.is_regression:
        return Tree.of_numbers(schema, settings, nodes, routes)
    return Tree.of_classes(schema, settings, nodes, routes, sums, dataset.classes_as_seen)


def _score_a_sample(frontier: Frontier, scores: np.ndarray, count: int, random: np.random.Generator) -> None:
    """Score `count` columns in each node; where none of them can split it, go on to further ones."""
    untried = np.isnan(scores)
    scores.fill(search.NO_SPLIT)
    while _draw_columns(scores, untried, count, random):
        frontier.score(scores)


@njit(nogil=True, cache=True)
def _draw_columns(scores: np.ndarray, untried: np.ndarray, count: int, random: np.random.Generator) -> bool:
    """Ask for the scores of `count` more columns in each node that has no split yet. Return whether any was drawn."""
    drew = False
    for node in range(scores.shape[1]):
        best, left = -np.inf, 0
        for column in range(len(scores)):
            best, left = max(best, scores[column, node]), left + untried[column, node]
        wanted = min(count, left) if best == -np.inf else 0
        while wanted:
            column = int(random.random() * len(scores))
            if untried[column, node]:
                scores[column, node], untried[column, node] = np.nan, False
                wanted, drew = wanted - 1, True
    return drew
