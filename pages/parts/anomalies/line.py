"""Where the line is drawn: the percentile slider, and the thresholds side by side."""

import math
from pathlib import Path

import streamlit as st

from core import wording
from core.anomalies.study import OWN_MARK, Study
from core.anomalies.thresholds import SLIDER_STOPS, Threshold, ordinal
from pages.parts import view

STYLE = Path(__file__).with_name("line.css")
_TABLE_HELP = """A row is flagged when its score is above the cut. Pick a line of the table to draw it.

- **Mean + 3 SD**: three standard deviations above the mean score. Outliers pull it up.
- **Median + 3 × 1.4826 MAD**: the same from the median absolute deviation, which outliers hardly move.
- **Tukey's fence**: a box plot's whisker, 1.5 interquartile ranges above the upper quartile.
- **Precision**: the share of flagged rows that are known anomalies.
- **Recall**: the share of known anomalies that are flagged.
- **F1**: the harmonic mean of the two. The best F1 is chosen on these same rows, so it flatters."""


def choose_percentile(percentile: float) -> None:
    view.write("percentile", int(percentile) if percentile % 1 == 0 else percentile)
    view.forget("rule")


def _table_lines(study: Study, thresholds: list[Threshold]) -> tuple[str, dict[str, str]]:
    """A heading, and a line for each threshold's mark. The style sheet sets the emphasised parts in columns."""

    def line(name: str, *cells: str) -> str:
        return " ".join([name, *(f"*{cell}*" for cell in cells)])

    lines = {}
    for threshold, figures in zip(thresholds, study.compare(thresholds).itertuples(), strict=True):
        rates = [wording.percent(figures.flagged / len(study.ranking))]
        if study.evaluation:
            precision = wording.percent(figures.precision, 0) if figures.flagged else "–"
            rates = [precision, wording.percent(figures.recall, 0), f"{figures.f1:.2f}"]
        lines[threshold.mark] = line(threshold.name, wording.rounded(threshold.cut), f"{figures.flagged:,}", *rates)
    return line(
        "Threshold", "Cut", "Flagged", *(("Precision", "Recall", "F1") if study.evaluation else ("Share",))
    ), lines


def _table(study: Study, thresholds: list[Threshold], current: Threshold) -> None:
    heading, lines = _table_lines(study, thresholds)

    def picked() -> None:
        mark = view.read("rule", "")
        if percentile := next((threshold.percentile for threshold in thresholds if threshold.mark == mark), None):
            choose_percentile(percentile)

    shown = current.mark if current.mark in lines else None
    with st.container(key="thresholds", gap=None):
        st.markdown("**Thresholds side by side**", help=_TABLE_HELP)
        view.bind(
            st.radio,
            heading,
            "rule",
            shown,
            list(lines),
            then=picked,
            variant=tuple(lines.values()),
            format_func=lines.__getitem__,
            width="stretch",
        )


def _note(study: Study, threshold: Threshold) -> str:
    ranking = study.ranking
    flagged = int(ranking.count_above(threshold.cut))
    result = wording.count(flagged, "row")
    if threshold.percentile is None:
        return f"This cut flags {result}. A percentile flags rows even in clean data; a fixed cut need not."
    asked = 100 - threshold.percentile
    ties = " Equal scores are treated alike." * (abs(flagged - asked / 100 * len(ranking)) > 1)
    return f"Asked for {asked:.3g}%, flagged {result}.{ties} A percentile flags rows even in clean data."


def choose_threshold(study: Study) -> tuple[Threshold, list[Threshold]]:
    """Draw the controls. Return the chosen threshold, and all those in the table."""
    typed = view.read("own", math.nan)
    own = typed if math.isfinite(typed) else None
    thresholds = study.thresholds(own)
    rule = view.read("rule", "")
    slid = study.ranking.stops[view.read("percentile", 90, SLIDER_STOPS)]
    current = next((threshold for threshold in thresholds if threshold.mark == rule), slid)
    with st.container(key="percentile"):
        view.bind(
            st.select_slider,
            "Percentile",
            "percentile",
            study.ranking.nearest_stop(current),
            SLIDER_STOPS,
            then=lambda: view.forget("rule"),
            format_func=ordinal,
            help="The 90th percentile is the score that 90% of rows do not exceed. 80 to 90 is the usual choice.",
        )
    _table(study, thresholds, current)
    view.bind(
        st.number_input,
        "Your own value",
        "own",
        own,
        then=lambda: view.write("rule", OWN_MARK),
        step=0.1,
        format="%g",
        placeholder="Your own value: type a score to cut at",
        label_visibility="collapsed",
    )
    st.caption(_note(study, current))
    return current, thresholds
