import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, GradientBoostingRegressor

from core import adaboost, gradient_boosting
from core.data.dataset import build_dataset
from core.ensembles.adaboost import fit_adaboost
from core.ensembles.curves import boosting_curves, overfitting_sentence
from core.ensembles.gradient import fit_gradient_boosting
from core.ensembles.rounds import mended_and_made, replay
from core.tree.grower import grow
from tests.ensembles.tables import numbers, problem_of


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_adaboost_agrees_with_scikit_learn(classes):
    X, y = numbers(classes=classes)
    ours, theirs = adaboost(X, y, rounds=25), AdaBoostClassifier(n_estimators=25, random_state=0).fit(X, y)
    assert [member.say for member in ours.members] == pytest.approx(theirs.estimator_weights_)
    assert [member.error for member in ours.members] == pytest.approx(theirs.estimator_errors_)
    assert (ours.predict(X) == theirs.predict(X)).all()
    assert ours.stop_reason is None


@pytest.mark.parametrize("classes", [2, 4])
def test_gradient_boosting_agrees_with_scikit_learn_on_classes(classes):
    X, y = numbers(classes=classes)
    ours = gradient_boosting(X, y, rounds=15, max_depth=2, learning_rate=0.3)
    theirs = GradientBoostingClassifier(n_estimators=15, max_depth=2, learning_rate=0.3, random_state=0).fit(X, y)
    assert pytest.approx(theirs.predict_proba(X), abs=1e-6) == ours.forecast(ours.schema.encode(X)).T
    assert len(ours.members[0]) == (1 if classes == 2 else classes)


def test_gradient_boosting_agrees_with_scikit_learn_on_numbers():
    X, y = numbers(classes=0)
    theirs = GradientBoostingRegressor(n_estimators=30, random_state=0).fit(X, y)
    assert gradient_boosting(X, y, task="regression", rounds=30).predict(X) == pytest.approx(theirs.predict(X))


def test_a_perfect_tree_ends_adaboost():
    model = adaboost(pd.DataFrame({"x": [1, 2, 3, 4]}), list("aabb"), rounds=9)
    assert (len(model.members), "every training row right" in model.stop_reason) == (1, True)
    assert model.predict(pd.DataFrame({"x": [0, 9]})).tolist() == ["a", "b"]


def test_a_late_perfect_tree_outvotes_the_earlier_ones():
    random = np.random.default_rng(0)
    tables = [(pd.DataFrame(random.integers(9, size=(9, 2))), random.integers(2, size=9)) for _ in range(40)]
    late = [(X, y, model) for X, y in tables if 1 < len((model := adaboost(X, y, rounds=9, max_depth=2)).members) < 9]
    assert late
    for X, y, model in late:
        assert model.members[-1].say > sum(member.say for member in model.members[:-1])
        assert (model.predict(X) == y).all()


def test_a_tree_no_better_than_chance_ends_adaboost():
    xor = pd.DataFrame({"p": [0, 0, 1, 1], "q": [0, 1, 0, 1]})
    model = adaboost(xor, list("baab"), rounds=9)
    assert [member.say for member in model.members] == [0]
    assert "no better than chance" in model.stop_reason
    assert model.predict(xor).tolist() == ["b"] * 4


def test_long_runs_and_rare_or_absent_classes_stay_finite():
    X, y = numbers(60, classes=4, noise=0)
    y[0] = 9
    train = build_dataset(X, y)
    train = train.take(np.flatnonzero(train.target != 2))
    for model in (
        fit_adaboost(train, rounds=500, max_depth=3),
        fit_gradient_boosting(train, rounds=80, learning_rate=1),
    ):
        chances = model.forecast(train.values)
        assert np.isfinite(chances).all()
        assert not chances[2].any()
        assert (model.answer(train.values) == train.target).all()


@pytest.mark.parametrize("number", [1, 2, 3, 7])
def test_a_replayed_adaboost_round_has_the_textbook_weights(number):
    X, y = numbers(classes=3)
    y[:50] = 1
    model, weights = adaboost(X, y, rounds=8), np.ones(len(y))
    for member in model.members[: number - 1]:
        weights *= np.exp(member.say * (member.tree.predict(X) != y))
    step = replay(model, build_dataset(X, y), number)
    before = (model.first(number - 1).predict(X) if number > 1 else 1) != y
    after = model.first(number).predict(X) != y
    assert step.attention == pytest.approx(weights / weights.mean())
    assert (step.change == after.astype(int) - before).all()
    counts = mended_and_made(model, build_dataset(X, y))[number - 1]
    assert counts.tolist() == [(before & ~after).sum(), (after & ~before).sum()]
    assert replay(model, build_dataset(X, y).take(np.arange(9)), number).attention == pytest.approx(step.attention[:9])


@pytest.mark.parametrize(("classes", "which"), [(0, 0), (2, 0), (3, 2)])
@pytest.mark.parametrize("number", [1, 5])
def test_a_replayed_gradient_round_holds_the_rows_that_grew_its_tree(classes, which, number):
    train = build_dataset(*numbers(classes=classes), "classification" if classes else "regression")
    step = replay(fit_gradient_boosting(train, rounds=6), train, number, which)
    regrown = grow(train, step.tree.settings, numeric_target=step.attention)
    assert regrown.nodes["mean"] == pytest.approx(step.tree.nodes["mean"])
    assert (regrown.nodes["threshold"] == step.tree.nodes["threshold"]).all()


def test_overfitting_is_found_where_it_is_and_not_elsewhere():
    problem = problem_of(*numbers(600, classes=0, noise=3), "regression", test_share=0.5)

    def curves(**settings):
        return boosting_curves(fit_gradient_boosting(problem.train, **settings), problem.train, problem.test)

    hasty, patient = curves(rounds=80, learning_rate=0.5), curves(rounds=8, learning_rate=0.05)
    assert hasty.turning_point == hasty.test.argmin() + 1 < 20
    assert overfitting_sentence(hasty).startswith(f"Overfitting begins after round {hasty.turning_point}:")
    assert overfitting_sentence(patient).startswith("No overfitting")
