"""Columns that give the target away on their own."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.data.roles import IDENTIFIER, SMALL_TABLE, why_unusable

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 20_000, 2_000, 2_000_000
_FEWEST_EXCEPTIONS = 10
# A column may be a fine predictor without being a leak. The bar is lower for one that has the target's own shape.
_NEARLY_ALL, _MOST = 0.98, 0.9


def giveaway_columns(frame: pd.DataFrame, target: str, features: Sequence[str], task: str) -> list[str]:
    """The features from which, alone, the target can nearly always be told. Large tables are judged on a sample."""
    regression = task == "regression"
    wanted = int(np.clip(_MOST_CELLS // max(len(features), 1), _FEWEST_ROWS, _MOST_ROWS))
    rows = _sample(frame[target], wanted, regression)
    if len(rows) < SMALL_TABLE:
        return []
    labels = frame[target].iloc[rows]
    codes = pd.factorize(labels)[0]
    if len(rows) - np.bincount(codes).max() < _FEWEST_EXCEPTIONS:
        return []

    def gives_away(name: str) -> bool:
        values = frame[name].iloc[rows]
        groups = pd.factorize(values, sort=values.dtype.kind in "iufM")[0] + 1
        if regression:
            told = _ranks_told(groups, labels.rank().to_numpy()) >= _NEARLY_ALL
        else:
            mirrors = groups if len(np.unique(groups)) <= min(codes.max() + 1, len(rows) / 10) else groups > 0
            told = _classes_told(groups, codes) >= _NEARLY_ALL or _errors_saved(mirrors, codes) >= _MOST
        return told and why_unusable(frame[name], None, first=name == frame.columns[0], needed=False) != IDENTIFIER

    return [name for name in features if name != target and gives_away(name)]


def _sample(labels: pd.Series, wanted: int, regression: bool) -> np.ndarray:
    """Shuffled rows that have a target, with every row of a rare class among them."""
    rng = np.random.default_rng(0)
    rows = np.flatnonzero(labels.notna())
    if len(rows) > wanted:
        codes = np.zeros(len(rows), np.intp) if regression else pd.factorize(labels)[0][rows]
        sizes = np.bincount(codes)
        chance = np.maximum(wanted / len(rows), wanted / 10 / len(sizes) / sizes)
        rows = rows[rng.random(len(rows)) < chance[codes]]
    return rng.permutation(rows)


def _classes_told(groups: np.ndarray, codes: np.ndarray) -> float:
    """Sorted by a column that tells all, a row's class is its neighbour's: 1 for that, and about 0 for chance."""
    changes = np.count_nonzero(np.diff(codes[np.argsort(groups, kind="stable")]))
    by_chance = len(codes) - np.square(np.bincount(codes)).sum() / len(codes)
    unavoidable = min(codes.max(), by_chance / 4)
    return float(1 - (changes - unavoidable) / by_chance)


def _ranks_told(groups: np.ndarray, ranks: np.ndarray) -> float:
    """The same for a numeric target: the share of its ranks' variance that a neighbour accounts for."""
    return float(1 - np.square(np.diff(ranks[np.argsort(groups, kind="stable")])).mean() / 2 / ranks.var())


def _errors_saved(groups: np.ndarray, codes: np.ndarray) -> float:
    """The share of the majority rule's errors that one answer for each group avoids."""
    right = pd.Series(codes).groupby(groups).value_counts().groupby(level=0).max().sum()
    return float(1 - (len(codes) - right) / (len(codes) - np.bincount(codes).max()))
