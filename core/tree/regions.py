"""A tree on two of its columns: where rows lie, and the boxes that its cuts make."""

import numpy as np
import pandas as pd

from core.data.dataset import Dataset
from core.data.sampling import sample_rows
from core.data.schema import Column
from core.tree.axis import Axis
from core.tree.nodes import LEAF
from core.tree.rules import Condition, branch_conditions
from core.tree.tree import Tree

MOST_POINTS = 1_000
MOST_SPLITS = 400
_MOST_RUNS = 30
_STRIP = Column("", "category", (" ",))

Span = tuple[float, float]


def _spans(axis: Axis, condition: Condition) -> list[Span]:
    """The stretches of the axis that pass."""
    if condition.column is not axis.column:
        return [(0, 1)]
    ends = [(-np.inf if condition.low is None else condition.low, np.inf if condition.high is None else condition.high)]
    if axis.column.kind == "category":
        allowed = range(len(axis.column.levels)) if condition.allowed is None else condition.allowed
        levels = np.array(sorted(set(allowed) - condition.barred))
        runs = np.split(levels, np.flatnonzero(np.diff(levels) > 1) + 1)
        ends = [(run[0] - 0.5, run[-1] + 0.5) for run in runs[:_MOST_RUNS] if len(run)]
    spans = [(0, axis.start)] * condition.blank + axis.place(np.array(ends)).tolist() * condition.filled
    return [(low, high) for low, high in spans if low < high]


def lay_out(dataset: Dataset, rows: np.ndarray, x: int, y: int | None) -> tuple[Axis, Axis, pd.DataFrame]:
    """Two columns as axes, and a fixed sample of the rows on them. Without a second column, a strip."""
    sample = sample_rows(len(rows), MOST_POINTS)

    def along(position: int | None, seed: int) -> tuple[Axis, np.ndarray]:
        values = np.zeros(len(rows)) if position is None else dataset.values[position].take(rows)
        axis = Axis.of(_STRIP if position is None else dataset.schema.columns[position], values)
        return axis, axis.scatter(values[sample], seed)

    (across, xs), (up, ys) = along(x, seed=0), along(y, seed=1)
    return across, up, pd.DataFrame({"x": xs, "y": ys, "target": dataset.target[rows[sample]]})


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
    spans = {0: ([(0.0, 1.0)], [(0.0, 1.0)])}
    for node in order:
        xs, ys = spans[node]
        for child, condition in zip(tree.children(node), branch_conditions(tree, node), strict=True):
            spans[child] = _overlap(xs, _spans(across, condition)), _overlap(ys, _spans(up, condition))
    steps = np.full(len(tree.nodes), np.inf)
    steps[order] = np.arange(1, len(order) + 1)
    boxes = _boxes(tree, [(node, *pair) for node, pair in spans.items()])
    born = np.where(boxes["node"] == 0, 0, steps[tree.nodes["parent"][boxes["node"]]])
    return boxes.assign(born=born, split=steps[boxes["node"]])


def cut_boxes(tree: Tree, node: int, across: Axis, up: Axis) -> pd.DataFrame:
    """The sides of one node's cut; none if it is a leaf or cuts neither axis."""
    record = tree.nodes[node]
    if record["kind"] == LEAF or tree.schema.names[record["column"]] not in (across.column.name, up.column.name):
        return _boxes(tree, [])
    branches = zip(tree.children(node), branch_conditions(tree, node), strict=True)
    return _boxes(tree, [(child, _spans(across, condition), _spans(up, condition)) for child, condition in branches])
