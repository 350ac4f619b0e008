"""A grown tree: flat arrays and a schema, and none of its rows."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from core.data.schema import Schema
from core.tree.nodes import LEAF
from core.tree.routing import descend
from core.tree.settings import NodePath, TreeSettings
from core.workers import share_out

_ROWS_A_TASK = 20_000


class Step(NamedTuple):
    node: int
    column: str
    gain: float
    """The node's impurity less its children's weighted impurity."""
    rows: int
    score: float
    """What the criterion ranked: the gain, or the gain ratio."""


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root, and every node stands after its parent."""

    schema: Schema
    settings: TreeSettings
    nodes: np.ndarray
    """Records of `core.tree.nodes.NODE`."""
    routes: np.ndarray
    counts: np.ndarray
    """Each node's weight in each class; no columns for a numeric target."""
    answers: np.ndarray
    """Each node's prediction: a class code or a number."""

    @classmethod
    def of_classes(
        cls,
        schema: Schema,
        settings: TreeSettings,
        nodes: np.ndarray,
        routes: np.ndarray,
        counts: np.ndarray,
        classes_as_seen: np.ndarray,
    ) -> "Tree":
        return cls(schema, settings, nodes, routes, counts, classes_as_seen[counts[:, classes_as_seen].argmax(axis=1)])

    @classmethod
    def of_numbers(cls, schema: Schema, settings: TreeSettings, nodes: np.ndarray, routes: np.ndarray) -> "Tree":
        return cls(schema, settings, nodes, routes, np.empty((len(nodes), 0)), nodes["mean"].copy())

    def with_answers(self, answers: np.ndarray) -> "Tree":
        return replace(self, answers=answers)

    def predict(self, X: Any) -> np.ndarray:
        """The label or number for each row of `X`, whose columns match by name."""
        return self.schema.decode(self.answer(self.schema.encode(X)))

    def to_sql(self, table: str) -> str:
        """One SELECT that returns the table's columns and `prediction`."""
        from core.tree.exports.sql import to_sql  # The exports import this module.

        return to_sql(self, table)

    def to_python(self) -> str:
        """The source of a module with no dependencies, whose `predict(row)` takes a dict."""
        from core.tree.exports.python import to_python

        return to_python(self)

    def answer(self, values: np.ndarray) -> np.ndarray:
        """The class code or number for each encoded row."""
        return self.answers[self.apply(values)]

    def apply(self, values: np.ndarray) -> np.ndarray:
        """The node at which each encoded row stops: a leaf, or a multiway split that never saw its value."""
        values = np.ascontiguousarray(values)
        ends = np.empty(values.shape[1], np.intp)
        share_out(
            lambda first: descend(self.nodes, self.routes, values, first, ends[first : first + _ROWS_A_TASK]),
            range(0, len(ends), _ROWS_A_TASK),
        )
        return ends

    @cached_property
    def shares(self) -> np.ndarray:
        """Each node's share of each class."""
        return self.counts / self.nodes["weight"][:, None]

    @cached_property
    def gains(self) -> np.ndarray:
        """Each node's impurity less its children's weighted impurity; 0 for a leaf."""
        nodes = self.nodes
        below = np.bincount(nodes["parent"][1:], (nodes["weight"] * nodes["impurity"])[1:], len(nodes))
        return np.where(nodes["kind"] == LEAF, 0.0, np.maximum(nodes["impurity"] - below / nodes["weight"], 0.0))

    @cached_property
    def split_order(self) -> np.ndarray:
        """The nodes that split, in growth order. Best-first takes the split that removes most impurity overall."""
        is_split = self.nodes["kind"] != LEAF
        if self.settings.order == "breadth" or not is_split[0]:
            return np.flatnonzero(is_split)
        if self.settings.order == "best":
            removed = self.gains * self.nodes["weight"]
            # Rounded, so that equal gains go to the earlier node whatever their last bits are.
            priority = -np.round(removed / (removed.max() or 1.0), 10)
        else:
            priority = -self.nodes["depth"]
        keys, splits = priority.tolist(), is_split.tolist()
        firsts, widths = self.nodes["first_child"].tolist(), self.nodes["children"].tolist()
        waiting, order = [(keys[0], 0)], []
        while waiting:
            _, node = heapq.heappop(waiting)
            order.append(node)
            for child in range(firsts[node], firsts[node] + widths[node]):
                if splits[child]:
                    heapq.heappush(waiting, (keys[child], child))
        return np.array(order)

    @cached_property
    def steps(self) -> list[Step]:
        order, names = self.split_order, self.schema.names
        nodes = self.nodes[order]
        columns = [names[column] for column in nodes["column"].tolist()]
        scores = np.maximum(nodes["score"], 0.0).tolist()
        return list(map(Step, order.tolist(), columns, self.gains[order].tolist(), nodes["rows"].tolist(), scores))

    @property
    def leaf_count(self) -> int:
        return int((self.nodes["kind"] == LEAF).sum())

    @property
    def depth(self) -> int:
        return int(self.nodes["depth"].max())

    def children(self, node: int) -> range:
        first = int(self.nodes[node]["first_child"])
        return range(first, first + int(self.nodes[node]["children"]))

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        parents, line = self.nodes["parent"], [int(node)]
        while line[-1]:
            line.append(int(parents[line[-1]]))
        return line[::-1]

    def branch_of(self, node: int) -> int:
        """Which of its parent's branches leads to `node`."""
        return int(node - self.nodes[self.nodes[node]["parent"]]["first_child"])

    def path_to(self, node: int) -> NodePath:
        return tuple(self.branch_of(step) for step in self.lineage(node)[1:])

    def node_at(self, path: Iterable[int]) -> int | None:
        node = 0
        for branch in path:
            if not 0 <= branch < len(self.children(node)):
                return None
            node = self.children(node)[branch]
        return node
