"""Which rows are unusual, why, and where to draw the line."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import wording
from core.anomalies.study import Study
from core.anomalies.thresholds import Threshold
from pages.parts import ui, workspace
from pages.parts.anomalies import details, line, plot
from pages.parts.anomalies.choices import OWN_EXAMPLE, Choices, choose
from pages.parts.text import bold, escape


def finding(choices: Choices, study: Study, threshold: Threshold) -> str:
    ranking, row = study.ranking, plot.chosen_row(study)
    if ranking.ascending[0] == ranking.ascending[-1]:
        return "**No row stands out**: all have the same score. Try other columns, or another detector."
    flagged = int(ranking.count_above(threshold.cut))
    count = f"**{flagged:,} of {wording.count(len(ranking), 'row')}** {'is' if flagged == 1 else 'are'} flagged."
    subject = f"The oddest, row {row + 1:,}," if row == study.oddest_row else f"Row {row + 1:,}"
    reason = details.reasons(choices, study, row).iloc[0]
    if not reason.share:
        return f"{count} {subject} stands out in no single column."
    column, value, typical = (wording.clipped(text, 26) for text in (reason.column, reason.value, reason.typical))
    return f"{count} {subject} differs most in {bold(column)}: {escape(value)}, where {escape(typical)} is typical."


@ui.fragment("anomalies")
def compare_thresholds(choices: Choices, headline: DeltaGenerator) -> None:
    with st.container():
        study = choices.study()
    left, right = st.columns([5, 4], gap="medium")
    side = right.container(key="line")
    with side:
        threshold, thresholds = line.choose_threshold(study)
        frame = choices.space.table.frame
        ui.csv_download(
            "Download all rows with score, rank and flag",
            lambda: study.scored_rows(frame, threshold.cut),
            "anomalies.csv",
            type="tertiary",
        )
    with headline:
        ui.finding(finding(choices, study, threshold))
    with left:
        notes = plot.draw(choices, study, threshold, thresholds)
    side.caption(notes)
    details.draw(choices, study, threshold)


st.html(line.STYLE)
words, controls = st.columns([9, 11], vertical_alignment="center")
with controls, st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="right", gap="xsmall"):
    ui.offer_example(OWN_EXAMPLE, "Example", help="Open generated points with planted outliers.")
    chosen = choose(workspace.current())
compare_thresholds(chosen, words.empty())
