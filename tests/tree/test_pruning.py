import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from core import InputError, grow_tree, read_table
from core.data.dataset import build_dataset
from core.data.examples import SAMPLE_FOLDER
from core.data.problem import fold_numbers
from core.tree.grower import grow
from core.tree.nodes import LEAF
from core.tree.pruning import cross_validated_alpha, prune, pruning_path
from core.tree.settings import ForcedSplit, TreeSettings
from tests.tree.tables import random_table


def same_parts(first, second):
    return len(set(first)) == len(set(second)) == len(set(zip(first, second, strict=True)))


def noisy_table(seed, task, size=300):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(size, 3)).astype(np.float32), columns=list("abc"))
    y = (2 * (X["a"] > 0) + X["b"] * X["c"] + random.normal(size=size)).to_numpy()
    return X, y if task == "regression" else np.digitize(y, [0, 2])


@pytest.mark.parametrize("criterion", ["entropy", "gini", "variance"])
def test_the_path_matches_scikit_learn_where_the_trees_are_the_same(criterion):
    task, compared = "regression" if criterion == "variance" else "classification", 0
    for seed in range(30):
        X, y = noisy_table(seed, task)
        depth, leaf = 3 + seed % 4, 1 + seed % 7
        peer = DecisionTreeRegressor() if task == "regression" else DecisionTreeClassifier(criterion=criterion)
        peer.set_params(max_depth=depth, min_samples_leaf=leaf, random_state=0).fit(X, y)
        tree = grow_tree(X, y, task=task, criterion=criterion, max_depth=depth, min_leaf=leaf)
        values = tree.schema.encode(X)
        if not same_parts(tree.apply(values), peer.apply(X)):
            continue
        compared += 1
        theirs, path = peer.cost_complexity_pruning_path(X, y).ccp_alphas, pruning_path(tree)
        # scikit-learn lists an alpha once for each node that goes at it.
        ours = path.alphas[path.alphas > 1e-12]
        assert ours == pytest.approx(theirs[np.diff(theirs, prepend=0) > 1e-12], rel=1e-9)
        for alpha in ours[:: max(len(ours) // 4, 1)] * 1.000001:
            assert same_parts(prune(tree, alpha).apply(values), peer.set_params(ccp_alpha=alpha).fit(X, y).apply(X))
    assert compared >= 15


def cheapest(tree, node, alpha):
    """The lowest cost of the node's subtree, and the fewest leaves that reach it."""
    record = tree.nodes[node]
    as_leaf = record["impurity"] * record["weight"] / tree.nodes[0]["weight"] + alpha
    below = [cheapest(tree, child, alpha) for child in tree.children(node)]
    if not below or as_leaf <= sum(cost for cost, _ in below) + 1e-12:
        return as_leaf, 1
    return tuple(map(sum, zip(*below, strict=True)))


@pytest.mark.parametrize("multiway", [False, True])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_each_tree_of_the_path_is_the_cheapest_and_keeps_its_paths(task, multiway):
    for seed in range(40):
        frame, _, y = random_table(seed)
        tree = grow_tree(frame, y, task=task, multiway=multiway, max_depth=[None, 2][seed % 2])
        path, values = pruning_path(tree), tree.schema.encode(frame)
        assert (path.alphas[0], path.leaves[0], path.leaves[-1]) == (0, tree.leaf_count, 1)
        assert (np.diff(path.alphas) > 0).all() and (np.diff(path.leaves) < 0).all()
        for position in range(1, len(path.alphas)):
            alpha = path.alphas[position]
            pruned = prune(tree, alpha)
            assert pruned.leaf_count == path.leaves[position] == cheapest(tree, 0, alpha)[1]
            if alpha > 1e-9:
                assert cheapest(tree, 0, alpha * 0.9999)[1] == path.leaves[position - 1]
            originals = np.array([tree.node_at(pruned.path_to(node)) for node in range(len(pruned.nodes))])
            assert (tree.answers[originals] == pruned.answers).all()
            for end, full_end in zip(pruned.apply(values), tree.apply(values), strict=True):
                assert pruned.nodes[end]["kind"] == LEAF and originals[end] in tree.lineage(full_end)


def test_a_split_that_gains_nothing_stands_or_falls_with_those_below_it():
    X, y = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}), [0, 1, 1, 0]
    path = pruning_path(grow_tree(X, y))
    assert (path.alphas.tolist(), path.leaves.tolist()) == ([0, pytest.approx(1 / 3)], [4, 1])
    stump = grow_tree(X, y, max_depth=1)
    assert (prune(stump, 0).leaf_count, prune(stump, 1e-15).leaf_count) == (2, 1)


def test_steered_nodes_stay_marked():
    dataset = build_dataset(*noisy_table(0, "classification"))
    tree = grow(dataset, TreeSettings(), forced={(): ForcedSplit(2, 0.0)})
    assert prune(tree, 0.02).nodes["forced"].tolist()[:2] == [True, False]


def test_a_tree_thousands_of_levels_deep_is_pruned():
    tree = grow_tree(pd.DataFrame({"x": range(3000)}), np.arange(3000) % 2)
    path = pruning_path(tree)
    assert tree.depth == 2999 and prune(tree, path.alphas[-1]).leaf_count == 1


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_cross_validation_agrees_with_regrowing_every_fold(task):
    X, y = noisy_table(1, task, 120)
    dataset, settings, forced = build_dataset(X, y, task), TreeSettings(max_depth=4), {(): ForcedSplit(0)}
    path = pruning_path(grow(dataset, settings, forced=forced))
    result = cross_validated_alpha(dataset, settings, forced, path, 3)
    numbers, alphas = fold_numbers(dataset, 10, 3), [*np.sqrt(path.alphas[1:] * path.alphas[:-1]), np.inf]
    losses = np.empty((len(alphas), len(y)))
    for fold in range(10):
        held = numbers == fold
        tree = grow(dataset, settings, weights=~held, forced=forced)
        for position, alpha in enumerate(alphas):
            guess = prune(tree, alpha).predict(X[held])
            losses[position, held] = (guess - y[held]) ** 2 if task == "regression" else guess != y[held]
    means = losses.mean(axis=1)
    assert result.errors == pytest.approx(np.sqrt(means) if task == "regression" else means)
    bar = means.min() + losses[means.argmin()].std() / np.sqrt(len(y))
    assert result.position == max(position for position, mean in enumerate(means) if mean <= bar)


def test_cross_validation_finds_the_one_real_split_under_noise():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(600, 4)))
    dataset = build_dataset(X, (X[1] > 0) ^ (random.random(600) < 0.15))
    path = pruning_path(grow(dataset, TreeSettings()))
    assert path.leaves[0] > 50
    assert path.leaves[cross_validated_alpha(dataset, TreeSettings(), {}, path).position] == 2


def test_cross_validation_copes_with_tiny_tables():
    frame, settings = read_table(SAMPLE_FOLDER / "play_tennis.csv").frame, TreeSettings(multiway=True)
    for rows in (14, 3, 2):
        dataset = build_dataset(frame.iloc[:rows, :-1], frame.iloc[:rows, -1])
        path = pruning_path(grow(dataset, settings))
        result = cross_validated_alpha(dataset, settings, {}, path)
        assert len(result.errors) == len(path.alphas) and result.errors[result.position] <= result.bar
    with pytest.raises(InputError, match="two training rows"):
        cross_validated_alpha(dataset.take(np.array([0])), settings, {}, path)
