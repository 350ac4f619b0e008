"""Controls and pictures that several of the page's views share."""

from collections.abc import Hashable
from pathlib import Path

import streamlit as st

from core.charts.ensembles_members import curves_chart, errors_text
from core.data.problem import Problem
from core.ensembles.comparison import BAGGING
from core.ensembles.curves import Curves
from core.ensembles.one_row import Row, row_at, row_text, telling_row
from core.tree.tree import Tree
from pages.parts import player, ui, view
from pages.parts.ensembles.contest import Contest
from pages.parts.text import escape

_MOST_NODES_OPEN_AT_ONCE = 1_000
_OPENING_SPLITS = 7


def choose_method(name: str, methods: list[str], explanations: dict[str, str]) -> str:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        method = view.pick(
            st.segmented_control, "Method", name, methods, methods[0], required=True, label_visibility="collapsed"
        )
        st.markdown(explanations[method], width="stretch")
    return method


def member_slider(label: str, name: str, size: int, default: int) -> int:
    """It stays in view while the pictures that it moves are scrolled."""
    if size == 1:
        return 1
    with st.container(key="member-slider", gap=None):
        st.html(Path(__file__).with_name("slider.css"))
        return view.slider(label, name, range(1, size + 1), min(default, size))


def error_curves(curves: Curves, number: int, counted: str, explanation: str, remark: str = "") -> None:
    st.markdown(f"**Error as {counted.lower()} are added**", help=explanation)
    ui.chart(curves_chart(curves, number, counted), f"Error on each set of rows, by number of {counted.lower()}")
    st.caption(escape(f"{errors_text(curves, number)}. {remark}"))


def usual_row(contest: Contest) -> int:
    model = contest.model(BAGGING)
    return contest.derived("row", BAGGING, "Finding a row", lambda progress: telling_row(model, contest.problem))


def choose_row(problem: Problem, usual: int) -> Row:
    """Any row of the table, counted from 1."""
    numbers = range(1, len(problem.frame) + 1)
    number = view.read("voted_row", usual + 1, numbers)
    row = row_at(problem, number - 1)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        view.bind(st.number_input, "Row of the table", "voted_row", number, 1, numbers[-1], width=150)
        st.caption(escape(row_text(problem, row)), width="stretch")
    return row


@ui.fragment("member-tree")
def member_tree(tree: Tree, key: Hashable) -> None:
    """A large tree takes a moment to send, which would slow the slider, so it opens on request."""
    if len(tree.nodes) <= _MOST_NODES_OPEN_AT_ONCE or view.toggle(
        f"Open its {tree.leaf_count:,} leaves in the player", "open_member"
    ):
        height = "340px" if tree.depth < 2 else "540px"
        player.tree_player("member", tree, key, height=height, opening_step=_OPENING_SPLITS if tree.depth <= 4 else 3)
