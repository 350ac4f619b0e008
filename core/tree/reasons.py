"""One row's way down a tree: why it turns as it does, and where it ends."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from core import wording
from core.data.schema import UNSEEN, Column
from core.errors import InputError
from core.tree.nodes import LEAF, THRESHOLD
from core.tree.rules import Condition, branch_conditions, value_text
from core.tree.tree import Tree

NEW_CATEGORY = "a new category"


class Reason(NamedTuple):
    """Reads as "age is 29", then "≥ 9.5"."""

    column: str
    value: str
    remark: str
    """The branch that the value takes; empty where that would only repeat it."""
    node: int
    """Where that leaves the row."""


def cell_text(column: Column, value: float) -> str:
    return NEW_CATEGORY if column.kind == "category" and value == UNSEEN else value_text(column, value)


def end_of(tree: Tree, row: np.ndarray) -> int:
    """The node at which one encoded row stops."""
    return int(tree.apply(row[:, None])[0])


def row_reasons(tree: Tree, row: np.ndarray) -> list[Reason]:
    """One reason for each split on the way; splits that follow one another in one column make one reason."""
    end = end_of(tree, row)
    turns: list[tuple[int, Condition, int]] = []
    for node in tree.lineage(end)[1:]:
        parent = int(tree.nodes[node]["parent"])
        position, condition = int(tree.nodes[parent]["column"]), branch_conditions(tree, parent)[tree.branch_of(node)]
        if turns and turns[-1][0] == position:
            condition = turns.pop()[1].narrowed_by(condition)
        turns.append((position, condition, node))
    reasons = [
        Reason(
            condition.column.name, cell_text(condition.column, row[position]), _remark(condition, row[position]), node
        )
        for position, condition, node in turns
    ]
    if tree.nodes[end]["kind"] != LEAF:
        position = tree.nodes[end]["column"]
        column = tree.schema.columns[position]
        reasons.append(Reason(column.name, cell_text(column, row[position]), "never seen here, so the tree stops", end))
    return reasons


def _remark(condition: Condition, value: float) -> str:
    is_blank, levels = math.isnan(value), condition.seen_levels
    if not (condition.seen_blank if is_blank else not levels or value in levels):
        return f"never seen here, so it takes the larger branch: {condition.branch_text()}"
    if not levels:
        return condition.branch_text() if condition.filled else ""
    others = [value_text(condition.column, level) for level in levels if level != value]
    others += ["blank"] * (condition.seen_blank and not is_blank)
    return f"grouped with {wording.listing(others, most=2)}" if others else ""


def example_row(tree: Tree) -> np.ndarray:
    """A row to start typing from where no rows are at hand: each column's first threshold, or its first level."""
    row = np.array([0.0 if column.levels else np.nan for column in tree.schema.columns])
    cuts = tree.nodes[tree.nodes["kind"] == THRESHOLD]
    columns, firsts = np.unique(cuts["column"], return_index=True)
    row[columns] = cuts["threshold"][firsts]
    return row


def typed_text(column: Column, value: float) -> str:
    """An encoded value as `typed_row` reads it back. A category is given by its code, as two may read alike."""
    if math.isnan(value):
        return ""
    return wording.exact(value) if column.kind == "category" else value_text(column, value)


def typed_row(tree: Tree, start: np.ndarray, typed: Mapping[str, str]) -> np.ndarray:
    """`start`, with what was typed for some columns in its place."""
    row = start.copy()
    for position, column in enumerate(tree.schema.columns):
        if column.name in typed:
            row[position] = _typed_value(column, typed[column.name].strip())
    return row


def _typed_value(column: Column, text: str) -> float:
    reader = Column(column.name, "number") if column.kind == "category" else column
    try:
        return float(reader.encode(pd.Series([text or None], dtype=object))[0])
    except InputError as refusal:
        like = "a date such as 2024-03-01" if column.kind == "date" else "a number such as 12.5"
        raise InputError(f"“{text}” does not fit “{column.name}”. Type {like}, or nothing for a blank.") from refusal
