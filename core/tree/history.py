"""A tree's impurity and errors after each of its splits."""

from typing import NamedTuple

import numpy as np

from core.data.dataset import Dataset
from core.data.schema import Schema
from core.evidence import mean_error
from core.tree.routing import sum_upward
from core.tree.tree import Tree


class NodeLosses(NamedTuple):
    """For each node, of some rows sent down the tree."""

    rows: np.ndarray
    """How many pass through it."""
    as_leaf: np.ndarray
    """Their summed loss if the node answered for all of them."""
    saved: np.ndarray
    """How much less they lose when the node splits once."""


def target_sums(schema: Schema, y: np.ndarray, parts: np.ndarray, count: int, centre: float) -> np.ndarray:
    """For each of `count` parts of some rows: class counts, or the count, sum and squares of `y - centre`."""
    if schema.is_regression:
        y = y - centre
        return np.column_stack([np.bincount(parts, power, count) for power in (np.ones(len(y)), y, y * y)])
    width = len(schema.classes)
    return np.bincount(parts * width + y, minlength=count * width).reshape(count, width).astype(float)


def node_losses(tree: Tree, dataset: Dataset) -> NodeLosses:
    size, parents = len(tree.nodes), np.ascontiguousarray(tree.nodes["parent"])
    centre = tree.answers[0] if tree.schema.is_regression else 0
    answers = tree.answers - centre
    sums = target_sums(tree.schema, dataset.target, tree.apply(dataset.values), size, centre)
    sum_upward(parents, sums)
    rows = sums[:, 0] if tree.schema.is_regression else sums.sum(axis=1)

    def loss(answer: np.ndarray) -> np.ndarray:
        if tree.schema.is_regression:
            return sums[:, 2] - 2 * answer * sums[:, 1] + answer**2 * rows
        return rows - sums[np.arange(size), answer]

    as_leaf = loss(answers)
    # Rows that stop at a multiway split keep its answer, so only those that reach a child can save anything.
    saved = np.bincount(parents[1:], (loss(answers[parents]) - as_leaf)[1:], size)
    return NodeLosses(rows, as_leaf, saved)


def error_by_step(tree: Tree, dataset: Dataset) -> np.ndarray:
    """The error rate or RMSE before any split, and after each one."""
    _, as_leaf, saved = node_losses(tree, dataset)
    totals = as_leaf[0] - np.concatenate([[0.0], np.cumsum(saved[tree.split_order])])
    # What is left of a sum that should be 0 would otherwise show under the root.
    totals[totals < as_leaf[0] * 1e-12] = 0
    return mean_error(totals, len(dataset), tree.schema.is_regression)


def impurity_by_step(tree: Tree) -> np.ndarray:
    """The leaves' weighted impurity before any split, and after each one."""
    weights = tree.nodes["weight"]
    removed = (tree.gains * weights / weights[0])[tree.split_order]
    return np.maximum(tree.nodes["impurity"][0] - np.concatenate([[0.0], np.cumsum(removed)]), 0.0)
