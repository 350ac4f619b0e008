"""Kernels that sum up new nodes: their weight, their classes or mean, and their impurity."""

import numpy as np
from numba import njit

kernel = njit(nogil=True, cache=True, error_model="numpy", _nrt=False)


@kernel
def class_impurity(counts: np.ndarray, whole: float, gini: bool) -> float:
    """Σ p·(1 − p) for Gini, and otherwise the entropy −Σ p·log₂p."""
    impurity = 0.0
    for count in counts:
        if count > 0:
            share = count / whole
            impurity += share * (1 - share) if gini else -share * np.log2(share)
    return impurity


@kernel
def _summarise_classes(
    nodes: np.ndarray, sums: np.ndarray, members: np.ndarray, labels: np.ndarray, weights: np.ndarray, gini: bool
) -> None:
    for index in range(len(nodes)):
        node, counts = nodes[index], sums[index]
        for row in members[node.start : node.start + node.rows]:
            counts[labels[row]] += weights[row]
        whole, present = 0.0, 0
        for count in counts:
            whole += count
            present += count > 0
        node.weight, node.impurity, node.splittable = whole, class_impurity(counts, whole, gini), present > 1


@kernel
def _summarise_numbers(
    nodes: np.ndarray, sums: np.ndarray, members: np.ndarray, y: np.ndarray, weights: np.ndarray, amounts: np.ndarray
) -> None:
    """Also centre each row's target on its node's mean, in `amounts`, so that a large offset costs no precision."""
    for index in range(len(nodes)):
        node = nodes[index]
        rows = members[node.start : node.start + node.rows]
        origin = y[rows[0]]
        whole = total = 0.0
        for row in rows:
            whole += weights[row]
            total += weights[row] * (y[row] - origin)
        shift = total / whole
        residue = squares = 0.0
        for row in rows:
            distance = y[row] - origin - shift
            amounts[row] = weights[row] * distance
            residue += amounts[row]
            squares += amounts[row] * distance
        sums[index, 0] = residue
        node.weight, node.mean, node.impurity, node.splittable = whole, origin + shift, squares / whole, squares > 0


@kernel
def summarise(
    nodes: np.ndarray,
    sums: np.ndarray,
    members: np.ndarray,
    labels: np.ndarray,
    numbers: np.ndarray,
    weights: np.ndarray,
    amounts: np.ndarray,
    gini: bool,
    max_depth: int,
) -> int:
    """Sum up new nodes, by `numbers` if there are any. Return how many rows are in those that may be split."""
    if len(numbers):
        _summarise_numbers(nodes, sums, members, numbers, weights, amounts)
    else:
        _summarise_classes(nodes, sums, members, labels, weights, gini)
    open_rows = 0
    for index in range(len(nodes)):
        nodes[index].splittable &= nodes[index].depth < max_depth
        open_rows += nodes[index].rows * nodes[index].splittable
    return open_rows
