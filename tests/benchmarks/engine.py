"""One tree, from a DataFrame to the fitted model, beside its peers."""

import tracemalloc
from itertools import product

import numpy as np
import pandas as pd

from core import grow_tree
from core.data.limits import MAX_CELLS
from tests.benchmarks.timing import Result, race

DEPTH = 8
TARGETS = {"2 classes": 2, "10 classes": 10, "regression": 0}


def made_up_table(rows, columns, kind="numeric", classes=2, seed=7):
    """Half the columns carry signal, under noise. Categories have 8 levels; a mixed table is 10% blank."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(columns, rows))
    signal = random.normal(size=columns // 2) @ x[: columns // 2] + x[0] * x[1]
    y = signal + random.normal(0, signal.std() / 2, rows)
    frame = {}
    for position, values in enumerate(x):
        column = pd.Series(values)
        if kind == "categorical" or (kind == "mixed" and position % 2):
            column = pd.Series(pd.Index(list("cfahbedg")).take(np.digitize(values, np.linspace(-1.2, 1.2, 7))))
        frame[f"x{position}"] = column.mask(random.random(rows) < 0.1) if kind == "mixed" else column
    return pd.DataFrame(frame), pd.qcut(y, classes, labels=False) if classes else y


def _rivals(X, y, classes, depth):
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    task = "classification" if classes else "regression"
    peer = DecisionTreeClassifier(criterion="entropy") if classes else DecisionTreeRegressor()
    has_text = any(dtype.kind != "f" for dtype in X.dtypes)
    return (
        lambda: grow_tree(X, y, task=task, max_depth=depth),
        lambda: peer.set_params(max_depth=depth).fit(pd.get_dummies(X) if has_text else X, y),
    )


def _against_every_peer():
    import lightgbm
    import xgboost
    import ydf

    X, y = made_up_table(100_000, 20)
    exact = {"tree_method": "exact", "max_depth": DEPTH, "objective": "binary:logistic", "min_child_weight": 0}
    binned = {"objective": "binary", "max_depth": DEPTH, "num_leaves": 2**DEPTH, "min_data_in_leaf": 1, "verbose": -1}
    cart = ydf.CartLearner(label="y", max_depth=DEPTH + 1, min_examples=1, validation_ratio=0.0)
    labelled = X.assign(y=y)
    ours, scikit = _rivals(X, y, 2, DEPTH)
    peers = {
        "scikit-learn": (scikit, 15),
        "XGBoost, exact": (lambda: xgboost.train(exact, xgboost.DMatrix(X, y), 1), 2),
        "LightGBM, binned": (lambda: lightgbm.train(binned, lightgbm.Dataset(X, y), 1), 1),
        "YDF": (lambda: cart.train(labelled, verbose=0), None),
    }
    seconds, *others = race(ours, *(fit for fit, _ in peers.values()), rounds=7)
    for (name, (_, target)), theirs in zip(peers.items(), others, strict=True):
        yield Result("Tree, 100,000 × 20, depth 8", seconds, name, theirs, target)
    seconds, theirs = race(*_rivals(X, y, 2, None))
    yield Result("Tree, 100,000 × 20, full depth", seconds, "scikit-learn", theirs, 10)


def _a_million_rows():
    X, y = made_up_table(1_000_000, 20)
    ours, scikit = _rivals(X, y, 2, DEPTH)
    seconds, theirs = race(ours, scikit)
    tracemalloc.start()
    ours()
    peak = tracemalloc.get_traced_memory()[1] / X.memory_usage().sum()
    tracemalloc.stop()
    note = f"allocates at most {peak:.1f}× the table (target: under 4×)"
    yield Result("Tree, 1,000,000 × 20, depth 8", seconds, "scikit-learn", theirs, 20, note)


def _other_shapes():
    """Each line gives the target on which we lead least."""
    for rows, columns, kind in product((1_000, 100_000, 1_000_000), (5, 200), ("numeric", "categorical", "mixed")):
        if rows * columns > MAX_CELLS:
            continue
        times = {
            name: race(*_rivals(*made_up_table(rows, columns, kind, classes), classes, DEPTH), rounds=15, budget=1.5)
            for name, classes in TARGETS.items()
        }
        seconds, theirs = min(times.values(), key=lambda pair: pair[1] / pair[0])
        note = ", ".join(f"{name} {theirs / ours:.1f}×" for name, (ours, theirs) in times.items())
        yield Result(f"Tree, {rows:,} × {columns} {kind}, depth 8", seconds, "scikit-learn", theirs, 5, note)


def results(data):
    grow_tree(*made_up_table(100, 4, "mixed"))
    yield from _against_every_peer()
    yield from _a_million_rows()
    yield from _other_shapes()
