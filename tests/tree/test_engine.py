import numpy as np
import pandas as pd
import pytest

from core import InputError, grow_tree, read_table
from core.data.dataset import build_dataset
from core.data.examples import SAMPLE_FOLDER
from core.tree.explain import rows_reaching
from core.tree.grower import grow
from core.tree.nodes import LEAF, SUBSET
from core.tree.rules import branch_conditions, leaf_rules, rule_text
from core.tree.settings import ForcedSplit, TreeSettings
from core.workers import in_parallel
from tests.tree import twin
from tests.tree.tables import random_table


def rules_of(tree):
    return [rule_text(rule, None) for rule in leaf_rules(tree).values()]


@pytest.mark.parametrize("criterion", ["entropy", "gain_ratio", "gini", "variance"])
@pytest.mark.parametrize(("multiway", "min_leaf"), [(False, 1), (False, 3), (True, 1), (True, 2)])
def test_every_node_agrees_with_the_brute_force_twin(criterion, multiway, min_leaf):
    for seed in range(50):
        frame, columns, y = random_table(seed)
        task = "regression" if criterion == "variance" else "classification"
        if task == "regression":
            y = [1e9 + value / 4 for value in y]
        tree = grow_tree(frame, y, task=task, criterion=criterion, multiway=multiway, min_leaf=min_leaf)
        ends = tree.apply(tree.schema.encode(frame))
        for index, node in enumerate(tree.nodes):
            rows = rows_reaching(tree, index, ends).tolist()
            assert node["rows"] == len(rows)
            tied = twin.best_splits(columns, y, rows, criterion, multiway, min_leaf)
            assert (node["kind"] == LEAF) == (not tied), (seed, index)
            if not tied:
                continue
            score, column, parts = tied[0]
            made = [rows_reaching(tree, child, ends).tolist() for child in tree.children(index)]
            assert (node["column"], node["score"]) == (column, pytest.approx(float(score), abs=1e-11)), (seed, index)
            by_mean = min_leaf == 1 and (task == "regression" or len({y[row] for row in rows}) == 2)
            if columns[column][1] and not multiway and by_mean:
                assert sorted(made) in [sorted(entry[2]) for entry in tied], (seed, index)
            else:
                assert made == parts, (seed, index)


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_shuffling_the_rows_changes_no_split(task):
    for seed in range(60):
        frame, _, y = random_table(seed)
        y = np.array(y) / 10
        order = np.random.default_rng(seed).permutation(len(y))
        assert rules_of(grow_tree(frame, y, task=task)) == rules_of(grow_tree(frame.iloc[order], y[order], task=task))


@pytest.mark.parametrize("criterion", ["entropy", "gain_ratio", "gini"])
def test_whole_and_fractional_weights_act_as_repeated_rows(criterion):
    settings = TreeSettings(criterion)
    for seed in range(40):
        frame, _, y = random_table(seed)
        dataset = build_dataset(frame, y)
        weights = np.random.default_rng(seed).integers(0, 4, len(y))
        weights[0] = 1
        repeated = grow(dataset.take(np.repeat(np.arange(len(y)), weights)), settings)
        assert rules_of(grow(dataset, settings, weights=weights)) == rules_of(repeated)
        assert rules_of(grow(dataset, settings, weights=weights / 7)) == rules_of(repeated)


@pytest.mark.parametrize(("criterion", "classes"), [("entropy", 2), ("entropy", 7), ("gini", 4), ("variance", 0)])
def test_a_large_table_gives_scikit_learns_tree(criterion, classes):
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    random = np.random.default_rng(1)
    X = random.integers(0, 5000, (30_000, 6)).astype(float)
    y = X[:, 0] + X[:, 1] * (X[:, 2] > 2000) + random.normal(0, 900, len(X))
    if classes:
        y = pd.qcut(y, classes, labels=False)
    peer = DecisionTreeClassifier(criterion=criterion) if classes else DecisionTreeRegressor()
    peer.set_params(max_depth=5, min_samples_leaf=20, random_state=0).fit(X, y)
    task = "classification" if classes else "regression"
    tree = grow_tree(X, y, task=task, criterion=criterion, max_depth=5, min_leaf=20)
    inner = peer.tree_.feature >= 0
    assert [(int(step.column), step.rows) for step in tree.steps] == list(
        zip(peer.tree_.feature[inner], peer.tree_.n_node_samples[inner], strict=True)
    )


def test_play_tennis_gives_quinlans_tree():
    frame = read_table(SAMPLE_FOLDER / "play_tennis.csv").frame
    X, y = frame.drop(columns="play"), frame["play"]
    tree = grow_tree(X, y, multiway=True)
    assert tree.nodes["impurity"][0] == pytest.approx(0.940, abs=1e-3)
    gains = {name: grow_tree(X[[name]], y, multiway=True).steps[0].gain for name in X}
    assert gains == pytest.approx({"outlook": 0.246, "humidity": 0.151, "wind": 0.048, "temperature": 0.029}, abs=1e-3)
    assert rules_of(tree) == [
        "outlook is overcast",
        "outlook is rain; wind is strong",
        "outlook is rain; wind is weak",
        "outlook is sunny; humidity is high",
        "outlook is sunny; humidity is normal",
    ]
    assert tree.predict(X.assign(outlook="hail")).tolist() == ["yes"] * 14


def test_growth_orders():
    X, y = pd.DataFrame({"x": range(12)}), list("abbbbbccddee")
    thresholds = {}
    for order in ("depth", "breadth", "best"):
        tree = grow_tree(X, y, order=order)
        thresholds[order] = tree.nodes["threshold"][tree.split_order].tolist()
    assert thresholds["depth"] == [5.5, 0.5, 7.5, 9.5]
    assert thresholds["best"] == [5.5, 7.5, 9.5, 0.5]
    mirrored = grow_tree(-X, y, order="breadth")
    assert mirrored.nodes["depth"][mirrored.split_order].tolist() == [0, 1, 1, 2]
    mirrored = grow_tree(-X, y, order="depth")
    assert mirrored.nodes["depth"][mirrored.split_order].tolist() == [0, 1, 2, 1]


def test_a_split_without_gain_is_still_made():
    X, y = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}), [0, 1, 1, 0]
    tree = grow_tree(X, y)
    assert (tree.steps[0].gain, tree.predict(X).tolist()) == (0, y)


@pytest.mark.parametrize(
    ("below", "above", "threshold"),
    [(3, 4, 3.5), (3, 5, 4), (0.1, 0.2, 0.15), (9.17, 10.4, 10), (1200, 4100, 3000), (-1, 1, 0), (5, np.inf, 6)],
)
def test_thresholds_are_short_decimals(below, above, threshold):
    assert grow_tree([[below], [above]], ["a", "b"]).nodes["threshold"][0] == threshold


def test_any_two_distinct_floats_are_told_apart():
    tiny = np.nextafter(0, 1)
    x = [-np.inf, -1.7e308, -1e-300, 0, tiny, 2 * tiny, 1, np.nextafter(1, 2), 1e22, 1e23, 1.7e308, np.inf]
    x += list(1e15 + np.random.default_rng(0).permutation(3000) / 8)
    y = np.argsort(np.argsort(x)) % 2
    assert (grow_tree(pd.DataFrame({"x": x}), y).predict(pd.DataFrame({"x": x})) == y).all()


def test_dates_split_and_print_as_dates():
    X = pd.DataFrame({"day": pd.to_datetime(["2024-03-01", "2024-03-04", "2024-03-05", None])})
    tree = grow_tree(X, list("aabb"))
    assert rules_of(tree) == ["day is before 2024-03-05", "day is from 2024-03-05 or blank"]
    assert tree.predict(pd.DataFrame({"day": ["2024-03-04 23:59", "2024-03-05"]})).tolist() == ["a", "b"]


def test_what_a_node_never_saw_follows_the_larger_child():
    tree = grow_tree(pd.DataFrame({"k": list("pqqq"), "x": [1, 2, 2, 2]}), list("abbb"))
    assert tree.predict(pd.DataFrame({"x": [1, 1], "k": ["new", None]})).tolist() == ["b", "b"]
    even = grow_tree(pd.DataFrame({"x": [1, 2]}), ["left", "right"])
    assert even.predict(pd.DataFrame({"x": [None]})).tolist() == ["left"]


def test_a_tied_leaf_predicts_the_class_seen_first():
    assert grow_tree([[1], [1]], ["z", "a"]).predict([[1]]).tolist() == ["z"]


@pytest.mark.parametrize("multiway", [False, True])
def test_many_levels_and_classes_grow_until_pure(multiway):
    codes = np.random.default_rng(0).integers(300, size=3000)
    X = pd.DataFrame({"k": [f"v{code}" for code in codes]})
    assert (grow_tree(X, codes % 7, multiway=multiway).predict(X) == codes % 7).all()


def test_a_tree_ten_thousand_levels_deep_grows_and_predicts():
    X, y = pd.DataFrame({"x": np.arange(10_001)}), np.arange(10_001) % 2
    tree = grow_tree(X, y)
    assert (tree.depth, len(tree.steps), len(leaf_rules(tree))) == (10_000, 10_000, 10_001)
    assert (tree.predict(X) == y).all()


def test_a_column_sample_is_seeded_and_never_ends_growth_early():
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=(300, 3)), np.zeros((300, 9))])
    dataset = build_dataset(X, random.integers(2, size=300))
    first, again, other = (grow(dataset, TreeSettings(), max_features=1, seed=seed) for seed in (1, 1, 2))
    assert rules_of(first) == rules_of(again) != rules_of(other)
    assert (first.answer(dataset.values) == dataset.target).all()


def test_forced_splits_replace_the_greedy_ones():
    X = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, None], "k": list("pqrpqrp")})
    dataset = build_dataset(X, list("aaabbbb"))

    def forced(choices, depth=None):
        return grow(dataset, TreeSettings(max_depth=depth), forced=choices)

    assert forced({(): ForcedSplit()}).leaf_count == 1
    assert forced({(): ForcedSplit(0, threshold=99)}).leaf_count == 1
    assert forced({(): ForcedSplit(1)}).steps[0].column == "k"
    assert rules_of(forced({(): ForcedSplit(0, 2.25)})) == ["x < 2.25", "x ≥ 2.25 and < 3.5", "x ≥ 3.5 or blank"]
    tree = forced({(): ForcedSplit(1, left_levels=frozenset({1})), (1,): ForcedSplit(0)}, depth=1)
    assert tree.nodes["kind"][0] == SUBSET
    assert [condition.text() for condition in branch_conditions(tree, 0)] == ["k is q", "k is p or r"]
    assert rules_of(tree)[1:] == ["k is p or r; x < 3.5", "k is p or r; x ≥ 3.5 or blank"]
    assert tree.nodes["forced"].sum() == 2


def test_growth_stops_when_progress_raises():
    def cancel(share):
        if share > 0:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        grow(build_dataset(np.arange(5000)[:, None], np.arange(5000) % 2), TreeSettings(), progress=cancel)


def test_odd_targets_give_a_result():
    X = pd.DataFrame({"x": [1, 2, 3]})
    assert grow_tree(X, list("aaa")).steps == []
    assert grow_tree(X, ["a", None, "b"]).steps[0].rows == 2
    assert grow_tree(X, [8, "8", True]).predict(X).tolist() == [8, "8", True]


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        ([], [], {}, "No row has a target"),
        ([[1], [2]], [None, None], {}, "No row has a target"),
        ([[1], [2]], ["a"], {}, "2 rows but 1 targets"),
        ([[i] for i in range(3000)], [f"c{i}" for i in range(3000)], {}, "3,000 different labels"),
        ([[1], [2]], ["a", "b"], {"task": "regression"}, "target of numbers"),
        ([[1], [2]], [1, np.inf], {"task": "regression"}, "infinite"),
        ([[1], [2]], ["a", "b"], {"criterion": "luck"}, "Use one of"),
        ([[1], [2]], ["a", "b"], {"min_leaf": 0}, "from 1 up"),
    ],
)
def test_bad_input_is_refused_with_its_cause(X, y, options, message):
    with pytest.raises(InputError, match=message):
        grow_tree(X, y, **options)


def test_prediction_names_a_missing_or_changed_column():
    tree = grow_tree(pd.DataFrame({"x": [1, 2]}), list("ab"))
    with pytest.raises(InputError, match="no column “x”"):
        tree.predict(pd.DataFrame({"z": [1]}))
    with pytest.raises(InputError, match="held numbers"):
        tree.predict(pd.DataFrame({"x": ["tall"]}))


@pytest.mark.parametrize("max_features", [None, 2])
def test_a_tree_is_the_same_on_shared_threads_and_inside_a_pool_task(max_features):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(30_000, 5)).round(2)).assign(k=random.choice(list("pqrs"), 30_000))
    dataset = build_dataset(X, (X[0] + random.normal(size=len(X))).round().clip(-1, 1))
    (alone,) = in_parallel(lambda seed: grow(dataset, TreeSettings(), max_features=max_features, seed=seed), [5])
    assert grow(dataset, TreeSettings(), max_features=max_features, seed=5).steps == alone.steps
