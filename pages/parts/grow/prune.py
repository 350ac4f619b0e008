"""Beside the player: cut the tree back along its cost-complexity path."""

import numpy as np
import streamlit as st

from core import evidence, wording
from core.charts.growth import course_chart
from core.tree.pruning import CrossValidation, cross_validated_alpha
from core.workers import Progress
from pages.parts import ui, view, workspace
from pages.parts.cache import computed, is_cached
from pages.parts.current_tree import path_of, pruning_position, unpruned_tree
from pages.parts.grow.focus import Focus

_MOST_STOPS = 150


def prune(focus: Focus) -> None:
    whole = unpruned_tree(focus.grown.forced)
    path, regression = path_of(whole), whole.tree.schema.is_regression
    if len(path.leaves) < 2:
        st.caption("This tree has no split to prune.")
        return
    position = pruning_position(whole)
    stops = len(path.leaves) - np.geomspace(1, len(path.leaves), _MOST_STOPS).round().astype(int)
    st.caption("Pruning takes back the splits that gained least for the leaves that they added.")
    view.bind(
        st.select_slider,
        "Leaves",
        "prune",
        int(path.leaves[position]),
        np.unique(path.leaves[[*stops, position]]).tolist(),
        then=st.rerun,
        format_func="{:,}".format,
        help=f"The cost-complexity path. Here a leaf must pay for itself with α = {path.alphas[position]:.3g}.",
    )
    asked = st.button("Pick by cross-validation", icon=":material/auto_awesome:", width="stretch")
    if not (asked or is_cached("cross-validation", whole.key)):
        if whole.tree.settings.max_depth is not None:
            st.caption("Pruning has most to do after “Grow until pure”.")
        return

    def validate(progress: Progress) -> CrossValidation:
        seed = workspace.current().seed
        return cross_validated_alpha(focus.train, whole.tree.settings, whole.forced, path, seed, progress)

    result = computed("cross-validation", whole.key, "Cross-validating", validate)
    best = int(path.leaves[result.position])
    if asked:
        view.write("prune", best)
        st.rerun()
    name = f"Cross-validated {evidence.error_name(regression)}"
    figure = course_chart(
        {name: result.errors[::-1]},
        len(path.leaves) - 1 - position,
        name,
        percent=not regression,
        height=210,
        x_title="Leaves",
        steps=path.leaves[::-1],
    )
    ui.chart(figure, f"{name} against the number of leaves")
    st.caption(
        f"With {wording.count(best, 'leaf', 'leaves')}, the tree is the smallest within one standard error of the "
        f"best, in {result.folds} folds of the training rows."
    )
