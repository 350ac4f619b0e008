"""Charts as a blueprint, built once with Altair, and the small frames and words that fill it.

Building an Altair chart takes longer than most of what a slider computes. So a blueprint holds no data and none of a
user's words, and is kept for the whole process. While only the frames change, the browser keeps the chart and swaps
its data.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, wraps
from typing import Any, NamedTuple

import altair as alt
import pandas as pd

from core import palette, wording
from core.data.schema import Schema

# Slots are not valid Vega-Lite until they are filled. The tests validate the filled charts.
alt.utils.schemapi.disable_debug_mode()

Spec = dict[str, Any]

_SLOT = "\0slot:"
_DEFAULTS = {
    "padding": {"left": 2, "top": 4, "right": 6, "bottom": 4},
    # Streamlit would draw many marks on a canvas, where `palette.INK` is black in both themes.
    "usermeta": {"embedOptions": {"renderer": "svg"}},
}
_CONFIG = {
    "background": "transparent",
    "view": {"stroke": None},
    # Vega-Lite would put titles, which may be users' text, into expressions that describe each mark.
    "aria": False,
    "axis": {"labelFontSize": 11.5, "titleFontSize": 12, "titlePadding": 6, "labelPadding": 4, "titleLimit": 420},
    "axisX": {"titlePadding": 6},
    "axisY": {"titlePadding": 6},
    "legend": {
        "orient": "top",
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleOrient": "left",
        "offset": 4,
        "titleLimit": 160,
        "labelLimit": 140,
        "padding": 0,
        "symbolLimit": 12,
    },
    "text": {"color": palette.INK, "fontSize": 11.5},
}


class Figure(NamedTuple):
    spec: Spec
    frames: dict[str, pd.DataFrame]


def source(name: str) -> alt.Chart:
    """A chart of the frame that `fill` will be given under this name. Its fields need their types: "gain:Q"."""
    return alt.Chart(alt.NamedData(name))


def slot(name: str) -> Any:
    """Stands for a title, a domain or any other value that `fill` will be given under this name."""
    return _SLOT + name


def blueprint(build: Callable[..., Any]) -> Callable[..., Spec]:
    """Keep a chart's spec. Its arguments choose among a few shapes of chart, and never come from a user's table."""

    @cache
    @wraps(build)
    def spec(*shape: Hashable) -> Spec:
        return _DEFAULTS | build(*shape).to_dict(validate=False) | {"config": _CONFIG}

    return spec


def fill(spec: Spec, **contents: Any) -> Figure:
    """Give a blueprint its frames and the values of its slots."""

    def filled(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: filled(value) for key, value in part.items()}
        if isinstance(part, list):
            return [filled(value) for value in part]
        return contents[part.removeprefix(_SLOT)] if isinstance(part, str) and part.startswith(_SLOT) else part

    return Figure(filled(spec), {name: value for name, value in contents.items() if isinstance(value, pd.DataFrame)})


def distinct_labels(values: Sequence[Any]) -> list[str]:
    """Labels for an axis or a legend. Values that read alike, such as 8 and "8", stay apart by trailing spaces."""
    labels: dict[str, None] = {}
    for value in values:
        text = wording.label(value)
        while text in labels:
            text += " "
        labels[text] = None
    return list(labels)


def _class_legend() -> alt.Legend:
    return alt.Legend(title=slot("target"), symbolOpacity=1, columns=slot("class_columns"))


def class_colour(field: str = "label", *, legend: bool = True) -> alt.Color:
    """Colour by a field that holds `distinct_labels(schema.classes)`. Fill it with `class_slots`."""
    scale = alt.Scale(domain=slot("classes"), range=slot("class_colours"))
    return alt.Color(f"{field}:N", scale=scale, legend=_class_legend() if legend else None)


def class_shape(field: str = "label", *, legend: bool = True) -> alt.Shape:
    scale = alt.Scale(domain=slot("classes"), range=slot("class_shapes"))
    return alt.Shape(f"{field}:N", scale=scale, legend=_class_legend() if legend else None)


def class_slots(schema: Schema) -> dict[str, Any]:
    labels, count = distinct_labels(schema.classes), len(schema.classes)
    title, entry = (28 + min(6 * max(map(wording.width, texts), default=0), 140) for texts in ([schema.target], labels))
    return {
        "target": schema.target,
        "classes": labels,
        # The legend wraps where it would run past the chart's edge.
        "class_columns": {"expr": f"max(2, floor((containerSize()[0] * 0.8 - {title}) / {entry}))"},
        "class_colours": palette.class_colours(count),
        "class_shapes": palette.class_shapes(count),
    }
