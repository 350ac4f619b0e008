"""The Grow page's finding and settings."""

from functools import partial

import streamlit as st

from core import wording
from core.tree.rules import answer_text
from core.tree.tree import Tree
from pages.parts import current_tree, ui, view
from pages.parts.current_tree import Grown
from pages.parts.grow import steer
from pages.parts.grow.focus import judged_on
from pages.parts.text import bold

_NO_LIMIT = "any"


def finding(grown: Grown) -> None:
    tree, (name, error) = grown.tree, judged_on(grown)
    target, rows = bold(wording.clipped(tree.schema.target, 30)), wording.count(error.rows, f"{name} row")
    if len(tree.split_order):
        first = bold(wording.clipped(tree.schema.columns[tree.nodes[0]["column"]].name, 30))
        splits = wording.count(len(tree.split_order), "split")
        lead = f"To predict {target}, the tree asks about {first} first. After {splits}"
    elif tree.nodes[0]["impurity"] == 0:
        ui.finding(
            f"Every training row has {target} = {bold(wording.clipped(answer_text(tree, 0), 30))}, so there is "
            "nothing to split. Pick a target with at least two values."
        )
        return
    else:
        lead = f"The tree makes no split. Always answering {bold(wording.clipped(answer_text(tree, 0), 30))},"
    if error.regression:
        result = f"it misses {rows} by {bold(error.text)} :small[(RMSE; 95% interval {error.interval_text})]"
    else:
        result = f"it gets {bold(error.text)} of {rows} wrong :small[(95% interval {error.interval_text})]"
    ui.finding(f"{lead} {result}.")


def depth_slider(tree: Tree) -> None:
    def moved() -> None:
        view.write("pure", view.read("depth", "") == _NO_LIMIT)
        view.forget("prune")

    stops = [*current_tree.DEPTHS, _NO_LIMIT]
    view.bind(st.select_slider, "Depth", "depth", tree.settings.max_depth or _NO_LIMIT, stops, then=moved)


def other_settings(tree: Tree) -> None:
    chosen, anew = tree.settings, partial(steer.set_aside, steer.undoable_settings())
    view.toggle("Grow until pure", "pure", chosen.max_depth is None, then=lambda: view.forget("prune"))
    with st.popover("More", icon=":material/tune:", width="stretch"):
        if not tree.schema.is_regression:
            view.pick(
                st.segmented_control,
                "Criterion",
                "criterion",
                list(current_tree.CRITERIA),
                "entropy",
                then=anew,
                format_func=current_tree.CRITERIA.get,
                required=True,
                help="Entropy and Gini both measure how mixed the classes are. Gain ratio divides the gain by "
                "the entropy of the branch sizes, so that many small branches count for less.",
            )
        view.pick(
            st.segmented_control,
            "Categories split",
            "multiway",
            [False, True],
            chosen.multiway,
            then=anew,
            format_func=lambda multiway: "One branch each (ID3)" if multiway else "In two",
            required=True,
        )
        view.pick(
            st.segmented_control,
            "Order of growth",
            "order",
            list(current_tree.ORDERS),
            "best",
            format_func=current_tree.ORDERS.get,
            required=True,
            help="The finished tree is the same. Best first takes the split that helps most at each step.",
        )
        view.pick(st.select_slider, "Fewest rows in a leaf", "leaf", current_tree.LEAF_SIZES, 1, then=anew)
