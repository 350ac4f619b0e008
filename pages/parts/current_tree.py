"""The tree as it is set on the Grow page, for every page that shows it."""

from collections.abc import Hashable
from typing import NamedTuple

from core.data.problem import FEWEST_ROWS_TO_HOLD_OUT, Problem
from core.tree.grower import grow
from core.tree.settings import Criterion, ForcedSplits, Order, TreeSettings
from core.tree.tree import Tree
from pages.parts import view, workspace
from pages.parts.cache import computed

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


def current_tree() -> Grown:
    space, settings = workspace.current(), tree_settings()
    problem, key = space.problem(), (space.key, settings)
    tree = computed("tree", key, "Growing the tree", lambda progress: grow(problem.train, settings, progress=progress))
    return Grown(tree, key, problem, {})
