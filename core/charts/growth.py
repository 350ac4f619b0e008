"""A tree's course, split by split: the impurity that remains, and its errors."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from core import palette
from core.charts.figure import Figure, blueprint, fill, slot, source

_MOST_STEPS = 300


@blueprint
def _course(percent: bool, legend: bool) -> alt.TopLevelMixin:
    x = alt.X(
        "step:Q",
        scale=alt.Scale(nice=False),
        axis=alt.Axis(title=slot("x_title"), tickMinStep=1, format=",d", grid=False),
    )
    y = alt.Y("value:Q", axis=alt.Axis(title=slot("y_title"), tickCount=4, format=".0%" if percent else ",.3~r"))
    key = (
        alt.Legend(title=None, symbolType="stroke", symbolStrokeWidth=2, symbolSize=300, symbolOpacity=1)
        if legend
        else None
    )
    colour = alt.Color("series:N", scale=alt.Scale(domain=slot("series"), range=slot("colours")), legend=key)
    dash = alt.StrokeDash("series:N", scale=alt.Scale(domain=slot("series"), range=slot("dashes")), legend=key)
    tooltip = [
        alt.Tooltip("step:Q", title="At"),
        alt.Tooltip("value:Q", title="Value", format=".1%" if percent else ".4~r"),
    ]
    lines, now = source("course").encode(x, y, colour), source("now").encode(x)
    return alt.layer(
        lines.mark_line(strokeWidth=2).encode(dash),
        lines.mark_circle(size=90, opacity=0).encode(tooltip=tooltip),
        now.mark_rule(color=palette.INK, opacity=0.25),
        now.mark_circle(size=80, opacity=1).encode(y, colour),
        height=slot("height"),
    )


def course_chart(
    series: Mapping[str, np.ndarray],
    now: int,
    y_title: str | None,
    *,
    percent: bool = False,
    height: int = 240,
    x_title: str = "Splits made",
    steps: np.ndarray | None = None,
) -> Figure:
    """One or two series (training, then test) with position `now` marked. Long ones are thinned, least at the start."""
    length = len(next(iter(series.values())))
    steps = np.arange(length) if steps is None else steps
    even, early = np.linspace(0, length - 1, _MOST_STEPS), np.geomspace(1, length, _MOST_STEPS // 3) - 1
    kept = np.unique(np.concatenate([even, early]).round().astype(int))

    def frame(at: np.ndarray) -> pd.DataFrame:
        values = np.concatenate([line[at] for line in series.values()])
        return pd.DataFrame(
            {"step": np.tile(steps[at], len(series)), "value": values, "series": np.repeat(list(series), len(at))}
        )

    return fill(
        _course(percent, len(series) > 1),
        course=frame(kept),
        now=frame(np.array([now])),
        series=list(series),
        colours=[palette.TRAINING, palette.TEST][-len(series) :],
        dashes=[[5, 3], [1, 0]][-len(series) :],
        x_title=x_title,
        y_title=y_title,
        height=height,
    )
