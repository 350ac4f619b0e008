"""One row, picked or typed: its prediction, its lit path and its reasons."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from core import wording
from core.errors import InputError
from core.tree.new_rows import target_column
from core.tree.nodes import LEAF
from core.tree.reasons import cell_text, end_of, example_row, row_reasons
from core.tree.rules import answer_text
from core.tree.tree import Tree
from pages.parts import ui, view, workspace
from pages.parts.player import tree_player
from pages.parts.predict import typing_in
from pages.parts.predict.new_rows import scored_file
from pages.parts.predict.reasons_card import reasons_card
from pages.parts.predict.tree_in_use import Model
from pages.parts.text import bold, escape

_TYPED = "Type a row"
_HEIGHT = 470


class Rows(NamedTuple):
    values: np.ndarray
    truth: np.ndarray
    in_table: np.ndarray | None = None


def _rows_at_hand(model: Model) -> dict[str, Rows]:
    found = {}
    if problem := model.problem:
        name, dataset = ("Test row", problem.test) if len(problem.test) else ("Training row", problem.train)
        found[name] = Rows(
            dataset.values, dataset.target, problem.test_rows if len(problem.test) else problem.train_rows
        )
    # The tab that took the file says why it cannot be scored.
    with suppress(InputError):
        if scored := scored_file(model):
            found["New row"] = Rows(scored.values, scored.truth)
    return found


def _support(tree: Tree, end: int) -> str:
    rows = wording.count(tree.nodes[end]["rows"], "training row")
    if tree.nodes[end]["rows"] == 1:
        return "like the one training row"
    if tree.schema.is_regression:
        return f"the mean of the {rows}"
    share = tree.shares[end, tree.answers[end]]
    return f"like all {rows}" if share == 1 else f"like {escape(wording.percent(share, 0))} of the {rows}"


def _finding(tree: Tree, subject: str, end: int, truth: float) -> str:
    schema, place = tree.schema, "in its leaf" if tree.nodes[end]["kind"] == LEAF else "where it stops"
    target, answer = escape(wording.clipped(schema.target, 40)), bold(wording.clipped(answer_text(tree, end), 40))
    sentence = f"For {subject}, the tree predicts {target} = {answer}, {_support(tree, end)} {place}."
    if np.isnan(truth):
        return sentence
    if not schema.is_regression and truth == tree.answers[end]:
        return f"{sentence} That is right."
    actual = wording.rounded(truth) if schema.is_regression else cell_text(target_column(schema), truth)
    return f"{sentence} It was really {bold(wording.clipped(actual, 40))}."


@ui.fragment("one-row")
def draw(model: Model) -> None:
    tree, at_hand = model.tree, _rows_at_hand(model)
    finding, controls = st.columns([3, 2], vertical_alignment="center")
    with controls, st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        ways, way = [*at_hand, _TYPED], _TYPED
        if at_hand:
            style: dict[str, Any] = {"required": True, "label_visibility": "collapsed"}
            way = view.pick(st.segmented_control, "Which row", "row_from", ways, ways[0], **style)
        rows = at_hand.get(way if way != _TYPED else ways[0])
        numbers = range(1, len(rows.truth) + 1 if rows else 2)
        number = view.read("row", 1, numbers)
        if way != _TYPED:
            view.bind(
                st.number_input,
                "Row number",
                "row",
                number,
                1,
                numbers[-1],
                then=typing_in.start_afresh,
                width=130,
                label_visibility="collapsed",
            )
    with st.container():
        if model.problem:
            workspace.model_notices()
    row = rows.values[:, number - 1] if rows else example_row(tree)
    with st.container():
        if rows and way != _TYPED:
            subject, truth = f"{way.lower()} {number:,} of {numbers[-1]:,}", float(rows.truth[number - 1])
            if rows.in_table is not None and rows.in_table[number - 1] + 1 != number:
                subject += f" :small[(row {rows.in_table[number - 1] + 1:,} of the table)]"
        else:
            subject, truth, row = "this row", np.nan, typing_in.draw(model, row)
    end = end_of(tree, row)
    with finding:
        ui.finding(_finding(tree, subject, end, truth))

    picture, reasons = st.columns([7, 3])
    with picture:
        tree_player("predict", tree, model.key, height=f"{_HEIGHT}px", lit=end)
    reasons.html(reasons_card(tree, row_reasons(tree, row), end, _HEIGHT))
