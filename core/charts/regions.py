"""Rows on two columns, over the boxes that a tree's cuts make."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core import palette, wording
from core.charts.axes import placed_channel, plotted
from core.charts.figure import Figure, blueprint, class_colour, class_shape, class_slots, fill, slot, source
from core.data.schema import Schema
from core.data.table import Kind
from core.tree.regions import Axis


@blueprint
def _regions(x_kind: Kind, y_kind: Kind | None, regression: bool) -> alt.TopLevelMixin:
    x, y = placed_channel(alt.X, "x", x_kind), placed_channel(alt.Y, "y", y_kind)
    ramp = alt.Color("target:Q", scale=alt.Scale(range=palette.RAMP), legend=alt.Legend(title=slot("target")))
    boxes = source("boxes").encode(x, y, x2="x2", y2="y2")
    marks = [ramp] if regression else [class_colour(), class_shape()]
    return alt.layer(
        boxes.mark_rect(opacity=0.16).encode(marks[0]),
        boxes.mark_rect(filled=False, stroke=palette.INK, strokeWidth=1, opacity=0.55),
        source("points").mark_point(filled=True, size=38, opacity=0.85).encode(x, y, *marks),
        height=420 if y_kind else 220,
    ).add_params(*(alt.param(name=f"{name}_levels", value=slot(f"{name}_levels")) for name in "xy"))


def regions_chart(schema: Schema, points: pd.DataFrame, boxes: pd.DataFrame, across: Axis, up: Axis) -> Figure:
    kinds = {name: axis.column.kind if axis.column else None for name, axis in (("x", across), ("y", up))}
    slots: dict[str, Any] = class_slots(schema)
    for name, axis in (("x", across), ("y", up)):
        levels = axis.column.levels if axis.column else ()
        slots |= {
            f"{name}_title": axis.column and axis.column.name,
            f"{name}_domain": plotted([axis.low, axis.high], kinds[name]).tolist(),
            f"{name}_levels": [wording.clipped(wording.label(level), 18) for level in levels],
            f"{name}_ticks": list(range(len(levels))),
        }

    def drawn(frame: pd.DataFrame) -> pd.DataFrame:
        places = {name: plotted(frame[name], kinds[name[0]]) for name in ("x", "x2", "y", "y2") if name in frame}
        if schema.is_regression:
            return pd.DataFrame(places | {"target": frame["target"].to_numpy()})
        return pd.DataFrame(places | {"label": np.array(slots["classes"])[frame["target"]]})

    spec = _regions(kinds["x"], kinds["y"], schema.is_regression)
    return fill(spec, points=drawn(points), boxes=drawn(boxes), **slots)
