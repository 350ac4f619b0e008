"""A tree's rules in plain words, each with its record on training and test rows."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from core import evidence, wording
from core.data.dataset import Dataset
from core.evidence import Estimate
from core.tree.nodes import LEAF
from core.tree.rules import answer_text, node_rules, path_conditions
from core.tree.tree import Tree

_SMALL_PRINT = (
    "The rules name what the training rows showed. A blank or a category that a split never saw follows its larger "
    "branch or, where the split has one branch for each category, takes that split's own prediction."
)


class Rule(NamedTuple):
    node: int
    conditions: list[str]
    """One for each column."""
    prediction: str
    training_rows: int
    training_error: float
    test: Estimate | None
    """None where no test row meets the rule."""


def tree_rules(tree: Tree, test: Dataset | None = None, most: int | None = None) -> list[Rule]:
    """One rule for each leaf, from left to right, and one for each multiway split at which test rows stop.

    Of more than `most` leaves, only those with the most rows are written.
    """
    nodes, regression = tree.nodes, tree.schema.is_regression
    tested = _test_estimates(tree, test) if test else {}
    errors = np.sqrt(nodes["impurity"]) if regression else 1 - tree.shares[np.arange(len(nodes)), tree.answers]
    leaves = np.flatnonzero(nodes["kind"] == LEAF)
    if most is not None and len(leaves) > most:
        largest = leaves[np.argsort(-nodes["rows"][leaves], kind="stable")[:most]].tolist()
        paths = {leaf: path_conditions(tree, leaf) for leaf in largest}
    else:
        wanted = {*leaves.tolist(), *tested}
        paths = {node: conditions for node, conditions in node_rules(tree).items() if node in wanted}
    rules = []
    for node, conditions in paths.items():
        words, rows, error = [c.text(None) for c in conditions], int(nodes[node]["rows"]), float(errors[node])
        if nodes[node]["kind"] != LEAF:
            words.append(f"{tree.schema.columns[nodes[node]['column']].name} is something not seen here in training")
            rows, error = 0, math.nan
        rules.append(Rule(node, words, answer_text(tree, node), rows, error, tested.get(node)))
    return rules


def _test_estimates(tree: Tree, test: Dataset) -> dict[int, Estimate]:
    ends, regression = tree.apply(test.values), tree.schema.is_regression
    order = np.argsort(ends, kind="stable")
    nodes, starts = np.unique(ends[order], return_index=True)
    groups = np.split(evidence.losses(tree.answers[ends], test.target, regression)[order], starts[1:])
    return {node: evidence.estimate(losses, regression) for node, losses in zip(nodes.tolist(), groups, strict=True)}


def _score(error: float, regression: bool) -> str:
    return evidence.error_text(error if regression else 1 - error, regression)


def _interval(test: Estimate) -> str:
    if test.regression:
        return test.interval_text if test.rows > 1 else "unknown"
    return f"{_score(test.high, False)} to {_score(test.low, False)}"


def rules_frame(tree: Tree, rules: list[Rule]) -> pd.DataFrame:
    """The rules as a table, those that cover most training rows first."""
    regression = tree.schema.is_regression
    measure = "RMSE" if regression else "accuracy"
    columns = {
        "Leaf": [rule.node for rule in rules],
        "If": ["; ".join(rule.conditions) or "always" for rule in rules],
        "Then": [rule.prediction for rule in rules],
        "Training rows": [rule.training_rows for rule in rules],
        f"Training {measure}": [_score(r.training_error, regression) if r.training_rows else "" for r in rules],
    }
    if any(rule.test for rule in rules):
        columns["Test rows"] = [rule.test.rows if rule.test else 0 for rule in rules]
        columns[f"Test {measure}"] = [_score(rule.test.value, regression) if rule.test else "" for rule in rules]
        columns["95% interval"] = [_interval(rule.test) if rule.test else "" for rule in rules]
    return pd.DataFrame(columns).sort_values("Training rows", ascending=False, kind="stable", ignore_index=True)


def rules_text(tree: Tree, rules: list[Rule]) -> str:
    target, regression = tree.schema.target, tree.schema.is_regression
    has_test = any(rule.test for rule in rules)

    def record(rows: int, error: float) -> str:
        score = f"RMSE {_score(error, True)}" if regression else f"{_score(error, False)} right"
        return f"{wording.count(rows, 'row')}, {score}"

    paragraphs = [f"{wording.count(len(rules), 'rule')} for {target}", _SMALL_PRINT]
    for rule in rules:
        lines = [f"Leaf {rule.node}" if rule.training_rows else f"Node {rule.node}"]
        lines += [f"  {'and ' if place else 'If  '} {words}" for place, words in enumerate(rule.conditions)]
        lines.append(f"  {'then' if rule.conditions else 'Always,'} {target} is {rule.prediction}.")
        if rule.training_rows:
            lines.append(f"  Training: {record(rule.training_rows, rule.training_error)}.")
        if rule.test:
            lines.append(f"  Test: {record(rule.test.rows, rule.test.value)} (95% interval {_interval(rule.test)}).")
        elif has_test:
            lines.append("  Test: no rows.")
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs) + "\n"
