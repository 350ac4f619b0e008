"""Each ensemble's accuracy beside its scikit-learn counterpart's, on the same five folds.

    python -m tests.benchmarks.ensemble_accuracy FOLDER

FOLDER holds adult.csv, bank.csv and auto_mpg.csv. Prints a Markdown table, and fails if a method falls behind by more
than one point of accuracy or 3% of RMSE.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import ensemble, linear_model, neighbors, tree
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from core import adaboost, bagging, gradient_boosting, read_table, stacking
from core.data.examples import SAMPLE_FOLDER
from core.ensembles.neighbours import NEIGHBOURS
from core.ensembles.stacking import BOOSTING_ROUNDS, FOREST_MEMBERS, TREE_DEPTH

MEMBERS = 100


def methods(task):
    """By name: our fitting function, and its counterpart."""
    regression = task == "regression"

    def peer(module, name, **settings):
        return getattr(module, name + ("Regressor" if regression else "Classifier"))(**settings)

    forest = partial(peer, ensemble, "RandomForest", max_features="sqrt", random_state=0, n_jobs=2)
    boosting = partial(peer, ensemble, "GradientBoosting", random_state=0)
    bases = [
        ("tree", peer(tree, "DecisionTree", max_depth=TREE_DEPTH, random_state=0)),
        ("forest", forest(n_estimators=FOREST_MEMBERS)),
        ("boosting", boosting(n_estimators=BOOSTING_ROUNDS)),
        ("linear", linear_model.Ridge() if regression else linear_model.LogisticRegression(max_iter=2_000)),
        ("neighbours", peer(neighbors, "KNeighbors", n_neighbors=NEIGHBOURS)),
    ]
    pairs = {
        "Bagging": (
            partial(bagging, task=task, members=MEMBERS),
            peer(ensemble, "Bagging", n_estimators=MEMBERS, random_state=0, n_jobs=2),
        ),
        "Random forest": (
            partial(bagging, task=task, members=MEMBERS, max_features="sqrt"),
            forest(n_estimators=MEMBERS),
        ),
        "AdaBoost": (
            partial(adaboost, rounds=MEMBERS),
            ensemble.AdaBoostClassifier(n_estimators=MEMBERS, random_state=0),
        ),
        "Gradient boosting": (partial(gradient_boosting, task=task, rounds=MEMBERS), boosting(n_estimators=MEMBERS)),
        "Stacking": (partial(stacking, task=task), peer(ensemble, "Stacking", estimators=bases)),
    }
    return {name: pair for name, pair in pairs.items() if not (regression and name == "AdaBoost")}


def prepared(X, estimator):
    """scikit-learn's models need categories as flags, and blanks filled in."""
    numbers = list(X.select_dtypes("number"))
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()), numbers),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), [name for name in X if name not in numbers]),
    )
    return make_pipeline(columns, estimator)


def cross_validated(fit, X, y, task):
    """Accuracy in per cent, or RMSE, over all the rows."""
    predicted = y.copy()
    for train, test in (KFold if task == "regression" else StratifiedKFold)(5, shuffle=True, random_state=0).split(
        X, y
    ):
        predicted[test] = fit(X.iloc[train], y[train]).predict(X.iloc[test])
    return np.sqrt(np.mean((predicted - y) ** 2)) if task == "regression" else 100 * np.mean(predicted == y)


def main(folder):
    tables = [
        (SAMPLE_FOLDER / "titanic.csv", "survived", "classification"),
        (folder / "auto_mpg.csv", "mpg", "regression"),
        (folder / "bank.csv", "y", "classification"),
        (folder / "adult.csv", "income", "classification"),
    ]
    print("| Table | Measure | Method | Splitscope | scikit-learn | Difference |\n|---|---|---|--:|--:|--:|")
    behind = False
    for path, target, task in tables:
        table = read_table(path)
        X, y = table.frame[[name for name in table.features if name != target]], table.frame[target].to_numpy()
        for name, (fit, counterpart) in methods(task).items():
            ours, theirs = (cross_validated(one, X, y, task) for one in (fit, prepared(X, counterpart).fit))
            if task == "regression":
                measure, difference, short = "RMSE", f"{ours / theirs - 1:+.1%}", ours > 1.03 * theirs
            else:
                measure, difference, short = "Accuracy, %", f"{ours - theirs:+.2f}", ours < theirs - 1
            print(f"| {path.name} | {measure} | {name} | {ours:.2f} | {theirs:.2f} | {difference} |", flush=True)
            behind |= short
    return int(behind)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
