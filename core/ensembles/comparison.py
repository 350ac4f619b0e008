"""The simplest rules, one tree and each ensemble, fitted and examined on the same rows."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core.baselines import lookup_predictions, majority_prediction
from core.data.dataset import Dataset
from core.data.problem import fold_numbers
from core.ensembles.adaboost import fit_adaboost
from core.ensembles.bagging import fit_bagging
from core.ensembles.budget import smallest_leaf
from core.ensembles.gradient import fit_gradient_boosting
from core.ensembles.linear import fit_linear
from core.ensembles.model import Answering, losses_on
from core.ensembles.stacking import FOREST_MEMBERS, fit_stacking
from core.errors import InputError
from core.evidence import Estimate, estimate
from core.tree.grower import grow
from core.tree.pruning import cross_validated_alpha, prune, pruning_path
from core.tree.settings import TreeSettings
from core.tree.tree import Tree
from core.workers import Progress, part_of, unreported

FOLDS = 5

MAJORITY, MEAN, LOOKUP, FULL_TREE, PRUNED_TREE = "Majority", "Mean", "Lookup table", "One full tree", "One pruned tree"
BAGGING, FOREST, ADABOOST, GRADIENT, STACKING = ENSEMBLES = (
    "Bagging",
    "Random forest",
    "AdaBoost",
    "Gradient boosting",
    "Stacking",
)


class Choices(NamedTuple):
    """What a user decides about the ensembles."""

    members: int = 100
    rounds: int = 100
    adaboost_depth: int = 1
    gradient_depth: int = 3
    learning_rate: float = 0.1
    seed: int = 0


class Entrant(NamedTuple):
    """A method with only the settings that it depends on, so that it can key a cache."""

    name: str
    settings: tuple[tuple[str, Any], ...] = ()

    def fit(self, train: Dataset, progress: Progress = unreported) -> Answering:
        return _FITTERS[self.name](train, **dict(self.settings), progress=progress)


@dataclass(frozen=True, eq=False)
class Result:
    name: str
    training: Estimate
    test_losses: np.ndarray
    """Each test row's loss or, under cross-validation, each training row's while it was held out. May be empty."""
    seconds: float
    """For one fit."""

    @property
    def test(self) -> Estimate:
        return estimate(self.test_losses, self.training.regression)


class Fitted(NamedTuple):
    model: Any
    result: Result


def entrants(train: Dataset, choices: Choices) -> list[Entrant]:
    """From the simplest to the most elaborate."""
    if len(train) < 4:
        raise InputError("Comparing models needs at least four training rows. Add rows, or hold fewer out.")

    def entrant(name: str, **settings: Any) -> Entrant:
        return Entrant(name, tuple(settings.items()))

    regression, seed = train.schema.is_regression, choices.seed
    bag = {"members": choices.members, "min_leaf": smallest_leaf(train, choices.members), "seed": seed}
    everyone = [
        entrant(MEAN if regression else MAJORITY),
        entrant(LOOKUP),
        entrant(FULL_TREE),
        entrant(PRUNED_TREE, seed=seed),
        entrant(BAGGING, **bag),
        entrant(FOREST, **bag, max_features="sqrt"),
        entrant(ADABOOST, rounds=choices.rounds, max_depth=choices.adaboost_depth),
        entrant(GRADIENT, rounds=choices.rounds, max_depth=choices.gradient_depth, learning_rate=choices.learning_rate),
        entrant(STACKING, min_leaf=smallest_leaf(train, FOREST_MEMBERS), seed=seed),
    ]
    return [one for one in everyone if not (regression and one.name == ADABOOST)]


def examine(entrant: Entrant, train: Dataset, test: Dataset, progress: Progress = unreported) -> Fitted:
    _load_code(entrant, train.take(np.arange(min(len(train), 8))))
    started = time.perf_counter()
    model = entrant.fit(train, lambda share: progress(0.8 * share))
    seconds = time.perf_counter() - started
    training = estimate(losses_on(model, train, part_of(progress, 8, 10)), train.schema.is_regression)
    return Fitted(model, Result(entrant.name, training, losses_on(model, test, part_of(progress, 9, 10)), seconds))


def cross_validate(entrant: Entrant, train: Dataset, seed: int = 0, progress: Progress = unreported) -> Result:
    """Hold out each fold of the training rows in turn. One fold's model is kept at a time."""
    folds = min(FOLDS, len(train))
    fold_of, held_out, results = fold_numbers(train, folds, seed), np.empty(len(train)), []
    for fold in range(folds):
        rest, unseen = (train.take(np.flatnonzero(rows)) for rows in (fold_of != fold, fold_of == fold))
        results.append(examine(entrant, rest, unseen, part_of(progress, fold, folds)).result)
        held_out[fold_of == fold] = results[-1].test_losses
    value, low, high = np.mean([result.training[:3] for result in results], axis=0).tolist()
    training = results[0].training._replace(value=value, low=low, high=high)
    return Result(entrant.name, training, held_out, sum(result.seconds for result in results) / folds)


def _load_code(entrant: Entrant, few_rows: Dataset) -> None:
    """So that no fit is charged with the loading of a kernel or a library."""
    if entrant.name == STACKING:
        fit_linear(few_rows, 0)
    elif entrant.name in (FULL_TREE, PRUNED_TREE):
        entrant.fit(few_rows)


class _Constant(NamedTuple):
    guess: Any

    def answer(self, values: np.ndarray) -> np.ndarray:
        return np.full(values.shape[1], self.guess)


class _Lookup(NamedTuple):
    """Fitting it is only remembering the rows."""

    train: Dataset

    def answer(self, values: np.ndarray) -> np.ndarray:
        return lookup_predictions(self.train, values)


def _fit_constant(train: Dataset, progress: Progress) -> _Constant:
    return _Constant(majority_prediction(train))


def _fit_full_tree(train: Dataset, progress: Progress) -> Tree:
    return grow(train, TreeSettings("gini"), progress=progress)


def _fit_pruned_tree(train: Dataset, seed: int, progress: Progress) -> Tree:
    """An ensemble's fair rival: the smallest of the prunings that cross-validate best on the training rows."""
    tree = _fit_full_tree(train, part_of(progress, 0, 2))
    path = pruning_path(tree)
    advice = cross_validated_alpha(train, tree.settings, None, path, seed, part_of(progress, 1, 2))
    return prune(tree, path.alphas[::-1][advice.errors[::-1].argmin()])


_FITTERS: dict[str, Callable[..., Answering]] = {
    MAJORITY: _fit_constant,
    MEAN: _fit_constant,
    LOOKUP: lambda train, progress: _Lookup(train),
    FULL_TREE: _fit_full_tree,
    PRUNED_TREE: _fit_pruned_tree,
    BAGGING: fit_bagging,
    FOREST: fit_bagging,
    ADABOOST: fit_adaboost,
    GRADIENT: fit_gradient_boosting,
    STACKING: fit_stacking,
}
