import pandas as pd

from core import grow_tree
from core.data.dataset import Dataset, encode_target
from core.tree.exports.words import rules_frame, rules_text, tree_rules


def rows_for(tree, X, y):
    return Dataset(tree.schema, tree.schema.encode(X), encode_target(pd.Series(y), tree.schema.task)[0])


def test_conditions_are_merged_and_each_rule_has_its_record():
    y = pd.Series(list("aabbbbaccc"), name="grade")
    tree = grow_tree(pd.DataFrame({"age": [1, 1, 3, 3, 3, 3, 3, 5, 5, 5]}), y)
    test = rows_for(tree, pd.DataFrame({"age": [2, 3.9, 3, 3, 4]}), list("bbbac"))
    rules = tree_rules(tree, test)
    assert tree_rules(tree, test, most=2) == rules[1:]
    assert rules_frame(tree, rules).drop(columns="Leaf").to_numpy().tolist() == [
        ["age ≥ 2 and < 4", "b", 5, "80.0%", 4, "75.0%", "30.1% to 95.4%"],
        ["age ≥ 4", "c", 3, "100.0%", 1, "100.0%", "20.7% to 100.0%"],
        ["age < 2", "a", 2, "100.0%", 0, "", ""],
    ]
    assert (
        "  If   age ≥ 2 and < 4\n  then grade is b.\n  Training: 5 rows, 80.0% right.\n"
        "  Test: 4 rows, 75.0% right (95% interval 30.1% to 95.4%).\n"
    ) in rules_text(tree, rules)


def test_test_rows_that_stop_at_a_multiway_split_are_counted_too():
    tree = grow_tree(pd.DataFrame({"sky": list("aabb")}), [1, 3, 10, 10], task="regression", multiway=True)
    rules = tree_rules(tree, rows_for(tree, pd.DataFrame({"sky": list("azz")}), [5, 2, 10]))
    assert rules_frame(tree, rules).iloc[:, 1:7].to_numpy().tolist() == [
        ["sky is a", "2", 2, "1", 1, "3"],
        ["sky is b", "10", 2, "0", 0, ""],
        ["sky is something not seen here in training", "6", 0, "", 2, "4"],
    ]


def test_a_lone_leaf_without_test_rows():
    tree = grow_tree(pd.DataFrame({"x": [1, 1]}), ["a", "a"])
    assert rules_text(tree, tree_rules(tree)).endswith("  Always, target is a.\n  Training: 2 rows, 100.0% right.\n")
    assert "Test rows" not in rules_frame(tree, tree_rules(tree))
