"""Rows drawn against their own columns: decision regions, and what a round of boosting attends to."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core import palette
from core.charts.axes import axis_slots, tick_params, unit_channel
from core.charts.figure import (
    Figure,
    blueprint,
    class_colour,
    class_shape,
    class_slots,
    distinct_labels,
    fill,
    slot,
    source,
)
from core.data.dataset import Dataset
from core.data.schema import Schema
from core.ensembles.regions import Plane
from core.ensembles.rounds import Round
from core.tree.axis import Axis
from core.tree.nodes import THRESHOLD

_LIGHTEST_SHOWN = 1e-3
_SALTIRE = "M-1,-1L1,1M-1,1L1,-1"


def labelled(schema: Schema, answers: np.ndarray) -> np.ndarray:
    """Class codes as the labels that `class_colour` knows; numbers stay as they are."""
    return answers if schema.is_regression else np.array(distinct_labels(schema.classes), object)[answers]


def _answer_marks(regression: bool, legend: bool) -> list[Any]:
    """The colour first."""
    if not regression:
        return [class_colour(legend=legend), class_shape(legend=legend)]
    ramp = alt.Scale(domain=slot("stops"), range=list(palette.RAMP), interpolate="rgb")
    return [
        alt.Color(
            "label:Q", scale=ramp, legend=alt.Legend(title=slot("target"), gradientThickness=8) if legend else None
        )
    ]


def _answer_slots(plane: Plane) -> dict[str, Any]:
    return class_slots(plane.points.schema) | {"stops": np.linspace(*plane.span, len(palette.RAMP)).tolist()}


@blueprint
def _key(regression: bool) -> Any:
    marks = source("nothing").mark_point(filled=True).encode(*_answer_marks(regression, legend=True))
    return alt.layer(marks, height=40 if regression else 30)


def regions_key(plane: Plane) -> Figure:
    """One legend for all the panels, in each of which it would crowd out the map."""
    rows = plane.points
    nothing = pd.DataFrame({"label": labelled(rows.schema, rows.target[:0])})
    return fill(_key(rows.schema.is_regression), nothing=nothing, **_answer_slots(plane))


@blueprint
def _regions(regression: bool) -> Any:
    x, y, marks = unit_channel(alt.X, "x"), unit_channel(alt.Y, "y"), _answer_marks(regression, legend=False)
    return alt.layer(
        source("patches").mark_rect(opacity=0.55 if regression else 0.3).encode(x, y, marks[0], x2="x2:Q", y2="y2:Q"),
        source("points").mark_point(filled=True, size=20, opacity=0.9).encode(x, y, *marks),
        height=255,
    ).add_params(*tick_params("x", "y"))


def regions_chart(plane: Plane, cells: np.ndarray) -> Figure:
    rows, patches = plane.points, plane.patches(cells)
    points = {"x": plane.across.scatter(rows.values[0]), "y": plane.up.scatter(rows.values[1], seed=1)}
    return fill(
        _regions(rows.schema.is_regression),
        patches=patches.assign(label=labelled(rows.schema, patches.pop("answer").to_numpy())),
        points=pd.DataFrame(points | {"label": labelled(rows.schema, rows.target)}),
        **axis_slots("x", plane.across),
        **axis_slots("y", plane.up),
        **_answer_slots(plane),
    )


@blueprint
def _round(regression: bool, weights: bool) -> Any:
    x = unit_channel(alt.X, "x")
    y = alt.Y(
        "attention:Q",
        scale=alt.Scale(type="log", base=2, nice=False, padding=14) if weights else alt.Scale(padding=8),
        axis=alt.Axis(title="Weight, × the average" if weights else "Residual", tickCount=5, format=",~r"),
    )
    rows = source("rows").encode(x=x, y=y)
    dots = rows.mark_point(filled=True, size=26, opacity=0.7)
    key = alt.Legend(title=None, symbolStrokeWidth=1.2, orient="bottom")
    colours = alt.Scale(domain=slot("changes"), range=[palette.ACCENT if regression else palette.INK, palette.ALERT])
    shapes = alt.Scale(domain=slot("changes"), range=["circle", "cross" if regression else _SALTIRE])
    change = alt.Color("change:N", scale=colours, legend=key), alt.Shape("change:N", scale=shapes, legend=key)
    if regression:
        marks = [dots.encode(*change)]
    else:
        classes = alt.Legend(title=None, columns=4, labelLimit=80, symbolOpacity=1)
        rings = rows.transform_filter("datum.change != ''").mark_point(size=80, strokeWidth=1.1, opacity=0.7)
        marks = [dots.encode(class_colour().legend(classes), class_shape().legend(classes)), rings.encode(*change)]
    cut = source("cut").mark_rule(color=palette.ACCENT, strokeWidth=2, strokeDash=[5, 3]).encode(x=x)
    return (
        alt.layer(*marks, cut, height=290)
        .add_params(*tick_params("x"))
        .resolve_scale(color="independent", shape="independent")
    )


def round_chart(step: Round, rows: Dataset, weights: bool) -> Figure:
    """The rows along the column on which the round's tree splits first."""
    root, schema = step.tree.nodes[0], rows.schema
    values = rows.values[root["column"]]
    axis = Axis.of(schema.columns[root["column"]], values)
    better, worse = ("brought closer", "moved off") if schema.is_regression else ("mended", "new mistake")
    frame = pd.DataFrame(
        {
            "x": axis.scatter(values),
            "attention": np.maximum(step.attention, _LIGHTEST_SHOWN) if weights else step.attention,
            "label": labelled(schema, rows.target),
            "change": np.where(step.change > 0, worse, np.where((step.change < 0) | schema.is_regression, better, "")),
        }
    )
    cuts = np.array([root["threshold"]] if root["kind"] == THRESHOLD else [])
    return fill(
        _round(schema.is_regression, weights),
        rows=frame,
        cut=pd.DataFrame({"x": axis.place(cuts)}),
        changes=[better, worse],
        **axis_slots("x", axis),
        **class_slots(schema),
    )
