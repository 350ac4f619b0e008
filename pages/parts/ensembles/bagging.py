"""Bagging and the random forest, tree by tree."""

import streamlit as st

from core.charts.ensembles_members import draws_chart, votes_chart
from core.ensembles.bagging import Bagging
from core.ensembles.comparison import BAGGING, FOREST
from core.ensembles.curves import Curves
from core.ensembles.draws import Draws, draws_table, survey_draws
from core.ensembles.one_row import answer_sentence, votes_on
from pages.parts import ui
from pages.parts.ensembles import pieces
from pages.parts.ensembles.contest import Contest
from pages.parts.text import escape

_EXPLANATIONS = {
    BAGGING: "Each tree grows on its own random draw of the rows. Their quirks differ, and cancel out in the crowd.",
    FOREST: "As bagging, but each split may choose among only a few random columns, so the trees differ more.",
}
_OUT_OF_BAG = "Out of bag: each training row is judged only by the trees that never drew it."


def draw(contest: Contest) -> None:
    name = pieces.choose_method("bag", list(_EXPLANATIONS), _EXPLANATIONS)
    with st.container(gap=None):
        model = contest.model(name)
        draws = contest.derived("draws", name, "Counting the draws", lambda progress: survey_draws(model, progress))
        curves, usual_row = contest.curves(name), pieces.usual_row(contest)
    _tree_by_tree(contest, name, model, curves, draws, usual_row)


@ui.fragment("bagging")
def _tree_by_tree(contest: Contest, name: str, model: Bagging, curves: Curves, draws: Draws, usual_row: int) -> None:
    problem, size = contest.problem, len(model.members)
    number = pieces.member_slider("Trees so far", "member", size, size)
    errors, drawn = st.columns(2, gap="large")
    with errors:
        pieces.error_curves(curves, number, "Trees", _OUT_OF_BAG)
    with drawn:
        st.markdown(
            "**How often each tree drew each row**",
            help="A tree draws as many rows as there are, with replacement. An empty cell is a row that it left out.",
        )
        ui.chart(draws_chart(draws, problem.train_rows, number), "How often each tree drew each of the first rows")
        with st.container(gap=None):
            st.caption(escape(draws.sentence(number)))
            ui.csv_download(
                "Its draws of every row",
                lambda: draws_table(model, problem, number),
                f"tree_{number}_draws.csv",
                type="tertiary",
            )

    regression = problem.schema.is_regression
    st.markdown(
        f"**How the trees {'answer for' if regression else 'vote on'} one row**",
        help="One mark a tree; a ring means that it drew this row in training. "
        + ("The line is the average so far." if regression else "A leaf of mixed classes shares its vote among them."),
    )
    row = pieces.choose_row(problem, usual_row)
    votes = contest.derived(
        "votes", name, "Counting votes", lambda progress: votes_on(model, problem, row), row.position
    )
    ui.chart(votes_chart(votes, row, problem.schema, number), "Each tree's answer for the chosen row")
    who = f"After tree {number}, the {'average' if regression else 'vote'}"
    st.markdown(escape(answer_sentence(model, who, votes.running[number - 1], row)))

    st.markdown(
        f"**Tree {number}**",
        help=f"Each split chose among {model.columns_tried} of the {len(problem.schema.columns)} columns. "
        "A row that was drawn twice counts once in a node's rows, and twice in its shares.",
    )
    pieces.member_tree(model.members[number - 1], (contest.key_of(name), number))
