"""Below the player: the sum in full, how growth is going, and how steady its top splits are."""

import pandas as pd
import streamlit as st

from core import evidence, wording
from core.charts import sums
from core.charts.growth import course_chart
from core.tree.explain import group_of, split_sum
from core.tree.history import error_by_step
from core.tree.narration import amount_text, impurity_name, impurity_unit
from core.tree.stability import split_stability
from core.tree.working import impurity_terms
from pages.parts import ui, workspace
from pages.parts.cache import cached, computed
from pages.parts.grow.focus import Focus, remaining_impurity
from pages.parts.grow.why import MEANINGS
from pages.parts.text import escape


def sum_in_full(focus: Focus) -> None:
    tree, settings = focus.tree, focus.tree.settings
    st.caption(f"{focus.place_text}. {MEANINGS[impurity_name(settings)]}")
    if focus.split_column is None:
        leaf = group_of(tree, focus.node)
        st.markdown(f"{escape(impurity_terms(settings, leaf))} = **{amount_text(settings, leaf.impurity)}**")
        return
    total = split_sum(tree, focus.node)
    left, right = st.columns([2.1, 1], gap="medium")
    left.html(sums.working_html(settings, total))
    left.caption("Each line is worked from exact values, so rounded ones may differ in the last digit.")
    right.html(
        sums.groups_html(tree.schema, settings, [total.parent._replace(name="Before the split"), *total.children])
    )


def how_it_is_going(focus: Focus) -> None:
    grown, tree, step = focus.grown, focus.tree, focus.step
    regression, measure = tree.schema.is_regression, impurity_name(tree.settings)
    parts = {
        name: rows for name, rows in (("Training", grown.problem.train), ("Test", grown.problem.test)) if len(rows)
    }
    errors = cached(
        "error course", grown.key, lambda: {name: error_by_step(tree, rows) for name, rows in parts.items()}
    )
    remaining, unit = remaining_impurity(grown), impurity_unit(tree.settings)
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(f"**The {measure} that remains**", help="The leaves' average, each weighted by its rows.")
        figure = course_chart({measure: remaining}, step, unit.strip().capitalize() or measure.capitalize(), height=280)
        ui.chart(figure, f"The {measure} that remains after each split")
        amounts = [amount_text(tree.settings, remaining[at]) for at in (step, 0)]
        st.caption(f"After {wording.count(step, 'split')}: {amounts[0]} of the first {amounts[1]}{unit}.")
    with right:
        name = evidence.error_name(regression)
        st.markdown(
            f"**{' and '.join(parts).capitalize()} {name}**",
            help="Where the test error turns up while the training error still falls, the tree is learning noise.",
        )
        figure = course_chart(errors, step, "RMSE" if regression else "Rows wrong", percent=not regression, height=280)
        ui.chart(figure, f"The {name} after each split")
        now = [
            f"{evidence.error_text(errors[part][step], regression)} on "
            f"{wording.count(len(rows), part.lower() + ' row')}"
            for part, rows in parts.items()
        ]
        st.caption(f"After {wording.count(step, 'split')}: {wording.listing(now)}.")


def stability(focus: Focus) -> None:
    grown, seed = focus.grown, workspace.current().seed
    found = computed(
        "stability",
        grown.key,
        "Regrowing on resampled rows",
        lambda progress: split_stability(focus.train, focus.tree, grown.forced, seed, progress),
    )
    if not found:
        st.caption("This tree has no split to test.")
        return
    st.caption(
        f"Would slightly different rows give the same tree? The rows of each of the largest splits are drawn again "
        f"{found[0].resamples} times, with replacement, and searched afresh."
    )
    table = pd.DataFrame(
        {
            "Split": [split.rule for split in found],
            "Among": [split.place for split in found],
            "Keeps its column": [100 * split.kept for split in found],
            "The cut": [split.spread for split in found],
            "Otherwise": [
                ", ".join(f"{name} {wording.percent(share, 0)}" for name, share in split.rivals[:2]) for split in found
            ],
        }
    )
    bar = st.column_config.ProgressColumn(format="%.0f%%", min_value=0, max_value=100)
    st.dataframe(table, hide_index=True, column_config={"Keeps its column": bar})
