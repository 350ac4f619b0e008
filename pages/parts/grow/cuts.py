"""Below the player: any other column and cut for the node in focus."""

import streamlit as st

from core import wording
from core.charts import sums
from core.charts.cuts import cuts_chart, with_cut
from core.tree.explain import GainCurve, SplitSum, column_sum
from core.tree.narration import amount_text, score_name
from core.tree.rules import value_text
from core.tree.settings import ForcedSplit
from pages.parts import ui, view
from pages.parts.grow.focus import Focus
from pages.parts.grow.steer import take_over


def _outcome(focus: Focus, total: SplitSum, choice: ForcedSplit) -> None:
    tree = focus.tree
    st.html(sums.groups_html(tree.schema, tree.settings, total.children))
    st.html(sums.equation_html(tree.settings, total))
    st.button("Use this split", icon=":material/edit:", on_click=take_over, args=(focus, choice))


def _terms(focus: Focus, total: SplitSum) -> None:
    with st.expander("This sum, term by term"):
        st.html(sums.working_html(focus.tree.settings, total))


@ui.fragment("cut")
def _cut(focus: Focus, column: int, curve: GainCurve) -> None:
    described, positions = focus.tree.schema.columns[column], range(len(curve.sums))
    position, key = view.read("cut", curve.winner, positions), f"cuts-{focus.node}-{column}"

    def clicked() -> None:
        for point in st.session_state[key]["selection"]["pick"]:
            view.write("cut", int(point["position"]))

    figure = focus.cached(
        "cuts chart", column, lambda: cuts_chart(focus.train, focus.tree.settings, focus.rows(), column, curve)
    )
    left, right = st.columns([2.1, 1], gap="medium")
    with left:
        description = "What each cut would leave, above the rows' distribution"
        ui.chart(with_cut(figure, position), description, key=key, on_select=clicked, selection_mode="pick")
        shown = f"; {len(positions):,} of them are drawn" if len(positions) < curve.cuts_tried else ""
        st.caption(f"Every cut is tried: {curve.cuts_tried:,} here{shown}. Hover or click to compare them.")
    with right:
        if len(positions) > 1:
            view.bind(
                st.select_slider,
                "Cut",
                "cut",
                position,
                positions,
                variant=key,
                format_func=lambda at: value_text(described, curve.thresholds[at]),
            )
        _outcome(focus, curve.sums[position], ForcedSplit(column, float(curve.thresholds[position])))
    _terms(focus, curve.sums[position])


def _categories(focus: Focus, column: int) -> None:
    tree, described = focus.tree, focus.tree.schema.columns[column]
    total = focus.cached(
        "sum", column, lambda: column_sum(focus.train, tree.settings, focus.rows(), focus.best_in(column))
    )
    left, right = st.columns([2.1, 1], gap="medium")
    with left:
        if described.kind == "category":
            st.markdown("**Each category's rows**")
            names = [*map(wording.label, described.levels), "blank"]
            groups = [group._replace(name=names[code]) for code, group in focus.levels(column).items()]
            st.html(sums.groups_html(tree.schema, tree.settings, sorted(groups, key=lambda group: -group.weight)))
            st.caption("Categories have no order to cut along. Pick a number column above to see its curve.")
        else:
            st.caption("This column can only tell filled rows from blank ones here.")
    with right:
        st.markdown("**Its best split**")
        _outcome(focus, total, ForcedSplit(column))
    _terms(focus, total)


def _usual_column(focus: Focus, ranked: list[int]) -> int:
    """The node's own column if it has a curve to show; otherwise the fullest curve of the two best number columns."""
    numbers = [column for column in ranked if focus.tree.schema.columns[column].kind != "category"]
    if focus.split_column in numbers:
        return focus.split_column
    return max(numbers[:2], key=lambda at: len(curve.sums) if (curve := focus.curve(at)) else 0, default=ranked[0])


def other_cuts(focus: Focus) -> None:
    tree = focus.tree
    able = {best.column: best.score for best in focus.bests() if best.conditions}
    if not able:
        st.caption(f"{focus.place_text}: nothing is left to split. Click another node.")
        return
    column = view.read("column", _usual_column(focus, list(able)), list(able))

    def named(at: int) -> str:
        return f"{tree.schema.columns[at].name}  ({score_name(tree.settings)} {amount_text(tree.settings, able[at])})"

    with st.container(horizontal=True, vertical_alignment="center"):
        view.bind(
            st.selectbox,
            "Column",
            "column",
            column,
            list(able),
            then=lambda: view.forget("cut"),
            variant=(focus.grown.key, focus.node),
            format_func=named,
            label_visibility="collapsed",
            width=320,
        )
        st.caption(focus.place_text)
    if curve := focus.curve(column):
        _cut(focus, column, curve)
    else:
        _categories(focus, column)
