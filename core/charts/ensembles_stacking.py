"""Stacking: its base models' errors and weights, their shared mistakes, and one row's way to the answer."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core import palette, wording
from core.charts.ensembles_comparison import beside, column_heading, error_axis, named_rows
from core.charts.ensembles_members import truth_frame
from core.charts.ensembles_plane import labelled
from core.charts.figure import Figure, blueprint, class_colour, class_slots, fill, slot, source
from core.ensembles.one_row import Row, Way
from core.ensembles.stacking import Stacking
from core.evidence import error_name, estimate

_WEIGHT_START, _WEIGHT_WIDTH = 76, 90
_NARROWEST_LABELLED = 0.12


@blueprint
def _bases(regression: bool) -> Any:
    base = source("bases").encode(y=named_rows())
    bar_end = f"width + {_WEIGHT_START} + {_WEIGHT_WIDTH} * datum.weight"
    return alt.layer(
        base.mark_rule(color=palette.TEST, strokeWidth=7, opacity=0.3, strokeCap="round").encode(
            x="low:Q", x2="high:Q"
        ),
        base.mark_circle(color=palette.TEST, size=110, opacity=1).encode(
            x=alt.X("error:Q", scale=alt.Scale(zero=False), axis=error_axis(regression))
        ),
        base.mark_text(align="right", fontSize=12.5).encode(x=beside(50), text="error_text:N"),
        base.mark_rule(color=palette.ACCENT, strokeWidth=16).encode(
            x=beside(_WEIGHT_START), x2=alt.value(alt.expr(bar_end))
        ),
        base.mark_text(align="left", dx=6, fontSize=12.5, fontWeight=600).encode(
            x=alt.value(alt.expr(bar_end)), text="weight_text:N"
        ),
        column_heading("error", alt.value(0), "left"),
        column_heading("weight", beside(_WEIGHT_START), "left"),
        height=240,
    )


def bases_chart(model: Stacking) -> Figure:
    regression = model.schema.is_regression
    errors = [estimate(row_losses, regression) for row_losses in model.fold_losses]
    frame = pd.DataFrame([error[:3] for error in errors], columns=["error", "low", "high"]).assign(
        name=list(model.bases),
        error_text=[error.text for error in errors],
        weight=model.weights,
        weight_text=[wording.percent(weight, 0) for weight in model.weights],
    )
    headings = {
        "error": f"Out-of-fold {error_name(regression)}, {wording.count(errors[0].rows, 'row')}",
        "weight": "Weight",
    }
    return fill(_bases(regression), bases=frame, headings=pd.DataFrame([headings]), names=list(model.bases))


@blueprint
def _overlap() -> Any:
    top = alt.Axis(
        title=None,
        orient="top",
        labelFlush=False,
        labelAngle=0,
        labelOverlap=False,
        labelExpr="split(datum.value, ' ')[0]",
    )
    base = source("pairs").encode(y=named_rows(), x=alt.X("other:N", scale=alt.Scale(domain=slot("names")), axis=top))
    depth = alt.Opacity("rows:Q", scale=alt.Scale(range=[0.08, 0.55], zero=False), legend=None)
    colour = alt.condition("datum.name == datum.other", alt.value(palette.MUTED), alt.value(palette.ALERT))
    return alt.layer(
        base.mark_rect(cornerRadius=4, width=alt.RelativeBandSize(0.95), height=alt.RelativeBandSize(0.92)).encode(
            opacity=depth, color=colour
        ),
        base.mark_text(fontSize=12.5).encode(text=alt.Text("rows:Q", format=",")),
        height=240,
    )


def overlap_chart(names: list[str], shared: np.ndarray) -> Figure:
    pairs = [(names[one], names[other], shared[one, other]) for one in range(len(names)) for other in range(one + 1)]
    return fill(_overlap(), pairs=pd.DataFrame(pairs, columns=["name", "other", "rows"]), names=names)


@blueprint
def _way(regression: bool) -> Any:
    base = source("forecasts").encode(y=named_rows())
    heard = alt.condition("datum.weight > 0", alt.value(0.9 if regression else 0.6), alt.value(0.2))
    if regression:
        x = alt.X("value:Q", scale=alt.Scale(zero=False, padding=40), axis=alt.Axis(title=slot("target"), tickCount=6))
        size = alt.Size("weight:Q", scale=alt.Scale(domain=[0, 1], range=[30, 400]), legend=None)
        truth = source("truth").encode(x="label:Q")
        return alt.layer(
            truth.mark_rule(color=palette.INK, strokeDash=[4, 3]),
            truth.mark_text(baseline="bottom", text="truth").encode(y=alt.value(-2)),
            base.mark_circle(color=palette.ACCENT).encode(x=x, size=size, opacity=heard),
            base.mark_text(align="left", dx=14).encode(x=x, text="words:N"),
            height=250,
        )
    x = alt.X("start:Q", scale=alt.Scale(domain=[0, 1]), axis=None)
    thickness = alt.condition("datum.weight > 1", alt.value(28), alt.value(18))
    return alt.layer(
        base.mark_bar().encode(x=x, x2="end:Q", color=class_colour(), opacity=heard, size=thickness),
        base.mark_text(align="left", dx=6).encode(x=x, text="words:N"),
        height=230,
    )


def way_chart(model: Stacking, way: Way, row: Row) -> Figure:
    schema = model.schema
    names = [
        f"{'+ ' if place else ''}{wording.percent(weight, 0)} × {name}"
        for place, (name, weight) in enumerate(zip(model.bases, model.weights, strict=True))
    ] + ["= The blend"]
    values = np.vstack([way.forecasts, way.blend])
    models, codes = np.indices(values.shape).reshape(2, -1)
    frame = pd.DataFrame({"name": np.array(names)[models], "value": values.ravel()})
    # The blend outweighs any of its parts, which draws it largest.
    frame["weight"] = np.append(model.weights, 1.01)[models]
    if schema.is_regression:
        frame["words"] = frame["value"].map(wording.rounded)
    else:
        frame["label"], frame["end"] = labelled(schema, codes), values.cumsum(axis=1).ravel()
        frame["start"] = frame["end"] - frame["value"]
        frame["words"] = [
            f"{wording.clipped(label, int(share * 80))} {share:.0%}" if share >= _NARROWEST_LABELLED else ""
            for label, share in zip(frame["label"], frame["value"], strict=True)
        ]
    return fill(
        _way(schema.is_regression), forecasts=frame, truth=truth_frame(row, schema), names=names, **class_slots(schema)
    )
