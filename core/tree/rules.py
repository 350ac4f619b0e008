"""What a split asks of a row: exactly, for exports, and in words."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core import wording
from core.data.schema import Column, Schema
from core.tree.nodes import BLANKNESS, LEAF, THRESHOLD
from core.tree.tree import Tree


def value_text(column: Column, value: float) -> str:
    """A threshold or an encoded value, as it is applied."""
    if np.isnan(value):
        return "blank"
    if column.kind == "category":
        return wording.label(column.levels[int(value)])
    return wording.moment(value) if column.kind == "date" else wording.exact(value)


@dataclass(frozen=True)
class Condition:
    """The values of one column that pass. The fields are exact; the words name only what training rows showed."""

    column: Column
    filled: bool = True
    """Whether any value but a blank can pass."""
    blank: bool = False
    low: float | None = None
    """Values from here up pass."""
    high: float | None = None
    """Values below this pass."""
    allowed: frozenset[int] | None = None
    """Where given, only these levels pass; otherwise all but the `barred` ones, unseen levels too."""
    barred: frozenset[int] = frozenset()
    seen_levels: tuple[int, ...] = ()
    seen_blank: bool = False

    def narrowed_by(self, deeper: "Condition") -> "Condition":
        """Both conditions at once."""
        lows, highs = (
            [c for c in pair if c is not None] for pair in ((self.low, deeper.low), (self.high, deeper.high))
        )
        sets = [levels for levels in (self.allowed, deeper.allowed) if levels is not None]
        barred = self.barred | deeper.barred
        return Condition(
            self.column,
            filled=self.filled and deeper.filled,
            blank=self.blank and deeper.blank,
            low=max(lows, default=None),
            high=min(highs, default=None),
            allowed=frozenset.intersection(*sets) - barred if sets else None,
            barred=frozenset() if sets else barred,
            seen_levels=deeper.seen_levels or self.seen_levels,
            seen_blank=self.seen_blank and deeper.seen_blank,
        )

    def branch_text(self, most_levels: int | None = 3) -> str:
        """Without the column's name: "< 9.5 or blank", "female"."""
        if not self.filled:
            return "blank"
        blanks = ["blank"] if self.seen_blank else []
        if self.seen_levels:
            names = [value_text(self.column, level) for level in self.seen_levels]
            return wording.listing([*blanks, *names] if len(names) > 3 else [*names, *blanks], "or", most_levels)
        signs = ("from", "before") if self.column.kind == "date" else ("≥", "<")
        limits = zip(signs, (self.low, self.high), strict=True)
        bounds = " and ".join(f"{sign} {value_text(self.column, cut)}" for sign, cut in limits if cut is not None)
        return " or ".join([bounds, *blanks]) if bounds else "filled in"

    def text(self, most_levels: int | None = 6) -> str:
        """With the column's name: "age < 9.5 or blank", "sex is female"."""
        words = self.branch_text(most_levels)
        is_comparison = self.filled and self.column.kind == "number" and (self.low, self.high) != (None, None)
        return f"{self.column.name} {words}" if is_comparison else f"{self.column.name} is {words}"


def split_conditions(schema: Schema, node: Any, routes: np.ndarray) -> list[Condition]:
    """The condition on each branch of a node record."""
    column, kind = schema.columns[node["column"]], node["kind"]
    if kind == THRESHOLD:
        cut = float(node["threshold"])
        conditions = [Condition(column, high=cut), Condition(column, low=cut)]
    elif kind == BLANKNESS:
        conditions = [Condition(column), Condition(column, filled=False)]
    else:
        pairs = routes[node["route_start"] : node["route_start"] + node["route_count"]].tolist()
        groups: list[list[int]] = [[] for _ in range(node["children"])]
        for level, branch in pairs:
            groups[branch].append(level)
        conditions = [
            Condition(column, barred=frozenset(level for level, to in pairs if to != branch), seen_levels=tuple(levels))
            if branch == node["unseen_branch"]
            else Condition(column, filled=bool(levels), allowed=frozenset(levels), seen_levels=tuple(levels))
            for branch, levels in enumerate(groups)
        ]
    if conditions and (branch := node["blank_branch"]) >= 0:
        conditions[branch] = replace(conditions[branch], blank=True, seen_blank=bool(node["saw_blank"]))
    return conditions


def branch_conditions(tree: Tree, node: int) -> list[Condition]:
    return split_conditions(tree.schema, tree.nodes[node], tree.routes)


def _with(conditions: dict[str, Condition], deeper: Condition) -> dict[str, Condition]:
    name = deeper.column.name
    return conditions | {name: conditions[name].narrowed_by(deeper) if name in conditions else deeper}


def path_conditions(tree: Tree, node: int) -> list[Condition]:
    """What a row must meet to reach `node`: one merged condition a column."""
    merged: dict[str, Condition] = {}
    for step in tree.lineage(node)[1:]:
        merged = _with(merged, branch_conditions(tree, tree.nodes[step]["parent"])[tree.branch_of(step)])
    return list(merged.values())


def node_rules(tree: Tree) -> dict[int, list[Condition]]:
    """Every node's merged conditions, from left to right, each node before those below it."""
    rules = {}
    waiting: list[tuple[int, dict[str, Condition]]] = [(0, {})]
    while waiting:
        node, merged = waiting.pop()
        rules[node] = list(merged.values())
        branches = zip(tree.children(node), branch_conditions(tree, node), strict=True)
        waiting.extend(reversed([(child, _with(merged, condition)) for child, condition in branches]))
    return rules


def leaf_rules(tree: Tree) -> dict[int, list[Condition]]:
    """Every leaf's merged conditions, from left to right."""
    return {node: rule for node, rule in node_rules(tree).items() if tree.nodes[node]["kind"] == LEAF}


def rule_text(conditions: list[Condition], most_levels: int | None = 6) -> str:
    return "; ".join(condition.text(most_levels) for condition in conditions) or "all rows"


def answer_text(tree: Tree, node: int) -> str:
    answer = tree.answers[node]
    return wording.rounded(answer) if tree.schema.is_regression else wording.label(tree.schema.classes[answer])
