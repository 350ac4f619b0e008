"""Rows on two columns, over the boxes that a tree's cuts make."""

import altair as alt
import numpy as np
import pandas as pd

from core import palette
from core.charts.axes import axis_slots, tick_params, unit_channel
from core.charts.figure import Figure, blueprint, class_colour, class_shape, class_slots, fill, slot, source
from core.data.schema import Schema
from core.tree.axis import Axis


@blueprint
def _regions(regression: bool) -> alt.TopLevelMixin:
    x, y = unit_channel(alt.X, "x"), unit_channel(alt.Y, "y")
    ramp = alt.Color("target:Q", scale=alt.Scale(range=palette.RAMP), legend=alt.Legend(title=slot("target")))
    boxes = source("boxes").encode(x, y, x2="x2", y2="y2")
    marks = [ramp] if regression else [class_colour(), class_shape()]
    return alt.layer(
        boxes.mark_rect(opacity=0.16).encode(marks[0]),
        boxes.mark_rect(filled=False, stroke=palette.INK, strokeWidth=1, opacity=0.55),
        source("points").mark_point(filled=True, size=38, opacity=0.85).encode(x, y, *marks),
        height=slot("height"),
    ).add_params(*tick_params("x", "y"))


def regions_chart(schema: Schema, points: pd.DataFrame, boxes: pd.DataFrame, across: Axis, up: Axis) -> Figure:
    slots = class_slots(schema) | axis_slots("x", across) | axis_slots("y", up)

    def drawn(frame: pd.DataFrame) -> pd.DataFrame:
        return frame if schema.is_regression else frame.assign(label=np.array(slots["classes"])[frame["target"]])

    height = 420 if up.column.name else 220
    return fill(_regions(schema.is_regression), points=drawn(points), boxes=drawn(boxes), height=height, **slots)
