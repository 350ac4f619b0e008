"""The rows and their scores' histogram, and what a click on either does."""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from core import wording
from core.anomalies.picture import Picture
from core.anomalies.plane import ORDINARY_DRAWN, telling_columns
from core.anomalies.study import Study
from core.anomalies.thresholds import Threshold
from core.charts.anomalies import picture_chart
from pages.parts import ui, view
from pages.parts.anomalies.choices import Choices, choose_point
from pages.parts.anomalies.line import choose_percentile
from pages.parts.cache import cached
from pages.parts.text import escape

_KEY = "anomaly-picture"
_CLICKS = ["clicked_row", "clicked_spot", "clicked_stop"]


def chosen_row(study: Study) -> int:
    """The position of the row that is explained. The setting counts from 1, as the page does."""
    return view.read("odd_row", study.oddest_row + 1, range(1, len(study.ranking) + 1)) - 1


def _axis(label: str, names: tuple[str, ...], usual: int, disabled: bool) -> int:
    style: dict[str, Any] = {"format_func": f"{label}: {{}}".format, "label_visibility": "collapsed"}
    return names.index(view.pick(st.selectbox, label, label.lower(), names, names[usual], disabled=disabled, **style))


def _columns(choices: Choices, study: Study) -> tuple[int, int] | None:
    names = choices.columns
    if len(names) <= 2:
        return 0, 1
    telling = cached("anomaly axes", choices.scores_key, lambda: telling_columns(study.scoring.features, study.ranking))
    with st.container(horizontal=True, vertical_alignment="center"):
        projected = view.read("projection", False)
        across, up = _axis("Across", names, telling[0], projected), _axis("Up", names, telling[1], projected)
        view.toggle("Projection", "projection", help="All columns at once, along the two directions that vary most.")
    return None if projected else (across, up)


def _on_click(choices: Choices, picture: Picture) -> Callable[[], None]:
    def clicked() -> None:
        # The chart reports all its selections each time, so act on the one that has changed.
        now = dict(st.session_state[_KEY].selection)
        before: dict[str, Any] = st.session_state.get("anomaly_clicks", {})
        st.session_state["anomaly_clicks"] = now
        changed = (now[name][0] for name in _CLICKS if now.get(name) and now[name] != before.get(name))
        click = {field: value for fields in changed for field, value in fields.items() if value is not None}
        if "stop" in click:
            choose_percentile(click["stop"])
        elif "spot" in click and picture.landscape:
            choose_point(picture.landscape.spots[click["spot"]])
        elif "row" in click and choices.is_choosing_point:
            choose_point(
                np.array([column.filled(click["row"] - 1) for column in picture.study.scoring.features.columns])
            )
        elif "row" in click:
            view.write("odd_row", click["row"])

    return clicked


def _notes(choices: Choices, picture: Picture, cut: float) -> str:
    scoring = picture.study.scoring
    place = "anywhere in the plot" if picture.landscape else "a row"
    target = choices.space.target
    including = f", including {escape(wording.clipped(target, 30))}" * (target in choices.columns)
    notes = [f"Scored on {wording.count(len(choices.columns), 'column')}{including}."]
    notes += [f"Click {place} to measure from there." if choices.is_choosing_point else "Click a row to see why."]
    notes.append("Hover over the histogram to try a threshold.")
    if len(scoring.scores) > ORDINARY_DRAWN:
        flagged = (
            "flagged rows on one spot are drawn once" if picture.rows.is_crowded(cut) else "every flagged row is drawn"
        )
        notes.append(f"Ordinary rows are a sample; {flagged}. Counts are of all rows.")
    if scoring.sampled_rows:
        notes.append(f"Neighbours come from a sample of {wording.count(scoring.sampled_rows, 'row')}.")
    if any(column.has_blanks for column in scoring.features.columns):
        notes.append("A blank counts as its column's typical value.")
    return " ".join(notes)


def draw(choices: Choices, study: Study, threshold: Threshold, thresholds: list[Threshold]) -> str:
    """Return the notes on what was drawn."""
    top = st.container()
    columns = _columns(choices, study)
    picture = cached("anomaly picture", (choices.scores_key, choices.truth, columns), lambda: Picture(study, columns))
    figure = picture_chart(
        picture, choices.title, threshold.cut, thresholds, chosen_row(study), choosing_spot=choices.is_choosing_point
    )
    with top:
        description = "The rows, with the flagged ones marked, above a histogram of their scores"
        ui.chart(
            figure,
            description,
            width="stretch",
            key=_KEY,
            on_select=_on_click(choices, picture),
            selection_mode=_CLICKS,
        )
    return _notes(choices, picture, threshold.cut)
