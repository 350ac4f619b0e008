"""A tree on two of its columns: where rows lie, and the boxes that its cuts make."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from core.data.dataset import Dataset
from core.data.sampling import sample_rows
from core.data.schema import Column
from core.tree.nodes import LEAF
from core.tree.rules import Condition, branch_conditions
from core.tree.tree import Tree

MOST_POINTS = 1_000
MOST_SPLITS = 400
_MOST_RUNS = 30
_JITTER = 0.36
_WIDEST_JITTERED = 12

Span = tuple[float, float]


class Axis(NamedTuple):
    """A column laid along a line; level k of a category covers k − ½ to k + ½. Without a column, a strip."""

    position: int | None
    column: Column | None
    low: float
    high: float
    jitter: float = _JITTER
    """How far rows are scattered, so that those with one value show."""

    def spans(self, condition: Condition | None) -> list[Span]:
        """The stretches of the axis that pass."""
        if condition is None or condition.column is not self.column:
            return [(self.low, self.high)]
        if not condition.filled:
            return []
        if condition.column.kind != "category":
            low = self.low if condition.low is None else max(condition.low, self.low)
            high = self.high if condition.high is None else min(condition.high, self.high)
            return [(low, high)] if low < high else []
        everything = range(len(condition.column.levels))
        levels = np.array(
            sorted(set(everything if condition.allowed is None else condition.allowed) - condition.barred)
        )
        runs = np.split(levels, np.flatnonzero(np.diff(levels) > 1) + 1)
        return [(run[0] - 0.5, run[-1] + 0.5) for run in runs[:_MOST_RUNS] if len(run)]


def axis_of(dataset: Dataset, position: int | None, rows: np.ndarray) -> Axis:
    if position is None:
        return Axis(None, None, -0.5, 0.5)
    column = dataset.schema.columns[position]
    if column.kind == "category":
        return Axis(position, column, -0.5, len(column.levels) - 0.5)
    x = dataset.values[position].take(rows)
    x = x[np.isfinite(x)]
    low, high = (float(x.min()), float(x.max())) if len(x) else (0.0, 0.0)
    if high - low <= _WIDEST_JITTERED and (x % 1 == 0).all():
        return Axis(position, column, low - 0.5, high + 0.5)
    margin = (high - low) * 0.04 or 0.5
    return Axis(position, column, low - margin, high + margin, jitter=0.0)


def columns_used(tree: Tree) -> list[int]:
    """In the order in which growth first uses them."""
    return pd.unique(tree.nodes["column"][tree.split_order]).tolist()


def partner_column(tree: Tree, column: int) -> int | None:
    """A second axis for `column`: one that the tree uses if they are the only two, and otherwise a number if it can."""
    columns, used = tree.schema.columns, columns_used(tree)
    others = [other for other in dict.fromkeys([*used, *range(len(columns))]) if other != column]
    if len(used) != 2:
        others.sort(key=lambda other: columns[other].kind == "category")
    return others[0] if others else None


def points(dataset: Dataset, rows: np.ndarray, across: Axis, up: Axis) -> pd.DataFrame:
    """A fixed sample of the rows that have a value on both axes."""
    random = np.random.default_rng(0)
    for axis in (across, up):
        if axis.position is not None:
            rows = rows[np.isfinite(dataset.values[axis.position].take(rows))]
    rows = rows[sample_rows(len(rows), MOST_POINTS)]

    def places(axis: Axis) -> np.ndarray:
        exact = np.zeros(len(rows)) if axis.position is None else dataset.values[axis.position].take(rows)
        return exact + random.uniform(-axis.jitter, axis.jitter, len(rows))

    return pd.DataFrame({"x": places(across), "y": places(up), "target": dataset.target[rows]})


def _boxes(tree: Tree, parts: list[tuple[int, list[Span], list[Span]]]) -> pd.DataFrame:
    boxes = [(node, *x, *y) for node, xs, ys in parts for x in xs for y in ys]
    frame = pd.DataFrame(boxes, columns=["node", "x", "x2", "y", "y2"]).astype(float).astype({"node": int})
    return frame.assign(target=tree.answers[frame["node"]])


def _overlap(spans: list[Span], others: list[Span]) -> list[Span]:
    pairs = ((max(a, c), min(b, d)) for a, b in spans for c, d in others)
    return [(low, high) for low, high in pairs if low < high]


def growing_boxes(tree: Tree, across: Axis, up: Axis) -> pd.DataFrame:
    """For a tree on these axes alone: each node's boxes, which are leaves from step `born` until step `split`."""
    order = tree.split_order[:MOST_SPLITS].tolist()
    spans = {0: (across.spans(None), up.spans(None))}
    for node in order:
        xs, ys = spans[node]
        for child, condition in zip(tree.children(node), branch_conditions(tree, node), strict=True):
            spans[child] = _overlap(xs, across.spans(condition)), _overlap(ys, up.spans(condition))
    steps = np.full(len(tree.nodes), np.inf)
    steps[order] = np.arange(1, len(order) + 1)
    boxes = _boxes(tree, [(node, *pair) for node, pair in spans.items()])
    born = np.where(boxes["node"] == 0, 0, steps[tree.nodes["parent"][boxes["node"]]])
    return boxes.assign(born=born, split=steps[boxes["node"]])


def cut_boxes(tree: Tree, node: int, across: Axis, up: Axis) -> pd.DataFrame:
    """The sides of one node's cut; none if it is a leaf or cuts neither axis."""
    record = tree.nodes[node]
    if record["kind"] == LEAF or record["column"] not in (across.position, up.position):
        return _boxes(tree, [])
    branches = zip(tree.children(node), branch_conditions(tree, node), strict=True)
    return _boxes(tree, [(child, across.spans(condition), up.spans(condition)) for child, condition in branches])
