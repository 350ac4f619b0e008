import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor

from core import stacking
from core.data.dataset import build_dataset
from core.data.problem import fold_numbers
from core.ensembles import stacking as stacking_module
from core.ensembles.linear import fit_linear
from core.ensembles.neighbours import NEIGHBOURS, fit_neighbours
from core.ensembles.one_row import row_at, way_through
from core.ensembles.overlap import overlap_sentence, shared_mistakes
from core.ensembles.stacking import best_blend
from tests.ensembles.tables import numbers, problem_of


@pytest.fixture(autouse=True)
def small_bases(monkeypatch):
    monkeypatch.setattr(stacking_module, "FOREST_MEMBERS", 10)
    monkeypatch.setattr(stacking_module, "BOOSTING_ROUNDS", 15)


def test_a_model_that_memorises_earns_no_weight_unless_the_folds_leak(monkeypatch):
    X, _ = numbers(500)
    y = X["a"] - X["b"] + np.random.default_rng(1).logistic(size=500) > 0

    def weights():
        model = stacking(X, y)
        return dict(zip(model.bases, model.weights, strict=True))

    honest = weights()
    assert honest["Forest"] < 0.25 < 0.6 < honest["Linear model"]

    everything, fitters = build_dataset(X, y), stacking_module._base_fitters(1, 0)
    leaky = {name: lambda rows, progress, fit=fit: fit(everything, progress) for name, fit in fitters.items()}
    monkeypatch.setattr(stacking_module, "_base_fitters", lambda *settings: leaky)
    assert weights()["Forest"] > 0.9


def test_no_label_reaches_the_forecasts_for_its_own_fold():
    X, y = numbers(100, classes=0)
    same_fold = fold_numbers(build_dataset(X, y, "regression"), 5, 0) == 0
    changed = np.flatnonzero(same_fold)[0]
    before = stacking(X, y, task="regression").fold_losses
    y = np.where(np.arange(100) == changed, 1e3, y)
    moved = stacking(X, y, task="regression").fold_losses != before
    assert np.flatnonzero(moved.any(axis=0) & same_fold).tolist() == [changed]
    assert moved[:, ~same_fold].any(axis=1).all()


@pytest.mark.parametrize("seed", range(6))
def test_the_blend_is_the_best_that_a_general_solver_finds(seed):
    random = np.random.default_rng(seed)
    errors = random.normal(size=(5, 40)) * random.uniform(0.2, 3, (5, 1)) + random.normal(size=40)
    products = errors @ errors.T / 40
    whole = {"type": "eq", "fun": lambda w: w.sum() - 1}
    found = minimize(lambda w: w @ products @ w, np.full(5, 0.2), bounds=[(0, 1)] * 5, constraints=whole, tol=1e-12)
    assert best_blend(products) == pytest.approx(found.x, abs=1e-4)


def test_a_rows_way_adds_up_to_the_answer_and_the_overlap_to_the_errors():
    X, y = numbers(150, classes=3)
    model = stacking(X, y)
    way = way_through(model, row_at(problem_of(X, y), 7))
    assert way.forecasts.sum(axis=1) == pytest.approx(1)
    assert way.blend == pytest.approx(model.weights @ way.forecasts)
    assert way.blend.argmax() == model.predict(X)[7]
    wrong = [set(np.flatnonzero(losses)) for losses in model.fold_losses]
    assert shared_mistakes(model).tolist() == [[len(one & other) for other in wrong] for one in wrong]
    assert f"wrong on {len(set.intersection(*wrong))} rows" in overlap_sentence(model)


def test_two_rows_and_a_class_of_one_row_are_enough():
    X = pd.DataFrame({"x": range(7)})
    assert set(stacking(X[:2], ["a", "b"]).predict(X)) <= {"a", "b"}
    assert set(stacking(X, list("aaabbbc")).predict(X)) <= set("abc")


def _with_a_category(classes):
    """A table, and the same as scikit-learn wants it."""
    X, y = numbers(200, classes)
    X["d"] = pd.cut(X["d"], 3, labels=list("pqr")).astype(str)
    scaled = (X[list("abc")] - X[list("abc")].mean()) / X[list("abc")].std(ddof=0)
    return build_dataset(X, y, "classification" if classes else "regression"), scaled.join(pd.get_dummies(X["d"])), y


def test_neighbours_agree_with_scikit_learn():
    train, prepared, y = _with_a_category(0)
    expected = KNeighborsRegressor(NEIGHBOURS).fit(prepared, y).predict(prepared)
    assert fit_neighbours(train, 0).answer(train.values) == pytest.approx(expected)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_linear_model_agrees_with_scikit_learn(classes):
    train, prepared, y = _with_a_category(classes)
    theirs = (LogisticRegression() if classes else Ridge()).fit(prepared, y)
    expected = theirs.predict_proba(prepared).T if classes else theirs.predict(prepared)[None]
    assert fit_linear(train, 0).forecast(train.values) == pytest.approx(expected, abs=0.02)
