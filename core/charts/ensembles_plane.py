"""Rows drawn against their own columns: decision regions, and what a round of boosting attends to."""

import json
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core import palette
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
from core.ensembles.axes import Axis
from core.ensembles.regions import Plane
from core.ensembles.rounds import Round
from core.tree.nodes import THRESHOLD

_WHOLE = alt.Scale(domain=[0, 1], nice=False)
_LIGHTEST_SHOWN = 1e-3


def _axis(axis: Axis) -> dict[str, Any]:
    places, labels = zip(*axis.ticks().items(), strict=True)
    label = f"{json.dumps(labels)}[indexof({json.dumps(places)}, datum.value)]"
    return {"title": axis.column.name, "values": list(places), "labelExpr": label, "grid": False, "labelOverlap": True}


def labelled(schema: Schema, answers: np.ndarray) -> np.ndarray:
    """Class codes as the labels that `class_colour` knows; numbers stay as they are."""
    return answers if schema.is_regression else np.array(distinct_labels(schema.classes), object)[answers]


@blueprint
def _regions(regression: bool) -> Any:
    x, y = alt.X("x:Q", scale=_WHOLE, axis=slot("x_axis")), alt.Y("y:Q", scale=_WHOLE, axis=slot("y_axis"))
    ramp = alt.Scale(domain=slot("stops"), range=list(palette.RAMP), interpolate="rgb")
    legend = alt.Legend(title=slot("target"), gradientLength=120, gradientThickness=8)
    colour = alt.Color("label:Q", scale=ramp, legend=legend) if regression else class_colour()
    patches = source("patches").mark_rect(fillOpacity=0.3).encode(x=x, x2="x2:Q", y=y, y2="y2:Q", color=colour)
    points = source("points").mark_point(filled=True, size=20, opacity=0.9).encode(x=x, y=y, color=colour)
    return alt.layer(patches, points if regression else points.encode(shape=class_shape()), height=280)


def regions_chart(plane: Plane, cells: np.ndarray) -> Figure:
    rows, patches = plane.points, plane.patches(cells)
    points = {"x": plane.across.scatter(rows.values[0]), "y": plane.up.scatter(rows.values[1], seed=1)}
    return fill(
        _regions(rows.schema.is_regression),
        patches=patches.assign(label=labelled(rows.schema, patches.pop("answer").to_numpy())),
        points=pd.DataFrame(points | {"label": labelled(rows.schema, rows.target)}),
        x_axis=_axis(plane.across),
        y_axis=_axis(plane.up),
        stops=np.linspace(*plane.span, len(palette.RAMP)).tolist(),
        **class_slots(rows.schema),
    )


@blueprint
def _round(regression: bool, weights: bool) -> Any:
    x = alt.X("x:Q", scale=_WHOLE, axis=slot("x_axis"))
    y = alt.Y(
        "attention:Q",
        scale=alt.Scale(type="log", base=2, nice=False, padding=14) if weights else alt.Scale(padding=8),
        axis=alt.Axis(title="Weight, × the average" if weights else "Residual", tickCount=5, format=".3~g"),
    )
    rows = source("rows").encode(x=x, y=y)
    dots = rows.mark_point(filled=True, size=26, opacity=0.7, color=palette.MUTED)
    changes = alt.Scale(domain=slot("changes"), range=[palette.ACCENT if regression else palette.INK, palette.ALERT])
    key = alt.Legend(title=None, symbolStrokeWidth=1.2)
    if regression:
        shapes = alt.Scale(domain=slot("changes"), range=["circle", "cross"])
        marks = [
            dots.encode(
                color=alt.Color("change:N", scale=changes, legend=key),
                shape=alt.Shape("change:N", scale=shapes, legend=key),
            )
        ]
    else:
        shapes = alt.Scale(domain=slot("changes"), range=["circle", "M-1,-1L1,1M-1,1L1,-1"])
        rings = rows.transform_filter("datum.change != ''").mark_point(size=80, strokeWidth=1.1, opacity=0.7)
        marks = [
            dots.encode(color=class_colour(), shape=class_shape()),
            rings.encode(
                color=alt.Color("change:N", scale=changes, legend=key),
                shape=alt.Shape("change:N", scale=shapes, legend=key),
            ),
        ]
    cut = source("cut").mark_rule(color=palette.ACCENT, strokeWidth=2, strokeDash=[5, 3]).encode(x=x)
    return alt.layer(*marks, cut, height=290).resolve_scale(color="independent", shape="independent")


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
        x_axis=_axis(axis),
        changes=[better, worse],
        **class_slots(schema),
    )
