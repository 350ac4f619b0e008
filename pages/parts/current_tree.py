"""The tree as it is set on the Grow page, for every page that shows it."""

from collections.abc import Hashable
from typing import NamedTuple

from core.data.problem import FEWEST_ROWS_TO_HOLD_OUT, Problem
from core.tree.grower import grow
from core.tree.pruning import PruningPath, prune, pruning_path
from core.tree.settings import Criterion, ForcedSplits, Order, TreeSettings
from core.tree.steering import from_lists
from core.tree.tree import Tree
from core.workers import Progress
from pages.parts import view, workspace
from pages.parts.cache import cached, computed

DEPTHS = range(1, 13)
LEAF_SIZES = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)
CRITERIA: dict[Criterion, str] = {"entropy": "Entropy", "gain_ratio": "Gain ratio", "gini": "Gini"}
ORDERS: dict[Order, str] = {"best": "Best first", "depth": "Depth first", "breadth": "Breadth first"}


class Grown(NamedTuple):
    tree: Tree
    """As steered and pruned."""
    key: Hashable
    """Changes whenever `tree` does."""
    problem: Problem
    forced: ForcedSplits


def usual_depth() -> int:
    example = workspace.current().source.example
    return example.depth if example else 3


def is_textbook_table() -> bool:
    space = workspace.current()
    only_categories = all(column.kind == "category" for column in space.problem().schema.columns)
    return only_categories and len(space.table.frame) < FEWEST_ROWS_TO_HOLD_OUT


def tree_settings() -> TreeSettings:
    textbook = is_textbook_table()
    return TreeSettings(
        criterion=view.read("criterion", "entropy", list(CRITERIA)),
        multiway=view.read("multiway", textbook),
        order=view.read("order", "best", list(ORDERS)),
        max_depth=None if view.read("pure", textbook) else view.read("depth", usual_depth(), DEPTHS),
        min_leaf=view.read("leaf", 1, LEAF_SIZES),
    )


def forced_splits() -> ForcedSplits:
    return from_lists(view.read("steer", []), workspace.current().problem().schema)


def unpruned_tree(forced: ForcedSplits) -> Grown:
    space, settings = workspace.current(), tree_settings()
    problem, key = space.problem(), (space.key, settings, tuple(forced.items()))

    def build(progress: Progress) -> Tree:
        return grow(problem.train, settings, forced=forced, progress=progress)

    return Grown(computed("tree", key, "Growing the tree", build, keep=4), key, problem, forced)


def path_of(grown: Grown) -> PruningPath:
    return cached("pruning path", grown.key, lambda: pruning_path(grown.tree))


def pruning_position(grown: Grown) -> int:
    """Where, on the unpruned tree's path, the largest tree within the visitor's number of leaves stands."""
    leaves = path_of(grown).leaves
    return int((leaves > max(view.read("prune", int(leaves[0])), 1)).sum())


def current_tree() -> Grown:
    grown = unpruned_tree(forced_splits())
    position = pruning_position(grown) if view.read("prune", 0) else 0
    if not position:
        return grown
    key = (grown.key, position)
    return grown._replace(
        key=key, tree=cached("pruned", key, lambda: prune(grown.tree, path_of(grown).alphas[position]))
    )
