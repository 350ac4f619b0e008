"""AdaBoost and gradient boosting, round by round."""

import numpy as np
import streamlit as st

from core import wording
from core.charts.ensembles_plane import round_chart
from core.data.dataset import Dataset
from core.ensembles.adaboost import AdaBoost
from core.ensembles.comparison import ADABOOST, GRADIENT
from core.ensembles.curves import Curves, overfitting_sentence
from core.ensembles.rounds import Booster, mended_and_made, replay, round_sentence, shown_rows
from pages.parts import ui, view
from pages.parts.cache import cached
from pages.parts.ensembles import pieces
from pages.parts.ensembles.contest import Contest
from pages.parts.text import escape

_EXPLANATIONS = {
    ADABOOST: "Rows that a tree gets wrong weigh more for the next. Better trees get more say in the final vote.",
    GRADIENT: "Each small tree learns what is still wrong, the residuals, and corrects a little of it.",
}
_OVERFITTING = "Overfitting: the model goes on learning the training rows, but does worse on rows it has not seen."
_OPENING_ROUND = 5


def draw(contest: Contest) -> None:
    name = pieces.choose_method("booster", [name for name in _EXPLANATIONS if name in contest.entrants], _EXPLANATIONS)
    with st.container(gap=None):
        model, train, curves = contest.model(name), contest.problem.train, contest.curves(name)
        changes = contest.derived(
            "changes", name, "Replaying the rounds", lambda progress: mended_and_made(model, train, progress)
        )
        if isinstance(model, AdaBoost) and model.stop_reason:
            st.info(f"AdaBoost stopped. {model.stop_reason}", icon=":material/flag:")
    _round_by_round(
        contest, name, model, curves, changes, cached("ensembles-shown", contest.key, lambda: shown_rows(train))
    )


@ui.fragment("boosting")
def _round_by_round(
    contest: Contest, name: str, model: Booster, curves: Curves, changes: np.ndarray, rows: Dataset
) -> None:
    number = pieces.member_slider("Round", "round", len(model.members), _OPENING_ROUND)
    which = _chosen_tree(model)
    st.markdown(
        escape(round_sentence(model, number, *changes[number - 1])),
        help="A tree's say is how much its answer counts in the whole.",
    )
    step, weights, everything = replay(model, rows, number, which), name == ADABOOST, len(contest.problem.train)
    errors, attention = st.columns(2, gap="large")
    with errors:
        pieces.error_curves(curves, number, "Rounds", _OVERFITTING, overfitting_sentence(curves))
    with attention:
        st.markdown(
            f"**The {'weights' if weights else 'residuals'} that round {number} learns from**",
            help="A row's weight grows each time that a tree gets it wrong."
            if weights
            else "A residual is the truth less the prediction so far; for a class, 1 or 0 less its predicted chance.",
        )
        ui.chart(
            round_chart(step, rows, weights), "Each training row's weight or residual, and what this round changes"
        )
        shown = (
            "Every training row"
            if len(rows) == everything
            else f"A random {len(rows):,} of {everything:,} training rows"
        )
        st.caption(f"{shown}, along the column that this round's tree splits first.")
    st.markdown(
        f"**The tree of round {number}**",
        help="Its shares are of weight, not of rows."
        if weights
        else "A leaf holds what it adds to the prediction; for a class, to its log-odds.",
    )
    pieces.member_tree(step.tree, (contest.key_of(name), number, which))


def _chosen_tree(model: Booster) -> int:
    if isinstance(model, AdaBoost) or len(model.boosted) == 1:
        return 0
    labels = [wording.label(model.schema.classes[code]) for code in model.boosted]
    return view.pick(
        st.selectbox, "The tree for", "boosted_class", range(len(labels)), 0, format_func=labels.__getitem__, width=200
    )
