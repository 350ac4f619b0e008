"""Stacking: what each base model brings, and one row's way through."""

import streamlit as st

from core.charts.ensembles_stacking import bases_chart, overlap_chart, way_chart
from core.data.problem import Problem
from core.ensembles.comparison import STACKING
from core.ensembles.one_row import answer_sentence, way_through
from core.ensembles.overlap import overlap_sentence, shared_mistakes
from core.ensembles.stacking import Stacking
from pages.parts import ui
from pages.parts.ensembles import pieces
from pages.parts.ensembles.contest import Contest
from pages.parts.text import escape


def draw(contest: Contest) -> None:
    st.markdown("Five unlike models each make a forecast, and a linear meta-model learns how much to trust each.")
    with st.container(gap=None):
        model, usual_row = contest.model(STACKING), pieces.usual_row(contest)
    bases, overlap = st.columns(2, gap="large")
    with bases:
        st.markdown(
            "**Each model's error, and its weight**",
            help="Out of fold: each training row is predicted by a copy of the model that never saw it. "
            "The weights are learnt from those forecasts alone, so memorising earns nothing.",
        )
        ui.chart(bases_chart(model), "Each base model's out-of-fold error and its weight in the blend")
        st.caption("A good model can get no weight, if the others already know what it knows.")
    with overlap:
        st.markdown(
            "**Rows that both models get wrong**",
            help="Counted out of fold. The grey diagonal is each model's own count. "
            + ("A miss counts if it is among the worst fifth of all." if model.schema.is_regression else ""),
        )
        ui.chart(overlap_chart(list(model.bases), shared_mistakes(model)), "Mistakes shared by each pair of models")
        st.caption(escape(overlap_sentence(model)))
    _one_row(contest.problem, model, usual_row)
    st.markdown("**The tree among the five**")
    pieces.member_tree(model.tree, contest.key_of(STACKING))


@ui.fragment("stacking")
def _one_row(problem: Problem, model: Stacking, usual_row: int) -> None:
    st.markdown(
        "**One row's way to the answer**", help="Each forecast is multiplied by its weight, and they are added up."
    )
    row = pieces.choose_row(problem, usual_row)
    way = way_through(model, row)
    ui.chart(way_chart(model, way, row), "Each base model's forecast for the chosen row, and their weighted average")
    st.markdown(escape(answer_sentence(model, "The blend", way.blend, row)))
