"""Beside the player: take over a node, and see what that costs or wins."""

import datetime

import numpy as np
import pandas as pd
import streamlit as st

from core import evidence, wording
from core.tree.narration import amount_text, impurity_name
from core.tree.nodes import MULTIWAY, THRESHOLD
from core.tree.rules import branch_conditions, value_text
from core.tree.settings import ForcedSplit, ForcedSplits
from core.tree.steering import taken_over, to_lists
from pages.parts import view, workspace
from pages.parts.cache import cached
from pages.parts.current_tree import Grown, unpruned_tree
from pages.parts.grow.focus import Focus, remaining_impurity
from pages.parts.grow.why import ranked_columns
from pages.parts.text import escape

_MOST_UNDOS = 50


def undoable_settings() -> dict[str, str | None]:
    """The steering, and all that decides which nodes it speaks of."""
    return view.snapshot("steer", "prune", "criterion", "multiway", "leaf")


def _allow_undo(before: dict[str, str | None]) -> None:
    st.session_state[view.UNDOS] = [*st.session_state.get(view.UNDOS, []), before][-_MOST_UNDOS:]


def set_aside(before: dict[str, str | None]) -> None:
    """For the callback of a setting that makes other nodes. `before` is what `undoable_settings` was."""
    if view.read("steer", []):
        _allow_undo(before)
        st.toast("This tree is not steered. **Undo**, under Steer, brings yours back.", icon=":material/undo:")
    workspace.forget_node_choices()


def _regrow(focus: Focus) -> None:
    st.session_state["steered path"] = focus.tree.path_to(focus.node)
    st.rerun()


def _steer_to(focus: Focus, forced: ForcedSplits) -> None:
    _allow_undo(undoable_settings())
    view.write("steer", to_lists(forced))
    view.forget("prune")
    _regrow(focus)


def _undo(focus: Focus) -> None:
    view.restore(st.session_state[view.UNDOS].pop())
    _regrow(focus)


def take_over(focus: Focus, choice: ForcedSplit) -> None:
    """For a callback."""
    _steer_to(focus, taken_over(focus.grown.forced, focus.tree.path_to(focus.node), choice))


def _refuse(message: str) -> None:
    st.session_state["steer refusal"] = message


def _threshold(focus: Focus, column: int, key: str) -> None:
    described, now = focus.tree.schema.columns[column], float(focus.tree.nodes[focus.node]["threshold"])

    def typed() -> None:
        cut = float(described.encode(pd.Series([st.session_state[key]]))[0])
        x = focus.train.values[column].take(focus.rows())
        if np.nanmin(x) < cut <= np.nanmax(x):
            take_over(focus, ForcedSplit(column, cut))
        low, high = value_text(described, np.nanmin(x)), value_text(described, np.nanmax(x))
        _refuse(f"That leaves one side empty. These rows run from {low} to {high}.")

    label = (
        f"Left side: {escape(wording.clipped(described.name, 20))} {'before' if described.kind == 'date' else 'below'}"
    )
    if described.kind == "date":
        day = np.datetime64(int(now), "us").item().date()
        st.date_input(label, day, datetime.date.min, datetime.date.max, key=key, on_change=typed, format="YYYY-MM-DD")
    else:
        st.number_input(label, value=now, step=1.0, format="%g", key=key, on_change=typed)


def _levels(focus: Focus, column: int, key: str) -> None:
    described = focus.tree.schema.columns[column]
    present = [code for code in focus.levels(column) if code < len(described.levels)]

    def chosen() -> None:
        if 0 < len(st.session_state[key]) < len(present):
            take_over(focus, ForcedSplit(column, left_levels=frozenset(st.session_state[key])))
        _refuse("Each side needs at least one category.")

    name, is_multiway = escape(wording.clipped(described.name, 20)), focus.tree.nodes[focus.node]["kind"] == MULTIWAY
    st.multiselect(
        f"Or split {name} in two, with on the left" if is_multiway else f"Left side: {name} is",
        present,
        () if is_multiway else branch_conditions(focus.tree, focus.node)[0].seen_levels,
        format_func=lambda code: value_text(described, code),
        key=key,
        on_change=chosen,
    )


def _against_greedy(grown: Grown) -> None:
    problem, regression, settings = grown.problem, grown.tree.schema.is_regression, grown.tree.settings
    rivals = (grown, unpruned_tree({}))

    def compare() -> str:
        impurities = [amount_text(settings, remaining_impurity(rival)[-1]) for rival in rivals]
        lines = [
            "| | Yours | Greedy |",
            "|-|-:|-:|",
            f"| Leaves | {rivals[0].tree.leaf_count:,} | {rivals[1].tree.leaf_count:,} |",
        ]
        lines.append(f"| {impurity_name(settings).capitalize()} left | {' | '.join(impurities)} |")
        verdict = ""
        for name, rows in (("Training", problem.train), ("Test", problem.test)):
            if len(rows):
                ours, theirs = (evidence.losses(r.tree.answer(rows.values), rows.target, regression) for r in rivals)
                errors = [evidence.estimate(losses, regression).text for losses in (ours, theirs)]
                lines.append(f"| {name} {evidence.error_name(regression)} | {' | '.join(errors)} |")
        if len(problem.test):
            outcome = ("yours is really better", "the difference is within noise", "the greedy tree is really better")
            winner = evidence.compare(ours, theirs, regression)
            verdict = f":small[On {wording.count(len(ours), 'test row')}, {outcome[winner + 1]}.]"
        return "\n".join([*lines, "", verdict])

    with st.container(key="against-greedy"):
        st.markdown(cached("against greedy", grown.key, compare))


def steer(focus: Focus) -> None:
    grown, column = focus.grown, focus.split_column
    key = f"steer-{hash(grown.key)}-{focus.node}"
    st.caption(f"{focus.place_text}. Click a column to split on it instead.")
    ranked_columns(focus, f"{key}-gains", lambda picked: take_over(focus, ForcedSplit(picked)))
    if column is not None and focus.tree.nodes[focus.node]["kind"] == THRESHOLD:
        _threshold(focus, column, key)
    elif column is not None and focus.tree.schema.columns[column].kind == "category":
        _levels(focus, column, key)
    if refusal := st.session_state.pop("steer refusal", None):
        st.warning(escape(refusal))
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Make a leaf", on_click=take_over, args=(focus, ForcedSplit()), disabled=column is None)
        st.button("Undo", on_click=_undo, args=(focus,), disabled=not st.session_state.get(view.UNDOS))
        st.button("Reset", on_click=_steer_to, args=(focus, {}), disabled=not grown.forced)
    if grown.forced:
        _against_greedy(grown)
