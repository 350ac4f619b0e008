"""The node that the player is on, and the cached facts about it and its tree."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import streamlit as st

from core import evidence, wording
from core.data.dataset import Dataset
from core.tree import explain, history
from core.tree.nodes import LEAF
from core.tree.rules import path_conditions, rule_text
from core.tree.tree import Tree
from pages.parts import view, workspace
from pages.parts.cache import cached
from pages.parts.current_tree import Grown
from pages.parts.player import Place, cue_player, place_of
from pages.parts.text import escape

Value = TypeVar("Value")

PLAYER = "grow"
FOLLOWERS = ["side", "below"]
"""The fragments that follow the player."""


@dataclass(frozen=True)
class Focus:
    grown: Grown
    step: int
    node: int

    @property
    def tree(self) -> Tree:
        return self.grown.tree

    @property
    def train(self) -> Dataset:
        return self.grown.problem.train

    @property
    def split_column(self) -> int | None:
        record = self.tree.nodes[self.node]
        return None if record["kind"] == LEAF else int(record["column"])

    @property
    def place_text(self) -> str:
        """Markdown: "627 rows where sex is male"."""
        rows = wording.count(self.tree.nodes[self.node]["rows"], "training row")
        rule = wording.clipped(rule_text(path_conditions(self.tree, self.node), 2), 110)
        return f"{rows} where {escape(rule)}" if self.node else f"All {rows}"

    def cached(self, shelf: str, key: Hashable, build: Callable[[], Value], keep: int = 16) -> Value:
        return cached(shelf, (self.grown.key, self.node, key), build, keep=keep)

    def rows(self) -> np.ndarray:
        def find() -> np.ndarray:
            ends = cached("ends", self.grown.key, lambda: self.tree.apply(self.train.values))
            return explain.rows_reaching(self.tree, self.node, ends)

        return self.cached("node rows", None, find if self.node else lambda: np.arange(len(self.train)), keep=3)

    def bests(self) -> list[explain.ColumnBest]:
        return self.cached(
            "bests", None, lambda: explain.best_by_column(self.train, self.tree.settings, self.rows()), 64
        )

    def best_in(self, column: int) -> explain.ColumnBest:
        return next(best for best in self.bests() if best.column == column)

    def curve(self, column: int) -> explain.GainCurve | None:
        if self.tree.schema.columns[column].kind == "category":
            return None
        return self.cached(
            "curve", column, lambda: explain.gain_curve(self.train, self.tree.settings, self.rows(), column)
        )

    def levels(self, column: int) -> dict[int, explain.Group]:
        return self.cached(
            "levels", column, lambda: explain.level_groups(self.train, self.tree.settings, self.rows(), column)
        )


def current_focus(grown: Grown) -> Focus:
    place = place_of(PLAYER)
    assert place is not None
    return Focus(grown, place.step, place.node(grown.tree))


def remember(place: Place) -> None:
    # Each change of the URL is an entry in the browser's history, so the steps of a playing tree stay out of it.
    if not place.playing:
        view.write("step", place.step)
    view.forget("column", "cut", "node")
    if place.chosen is not None:
        view.write("node", place.chosen)


def take_place(grown: Grown) -> None:
    """A new subject opens at its first split, or where a link says. After a change of setting, the whole tree shows."""
    space, tree, place = workspace.current(), grown.tree, place_of(PLAYER)
    if place and place.tree_key == grown.key:
        return
    splits = len(tree.split_order)
    subject = (space.source.name if space.source.example else space.source.key, space.target)
    if place and st.session_state.get("grow subject") == subject:
        remember(cue_player(PLAYER, grown.key, splits, tree.node_at(st.session_state.pop("steered path", ()))))
    else:
        node = view.read("node", -1, range(len(tree.nodes)))
        cue_player(PLAYER, grown.key, view.read("step", min(1, splits), range(splits + 1)), node if node >= 0 else None)
    st.session_state["grow subject"] = subject


def remaining_impurity(grown: Grown) -> np.ndarray:
    return cached("impurity course", grown.key, lambda: history.impurity_by_step(grown.tree))


def judged_on(grown: Grown) -> tuple[str, evidence.Estimate]:
    """The tree's error on the test rows or, without any, on the training rows; and which of the two they are."""
    problem, regression = grown.problem, grown.tree.schema.is_regression
    name, rows = ("test", problem.test) if len(problem.test) else ("training", problem.train)

    def measure() -> evidence.Estimate:
        return evidence.estimate(evidence.losses(grown.tree.answer(rows.values), rows.target, regression), regression)

    return name, cached("tree error", grown.key, measure, keep=4)
