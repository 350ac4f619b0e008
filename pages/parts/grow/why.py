"""Beside the player: why the node in focus splits as it does."""

from collections.abc import Callable

import streamlit as st

from core import wording
from core.charts import gains, sums
from core.charts.growth import course_chart
from core.tree.explain import group_of, split_sum
from core.tree.narration import amount_text, impurity_name, impurity_unit, score_name
from pages.parts import ui, view
from pages.parts.grow.focus import Focus, remaining_impurity
from pages.parts.text import escape

MEANINGS = {
    "entropy": "Entropy is how mixed the classes are, in bits: 0 when all rows agree, 1 for an even mix of two.",
    "Gini impurity": "Gini impurity is the chance that two rows drawn at random are of different classes.",
    "variance": "Variance is the mean squared distance of the rows' targets from their mean.",
}
_ROWS_IN_VIEW = 8


def ranked_columns(focus: Focus, key: str, on_pick: Callable[[int], None]) -> None:
    tree, bests = focus.tree, focus.bests()

    def picked() -> None:
        for point in st.session_state[key]["selection"]["pick"]:
            on_pick(int(point["column"]))

    if not bests[0].conditions:
        st.caption("No column can split these rows.")
        return
    scrolls = len(bests) > _ROWS_IN_VIEW
    height = gains.ROW_HEIGHT * _ROWS_IN_VIEW + 22
    with st.container(height=height, border=False, key="more-gains") if scrolls else st.container():
        figure = gains.gains_chart(tree.schema, tree.settings, bests, focus.split_column)
        ui.chart(figure, "Each column's best gain, ranked", key=key, on_select=picked)


def _explore(column: int) -> None:
    view.write("column", column)
    view.forget("cut", "tab")
    st.rerun("below")


def why(focus: Focus) -> None:
    tree, settings = focus.tree, focus.tree.settings
    measure = impurity_name(settings)
    if focus.split_column is None:
        st.markdown("**A leaf**", help=MEANINGS[measure])
        st.caption(focus.place_text)
        st.html(sums.groups_html(tree.schema, settings, [group_of(tree, focus.node, "Its rows")]))
    else:
        name = escape(wording.elided(tree.schema.columns[focus.split_column].name, 20))
        st.markdown(f"**Why split on {name}?**", help=f"{MEANINGS[measure]} The gain is how much a split lowers it.")
        st.caption(focus.place_text)
        st.html(sums.equation_html(settings, split_sum(tree, focus.node)))
    st.markdown(
        f"**Each column's best {score_name(settings)}**", help="Click a column to try its other cuts, below the tree."
    )
    ranked_columns(focus, "why-gains", _explore)
    remaining = remaining_impurity(focus.grown)
    left = amount_text(settings, remaining[focus.step]) + impurity_unit(settings)
    st.markdown(f"**{measure.capitalize()} left in the tree:** {left}")
    figure = course_chart({measure: remaining}, focus.step, None, height=125)
    ui.chart(figure, f"The {measure} that remains after each split")
