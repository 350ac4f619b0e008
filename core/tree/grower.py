"""Growth: every node of one depth is searched and split together.

No split depends on the order in which nodes are visited, so the order that a user watches is laid over the finished
tree.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from core.data.dataset import Dataset, build_dataset
from core.data.schema import Task
from core.errors import InputError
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
    `max_features` columns are drawn for each node, and more while none of them can split it. Among tied cuts,
    `tie_rank` prefers the one whose first row on the right has the lowest rank; equal values must share a rank.
    """
    schema = dataset.schema
    if numeric_target is not None:
        schema = replace(schema, task="regression", classes=())
    if schema.is_regression:
        settings = replace(settings, criterion="variance")
    elif settings.criterion == "variance":
        raise InputError("Variance needs a numeric target. Use task=“regression”, or entropy, gain_ratio or gini.")
    frontier = Frontier(dataset, settings, weights, numeric_target, tie_rank, max_features, seed)
    forcing = Forcing(frontier, forced or {})
    while frontier.is_open() or forcing.is_pending():
        progress(min(frontier.depth / (settings.max_depth or _USUAL_DEPTH), 0.99))
        if forcing.is_pending() or frontier.is_worth_threads():
            frontier.choose(frontier.score(forcing.narrow))
            forcing.impose()
            frontier.advance(keep_sorted=forcing.is_pending())
            forcing.follow()
        else:
            frontier.grow_alone()
    nodes, sums, routes = frontier.finished()
    route_the_unseen(nodes)
    if schema.is_regression:
        return Tree.of_numbers(schema, settings, nodes, routes)
    return Tree.of_classes(schema, settings, nodes, routes, sums, dataset.classes_as_seen)
