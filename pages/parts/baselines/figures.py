"""The four numbers beside the main chart, and what a reader must know to trust them."""

import streamlit as st

from core import wording
from core.baselines.comparison import Comparison, Standing
from core.data.problem import USUAL_TEST_SHARE
from core.evidence import error_name, error_text
from pages.parts import ui, view, workspace
from pages.parts.text import bold, escape

_BINS = (None, 12, 10, 8, 6, 5, 4, 3, 2)


def chosen_bins(exact: Comparison) -> int | None:
    return view.read("bins", None, _BINS) if exact.continuous else None


def _figure(label: str, value: str, note: str, meaning: str) -> None:
    with st.container(gap=None):
        st.metric(label, escape(value), help=meaning)
        st.caption(escape(note))


def _test_figure(label: str, standing: Standing, meaning: str) -> None:
    error = standing.test or standing.train
    name = f"{label}, {'test' if standing.test else 'training'} {error_name(error.regression)}"
    _figure(name, error.text, f"95% interval {error.interval_text}", meaning)


def four_numbers(comparison: Comparison) -> None:
    regression, train, test = comparison.schema.is_regression, comparison.lookup.train, comparison.lookup.test
    answer = "mean" if regression else "most common label"
    forced = "RMSE on" if regression else f"{comparison.floor * train.rows:,.0f} of"
    floor, unseen = st.columns(2)
    lookup, majority = st.columns(2)
    with floor:
        _figure(
            "Binned floor" if comparison.is_binned else "Floor",
            error_text(comparison.floor, regression),
            f"{forced} {wording.count(train.rows, 'training row')}",
            "The lowest training error of any rule that gives one answer to each combination of feature values. "
            "It is no limit on test error.",
        )
    with unseen:
        _figure(
            "Unseen test rows",
            f"{comparison.unseen:,}" if test else "–",
            f"of {wording.count(test.rows, 'test row')}" if test else "there are no test rows",
            "Test rows whose combination of feature values no training row has. The lookup table can only guess.",
        )
    with lookup:
        _test_figure("Lookup", comparison.lookup, f"The lookup table gives each combination its {answer} in training.")
    with majority:
        guess = bold(wording.clipped(comparison.guess, 40))
        _test_figure(
            "Mean" if regression else "Majority",
            comparison.majority,
            f"Always guess the {answer} in training: {guess}.",
        )


def bins_slider() -> None:
    view.pick(
        st.select_slider,
        "Bins for each number",
        "bins",
        _BINS,
        None,
        format_func=lambda bins: str(bins or "Exact"),
        help="The lookup table treats the values in one bin as equal. Edges come from training rows alone.",
    )


def floor_note(comparison: Comparison) -> None:
    """What the floor means on this table, which may be nothing."""
    names = wording.listing([bold(wording.clipped(name, 20)) for name in comparison.continuous], most=2)
    if comparison.is_binned:
        exact = escape(error_text(comparison.exact_floor, comparison.schema.is_regression))
        st.caption(f"The lookup table sees {names} in bins. The tree sees exact values, whose floor is {exact}.")
    if comparison.floor_is_hollow:
        remedy = "Try fewer features or more rows." if not names else f"Bin {names} for a fairer one."
        st.caption(
            f":material/warning: **This floor means little.** {escape(wording.percent(comparison.lonely_share, 0))} "
            "of training rows are alone in their combination, so the lookup table just memorises them. "
            + ("Try fewer bins or features." if comparison.is_binned else remedy)
        )
        if not names:
            ui.offer_example("commute", "Try the commute log", type="tertiary")
    elif not comparison.is_binned:
        st.caption(
            f"Rows with the same features can differ in {bold(wording.clipped(comparison.schema.target, 30))}, and "
            "a rule has one answer for them all. The error that this forces is the **floor**. The **lookup table** "
            "reaches it by memorising the best answer for each combination, which may not hold on new rows."
        )


def offer_hold_out(key: str) -> None:
    percent = round(USUAL_TEST_SHARE * 100)
    if workspace.current().test_share < USUAL_TEST_SHARE:
        label = f"Hold out {percent}% of the rows for testing"
        st.button(label, key=key, type="primary", on_click=workspace.choose_test_percent, args=(percent,))
    else:
        st.caption("No row could be held out: each class keeps at least one row for training. Use a test file.")
