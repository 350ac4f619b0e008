"""Memorising against generalising: errors as features, training rows and splits are added."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from core.baselines.binning import binned
from core.baselines.combinations import Codes, column_codes, combine
from core.baselines.comparison import error_on, model_names
from core.baselines.lookup import fit_lookup, lookup_of
from core.data.dataset import Dataset
from core.data.limits import MAX_CELLS
from core.errors import InputError
from core.evidence import Estimate, estimate, losses
from core.tree.explain import best_by_column
from core.tree.grower import grow
from core.tree.history import error_by_step
from core.tree.settings import TreeSettings
from core.tree.tree import Tree
from core.workers import Progress, unreported

_MOST_FEATURE_STEPS = 14
_TRAINING_SIZES = 9
_FEWEST_TRAINING_ROWS = 5
_MOST_DRAWS = 8
_MOST_TREE_SIZES = 80


def _fields(error: Estimate) -> dict[str, Any]:
    return {"error": error.value, "low": error.low, "high": error.high, "tested": error.rows}


def by_features(train: Dataset, test: Dataset, bins: int | None, progress: Progress = unreported) -> pd.DataFrame:
    """The floor, the unseen share and the lookup table's test error, from no feature to all of them.

    Features join in the order of their best first split on the training rows. In a wide table the last step adds all
    that are left.
    """
    settings = TreeSettings("variance" if train.schema.is_regression else "entropy")
    order = [best.column for best in best_by_column(train, settings, np.arange(len(train)))]
    alone = order if len(order) <= _MOST_FEATURE_STEPS else order[: _MOST_FEATURE_STEPS - 1]
    steps = [("no feature", []), *((f"+ {train.schema.names[column]}", [column]) for column in alone)]
    if rest := order[len(alone) :]:
        steps.append((f"+ {len(rest):,} more", rest))
    train, test = binned(train, test, bins)
    combinations, points = Codes(np.zeros(len(train) + len(test), np.intp), 1), []
    for step, (name, added) in enumerate(steps):
        progress(step / len(steps))
        combinations = combine([combinations, *column_codes(train.values[added], test.values[added])])
        lookup = fit_lookup(combinations, train.target, train.schema.is_regression)
        point = {"step": step, "added": name, "floor": error_on(train, lookup.train_answers).value}
        if len(test):
            point |= {"unseen": lookup.unseen.mean(), **_fields(error_on(test, lookup.test_answers))}
        points.append(point)
    return pd.DataFrame(points)


def by_training_rows(
    train: Dataset, test: Dataset, settings: TreeSettings, bins: int | None, progress: Progress = unreported
) -> pd.DataFrame:
    """Each model's test error when it learns from random parts of the training rows, and last from all of them.

    One draw of a few rows is mostly luck, so small sizes average several.
    """
    regression, random = train.schema.is_regression, np.random.default_rng(0)
    sizes = np.unique(
        np.geomspace(min(_FEWEST_TRAINING_ROWS, len(train) // 3 + 1), len(train), _TRAINING_SIZES).round()
    )
    coarse_train, coarse_test = binned(train, test, bins)
    combinations = lookup_of(coarse_train, coarse_test.values)
    points = []
    for step, size in enumerate(sizes.astype(int).tolist()):
        draws, summed = min(len(train) // size, _MOST_DRAWS), np.zeros((3, len(test)))
        for draw in range(draws):
            progress((step + draw / draws) / len(sizes))
            rows = np.sort(random.choice(len(train), size, replace=False))
            numbers = Codes(np.concatenate([combinations.train[rows], combinations.test]), len(combinations.rows))
            lookup = fit_lookup(numbers, train.target[rows], regression)
            tree = grow(train.take(rows), settings)
            for model, answers in enumerate((lookup.majority, lookup.test_answers, tree.answer(test.values))):
                summed[model] += losses(answers, test.target, regression)
        for name, row_losses in zip(model_names(regression), summed / draws, strict=True):
            points.append({"rows": size, "model": name, **_fields(estimate(row_losses, regression))})
    return pd.DataFrame(points)


def by_tree_size(
    train: Dataset, test: Dataset, settings: TreeSettings, progress: Progress = unreported
) -> pd.DataFrame:
    """Training and test error as a tree without limits takes its best split next, from none to the last."""
    if len(train) * len(train.schema.classes) > MAX_CELLS:
        raise InputError("A fully grown tree on so many rows and classes would not fit in memory. Use fewer rows.")
    tree = grow(train, replace(settings, order="best", max_depth=None, min_leaf=1), progress=progress)
    kept = np.unique(np.geomspace(1, len(tree.split_order) + 1, _MOST_TREE_SIZES).round().astype(int)) - 1
    curve = pd.DataFrame({"splits": kept, "train": error_by_step(tree, train)[kept]})
    if not len(test):
        return curve
    return curve.join(pd.DataFrame(map(_fields, _errors_when_cut_back(tree, test, kept, progress))))


def _errors_when_cut_back(tree: Tree, rows: Dataset, sizes: np.ndarray, progress: Progress) -> list[Estimate]:
    """The error with only the first so many splits, for each of the rising `sizes`."""
    born = np.zeros(len(tree.nodes), np.intp)
    born[tree.split_order] = np.arange(1, len(tree.split_order) + 1)
    parents = np.ascontiguousarray(tree.nodes["parent"])
    born = np.concatenate([[0], born[parents[1:]]])
    stops, errors = tree.apply(rows.values), []
    for size in sizes[::-1]:
        progress(0.99)
        climbing = np.arange(len(stops))
        while len(climbing := climbing[born[stops[climbing]] > size]):
            stops[climbing] = parents[stops[climbing]]
        errors.append(error_on(rows, tree.answers[stops]))
    return errors[::-1]
