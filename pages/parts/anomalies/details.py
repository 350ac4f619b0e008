"""The tabs beneath the picture."""

import pandas as pd
import streamlit as st

from core import wording
from core.anomalies.agreement import Agreement
from core.anomalies.explanation import explain_row
from core.anomalies.group import describe_flagged
from core.anomalies.scores import METHODS
from core.anomalies.study import Study
from core.anomalies.thresholds import Threshold, ordinal
from core.charts.anomalies_details import agreement_chart, auc_chart, curve_chart, rates_chart, reasons_chart
from pages.parts import ui, view
from pages.parts.anomalies.choices import Choices
from pages.parts.anomalies.plot import chosen_row
from pages.parts.cache import cached
from pages.parts.text import bold, escape

_ROWS_LISTED = 500


def reasons(choices: Choices, study: Study, row: int) -> pd.DataFrame:
    return cached("anomaly reasons", (choices.scores_key, row), lambda: explain_row(study.scoring, row), keep=4)


def _why(choices: Choices, study: Study, threshold: Threshold) -> None:
    row, rows = chosen_row(study), len(study.ranking)
    score = study.scoring.scores[row]
    left, right = st.columns([1, 4], gap="medium")
    with left:
        view.bind(st.number_input, "Row", "odd_row", row + 1, 1, rows, help="Counted from 1, without the header.")
        st.markdown(
            f"Score **{wording.rounded(score)}**, rank **{study.ranking.count_above(score) + 1:,}** of {rows:,}: "
            f"{'flagged' if score > threshold.cut else 'not flagged'}."
        )
    with right:
        st.markdown(
            "**Each column's share of the score, and its value against a typical one**",
            help="Typical is what the detector measures this row against: its centre, or its neighbours.",
        )
        ui.chart(reasons_chart(reasons(choices, study, row)), "The columns that make this row unusual")


def _truth(choices: Choices, study: Study, threshold: Threshold) -> None:
    evaluation, cut = study.evaluation, threshold.cut
    if not evaluation:
        st.info("If a column marks rows that are known to be anomalies, choose it under **More** to judge thresholds.")
        space = choices.space
        label = f"Use {bold(wording.clipped(space.target, 30))}"
        if space.task == "classification" and st.button(label, on_click=view.write, args=("truth", space.target)):
            st.rerun()
        return
    auc, low, high = evaluation.roc_auc
    rates = [f"{name} is {escape(rate.full_text)}." for name, rate in evaluation.precision_and_recall(cut).items()]
    st.markdown(" ".join([*rates, f"ROC-AUC is {auc:.3f} (95% interval {low:.3f} to {high:.3f})."]))
    charts = {
        "Precision, recall and F1": (rates_chart(evaluation, cut), "A higher threshold trades recall for precision."),
        "ROC curve": (
            curve_chart(evaluation, cut, roc=True),
            "The area beneath it, ROC-AUC, is the chance that an anomaly outscores an ordinary row.",
        ),
        "Precision–recall curve": (curve_chart(evaluation, cut, roc=False), "More telling where anomalies are rare."),
    }
    for column, (heading, (figure, explained)) in zip(st.columns(3, gap="medium"), charts.items(), strict=True):
        with column:
            st.markdown(f"**{heading}**", help=explained)
            ui.chart(figure, heading)
    st.caption(
        "The upright line and the dots are your threshold; a curve's dashed line is guessing. A false outlier is an "
        "ordinary row that is flagged, and a false inlier is an anomaly that is missed."
    )


def _detectors(choices: Choices, study: Study, threshold: Threshold) -> None:
    studies = {name: choices.by(method).study() for method, name in METHODS.items()}
    percentile = study.ranking.nearest_stop(threshold)
    agreement = Agreement({name: each.ranking for name, each in studies.items()}, percentile)
    st.markdown(
        f"At the {ordinal(percentile)} percentile, all {len(studies)} detectors flag the same "
        f"**{wording.count(agreement.by_all, 'row')}**, of {agreement.by_any:,} that any of them flags."
    )
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.markdown("**Rows that both flag**", help="A stronger colour is a larger share of those that either flags.")
        ui.chart(agreement_chart(agreement.pairs()), "The rows that each pair of detectors both flag")
    if evaluations := {name: each.evaluation for name, each in studies.items() if each.evaluation}:
        with right:
            st.markdown("**Against the truth**", help="ROC-AUC: the chance that an anomaly outscores an ordinary row.")
            ui.chart(auc_chart(evaluations), "Each detector's ROC-AUC")
            st.caption("Where intervals overlap, these rows may not tell the detectors apart.")


def _rules(choices: Choices, study: Study, threshold: Threshold) -> None:
    frame, cut = choices.space.table.frame, threshold.cut
    with st.spinner("Growing a small tree…"):
        rules = cached(
            "anomaly rules",
            (choices.scores_key, cut),
            lambda: describe_flagged(frame[list(choices.columns)], study.ranking.flags(cut)),
        )
    flagged = wording.count(int(study.ranking.count_above(cut)), "flagged row")
    if rules.empty:
        st.markdown(f"No short rule sets the {flagged} apart.")
        return
    st.markdown(f"A small tree's rules cover **{rules.flagged.sum():,} of the {flagged}**.")
    st.markdown(
        "\n".join(
            f"- {bold(rule.rule)}: {rule.flagged:,} of {wording.count(rule.rows, 'row')} flagged"
            for rule in rules.itertuples()
        )
    )


def _flagged_rows(choices: Choices, study: Study, threshold: Threshold) -> None:
    flagged = int(study.ranking.count_above(threshold.cut))
    rows = cached("anomaly oddest", choices.scores_key, lambda: study.ranking.oddest(_ROWS_LISTED))[:flagged]
    listed = study.scored_rows(choices.space.table.frame, threshold.cut, rows)
    ui.table(listed.set_axis(rows + 1), alt="The flagged rows, oddest first")
    if flagged > len(rows):
        st.caption(f"The oddest {len(rows):,} of {flagged:,}. The download has every row.")


_TABS = {
    "Why this row": _why,
    "Against the truth": _truth,
    "Detectors side by side": _detectors,
    "In rules": _rules,
    "Flagged rows": _flagged_rows,
}


def draw(choices: Choices, study: Study, threshold: Threshold) -> None:
    label, tab = view.tabs("anomaly_tab", list(_TABS))
    with tab:
        _TABS[label](choices, study, threshold)
