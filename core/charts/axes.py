"""Placing encoded values on a chart's axis."""

from typing import Any

import altair as alt
import numpy as np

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
