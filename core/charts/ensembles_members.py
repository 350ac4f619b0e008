"""An ensemble member by member: its errors, the rows that each drew, and their votes on one row."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core import palette
from core.charts.ensembles_comparison import error_axis
from core.charts.ensembles_plane import labelled
from core.charts.figure import Figure, blueprint, class_colour, class_shape, class_slots, fill, slot, source
from core.data.schema import Schema
from core.ensembles.curves import Curves
from core.ensembles.draws import Draws
from core.ensembles.one_row import Row, Votes
from core.evidence import error_name, error_text

_LINES = {"Training": (palette.TRAINING, [1, 0]), "Test": (palette.TEST, [1, 0]), "Out of bag": (palette.INK, [4, 3])}
_MEMBERS_SHOWN = 10
_VOTES_A_LINE = 50


def _members_axis(title: str) -> alt.X:
    scale = alt.Scale(zero=False, nice=False)
    return alt.X(
        "members:Q", scale=scale, axis=alt.Axis(title=title, tickMinStep=1, format="d", grid=False, tickCount=8)
    )


@blueprint
def _curves(regression: bool, counted: str) -> Any:
    x = _members_axis(counted)
    y = alt.Y("error:Q", scale=alt.Scale(zero=False), axis=error_axis(regression, slot("error")))
    legend = alt.Legend(title=None, symbolType="stroke", symbolStrokeWidth=2.5)
    colour = alt.Color("line:N", scale=alt.Scale(domain=slot("lines"), range=slot("colours")), legend=legend)
    dashes = alt.StrokeDash("line:N", scale=alt.Scale(domain=slot("lines"), range=slot("dashes")), legend=legend)
    turn, now = source("turn").encode(x=x), source("now").encode(x=x)
    width = alt.condition("datum.line == 'Test'", alt.value(2.6), alt.value(1.5))
    return alt.layer(
        turn.mark_rect(color=palette.ALERT, opacity=0.07).encode(x2="end:Q"),
        turn.mark_rule(color=palette.ALERT, strokeDash=[3, 3]),
        turn.mark_text(align="right", baseline="top", dx=-4, color=palette.ALERT).encode(
            x="end:Q", y=alt.value(4), text="words:N"
        ),
        source("errors").mark_line().encode(x=x, y=y, color=colour, strokeDash=dashes, strokeWidth=width),
        now.mark_rule(color=palette.INK, opacity=0.15),
        now.mark_circle(size=70, opacity=1).encode(y=y, color=colour),
        height=290,
    )


def _lines(curves: Curves) -> dict[str, np.ndarray]:
    return {name: errors for name, errors in zip(_LINES, curves[:3], strict=True) if errors is not None}


def curves_chart(curves: Curves, number: int, counted: str) -> Figure:
    """`counted` is "Trees" or "Rounds"."""
    lines, size = _lines(curves), len(curves.training)
    errors = pd.DataFrame(
        {
            "members": np.tile(np.arange(1, size + 1), len(lines)),
            "line": np.repeat(list(lines), size),
            "error": np.concatenate(list(lines.values())),
        }
    )
    words = "overfitting" if curves.rise_is_real else "overfitting?"
    turn = pd.DataFrame({"members": [curves.turning_point or 0], "end": size, "words": words})
    return fill(
        _curves(curves.regression, counted),
        errors=errors,
        now=errors[errors["members"] == number],
        turn=turn[turn["members"] > 0],
        error="RMSE" if curves.regression else "Error",
        lines=list(lines),
        colours=[_LINES[name][0] for name in lines],
        dashes=[_LINES[name][1] for name in lines],
    )


def errors_text(curves: Curves, number: int) -> str:
    """Such as "training error 2.0%, test 20.1%"."""
    known = {name.lower(): line[number - 1] for name, line in _lines(curves).items() if np.isfinite(line[number - 1])}
    text = ", ".join(f"{name} {error_text(error, curves.regression)}" for name, error in known.items())
    return text.replace("training", f"Training {error_name(curves.regression)}")


@blueprint
def _draws() -> Any:
    base = source("draws").encode(
        x=alt.X(
            "row:O",
            axis=alt.Axis(
                title="The first training rows, by their number in the table", labelAngle=0, labelOverlap=True
            ),
        ),
        y=alt.Y("member:O", axis=alt.Axis(title="Tree", labelFlush=False)),
    )
    depth = alt.Scale(domain=[0, 1, 4], range=[0.04, 0.22, 0.55], clamp=True)
    colour = alt.condition("datum.chosen", alt.value(palette.ACCENT), alt.value(palette.MUTED))
    return alt.layer(
        base.mark_rect(cornerRadius=3, width=alt.RelativeBandSize(0.88), height=alt.RelativeBandSize(0.88)).encode(
            opacity=alt.Opacity("times:Q", scale=depth, legend=None), color=colour
        ),
        base.transform_filter("datum.times > 0")
        .mark_text(fontSize=10.5)
        .encode(text="times:Q", fillOpacity=alt.condition("datum.chosen", alt.value(1), alt.value(0.7))),
        height=290,
    )


def draws_chart(draws: Draws, train_rows: np.ndarray, number: int) -> Figure:
    """The ten members among which `number` stands. An empty cell is a row left out."""
    first = (number - 1) // _MEMBERS_SHOWN * _MEMBERS_SHOWN
    times = draws.first_rows[first : first + _MEMBERS_SHOWN]
    members, rows = np.indices(times.shape).reshape(2, -1)
    frame = pd.DataFrame({"member": members + first + 1, "row": train_rows[rows] + 1, "times": times.ravel()})
    return fill(_draws(), draws=frame.assign(chosen=frame["member"] == number))


@blueprint
def _votes(regression: bool) -> Any:
    tips = [
        alt.Tooltip("members:Q", title="Tree"),
        alt.Tooltip("label:N", title="Answer"),
        alt.Tooltip("drew_it:N", title="Drew this row"),
    ]
    joined = alt.condition("datum.joined", alt.value(1), alt.value(0.15))
    votes = source("votes").encode(opacity=joined, tooltip=tips)
    if regression:
        votes = votes.encode(x=_members_axis("Tree"))
        y = alt.Y("label:Q", scale=alt.Scale(zero=False, padding=10), axis=alt.Axis(title=slot("target"), tickCount=4))
        truth = source("truth").encode(y="label:Q")
        return alt.layer(
            votes.mark_circle(color=palette.MUTED, size=36).encode(y=y),
            votes.transform_filter("datum.drew_it").mark_point(size=80, color=palette.INK, strokeWidth=1).encode(y=y),
            truth.mark_rule(color=palette.INK, strokeDash=[4, 3]),
            truth.mark_text(align="left", dx=4, text="truth").encode(x=alt.value("width")),
            source("votes")
            .transform_filter("datum.joined")
            .mark_line(color=palette.ACCENT)
            .encode(x="members:Q", y="mean:Q"),
            height=200,
        )
    votes = votes.encode(
        x=alt.X("place:O", axis=None, scale=alt.Scale(domain=list(range(_VOTES_A_LINE)))), y=alt.Y("line:O", axis=None)
    )
    return alt.layer(
        votes.mark_point(filled=True, size=120).encode(color=class_colour(), shape=class_shape()),
        votes.transform_filter("datum.drew_it").mark_point(size=290, color=palette.INK, strokeWidth=1),
        height=slot("height"),
    )


def votes_chart(votes: Votes, row: Row, schema: Schema, number: int) -> Figure:
    """Members past `number` are faint, and those that drew the row are ringed."""
    order = np.arange(len(votes.answers))
    frame = pd.DataFrame(
        {
            "members": order + 1,
            "place": order % _VOTES_A_LINE,
            "line": order // _VOTES_A_LINE,
            "label": labelled(schema, votes.answers),
            "mean": votes.running[:, 0],
            "joined": order < number,
            "drew_it": votes.drew_it,
        }
    )
    return fill(
        _votes(schema.is_regression),
        votes=frame,
        truth=truth_frame(row, schema),
        height=25 * (int(frame["line"].max()) + 1) + 34,
        **class_slots(schema),
    )


def truth_frame(row: Row, schema: Schema) -> pd.DataFrame:
    """The row's true number, if it has one."""
    return pd.DataFrame({"label": [row.truth] if schema.is_regression and row.truth is not None else []}, dtype=float)
