import numpy as np
import pytest
from sklearn.inspection import permutation_importance as their_importance
from sklearn.tree import DecisionTreeClassifier

from core import InputError, grow_tree
from core.data.dataset import build_dataset
from core.data.problem import fold_numbers
from core.ensembles import comparison
from core.ensembles.comparison import Choices, Entrant, Result, cross_validate, entrants, examine
from core.ensembles.importance import importance_sentence, permutation_importance
from core.ensembles.verdict import standings, verdict
from core.evidence import estimate
from tests.ensembles.tables import numbers, problem_of

SMALL = Choices(members=5, rounds=5)
NAMES = [comparison.MAJORITY, comparison.FULL_TREE, comparison.PRUNED_TREE, *comparison.ENSEMBLES]


def results_with(*mistakes):
    """Results on 1,000 rows, of which each gets the first few wrong."""
    row_losses = [(np.arange(1_000) < count).astype(float) for count in mistakes]
    return [Result(name, estimate(one, False), one, 0.0) for name, one in zip(NAMES, row_losses, strict=True)]


def test_everyone_is_examined_on_the_same_rows_and_test_rows_change_no_model():
    problem = problem_of(*numbers(160))
    flipped = problem.test.take(np.arange(len(problem.test)))
    flipped.target[:] = 1 - flipped.target
    for entrant in entrants(problem.train, SMALL):
        model, result = examine(entrant, problem.train, problem.test)
        assert (result.training.rows, result.test.rows) == (120, 40)
        assert result.test.value == (model.answer(problem.test.values) != problem.test.target).mean()
        assert (examine(entrant, problem.train, flipped).result.test_losses == 1 - result.test_losses).all()


def test_cross_validation_holds_each_row_out_once():
    X, y = numbers(100)
    train, expected = build_dataset(X, y), np.empty(100)
    for fold in range(5):
        held = fold_numbers(train, 5, 3) == fold
        expected[held] = grow_tree(X[~held], y[~held], criterion="gini").predict(X[held]) != y[held]
    result = cross_validate(Entrant(comparison.FULL_TREE), train, seed=3)
    assert (result.test_losses == expected).all()
    assert result.training.value == 0 < result.test.value


def test_a_setting_changes_only_the_entrants_that_use_it():
    train = build_dataset(*numbers(20))
    changed = set(entrants(train, SMALL._replace(learning_rate=0.5))) - set(entrants(train, SMALL))
    assert [entrant.name for entrant in changed] == [comparison.GRADIENT]


def test_regression_has_no_adaboost_and_three_rows_are_too_few():
    names = [entrant.name for entrant in entrants(build_dataset(*numbers(20, 0), "regression"), SMALL)]
    assert (names[0], comparison.ADABOOST in names) == ("Mean", False)
    with pytest.raises(InputError, match="four training rows"):
        entrants(build_dataset(*numbers(3)), SMALL)


def test_a_difference_that_is_real_alone_is_not_among_five_tries():
    # Six wins and no defeat: p = 2 / 2⁶ = 0.031.
    _, _, tree, *ensembles = results_with(500, 300, 200, 194, 200, 200, 200, 200)
    assert standings(ensembles[:1], tree) == {"Bagging": -1}
    assert not any(standings(ensembles, tree).values())


@pytest.mark.parametrize(
    ("mistakes", "headline", "detail"),
    [
        ((500, 499, 500, 498, 502, 501, 500, 499), "No model clearly beats always guessing the majority", "say little"),
        (
            (500, 300, 200, 199, 198, 201, 200, 197),
            "No ensemble clearly beats one pruned tree: 19.7% to 20.1%",
            "do beat one full tree",
        ),
        (
            (500, 300, 200, 150, 150, 150, 150, 150),
            "Every ensemble beats one pruned tree: 15.0% against 20.0% error on 1,000 test rows.",
            "within noise of each other",
        ),
        ((500, 300, 200, 250, 200, 200, 150, 151), "Gradient boosting and stacking beat one", "Bagging does worse"),
        ((500, 300, 200, 200, 200, 200, 200, 100), "Stacking beats one", "Stacking beats every other ensemble"),
    ],
)
def test_the_verdict_claims_only_real_differences(mistakes, headline, detail):
    said = verdict(results_with(*mistakes), cross_validated=False)
    assert f"{said.claim}: {said.figures}".startswith(headline)
    assert detail in said.detail


def test_importance_agrees_with_scikit_learn_and_leaves_the_rows_alone():
    (X, y), (new, truth) = numbers(1_000), numbers(600, seed=1)
    held_out = build_dataset(new, truth)
    ours = permutation_importance(grow_tree(X, y, criterion="gini", max_depth=3), held_out)
    theirs = their_importance(DecisionTreeClassifier(max_depth=3).fit(X, y), new, truth, n_repeats=30, random_state=0)
    assert ours.sort_values("column")["rise"].tolist() == pytest.approx(theirs.importances_mean, abs=0.015)
    assert ((ours["low"] <= ours["rise"]) & (ours["rise"] <= ours["high"])).all()
    assert importance_sentence(ours, regression=False).startswith("Shuffling “a” adds")
    assert (held_out.values == new.to_numpy().T).all()
