"""Cost-complexity pruning: a tree costs its leaves' weighted impurity, plus alpha for each leaf."""

import heapq
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numba import njit

from core import evidence
from core.data.dataset import Dataset
from core.data.problem import fold_numbers
from core.errors import InputError
from core.tree.grower import grow
from core.tree.history import node_losses
from core.tree.nodes import LEAF, NODE
from core.tree.search import TIE_TOLERANCE
from core.tree.settings import ForcedSplits, TreeSettings
from core.tree.tree import Tree
from core.workers import Progress, in_parallel, unreported

# Alpha 0 prunes nothing, so splits that gain nothing go at the least alpha above it.
_LEAST_ALPHA = np.finfo(float).tiny
_ALPHA_TOLERANCE = 1e-9
_MOST_ROWS_FOR_TEN_FOLDS = 20_000
_KEPT_BY_A_LEAF = ("weight", "mean", "impurity", "parent", "depth", "start", "rows", "splittable", "forced")


class PruningPath(NamedTuple):
    alphas: np.ndarray
    """Rising, from 0: each one is where the tree next shrinks."""
    leaves: np.ndarray


class CrossValidation(NamedTuple):
    position: int
    """In the path: the smallest tree whose error is within one standard error of the lowest."""
    errors: np.ndarray
    """The error rate or RMSE of held-out folds, for each position."""
    bar: float
    """The lowest error plus its standard error."""
    folds: int


@njit(nogil=True, cache=True)
def _gain_per_leaf(parents: np.ndarray, gains: np.ndarray, leaves: np.ndarray) -> np.ndarray:
    """For each split, the gain per added leaf of the group of splits with which it is pruned.

    The group that gains most per leaf joins its parent's group, which it can only help; or, if that one is settled,
    it is settled too. This gives weakest-link pruning's alphas in n log n time, however deep the tree.
    """
    heads, alphas = np.arange(len(parents)), np.full(len(parents), -1.0)
    waiting = [(-gains[node] / leaves[node], node, leaves[node]) for node in np.flatnonzero(leaves > 0)]
    heapq.heapify(waiting)
    while waiting:
        ratio, node, size = heapq.heappop(waiting)
        if size != leaves[node]:
            continue
        above = parents[node] if node else node
        while heads[above] != above:
            heads[above] = heads[heads[above]]
            above = heads[above]
        if node == 0 or alphas[above] >= 0:
            alphas[node] = abs(ratio)
        else:
            heads[node] = above
            gains[above] += gains[node]
            leaves[above] += size
            heapq.heappush(waiting, (-gains[above] / leaves[above], above, leaves[above]))
    for member in range(len(parents)):
        alphas[member] = alphas[heads[member]]
    return alphas


def _collapse_alphas(tree: Tree) -> np.ndarray:
    """The alpha from which each node no longer splits: never above its parent's, and 0 for a leaf."""
    nodes, is_split = tree.nodes, tree.nodes["kind"] != LEAF
    gains = np.where(tree.gains > TIE_TOLERANCE * nodes["impurity"], tree.gains, 0.0)
    removed = gains * nodes["weight"] / nodes["weight"][0]
    alphas = _gain_per_leaf(nodes["parent"].astype(np.int64), removed, nodes["children"].astype(np.int64) - 1)
    distinct, positions = np.unique(np.maximum(alphas[is_split], _LEAST_ALPHA), return_inverse=True)
    # Alphas that differ only by rounding become the least of them.
    is_new = np.diff(distinct, prepend=0.0) > _ALPHA_TOLERANCE * distinct
    alphas[is_split] = distinct[is_new][np.cumsum(is_new) - 1][positions]
    alphas[~is_split] = 0.0
    return alphas


def _sum_over_kept(collapses: np.ndarray, amounts: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """For each of the rising `alphas`, the sum of `amounts` over the nodes that still split."""
    first_gone = np.searchsorted(alphas, collapses)
    return np.bincount(first_gone, amounts, len(alphas) + 1)[::-1].cumsum()[::-1][1:]


def pruning_path(tree: Tree) -> PruningPath:
    collapses = _collapse_alphas(tree)
    alphas = np.unique(collapses)
    return PruningPath(alphas, 1 + _sum_over_kept(collapses, tree.nodes["children"] - 1, alphas).astype(int))


def prune(tree: Tree, alpha: float) -> Tree:
    """The smallest subtree of the lowest cost. The nodes that stay keep their paths."""
    if alpha <= 0:
        return tree
    splits = _collapse_alphas(tree) > alpha
    kept = splits[tree.nodes["parent"]]
    kept[0] = True
    nodes, places = tree.nodes[kept], np.cumsum(kept) - 1
    nodes["parent"][1:], nodes["first_child"] = places[nodes["parent"][1:]], places[nodes["first_child"]]
    are_leaves = ~splits[kept]
    for field in set(NODE.names or ()).difference(_KEPT_BY_A_LEAF):
        nodes[field][are_leaves] = 0
    return replace(tree, nodes=nodes, counts=tree.counts[kept], answers=tree.answers[kept])


def cross_validated_alpha(
    dataset: Dataset,
    settings: TreeSettings,
    forced: ForcedSplits | None,
    path: PruningPath,
    seed: int = 0,
    progress: Progress = unreported,
) -> CrossValidation:
    """Grow a tree without each fold of the training rows, prune it along `path`, and test it on that fold."""
    size, regression = len(dataset), dataset.schema.is_regression
    if size < 2:
        raise InputError("Cross-validation needs at least two training rows. Add rows, or hold fewer out.")
    folds = min(size, 10 if size <= _MOST_ROWS_FOR_TEN_FOLDS else 5)
    numbers = fold_numbers(dataset, folds, seed)
    # A tree of the path is the best over a range of alphas, for which their geometric mean stands.
    typical = np.append(np.sqrt(path.alphas[:-1]) * np.sqrt(path.alphas[1:]), np.inf)

    def held_out(fold: int) -> Dataset:
        return dataset.take(np.flatnonzero(numbers == fold))

    def try_fold(fold: int) -> tuple[Tree, np.ndarray]:
        tree = grow(dataset, settings, weights=numbers != fold, forced=forced)
        _, as_leaf, saved = node_losses(tree, held_out(fold))
        return tree, as_leaf[0] - _sum_over_kept(_collapse_alphas(tree), saved, typical)

    trees, totals = [], np.zeros(len(typical))
    progress(0.0)
    for tree, fold_totals in in_parallel(try_fold, range(folds)):
        trees.append(tree)
        totals += fold_totals
        progress(len(trees) / folds)

    def losses_at_best(fold: int) -> np.ndarray:
        rows = held_out(fold)
        return evidence.losses(
            prune(trees[fold], typical[totals.argmin()]).answer(rows.values), rows.target, regression
        )

    spread = np.concatenate([losses_at_best(fold) for fold in range(folds)]).std()
    bar = totals.min() + spread * np.sqrt(size)
    position = int(np.flatnonzero(totals <= bar + 1e-12 * totals.max())[-1])
    errors = evidence.mean_error(totals, size, regression)
    return CrossValidation(position, errors, float(evidence.mean_error(bar, size, regression)), folds)
