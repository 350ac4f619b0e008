"""Random tables of every kind of column, under awkward names, with new rows that probe each split."""

import datetime

import numpy as np
import pandas as pd

from core import grow_tree
from core.tree.nodes import THRESHOLD

NAMES = [
    "it's",
    'say "x"',
    "two\nlines",
    "a.b",
    "x[0]",
    "天气",
    "back\\slash",
    "select",
    "{x}",
    "'''",
    "t",
    "--",
    "a\rb",
]
TEXTS = [*NAMES, "", "None", "NULL", "<=50K", "'); DROP TABLE t; --", "1", "Rain", "%"]
MIDNIGHT = pd.Timestamp("2024-02-27")
DAYS = [MIDNIGHT + pd.Timedelta(days=day) for day in range(5)]
LEVELS = {
    "text": TEXTS,
    "spelled": ["Rain", "Sun", "it's", "Fog", "Hail"],
    "codes": [3, 10, -1, 7, 2**40],
    "halves": [0.1, 2.0, 1 / 3, -5.5],
    "truth": [True, False],
    "days": DAYS,
    "mixed": [1, 2.5, "a", "b", 40],
}
SPELLINGS = {"rain ": "Rain", "RAIN": "Rain", "IT'S": "it's", "fog": "Fog", "?": None, " ": None}
DATE_STEPS = {"date": "1D", "hour": "5h", "second": "7s", "instant": "70ms"}
KINDS = [*LEVELS, *DATE_STEPS, "whole", "decimal", "float", "close"]
LABELS = [TEXTS[:4], [True, False], [0, 1, 7], [0.1, 2.0], [day.date() for day in DAYS[:3]], DAYS[:2], ["a", 2]]


def _pool(kind, random):
    if kind in LEVELS:
        return [LEVELS[kind][i] for i in random.permutation(len(LEVELS[kind]))[:6]]
    if kind in DATE_STEPS:
        return [MIDNIGHT + step * pd.Timedelta(DATE_STEPS[kind]) for step in range(-8, 8)]
    if kind == "close":
        return (random.normal() * (1 + np.arange(8) * 2.0**-52)).tolist()
    numbers = random.normal(size=16)
    return {"whole": (numbers * 9).round(), "decimal": numbers.round(2)}.get(
        kind, numbers * 10.0 ** random.integers(-40, 40)
    ).tolist()


def _series(kind, values):
    if kind in ("codes", "halves", "days"):
        return pd.Series(pd.Categorical(values))
    dtype = "datetime64[us]" if kind in DATE_STEPS else float if kind not in LEVELS else object
    return pd.Series(values, dtype=dtype)


def _draw(pool, size, random):
    return [pool[i] for i in random.integers(len(pool), size=size)]


def awkward_case(seed, task, multiway):
    """A tree, and rows with blanks, other spellings, unseen levels, and values on and beside each threshold."""
    random = np.random.default_rng(seed)
    names = [NAMES[i] for i in random.permutation(len(NAMES))[: random.integers(1, 5)]]
    kinds = dict(zip(names, _draw(KINDS, len(names), random), strict=True))
    pools, size = {name: _pool(kind, random) for name, kind in kinds.items()}, int(random.integers(4, 60))
    X = pd.DataFrame(
        {
            name: _series(kinds[name], _draw(pool[: max(len(pool) - 1, 2)] + [None] * random.integers(3), size, random))
            for name, pool in pools.items()
        }
    )
    X.attrs["spellings"] = {name: SPELLINGS for name, kind in kinds.items() if kind == "spelled"}
    y = random.normal(size=size) if task == "regression" else _draw(LABELS[seed % len(LABELS)], size, random)
    if task != "regression" and isinstance(y[0], str | int | datetime.date):
        y = pd.Series(y, dtype=object)
    tree = grow_tree(X, pd.Series(y, name=NAMES[seed % len(NAMES)]), task=task, multiway=multiway)
    for node in tree.nodes[tree.nodes["kind"] == THRESHOLD]:
        column, cut = tree.schema.columns[node["column"]], node["threshold"]
        if column.kind == "date":
            pools[column.name] += [pd.Timestamp(int(cut) + nudge, unit="us") for nudge in (0, 0, -1, 1)]
        else:
            pools[column.name] += [cut, cut, np.nextafter(cut, -np.inf), np.nextafter(cut, np.inf)]
    for name in X.attrs["spellings"]:
        pools[name] += [*SPELLINGS, "rain"]
    rows = {name: _series(kinds[name], _draw([*pool, None], 150, random)) for name, pool in pools.items()}
    return tree, pd.DataFrame(rows)
