"""Placing encoded values on a chart's axis."""

from typing import Any

import altair as alt
import numpy as np

from core.charts.figure import slot
from core.data.table import Kind
from core.tree.axis import Axis

# A chart's whole width, which only the browser knows. Naming `width` makes it measure again after a resize.
ROOM = alt.param(name="room", expr="containerSize()[0] + 0 * width")


def plotted(values: Any, kind: Kind | None) -> np.ndarray:
    """Vega counts time in milliseconds."""
    return np.asarray(values, float) / (1000 if kind == "date" else 1)


def scale_for(kind: Kind | None, **options: Any) -> alt.Scale:
    return (
        alt.Scale(type="utc", nice=False, **options) if kind == "date" else alt.Scale(zero=False, nice=False, **options)
    )


def field_for(name: str, kind: Kind | None) -> str:
    return f"{name}:{'T' if kind == 'date' else 'Q'}"


def placed_channel(channel: Any, name: str, kind: Kind | None) -> Any:
    """`alt.X` or `alt.Y` for a column of any kind. Levels are named by the param `{name}_levels`."""
    axis = alt.Axis(title=slot(f"{name}_title"), grid=False)
    if kind == "category":
        axis = alt.Axis(
            title=slot(f"{name}_title"),
            grid=False,
            values=slot(f"{name}_ticks"),
            labelExpr=f"{name}_levels[datum.value]",
            labelOverlap=True,
            labelFlush=False,
        )
    return channel(
        field_for(name, kind), scale=scale_for(kind, domain=slot(f"{name}_domain")), axis=axis if kind else None
    )


def unit_channel(channel: Any, name: str) -> Any:
    """`alt.X` or `alt.Y` for places on an `Axis`. It needs `tick_params` and `axis_slots`."""
    label = f"{name}_labels[indexof({name}_ticks, datum.value)]"
    axis = alt.Axis(
        title=slot(f"{name}_title"), values=slot(f"{name}_ticks"), labelExpr=label, grid=False, labelOverlap=True
    )
    return channel(f"{name}:Q", scale=alt.Scale(domain=[0, 1], nice=False), axis=axis)


def tick_params(*names: str) -> list[alt.Parameter]:
    """Levels reach the axis as values, since some text is not valid inside an expression."""
    return [
        alt.param(name=f"{name}_{part}", value=slot(f"{name}_{part}")) for name in names for part in ("ticks", "labels")
    ]


def axis_slots(name: str, axis: Axis) -> dict[str, Any]:
    ticks = axis.ticks()
    return {f"{name}_title": axis.column.name, f"{name}_ticks": list(ticks), f"{name}_labels": list(ticks.values())}
