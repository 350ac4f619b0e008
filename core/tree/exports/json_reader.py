"""A saved tree, checked and loaded.

The kernels check no bounds, so no index is taken from the file: nodes are numbered afresh as they are reached from the
root, each once, and columns, levels and branches are looked up by name.
"""

import datetime
import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, get_args

import numpy as np
import pandas as pd

from core.data.limits import MAX_CELLS, MAX_CLASSES
from core.data.schema import Column, Schema, Task
from core.data.table import Kind
from core.errors import InputError
from core.tree.exports.json_writer import FORMAT, TESTS, VERSION
from core.tree.exports.values import EPOCH
from core.tree.nodes import BLANKNESS, LEAF, MULTIWAY, NODE, STAY, SUBSET, THRESHOLD
from core.tree.settings import TreeSettings
from core.tree.tree import Tree

_REMEDY = "Download it again with “Tree (JSON)” on the Predict page."
_KINDS = {name: kind for kind, name in TESTS.items()}
_TAGGED = {"date": datetime.date.fromisoformat, "datetime": datetime.datetime.fromisoformat, "float": float}
_TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}


def tree_from_json(source: str | bytes) -> Tree:
    try:
        document = json.loads(source)
    except (ValueError, RecursionError) as problem:
        raise InputError(f"This file is not JSON, or it was cut short. {_REMEDY}") from problem
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"This JSON file is not a tree saved by Splitscope. {_REMEDY}")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"This tree was saved by a newer Splitscope, in format version {version}; this one reads up to version "
            f"{VERSION}. Update Splitscope to open it."
        )
    with _reading("its opening lines"):
        _require(_field(document, "version", int) == 1, "there is no such version")
        columns, entries = _field(document, "columns", list), _field(document, "nodes", list)
    with _reading("its columns or target"):
        schema = _schema(columns, _field(document, "target", dict))
    with _reading("its settings"):
        settings = _settings(_field(document, "settings", dict), schema)
    return _Assembly(schema, entries).tree(settings)


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError) as problem:
        cause = str(problem).partition(". ")[0].rstrip(".")[:200]
        raise InputError(f"This tree file is damaged in {place}: {cause}. {_REMEDY}") from problem


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _field(entry: Any, name: str, expected: type | None = None) -> Any:
    if not isinstance(entry, dict) or name not in entry:
        raise ValueError(f"“{name}” is missing")
    if expected and type(entry[name]) is not expected:
        raise ValueError(f"“{name}” is not {_TYPE_NAMES[expected]}")
    return _value(entry[name]) if expected is str else entry[name]


def _choice(entry: Any, name: str, choices: Any) -> Any:
    value = _field(entry, name, str)
    if value not in choices:
        raise ValueError(f"there is no {name} “{value}”")
    return value


def _number(value: Any, name: str, least: float = 0.0) -> float:
    if type(value) not in (int, float) or not (math.isfinite(value) and value >= least):
        raise ValueError(f"“{name}” is not a number in its range")
    return float(value)


def _value(value: Any) -> Any:
    if isinstance(value, dict) and len(value) == 1:
        [(tag, text)] = value.items()
        value = _TAGGED[tag](text) if tag in _TAGGED and isinstance(text, str) else None
    _require(isinstance(value, str | int | float | datetime.date) and value == value, "a value cannot be read")
    if isinstance(value, str):
        value.encode()  # JSON can spell half a character, which nothing can show.
    return value


def _distinct(entries: list[Any], what: str) -> tuple[Any, ...]:
    values = [pd.Timestamp(value) if isinstance(value, datetime.datetime) else value for value in map(_value, entries)]
    _require(len(set(values)) == len(values), f"a {what} is listed twice")
    return tuple(values)


def _codes(values: Sequence[Any]) -> dict[Any, int]:
    return {value: code for code, value in enumerate(values)}


def _schema(entries: list[Any], target: dict[str, Any]) -> Schema:
    columns = tuple(map(_column, entries))
    _require(_distinct([column.name for column in columns], "column"), "there is no column")
    name, task = _field(target, "name", str), _choice(target, "task", get_args(Task))
    if task == "regression":
        return Schema(columns, name, task)
    classes = _distinct(_field(target, "classes", list), "class")
    _require(0 < len(classes) <= MAX_CLASSES, f"there must be 1 to {MAX_CLASSES} classes")
    return Schema(columns, name, task, classes)


def _column(entry: Any) -> Column:
    name, kind = _field(entry, "name", str), _choice(entry, "kind", get_args(Kind))
    if kind != "category":
        return Column(name, kind)
    levels = _distinct(_field(entry, "levels", list), "level")
    spellings = {
        _value(text): to if to is None else _value(to) for text, to in _field(entry, "spellings", dict).items()
    }
    known = {*levels, None}
    _require(known.issuperset(spellings.values()) and known.isdisjoint(spellings), "a spelling fits no level")
    return Column(name, kind, levels, spellings)


def _settings(entry: dict[str, Any], schema: Schema) -> TreeSettings:
    criterion = _field(entry, "criterion", str)
    _require((criterion == "variance") == schema.is_regression, "the criterion does not fit the target")
    multiway, order = _field(entry, "multiway", bool), _field(entry, "order", str)
    return TreeSettings(criterion, multiway, order, _field(entry, "max_depth"), _field(entry, "min_leaf", int))


class _Assembly:
    """Turns the file's nodes into a tree's arrays, breadth first."""

    def __init__(self, schema: Schema, entries: list[Any]) -> None:
        self._schema, self._class_codes, self._column_codes = schema, _codes(schema.classes), _codes(schema.names)
        self._level_codes = [_codes(column.levels) for column in schema.columns]
        with _reading("its nodes"):
            self._unreached = {_field(entry, "id", int): entry for entry in entries}
            _require(len(self._unreached) == len(entries), "two have the same id")
            _require(0 in self._unreached, "the root, whose id is 0, is missing")
            _require(len(entries) * len(schema.classes) <= MAX_CELLS, "there are too many")
        self._nodes, self._counts = np.zeros(len(entries), NODE), np.zeros((len(entries), len(schema.classes)))
        self._answers = np.zeros(len(entries), float if schema.is_regression else np.intp)
        self._routes: list[tuple[int, int]] = []
        self._reached = [self._unreached.pop(0)]

    def tree(self, settings: TreeSettings) -> Tree:
        nodes = self._nodes
        nodes["parent"][0] = -1
        for index, entry in enumerate(self._reached):
            with _reading(f"node {entry['id']}"):
                self._describe(index, entry)
                if "split" in entry:
                    self._split(index, entry["split"])
        with _reading("its nodes"):
            _require(not self._unreached, "some hang from no split")
            splits = nodes["kind"] != LEAF
            for amount in (nodes["rows"], nodes["weight"]):
                below = np.bincount(nodes["parent"][1:], amount[1:], len(nodes))
                _require(np.allclose(below[splits], amount[splits], 1e-9, 0), "a split's children do not hold its rows")
        routes = np.array(self._routes, np.int32).reshape(-1, 2)
        return Tree(self._schema, settings, nodes, routes, self._counts, self._answers)

    def _describe(self, index: int, entry: dict[str, Any]) -> None:
        node, rows, prediction = self._nodes[index], _field(entry, "rows", int), _field(entry, "prediction")
        weight = _number(entry.get("weight", rows), "weight")
        _require(0 < rows < 2**31 and weight > 0, "it has no rows, or too many")
        node["rows"], node["weight"], node["forced"] = rows, weight, entry.get("steered") is True
        node["impurity"] = _number(_field(entry, "impurity"), "impurity")
        if self._schema.is_regression:
            node["mean"] = self._answers[index] = _number(prediction, "prediction", -math.inf)
            return
        counts = [_number(count, "counts") for count in _field(entry, "counts", list)]
        _require(len(counts) == len(self._class_codes), "it needs one count for each class")
        _require(math.isclose(sum(counts), weight), "its counts do not add up to its rows")
        _require(_value(prediction) in self._class_codes, "its prediction is none of the classes")
        self._counts[index], self._answers[index] = counts, self._class_codes[_value(prediction)]

    def _split(self, index: int, split: Any) -> None:
        node, children = self._nodes[index], _field(split, "children", list)
        kind, position = (
            _KINDS[_choice(split, "test", _KINDS)],
            self._column_codes[_choice(split, "column", self._column_codes)],
        )
        column = self._schema.columns[position]
        _require(len(children) == 2 or (len(children) > 2 and kind == MULTIWAY), "it has the wrong number of children")
        _require(
            kind == BLANKNESS or (kind == THRESHOLD) != (column.kind == "category"), "its test does not fit its column"
        )
        node["kind"], node["column"], node["splittable"] = kind, position, True
        node["score"], node["saw_blank"] = _number(_field(split, "score"), "score"), _field(split, "saw_blank", bool)
        self._adopt(index, children)

        def branch(name: str) -> int:
            child = _field(split, name)
            _require(child in children or (child is None and kind == MULTIWAY), f"“{name}” is none of its children")
            return STAY if child is None else children.index(child)

        node["blank_branch"] = branch("blank_to")
        if kind == THRESHOLD:
            node["threshold"] = _threshold(column, _value(_field(split, "threshold")))
        elif kind == BLANKNESS:
            _require(node["blank_branch"] == 1, "blanks must go to its second child")
        else:
            node["unseen_branch"] = branch("unseen_to")
            _require(kind == SUBSET or node["unseen_branch"] == STAY, "“unseen_to” must be null in a multiway split")
            self._route(node, _field(split, "levels", list))

    def _adopt(self, index: int, children: list[Any]) -> None:
        first = len(self._reached)
        for child in children:
            _require(type(child) is int and child in self._unreached, "a child is missing, or has two parents")
            self._reached.append(self._unreached.pop(child))
        node, below = self._nodes[index], self._nodes[first : len(self._reached)]
        node["first_child"], node["children"] = first, len(children)
        below["parent"], below["depth"] = index, node["depth"] + 1

    def _route(self, node: Any, groups: list[Any]) -> None:
        codes, branches = self._level_codes[node["column"]], {}
        _require(len(groups) == node["children"], "it needs one list of levels for each child")
        for branch, group in enumerate(groups):
            only_blanks = node["kind"] == MULTIWAY and branch == node["blank_branch"]
            _require(isinstance(group, list) and (group or only_blanks), "a child has no levels")
            for level in map(_value, group):
                _require(level in codes and codes[level] not in branches, "a level is unknown, or listed twice")
                branches[codes[level]] = branch
        node["route_start"], node["route_count"] = len(self._routes), len(branches)
        self._routes += sorted(branches.items())


def _threshold(column: Column, cut: Any) -> float:
    if column.kind == "number":
        _require(type(cut) in (int, float), "its threshold is not a number")
        return float(cut)
    _require(isinstance(cut, datetime.datetime) and cut.tzinfo is None, "its threshold is not a local date and time")
    return float((cut - EPOCH) // datetime.timedelta(microseconds=1))
