"""The Baselines page's tabs."""

import streamlit as st

from core import wording
from core.baselines import curves
from core.baselines.classes import recall_table
from core.baselines.comparison import Comparison
from core.baselines.sources import MOST_ROWS_LISTED, Listing, Sources
from core.baselines.trial import worked_tables
from core.charts.baselines import confusion_chart, heat_map_chart
from core.charts.baselines_curves import features_chart, learning_chart, sizes_chart
from core.tree.scoring import used_columns
from pages.parts import ui, view
from pages.parts.baselines.bench import Bench
from pages.parts.baselines.figures import offer_hold_out
from pages.parts.cache import cached, computed
from pages.parts.current_tree import tree_settings
from pages.parts.text import escape

_MOST_ROWS_IN_VIEW = 9


def _table(listing: Listing, noun: str) -> None:
    shown = min(listing.total, MOST_ROWS_LISTED)
    st.dataframe(
        listing.frame,
        hide_index=True,
        height="content" if shown <= _MOST_ROWS_IN_VIEW else 350,
        column_config={str(place): heading for place, heading in enumerate(listing.headings)},
    )
    if shown < listing.total:
        st.caption(f"The first {shown:,} of {wording.count(listing.total, noun)}.")


def worked_rows() -> None:
    for column, name, table in zip(st.columns(2), ("Training rows", "Test rows"), worked_tables(), strict=True):
        column.markdown(f"**{name}**")
        column.dataframe(table, hide_index=True)


def lookup_table(bench: Bench, bins: int | None) -> None:
    sources = bench.sources(bins)
    finding, listing = cached("lookup-table", (bench.key, bins), lambda: (sources.finding, sources.table()))
    st.markdown(escape(finding), help="A combination is one set of feature values. A rule must give it one answer.")
    _table(listing, "combination")


@ui.fragment("heat-map")
def heat_map(bench: Bench, bins: int | None) -> None:
    sources: Sources = bench.sources(bins)
    schema = sources.train.schema
    asked_first = [*(schema.names[column] for column in used_columns(bench.tree)), *schema.names]
    choices, picture = st.columns([1, 3], gap="medium")
    with choices:
        across = view.pick(st.selectbox, "Across", "across", schema.names, asked_first[0])
        others = [name for name in schema.names if name != across] or schema.names
        down = view.pick(st.selectbox, "Down", "down", others, min(others, key=asked_first.index))
        shades = {"answer": "Mean" if schema.is_regression else "Most common class", "forced": sources.forced_name}
        forced = view.pick(st.radio, "Show", "shade", list(shades), "answer", format_func=shades.get) == "forced"
        st.caption(
            "What the full lookup table still gets wrong in each cell. Together they make the floor."
            if forced
            else "Training rows only. Numbers with many values are shown in bins."
        )
    pair = schema.names.index(across), schema.names.index(down)
    heat = cached("heat-map", (bench.key, bins, pair), lambda: sources.heat_map(*pair), keep=8)
    with picture:
        ui.chart(heat_map_chart(heat, schema, *pair, forced=forced), "The training rows by two features")


def unseen_rows(bench: Bench, bins: int | None) -> None:
    if not len(bench.trial.test):
        offer_hold_out("hold-out-unseen")
        return
    listing = cached("unseen-rows", (bench.key, bins), bench.sources(bins).unseen_rows)
    if listing.total:
        st.markdown(
            f"For **{wording.count(listing.total, 'test row')}**, no training row has the same combination, "
            "so the lookup table can only guess."
        )
        _table(listing, "row")
    else:
        st.markdown("Every test row has a combination that training showed too.")


def memorising(bench: Bench, bins: int | None) -> None:
    train, test, settings = bench.trial.train, bench.trial.test, tree_settings()
    regression = train.schema.is_regression
    st.markdown(
        "**More features:** the floor can only fall, but fewer test rows find their combination",
        help="Features join in the order of their best first split on the training rows. Bands are 95% intervals.",
    )
    curve = computed(
        "by-features", (bench.key, bins), "Adding features", lambda done: curves.by_features(train, test, bins, done)
    )
    ui.chart(features_chart(curve, regression), "The floor, unseen rows and test error as features are added")
    by_rows, by_size = st.columns(2, gap="medium")
    with by_rows:
        st.markdown(
            "**More rows:** test error as the models learn from more",
            help="Learning curves, all on the same test rows. Small sizes average several random draws. "
            "The tree has the Grow page’s settings, without steering or pruning.",
        )
        if len(test):
            curve = computed(
                "by-rows",
                (bench.key, bins, settings),
                "Learning from fewer rows",
                lambda done: curves.by_training_rows(train, test, settings, bins, done),
            )
            ui.chart(learning_chart(curve, regression), "Test error against the number of training rows")
        else:
            offer_hold_out("hold-out-curves")
    with by_size, ui.refusals():
        st.markdown(
            "**More splits:** from one guess down to the floor",
            help="A tree without limits, taking its best split next. Where test error turns up, it is memorising.",
        )
        curve = computed(
            "by-size",
            (bench.key, settings.criterion, settings.multiway),
            "Growing the full tree",
            lambda done: curves.by_tree_size(train, test, settings, done),
        )
        ui.chart(sizes_chart(curve, regression, len(bench.tree.split_order)), "Error against the tree’s size")


def classes(comparison: Comparison) -> None:
    rows = "test" if comparison.tree.test else "training"
    for column, standing in zip(st.columns(3, gap="medium"), comparison.standings, strict=True):
        with column:
            meaning = (
                f"A confusion matrix: {rows} rows by their real class and the predicted one. The diagonal is right."
            )
            st.markdown(f"**{standing.name}**", help=meaning)
            ui.chart(confusion_chart(standing, comparison.schema), f"Confusion matrix: {standing.name}")
    st.markdown(f"**Recall:** the share of each class’s {rows} rows that a model finds, with its 95% interval")
    st.dataframe(recall_table(comparison), hide_index=True)
