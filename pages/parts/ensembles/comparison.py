"""The top of the page: the verdict, the settings, and every model's errors, each drawn as it arrives."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core import wording
from core.charts.ensembles_comparison import comparison_chart
from core.data.problem import FEWEST_ROWS_TO_HOLD_OUT, Problem
from core.ensembles.budget import quick_row_count, sampled
from core.ensembles.comparison import BAGGING, FOLDS, Choices, Result, entrants
from core.ensembles.verdict import against_the_tree, verdict
from pages.parts import ui, view, workspace
from pages.parts.cache import cached
from pages.parts.ensembles.contest import Contest
from pages.parts.text import bold, escape

_SIZES = (10, 25, 50, 100, 200, 500)
_DEPTHS = range(1, 7)
_RATES = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0)
_LARGER_SAMPLES = (100_000,)
_TERMS = (
    "**Majority** (or **mean**) gives every row the same answer. The **lookup table** repeats what identical training "
    "rows did. A **full tree** splits until its leaves are pure; the **pruned tree** is cut back as cross-validation "
    "advises. **RMSE** is the typical size of a miss.\n\n"
    "Two models are compared row by row, so a difference can be real although their intervals overlap."
)


def draw() -> Contest:
    finding, controls = st.columns([3, 1], vertical_alignment="center")
    with controls, st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        contest = _chosen_contest()
    # Styled as the finding from the start, so that a narrow page does not rearrange itself when the verdict comes.
    headline = finding.container(key="finding").empty()
    with st.container():
        detail = st.empty()
        workspace.model_notices()
        if len(contest.problem.frame) < FEWEST_ROWS_TO_HOLD_OUT:
            ui.offer_example("titanic", "So few rows cannot tell models apart. Try Titanic")
    results: list[Result] = []
    picture = st.empty()
    with st.container(gap=None):
        st.caption(_rows_note(contest, workspace.current().problem()), help=_TERMS)
        for name in contest.entrants:
            if not contest.has_result(name):
                headline.markdown("**Are many trees better than one?** Each model appears as it finishes.")
                detail.markdown(f"{len(results)} of {len(contest.entrants)} models are in.")
                _draw_results(picture, contest, results, {})
            results.append(contest.result(name))
    said, standings = cached(
        "ensembles-verdict",
        (contest.key, *contest.entrants.values(), contest.cross_validated),
        lambda: (verdict(results, contest.cross_validated), against_the_tree(results)),
    )
    target = escape(wording.clipped(contest.problem.schema.target, 30))
    headline.markdown(f"{bold(said.claim)} at predicting “{target}”: {escape(said.figures)}")
    detail.markdown(escape(said.detail))
    _draw_results(picture, contest, results, standings)
    return contest


def _draw_results(place: Any, contest: Contest, results: Sequence[Result], standings: dict[str, int]) -> None:
    regression = contest.problem.schema.is_regression
    with place:
        ui.chart(
            comparison_chart(list(contest.entrants), results, standings, regression, contest.cross_validated),
            "Each model's test error with its interval, its training error and its fit time",
        )


def _chosen_contest() -> Contest:
    space, usual = workspace.current(), Choices()
    whole = space.problem()
    about_folds = f"Test every model on all the training rows, one of {FOLDS} folds at a time. Slower, and surer."
    if len(whole.test):
        cross_validated = view.toggle("Cross-validate", "folds", help=about_folds)
    else:
        cross_validated = st.toggle("Cross-validate", True, disabled=True, help="On, since no rows are held out.")
    with st.popover("More", icon=":material/tune:"):
        choices = Choices(
            view.pick(st.select_slider, "Trees in a bag or forest", "members", _SIZES, usual.members),
            view.pick(st.select_slider, "Rounds of boosting", "rounds", _SIZES, usual.rounds),
            view.slider(
                "Depth of AdaBoost's trees",
                "ada_depth",
                _DEPTHS,
                usual.adaboost_depth,
                disabled=whole.schema.is_regression,
            ),
            view.slider("Depth of gradient boosting's trees", "boost_depth", _DEPTHS, usual.gradient_depth),
            view.pick(
                st.select_slider,
                "Learning rate",
                "rate",
                _RATES,
                usual.learning_rate,
                help="The share of each tree's correction that gradient boosting applies.",
            ),
            space.seed,
        )
        rows = _chosen_rows(whole)
    key = space.key, rows
    problem = cached("ensembles-rows", key, lambda: sampled(whole, rows, space.seed), keep=1)
    return Contest(
        problem, key, {one.name: one for one in entrants(problem.train, choices)}, space.seed, cross_validated
    )


def _chosen_rows(whole: Problem) -> int:
    quick, everything = quick_row_count(whole), max(len(whole.train), len(whole.test))
    if quick == len(whole.train):
        return everything
    return view.pick(
        st.segmented_control,
        "Training rows",
        "fit_rows",
        [quick, *(rows for rows in _LARGER_SAMPLES if rows < everything), everything],
        quick,
        format_func=lambda rows: f"All {len(whole.train):,}" if rows == everything else f"{rows:,}",
        required=True,
        help="The comparison grows well over a thousand trees, so all of a large table can take many minutes.",
    )


def _rows_note(contest: Contest, whole: Problem) -> str:
    def rows(kind: str, used: int, available: int) -> str:
        everything = wording.count(available, f"{kind} row")
        return everything if used == available else f"a random {used:,} of the {everything}"

    train, test = contest.problem.train, contest.problem.test
    training = rows("training", len(train), len(whole.train))
    if contest.cross_validated:
        note = f"Every model is cross-validated on the same {min(FOLDS, len(train))} folds of {training}."
        note += " The folds ignore the dates." if workspace.current().latest_by else ""
    else:
        note = f"Every model learns from {training} and is tested on {rows('test', len(test), len(whole.test))}."
    if len(train) < len(whole.train):
        note += " **More** can use them all."
    if (leaf := dict(contest.entrants[BAGGING].settings)["min_leaf"]) > 1:
        note += f" To save memory, bagged trees keep at least {leaf:,} rows in a leaf."
    return note
