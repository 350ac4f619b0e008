import numpy as np
import pandas as pd
import pytest

from core import bagging, grow_tree
from core.data.dataset import build_dataset
from core.ensembles import model as model_module
from core.ensembles.bagging import fit_bagging
from core.ensembles.budget import quick_row_count, sampled, smallest_leaf
from core.ensembles.curves import error_curve, out_of_bag_curve
from core.ensembles.draws import ROWS_SHOWN, draws_table, survey_draws
from core.ensembles.one_row import answer_sentence, row_at, telling_row, votes_on
from tests.ensembles.tables import numbers, problem_of


def test_a_member_is_the_tree_of_the_rows_that_it_drew():
    X, y = numbers(150)
    model = bagging(X, y, members=4)
    for member, tree in enumerate(model.members):
        drawn = np.repeat(np.arange(150), model.draws(member))
        assert len(drawn) == 150
        assert (tree.predict(X) == grow_tree(X.iloc[drawn], y[drawn], criterion="gini").predict(X)).all()


def test_about_37_per_cent_of_rows_are_left_out():
    model = bagging(*numbers(5_000), members=2)
    assert (model.draws(0) == 0).mean() == pytest.approx(np.exp(-1), abs=0.02)
    assert (model.draws(0) != model.draws(1)).any()


def test_classes_are_voted_on_and_a_tie_goes_to_the_class_seen_first():
    X, y = numbers(200)
    labels = np.where(y == y[0], "z", "a")
    model, new = bagging(X, labels, members=4), numbers(500, seed=1)[0]
    votes = sum(tree.predict(new) == "z" for tree in model.members)
    assert (votes == 2).any()
    assert (model.predict(new) == np.where(votes >= 2, "z", "a")).all()


def test_a_mixed_leaf_shares_out_its_vote():
    X, y = pd.DataFrame({"x": [0] * 10}), np.array([0] * 7 + [1] * 3)
    model = bagging(X, y, members=3)
    share = np.mean([model.draws(member)[7:].sum() / 10 for member in range(3)])
    assert model.forecast(np.zeros((1, 1)))[:, 0] == pytest.approx([1 - share, share])


def test_numbers_are_averaged():
    X, y = numbers(100, classes=0)
    model = bagging(X, y, task="regression", members=5)
    assert model.predict(X) == pytest.approx(np.mean([tree.predict(X) for tree in model.members], axis=0))


def test_more_members_only_add_to_the_first_ones_and_the_seed_matters():
    X, y = numbers(100, classes=0)
    few, many, other = (
        bagging(X, y, task="regression", members=members, max_features="sqrt", seed=seed)
        for members, seed in [(3, 0), (8, 0), (3, 1)]
    )
    assert (few.predict(X) == many.first(3).predict(X)).all()
    assert (few.predict(X) != other.predict(X)).any()


@pytest.mark.parametrize(
    ("max_features", "columns"), [(None, 4), ("sqrt", 2), ("log2", 2), (1, 1), (9, 4), (0.75, 3), (1.0, 4)]
)
def test_a_forest_samples_columns(max_features, columns):
    model = bagging(*numbers(noise=0.1), members=30, max_features=max_features)
    assert model.columns_tried == columns
    assert (len({tree.steps[0].column for tree in model.members}) == 1) == (columns == 4)


@pytest.mark.parametrize("scores_at_once", [50, 10**6])
def test_curves_match_a_recount_row_by_row(monkeypatch, scores_at_once):
    monkeypatch.setattr(model_module, "_SCORES_AT_ONCE", scores_at_once)
    X, y = numbers(80, classes=0)
    model, train = bagging(X, y, task="regression", members=6), build_dataset(X, y, "regression")
    answers = np.array([tree.predict(X) for tree in model.members])
    left_out = np.array([model.draws(member) == 0 for member in range(6)])
    for count in range(1, 7):
        judged = [row for row in range(80) if left_out[:count, row].any()]
        misses = [answers[:count, row][left_out[:count, row]].mean() - y[row] for row in judged]
        assert out_of_bag_curve(model, train)[count - 1] == pytest.approx(np.sqrt(np.mean(np.square(misses))))
        rmse = np.sqrt(np.mean((answers[:count].mean(axis=0) - y) ** 2))
        assert error_curve(model, train)[count - 1] == pytest.approx(rmse)


def test_the_votes_on_a_row_are_the_members_own():
    problem = problem_of(*numbers(200))
    table = problem.frame.iloc[problem.train_rows]
    model = bagging(table[list("abcd")], table["target"], members=9)
    row = row_at(problem, telling_row(model, problem))
    votes, cells = votes_on(model, problem, row), problem.frame.iloc[[row.position]]
    assert (row.role, votes.drew_it.any()) == ("test", False)
    assert votes.answers.tolist() == [tree.predict(cells)[0] for tree in model.members]
    assert sorted(np.bincount(votes.answers)) == [3, 6]
    sentence = answer_sentence(model, "The vote", votes.running[-1], row)
    assert sentence.startswith(f"The vote is 67% for “{model.predict(cells)[0]}”")
    assert ("is right" in sentence) == (model.predict(cells)[0] == row.truth)
    seen = votes_on(model, problem, row_at(problem, problem.train_rows[5]))
    assert seen.drew_it.tolist() == [model.draws(member)[5] > 0 for member in range(9)]


def test_a_large_table_is_sampled_and_its_leaves_are_kept_few():
    small, large = problem_of(*numbers(1_000)), problem_of(*numbers(200_000))
    assert sampled(small, quick_row_count(small)) is small
    part = sampled(large, quick_row_count(large))
    assert len(part.train) == len(part.test) == 15_000
    assert (large.frame["a"].to_numpy()[part.train_rows] == part.train.values[0]).all()
    assert (large.frame["target"].to_numpy()[part.test_rows] == part.test.target).all()
    assert smallest_leaf(part.train, 100) == 1 < smallest_leaf(large.train, 100)


def test_the_draws_are_reported_by_the_tables_own_row_numbers():
    problem = problem_of(*numbers(200))
    model = fit_bagging(problem.train, members=3)
    table, survey = draws_table(model, problem, 2), survey_draws(model)
    drawn = problem.frame.iloc[np.repeat(table["row"] - 1, table["times drawn"])]
    assert np.bincount(drawn["target"]).tolist() == model.members[1].counts[0].tolist()
    assert survey.first_rows[1].tolist() == table["times drawn"][:ROWS_SHOWN].tolist()
    assert f"left out {150 - drawn.index.nunique()} (" in survey.sentence(2)
