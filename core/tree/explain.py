"""The splits that a node could have made, scored by the code that chose the one it did."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core.data.dataset import Dataset
from core.tree import search
from core.tree.frontier import Frontier
from core.tree.history import target_sums
from core.tree.impurity import class_impurity
from core.tree.nodes import LEAF, THRESHOLD
from core.tree.rules import Condition, branch_conditions, split_conditions
from core.tree.settings import TreeSettings
from core.tree.thresholds import round_moment, short_decimal
from core.tree.tree import Tree

MOST_CUTS_SHOWN = 240


class Group(NamedTuple):
    """The rows of a node, or of one side of a cut."""

    name: str
    weight: float
    counts: np.ndarray
    mean: float
    impurity: float


class SplitSum(NamedTuple):
    """parent − weighted children = gain."""

    column: str
    parent: Group
    children: list[Group]

    @property
    def weighted(self) -> float:
        return sum(child.weight * child.impurity for child in self.children) / self.parent.weight

    @property
    def gain(self) -> float:
        return max(self.parent.impurity - self.weighted, 0.0)

    @property
    def sizes(self) -> np.ndarray:
        return np.array([child.weight for child in self.children])

    @property
    def split_information(self) -> float:
        return class_impurity(self.sizes, self.parent.weight, False)


class ColumnBest(NamedTuple):
    column: int
    score: float
    """-inf where the column cannot split the node."""
    conditions: list[Condition]

    @property
    def rule(self) -> str:
        if len(self.conditions) > 2:
            return f"{self.conditions[0].column.name} in {len(self.conditions):,} branches"
        return self.conditions[0].text(4) if self.conditions else "cannot split these rows"


def group_of(tree: Tree, node: int, name: str = "") -> Group:
    record = tree.nodes[node]
    return Group(name, float(record["weight"]), tree.counts[node], float(record["mean"]), float(record["impurity"]))


def split_sum(tree: Tree, node: int) -> SplitSum:
    conditions = branch_conditions(tree, node)
    children = [group_of(tree, child, c.text(3)) for child, c in zip(tree.children(node), conditions, strict=True)]
    return SplitSum(conditions[0].column.name, group_of(tree, node), children)


def rows_reaching(tree: Tree, node: int, ends: np.ndarray) -> np.ndarray:
    """The rows that pass through `node`, given where each one stops (`Tree.apply`)."""
    inside = np.zeros(len(tree.nodes), bool)
    level = np.array([node])
    while len(level):
        inside[level] = True
        firsts, widths = tree.nodes["first_child"][level], tree.nodes["children"][level]
        level = np.repeat(firsts - np.cumsum(widths) + widths, widths) + np.arange(widths.sum())
    return np.flatnonzero(inside[ends])


def _frontier_of(dataset: Dataset, settings: TreeSettings, rows: np.ndarray) -> Frontier:
    """A tree whose root is these rows. It filters the dataset's order, and sorts nothing."""
    chosen = np.zeros(len(dataset), bool)
    chosen[rows] = True
    return Frontier(dataset, replace(settings, max_depth=None), None if chosen.all() else chosen)


def best_by_column(dataset: Dataset, settings: TreeSettings, rows: np.ndarray) -> list[ColumnBest]:
    """Every column's best split of `rows`, best first; tied columns keep their order."""
    frontier = _frontier_of(dataset, settings, rows)
    scores = frontier.score()
    root, bests = frontier.deepest.copy(), []
    for column, score in enumerate(scores[:, 0]):
        alone = np.full_like(scores, search.NO_SPLIT)
        alone[column] = score
        frontier.deepest[:], frontier.routes_used = root, 0
        frontier.choose(alone)
        node = frontier.deepest[0]
        node["saw_blank"], node["unseen_branch"] = np.isnan(dataset.values[column].take(rows)).any(), -1
        conditions = [] if node["kind"] == LEAF else split_conditions(dataset.schema, node, frontier.routes)
        bests.append(ColumnBest(column, max(float(score), 0.0) if conditions else search.NO_SPLIT, conditions))
    bar = scores.max() - search.TIE_TOLERANCE * root["impurity"][0]
    return sorted(bests, key=lambda best: -np.inf if best.conditions and best.score >= bar else -best.score)


@dataclass(frozen=True)
class GainCurve:
    """The cuts in one number or date column of a node, by rising threshold."""

    thresholds: np.ndarray
    scores: np.ndarray
    sums: list[SplitSum]
    winner: int
    """The position of the cut that the engine takes in this column; it is always among those kept."""
    cuts_tried: int


def gain_curve(dataset: Dataset, settings: TreeSettings, rows: np.ndarray, column: int) -> GainCurve | None:
    """Every cut is scored; an even selection of them is kept. None where no cut is allowed."""
    frontier = _frontier_of(dataset, settings, rows)
    node, curve = frontier.deepest[0], frontier.scratch.curve
    best = search.score_cuts(frontier.data, frontier.scoring, node, frontier.sums[0], column, frontier.scratch)
    in_order = frontier.data.lanes[frontier.data.lane_of[column], : len(rows)]
    x, scores = dataset.values[column].take(in_order), curve.max(axis=0)
    cuts = np.flatnonzero((scores[:-1] > search.NO_SPLIT) & ~np.isnan(x[1:]))
    if best == search.NO_SPLIT or not len(cuts):
        return None
    tolerance = search.TIE_TOLERANCE * node["impurity"]
    winner = cuts[np.argmax(scores[cuts] >= scores[cuts].max() - tolerance)]
    spread = np.linspace(0, len(cuts) - 1, min(len(cuts), MOST_CUTS_SHOWN)).round().astype(int)
    kept = np.union1d(cuts[spread], [winner])

    schema_column = dataset.schema.columns[column]
    place = round_moment if schema_column.kind == "date" else short_decimal
    thresholds = np.array([place(x[cut], x[cut + 1]) for cut in kept])
    filled = len(x) - int(np.isnan(x).sum())
    # Slices between kept cuts, then the rest of the filled rows, then the blanks.
    slices = np.repeat(np.arange(len(kept) + 2), np.diff([0, *(kept + 1), filled, len(x)]))
    tallies = _Tallies(dataset, settings, in_order, slices, len(kept) + 2)
    blanks_left = curve[search.BLANKS_LEFT, kept] >= scores[kept] - tolerance
    lefts = tallies.sums[: len(kept)].cumsum(axis=0) + blanks_left[:, None] * tallies.sums[-1]
    whole, sums, record = tallies.sums.sum(axis=0), [], frontier.deepest.copy()[0]
    parent = tallies.group("", whole)
    record["kind"], record["column"], record["saw_blank"] = THRESHOLD, column, filled < len(x)
    for threshold, left, side in zip(thresholds, lefts, blanks_left, strict=True):
        record["threshold"], record["blank_branch"] = threshold, int(not side)
        below, above = split_conditions(dataset.schema, record, frontier.routes)
        children = [tallies.group(below.text(), left), tallies.group(above.text(), whole - left)]
        sums.append(SplitSum(schema_column.name, parent, children))
    return GainCurve(thresholds, np.maximum(scores[kept], 0), sums, int(np.searchsorted(kept, winner)), len(cuts))


def level_groups(dataset: Dataset, settings: TreeSettings, rows: np.ndarray, column: int) -> dict[int, Group]:
    """The rows in each level of a category column that they hold; blanks come last, under one more code."""
    levels = dataset.schema.columns[column].levels
    codes = np.nan_to_num(dataset.values[column].take(rows), nan=len(levels)).astype(np.intp)
    tallies = _Tallies(dataset, settings, rows, codes, len(levels) + 1)
    return {int(code): tallies.group("", tallies.sums[code]) for code in np.flatnonzero(np.bincount(codes))}


def column_sum(dataset: Dataset, settings: TreeSettings, rows: np.ndarray, best: ColumnBest) -> SplitSum:
    """The sum for a column's best split by levels, or by blank or not."""
    x = dataset.values[best.column].take(rows)
    branches = np.zeros(len(rows), np.intp)
    for branch, condition in enumerate(best.conditions):
        branches[np.isin(x, condition.seen_levels) | (np.isnan(x) & condition.blank)] = branch
    tallies = _Tallies(dataset, settings, rows, branches, len(best.conditions))
    children = [tallies.group(c.text(3), sums) for c, sums in zip(best.conditions, tallies.sums, strict=True)]
    return SplitSum(best.conditions[0].column.name, tallies.group("", tallies.sums.sum(axis=0)), children)


class _Tallies:
    """`target_sums` for parts of some rows, and the groups that they or their totals make."""

    def __init__(self, dataset: Dataset, settings: TreeSettings, rows: np.ndarray, parts: np.ndarray, count: int):
        self._gini, self._regression = settings.criterion == "gini", dataset.schema.is_regression
        y = dataset.target.take(rows)
        self._centre = y.mean()
        self.sums = target_sums(dataset.schema, y, parts, count, self._centre)

    def group(self, name: str, sums: np.ndarray) -> Group:
        if not self._regression:
            return Group(name, sums.sum(), sums, 0.0, class_impurity(sums, sums.sum(), self._gini))
        rows, shift = sums[0], sums[1] / sums[0]
        return Group(name, rows, sums[:0], self._centre + shift, max(sums[2] / rows - shift**2, 0.0) * (rows > 1))
