"""Is the tree any good, and how good could anything be?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.baselines.classes import unbalanced_note
from core.baselines.comparison import compare_models, with_binned_lookup
from core.charts.baselines import errors_chart
from pages.parts import ui, view, workspace
from pages.parts.baselines import figures, views
from pages.parts.baselines.bench import controls, current_bench
from pages.parts.cache import cached
from pages.parts.text import bold, escape

headline, choices = st.columns([4.2, 1], gap="medium")
with choices, st.container(gap="xsmall"):
    controls()
finding = headline.container()
with headline:
    bench = current_bench()
    if not bench.is_worked_example:
        workspace.model_notices()

train, test, key = bench.trial.train, bench.trial.test, (bench.key, bench.tree_key)
with finding:
    with st.spinner("Comparing the models…"):
        comparison = exact = cached("comparison", key, lambda: compare_models(train, test, bench.tree))
        if bins := figures.chosen_bins(exact):
            lookup = bench.sources(bins).lookup
            comparison = cached("binned", (key, bins), lambda: with_binned_lookup(exact, train, test, lookup))
    ui.finding(comparison.verdict(escape, bold))
    if unbalanced := unbalanced_note(comparison):
        st.caption(f":material/balance: {escape(unbalanced)}")

picture, numbers = st.columns([1.7, 1], gap="medium")
with picture:
    ui.chart(
        errors_chart(comparison, bench.irreducible_error), "Training and test error of three models, and the floor"
    )
    if len(test):
        st.caption(
            "Thin lines are 95% intervals. The tree is as you set it on the Grow page.",
            help="“Clearly” means that a paired test on the same test rows gives p < 0.05. The irreducible error, "
            "known only for generated data, is what the best possible rule makes on new rows in the long run; "
            "a lucky set of test rows can fall below it.",
        )
    else:
        figures.offer_hold_out("hold-out")
with numbers:
    figures.four_numbers(comparison)
    if comparison.continuous:
        figures.bins_slider()
    figures.floor_note(comparison)

tabs: dict[str, Callable[[], None]] = {
    "Where the floor comes from": partial(views.lookup_table, bench, bins),
    "Heat map": partial(views.heat_map, bench, bins),
    "Unseen rows": partial(views.unseen_rows, bench, bins),
    "Memorising or generalising": partial(views.memorising, bench, bins),
}
if not train.schema.is_regression:
    by_class = {"Class by class": partial(views.classes, comparison)}
    tabs = by_class | tabs if unbalanced else tabs | by_class
if bench.is_worked_example:
    tabs = {"The nine rows": views.worked_rows} | tabs
label, tab = view.tabs("baselines_tab", list(tabs))
with tab:
    tabs[label]()
