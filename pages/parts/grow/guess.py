"""Beside the player: guess the next split before it is shown."""

from dataclasses import replace

import streamlit as st

from core import wording
from core.charts.sums import groups_html
from core.tree.explain import group_of
from core.tree.narration import amount_text, impurity_unit, score_name
from core.tree.rules import value_text
from core.tree.search import TIE_TOLERANCE
from pages.parts.current_tree import Grown
from pages.parts.grow.focus import PLAYER, Focus, remember
from pages.parts.player import cue_player
from pages.parts.text import bold, escape


def ask_about(grown: Grown, step: int) -> None:
    """For a callback: stand before split `step + 1`, with its node lit."""
    order = grown.tree.split_order
    remember(cue_player(PLAYER, grown.key, step, int(order[step]) if step < len(order) else None))
    st.rerun()


def _reveal(focus: Focus, rule: str, score: float) -> None:
    settings, best = focus.tree.settings, focus.bests()[0]
    short = best.score - score
    unit = "" if settings.criterion == "gain_ratio" else impurity_unit(settings)
    verdict = f"{bold(wording.clipped(rule, 60))} has a {score_name(settings)} of {amount_text(settings, score)}{unit}"
    is_best = short <= TIE_TOLERANCE * focus.tree.nodes[focus.node]["impurity"]
    if is_best:
        verdict = f"Right! {verdict}, and nothing beats that."
    else:
        gap = amount_text(settings, short) if short >= 0.001 else f"{short:.1g}"
        verdict += f": **{gap}{unit} short** of the best, {escape(wording.clipped(best.rule, 60))}."
    st.session_state["guess"] = focus.grown.key, focus.step + 1, is_best, verdict
    ask_about(focus.grown, focus.step + 1)


def guess(focus: Focus) -> None:
    tree, order = focus.tree, focus.tree.split_order
    tree_key, step, is_best, verdict = st.session_state.get("guess", (None, 0, False, ""))
    with st.container():
        if (tree_key, step) == (focus.grown.key, focus.step):
            (st.success if is_best else st.info)(verdict)
    if focus.step == len(order):
        st.caption("The tree is finished.")
        st.button("Start again", on_click=ask_about, args=(focus.grown, 0), disabled=not len(order))
        return
    focus = replace(focus, node=int(order[focus.step]))
    key = f"guess-{hash(focus.grown.key)}-{focus.node}"
    st.markdown(f"**How would you make split {focus.step + 1}?**")
    st.caption(focus.place_text)
    st.html(groups_html(tree.schema, tree.settings, [group_of(tree, focus.node, "These rows")]))
    able = sorted(best.column for best in focus.bests() if best.conditions)
    column = st.selectbox("Your column", able, None, lambda at: tree.schema.columns[at].name, key=key)
    if column is None:
        return
    rule, score = focus.best_in(column).rule, focus.best_in(column).score
    if curve := focus.curve(column):
        cut = 0
        if len(curve.sums) > 1:
            cut = st.select_slider(
                "Your cut",
                range(len(curve.sums)),
                len(curve.sums) // 2,
                lambda at: value_text(tree.schema.columns[column], curve.thresholds[at]),
                key=f"{key}-{column}",
            )
        rule, score = curve.sums[cut].children[0].name, curve.scores[cut]
    st.button("Reveal", type="primary", width="stretch", on_click=_reveal, args=(focus, rule, score))
