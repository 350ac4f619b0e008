import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from core.data.dataset import build_dataset
from core.tree.grower import grow
from core.tree.settings import ForcedSplit, TreeSettings
from core.tree.stability import NO_SPLIT, split_stability


def stability_of(X, y, forced=None, resamples=None, **settings):
    dataset = build_dataset(X, y)
    tree = grow(dataset, TreeSettings(**settings), forced=forced)
    return split_stability(dataset, tree, forced, 0, resamples=resamples)


@pytest.fixture
def table():
    """`strong` decides first; below it, two equally good twins compete."""
    random = np.random.default_rng(0)
    hidden, strong = random.normal(size=400), random.random(400).round(3)
    X = pd.DataFrame({"strong": strong} | {name: hidden + random.normal(size=400) / 2 for name in ("one", "two")})
    return X, np.where(strong < 0.3, "low", np.where(hidden > 0, "up", "down"))


def test_a_clear_split_holds_and_twins_take_turns(table):
    found = stability_of(*table, resamples=40)
    root, second = found[:2]
    assert len(found) == 7
    assert (root.place, root.column, root.kept, root.rivals) == ("all rows", "strong", 1.0, [])
    assert root.thresholds == pytest.approx(0.3, abs=0.02) and root.spread.startswith("9 in 10 cuts")
    assert second.place == "strong ≥ 0.3" and {second.column, second.rivals[0][0]} == {"one", "two"}
    assert all(split.kept + sum(share for _, share in split.rivals) == pytest.approx(1) for split in found)


def test_the_shares_agree_with_scikit_learn_on_its_own_resamples(table):
    X, y = table
    X, y = X[y != "low"], y[y != "low"]
    [ours] = stability_of(X, y, resamples=400, max_depth=1)
    peer, draws = DecisionTreeClassifier(criterion="entropy", max_depth=1), np.random.default_rng(1)
    winners = [
        X.columns[peer.fit(X.to_numpy()[rows], y[rows]).tree_.feature[0]]
        for rows in draws.integers(len(y), size=(400, len(y)))
    ]
    assert 0.3 < ours.kept < 0.95 and ours.kept == pytest.approx(winners.count(ours.column) / 400, abs=0.09)


def test_a_steered_split_is_judged_as_the_algorithm_would(table):
    root = stability_of(*table, {(): ForcedSplit(1, 2.0)}, 10)[0]
    assert (root.steered, root.rule, root.kept, root.rivals, root.spread) == (True, "one < 2", 0, [("strong", 1)], "")


def test_groups_of_categories_and_resamples_with_nothing_to_split():
    [split] = stability_of(pd.DataFrame({"c": list("abcd") * 20}), [0, 1, 0, 1] * 20)
    assert split.spread == "the same groups in 100% of those"
    [split] = stability_of(pd.DataFrame({"x": [1, 2]}), ["a", "b"], resamples=200)
    assert split.rivals == [(NO_SPLIT, pytest.approx(0.5, abs=0.1))]
    assert stability_of(pd.DataFrame({"x": [1, 2]}), ["a", "a"]) == []
