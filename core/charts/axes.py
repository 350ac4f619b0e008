"""Placing encoded values on a chart's axis."""

from typing import Any

import altair as alt
import numpy as np

from core.charts.figure import slot
from core.data.table import Kind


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
