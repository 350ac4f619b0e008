"""Stacking: a weighted average of unlike models, whose weights are learnt from out-of-fold forecasts only."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.data.dataset import Dataset, build_dataset
from core.data.problem import fold_numbers
from core.data.schema import Task
from core.ensembles.bagging import ballots_of, fit_bagging
from core.ensembles.gradient import fit_gradient_boosting
from core.ensembles.linear import fit_linear
from core.ensembles.model import Model, add_votes, require_whole, seen_classes
from core.ensembles.neighbours import fit_neighbours
from core.errors import InputError
from core.evidence import losses
from core.tree.grower import grow
from core.tree.settings import TreeSettings
from core.tree.tree import Tree
from core.workers import Progress, part_of, unreported

FOLDS = 5
TREE_DEPTH = 4
FOREST_MEMBERS = 50
BOOSTING_ROUNDS = 100
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class LeafShares(Model):
    """One tree, forecasting with its leaves' class shares."""

    tree: Tree

    def scores(self, values: np.ndarray) -> np.ndarray:
        return ballots_of(self.tree, values)


@dataclass(frozen=True, eq=False)
class Stacking(Model):
    bases: dict[str, Model]
    """Refitted on all the training rows."""
    weights: np.ndarray
    """One for each base model: none below 0, and 1 in all."""
    fold_losses: np.ndarray
    """By base model and training row, the loss of the copy that had not seen the row."""

    @property
    def tree(self) -> Tree:
        return next(base.tree for base in self.bases.values() if isinstance(base, LeafShares))

    def scores(self, values: np.ndarray) -> np.ndarray:
        blend = self.no_scores(values.shape[1])
        for weight, base in zip(self.weights, self.bases.values(), strict=True):
            if weight:
                blend += weight * base.forecast(values)
        return blend


def stacking(X: Any, y: Any, *, task: Task = "classification", seed: int = 0) -> Stacking:
    """Blend a tree, a forest, gradient boosting, a linear model and nearest neighbours."""
    return fit_stacking(build_dataset(X, y, task), seed=seed)


def fit_stacking(train: Dataset, *, min_leaf: int = 1, seed: int = 0, progress: Progress = unreported) -> Stacking:
    require_whole("seed", seed, 0)
    if len(train) < 2:
        raise InputError("Stacking tests its models on rows that they have not seen. Give at least two rows.")
    fitters, folds = _base_fitters(min_leaf, seed), min(FOLDS, len(train))
    fold_of = fold_numbers(train, folds, seed)

    def fit_bases(rows: Dataset, part: int) -> dict[str, Model]:
        report = part_of(progress, part, folds + 1)
        return {name: fit(rows, part_of(report, at, len(fitters))) for at, (name, fit) in enumerate(fitters.items())}

    fold_losses, products = np.empty((len(fitters), len(train))), np.zeros((len(fitters), len(fitters)))
    for fold in range(folds):
        bases = list(fit_bases(train.take(np.flatnonzero(fold_of != fold)), fold).values())
        unseen = np.flatnonzero(fold_of == fold)
        for rows in np.split(unseen, range(_ROWS_AT_ONCE, len(unseen), _ROWS_AT_ONCE)):
            progress((fold + 1) / (folds + 1))
            fold_losses[:, rows], more = _examine(bases, train.take(rows))
            products += more
    return Stacking(train.schema, seen_classes(train), fit_bases(train, folds), best_blend(products), fold_losses)


def best_blend(error_products: np.ndarray) -> np.ndarray:
    """The weights, none negative and 1 in all, that minimise the blend's squared error wᵀPw.

    wᵀPw + (Σw − 1)² has its least value at a multiple of those weights, and is a non-negative least-squares problem.
    """
    from scipy.optimize import nnls

    sizes, directions = np.linalg.eigh(error_products / (error_products.max() or 1.0))
    system = np.vstack([np.sqrt(np.maximum(sizes, 0))[:, None] * directions.T, np.ones(len(sizes))])
    weights, _ = nnls(system, np.append(np.zeros(len(sizes)), 1.0))
    return weights / weights.sum()


def _examine(bases: list[Model], rows: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Each model's loss on each row, and the summed products of each pair's forecast errors."""
    regression = rows.schema.is_regression
    forecasts = np.array([base.forecast(rows.values) for base in bases])
    answers = np.array([base.decide(forecast) for base, forecast in zip(bases, forecasts, strict=True)])
    truth = rows.target[None] if regression else bases[0].no_scores(len(rows))
    if not regression:
        add_votes(truth, rows.target, 1.0)
    errors = forecasts - truth
    return losses(answers, rows.target, regression), np.einsum("acr,bcr->ab", errors, errors)


def _base_fitters(min_leaf: int, seed: int) -> dict[str, Callable[[Dataset, Progress], Model]]:
    return {
        "Tree": lambda rows, progress: LeafShares(
            rows.schema, seen_classes(rows), grow(rows, TreeSettings("gini", order="best", max_depth=TREE_DEPTH))
        ),
        "Forest": lambda rows, progress: fit_bagging(
            rows, members=FOREST_MEMBERS, max_features="sqrt", min_leaf=min_leaf, seed=seed, progress=progress
        ),
        "Boosting": lambda rows, progress: fit_gradient_boosting(rows, rounds=BOOSTING_ROUNDS, progress=progress),
        "Linear model": lambda rows, progress: fit_linear(rows, seed),
        "Neighbours": lambda rows, progress: fit_neighbours(rows, seed),
    }
