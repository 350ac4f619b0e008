"""Watch a tree grow, see why each split is made, and argue with it."""

import streamlit as st

from pages.parts import ui, view, workspace
from pages.parts.current_tree import Grown, current_tree
from pages.parts.grow import course, cuts, header, where
from pages.parts.grow.focus import FOLLOWERS, PLAYER, current_focus, remember, take_place
from pages.parts.grow.guess import ask_about, guess
from pages.parts.grow.prune import prune
from pages.parts.grow.steer import steer
from pages.parts.grow.why import why
from pages.parts.player import Place, tree_player

HEIGHT = "clamp(480px, min(100vh - 206px, 66vw), 820px)"
SIDE = {"Why": why, "Steer": steer, "Prune": prune, "Guess first": guess}
BELOW = {
    "Other cuts": cuts.other_cuts,
    "The sum in full": course.sum_in_full,
    "How it is going": course.how_it_is_going,
    "Where": where.where,
    "Rows": where.node_rows,
    "Stability": course.stability,
}


def is_guessing() -> bool:
    return view.read("side", "Why") == "Guess first"


@ui.fragment("side")
def side(grown: Grown) -> None:
    focus, was_guessing = current_focus(grown), is_guessing()

    def changed() -> None:
        if is_guessing():
            ask_about(grown, focus.step if 1 < focus.step < len(grown.tree.split_order) else 0)
        if was_guessing:
            st.rerun()

    name, tab = view.tabs("side", list(SIDE), then=changed)
    with tab:
        SIDE[name](focus)


@ui.fragment("below")
def below(grown: Grown) -> None:
    if is_guessing():
        st.caption("The charts would give the answer away. They return when you leave “Guess first”.")
        return
    name, tab = view.tabs("tab", list(BELOW))
    with tab:
        BELOW[name](current_focus(grown))


def follow(place: Place) -> None:
    remember(place)
    st.rerun(FOLLOWERS)


finding_place, depth_place, more_place = st.columns([4.3, 1.35, 1.15], gap="medium", vertical_alignment="center")
with finding_place:
    grown = current_tree()
    if is_guessing():
        ui.finding("Which split would you make next? Pick one on the right, then see how close you came.")
    else:
        header.finding(grown)
with depth_place:
    header.depth_slider(grown.tree)
with more_place, st.container(gap="xsmall"):
    header.other_settings(grown.tree)
with st.container():
    workspace.model_notices()
take_place(grown)
player_place, side_place = st.columns([2.5, 1])
with player_place:
    tree_player(PLAYER, grown.tree, grown.key, height=HEIGHT, on_move=follow)
with side_place, st.container(key="side"):
    side(grown)
below(grown)
