"""A tree as a JSON file. docs/exports.md describes the format; every later release must open what this one writes."""

import datetime
import json
import math
from typing import Any

from core.data.schema import Column
from core.tree.exports.values import plain, plain_answers, plain_levels, plain_threshold
from core.tree.nodes import BLANKNESS, LEAF, MULTIWAY, STAY, SUBSET, THRESHOLD
from core.tree.tree import Tree

FORMAT = "splitscope-tree"
VERSION = 1
TESTS = {THRESHOLD: "threshold", BLANKNESS: "blank", SUBSET: "groups", MULTIWAY: "multiway"}


def to_json(tree: Tree) -> str:
    """One column and one node a line, so that the file reads and compares well."""
    schema, settings, answers = tree.schema, tree.settings, plain_answers(tree)
    classes = {} if schema.is_regression else {"classes": [_value(label) for label in schema.classes]}
    parts = {
        "format": FORMAT,
        "version": VERSION,
        "target": {"name": schema.target, "task": schema.task, **classes},
        "settings": {
            "criterion": settings.criterion,
            "multiway": bool(settings.multiway),
            "order": settings.order,
            "max_depth": None if settings.max_depth is None else int(settings.max_depth),
            "min_leaf": int(settings.min_leaf),
        },
        "columns": [_column(column) for column in schema.columns],
        "nodes": [_node(tree, index, answer) for index, answer in enumerate(answers)],
    }
    encode = json.JSONEncoder(ensure_ascii=False).encode

    def laid_out(part: Any) -> str:
        return "[\n    " + ",\n    ".join(map(encode, part)) + "\n  ]" if isinstance(part, list) else encode(part)

    return "{\n" + ",\n".join(f'  "{name}": {laid_out(part)}' for name, part in parts.items()) + "\n}\n"


def _value(value: Any) -> Any:
    """JSON has no dates and no infinity, so those are objects that name their type."""
    value = plain(value)
    if isinstance(value, datetime.date):
        return {type(value).__name__: value.isoformat()}
    return {"float": str(value)} if isinstance(value, float) and math.isinf(value) else value


def _column(column: Column) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": column.name, "kind": column.kind}
    if column.kind == "category":
        entry["levels"] = [_value(level) for level in column.levels]
        entry["spellings"] = {text: None if to is None else _value(to) for text, to in column.spellings.items()}
    return entry


def _node(tree: Tree, index: int, answer: Any) -> dict[str, Any]:
    node = tree.nodes[index]
    entry = {"id": index, "prediction": _value(answer), "rows": int(node["rows"]), "impurity": float(node["impurity"])}
    if node["weight"] != node["rows"]:
        entry["weight"] = float(node["weight"])
    if not tree.schema.is_regression:
        entry["counts"] = [int(count) if count.is_integer() else count for count in tree.counts[index].tolist()]
    if node["forced"]:
        entry["steered"] = True
    if node["kind"] != LEAF:
        entry["split"] = _split(tree, node, tree.children(index))
    return entry


def _split(tree: Tree, node: Any, children: range) -> dict[str, Any]:
    column, kind = tree.schema.columns[node["column"]], node["kind"]

    def child(branch: int) -> int | None:
        return None if branch == STAY else children[branch]

    entry: dict[str, Any] = {"column": column.name, "test": TESTS[kind], "children": list(children)}
    if kind == THRESHOLD:
        entry["threshold"] = _value(plain_threshold(column, node["threshold"]))
    elif kind != BLANKNESS:
        groups: list[list[int]] = [[] for _ in children]
        for level, branch in tree.routes[node["route_start"] :][: node["route_count"]].tolist():
            groups[branch].append(level)
        entry["levels"] = [[_value(level) for level in plain_levels(column, group)] for group in groups]
        entry["unseen_to"] = child(node["unseen_branch"])
    # A steered split may break the limits, in which case it has no score.
    score = max(float(node["score"]), 0.0)
    return entry | {"blank_to": child(node["blank_branch"]), "saw_blank": bool(node["saw_blank"]), "score": score}
