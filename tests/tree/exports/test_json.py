"""Saved trees open in every release, and damaged ones get a message."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import InputError
from core.player.data import player_data
from core.tree.exports.json_reader import tree_from_json
from core.tree.exports.words import rules_text, tree_rules
from core.tree.nodes import LEAF, MULTIWAY, STAY, SUBSET
from core.tree.reasons import example_row, row_reasons

# These two files stand for what users have saved. Never write them again.
CLASSES = Path(__file__).with_name("version_1_classes.json").read_bytes()
NUMBERS = Path(__file__).with_name("version_1_numbers.json").read_bytes()


def test_a_version_1_tree_of_classes_opens():
    rows = [
        ("rain ", 7.9, None, None, "on time"),
        ("Hail", 7, None, None, "on time"),
        ("?", 7, None, None, "late"),
        ("Fog", 8, None, None, "late"),
        ("Fog", None, None, None, "late"),
        ("Sun", 7, "2024-03-02 23:59", "bus", "on time"),
        ("Sun", 7, "2024-03-03", "tram", "cancelled"),
        ("Sun", 7, None, None, "late"),
    ]
    frame, tree = pd.DataFrame(rows, columns=["sky", "hour", "day", "strike", "arrival"]), tree_from_json(CLASSES)
    assert tree.predict(frame).tolist() == frame["arrival"].tolist()
    assert [step.column for step in tree.steps] == ["sky", "day", "strike", "hour", "sky"]
    assert np.flatnonzero(tree.nodes["forced"]).tolist() == [0, 2] and tree.counts[0].tolist() == [2, 6, 4]


def test_a_version_1_tree_of_numbers_opens():
    frame = pd.DataFrame({"lanes": [1, 1, 1, 2, 9, None], "lit": [True, False, None, True, True, True]})
    assert tree_from_json(NUMBERS).predict(frame).tolist() == [30, 20, 25, 13, 15, 9]


def test_nodes_may_stand_in_any_order():
    document = json.loads(CLASSES)
    document["nodes"].reverse()
    assert tree_from_json(json.dumps(document)).nodes.tolist() == tree_from_json(CLASSES).nodes.tolist()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not JSON"),
        (CLASSES[:900], "cut short"),
        (b"\x80\x04\x95", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[1]", "not a tree saved by Splitscope"),
        (CLASSES.replace(b'"version": 1', b'"version": 2'), "newer Splitscope, in format version 2"),
        (CLASSES.replace(b'"version": 1', b'"version": "1"'), "“version” is not a whole number"),
        (CLASSES.replace(b'"order": "best"', b'"order": "up"'), "settings: There is no order “up”"),
        (CLASSES.replace(b"[9, 10]", b"[0, 10]"), "node 6: a child is missing, or has two parents"),
        (CLASSES.replace(b"[9, 10]", b"[9, 99]"), "node 6: a child is missing"),
        (CLASSES.replace(b'"column": "hour"', b'"column": "hours"'), "node 1: there is no column “hours”"),
        (CLASSES.replace(b'"column": "hour"', b'"column": "sky"'), "node 1: its test does not fit its column"),
        (CLASSES.replace(b'"threshold": 8.0', b'"threshold": NaN'), "node 1"),
        (CLASSES.replace(b'["Sun"]]', b'["Snow"]]'), "node 0: a level is unknown"),
        (CLASSES.replace(b"[0, 3, 0]", b"[0, 4, 0]"), "node 4: its counts do not add up"),
        (CLASSES.replace(b'"arrival"', b'"\\ud800"'), "damaged in its columns or target"),
        (NUMBERS.replace(b'"rows": 6', b'"rows": 7'), "children do not hold its rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_is_named(content, message):
    with pytest.raises(InputError, match=message):
        tree_from_json(content)


def slots(part):
    """Every container and key in a document."""
    for key in list(part) if isinstance(part, dict) else range(len(part)):
        yield part, key
        if isinstance(part[key], dict | list):
            yield from slots(part[key])


def assert_safe_for_the_kernels(tree):
    for index, node in enumerate(tree.nodes):
        assert index == 0 or index in tree.children(node["parent"])
        if node["kind"] == LEAF:
            continue
        assert index < node["first_child"] <= len(tree.nodes) - node["children"] and node["children"] >= 2
        assert 0 <= node["column"] < len(tree.schema.columns)
        branches = [node["blank_branch"], node["unseen_branch"]]
        if node["kind"] in (SUBSET, MULTIWAY):
            assert 0 <= node["route_start"] < node["route_start"] + node["route_count"] <= len(tree.routes)
            branches += tree.routes[node["route_start"] :][: node["route_count"], 1].tolist()
        assert all((STAY if node["kind"] == MULTIWAY else 0) <= branch < node["children"] for branch in branches)


@pytest.mark.parametrize("content", [CLASSES, NUMBERS], ids=["classes", "numbers"])
def test_any_one_change_gives_a_message_or_a_working_tree(content):
    removed = object()
    wrong = [removed, None, -1, 0, 3, 2**31, 10**400, 0.5, float("inf"), True, "", "lit", "multiway", [], [[]], {}]
    wrong += [{"datetime": "x"}, {"date": "2024-01-01"}, {"float": "inf"}]
    refused = opened = 0
    for position in range(len(list(slots(json.loads(content))))):
        for value in wrong:
            document = json.loads(content)
            container, key = list(slots(document))[position]
            if value is removed:
                del container[key]
            else:
                container[key] = value
            try:
                tree = tree_from_json(json.dumps(document))
            except InputError:
                refused += 1
                continue
            opened += 1
            assert_safe_for_the_kernels(tree)
            assert row_reasons(tree, example_row(tree)) and player_data(tree) and rules_text(tree, tree_rules(tree))
            assert tree.to_sql("t") and compile(tree.to_python(), "tree", "exec")
    assert refused > 5 * opened > 0
