"""The Baselines page's main chart, its heat map and its confusion matrices."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core import palette, wording
from core.baselines.classes import confusion_cells
from core.baselines.comparison import Comparison, Standing
from core.baselines.sources import HeatMap
from core.charts.axes import ROOM
from core.charts.figure import Figure, blueprint, class_colour, class_slots, distinct_labels, fill, slot, source
from core.data.schema import Schema
from core.evidence import error_text

# Where each group's heading stands, counted in bars from the top.
_TRAINING_AT, _TEST_AT = 0.0, 4.7
# In a narrower chart, a line's label ends at its colon.
_ROOMY = 570


def error_axis(regression: bool, **style: Any) -> alt.Axis:
    return alt.Axis(format=",~r" if regression else "~%", tickCount=6, **style)


@blueprint
def _errors(regression: bool) -> alt.LayerChart | alt.FacetChart:
    y = alt.Y("at:Q", axis=None, scale=alt.Scale(domain=slot("span"), nice=False, zero=False, reverse=True))
    title = (
        "RMSE, the typical size of a miss (lower is better)" if regression else "Share of rows wrong (lower is better)"
    )
    tooltip = [alt.Tooltip("name:N", title="Model"), alt.Tooltip("detail:N", title="RMSE" if regression else "Error")]
    bars, lines = source("bars").encode(y=y), source("lines").encode(x="error:Q")
    edge: dict[str, Any] = {"align": "right", "dx": -10, "fontSize": 13}
    return alt.layer(
        bars.mark_bar(size=23, orient="horizontal", cornerRadiusEnd=4, opacity=0.85).encode(
            x=alt.X("error:Q", title=title, axis=error_axis(regression), scale=alt.Scale(nice=True, domainMin=0)),
            color=alt.Color("colour:N", scale=None),
            tooltip=tooltip,
        ),
        bars.mark_rule(color=palette.INK, strokeWidth=1.5).encode(x="low:Q", x2="high:Q"),
        bars.mark_text(fontWeight=600, **edge).encode(x=alt.value(0), text="text:N"),
        bars.mark_text(**edge | {"dx": slot("name_offset")}).encode(x=alt.value(0), text="name:N"),
        source("groups").mark_text(fontWeight=700, **edge).encode(x=alt.value(0), y=y, text="name:N"),
        lines.mark_rule(color=palette.INK, strokeDash=[4, 3], strokeWidth=1.5).encode(y=y, y2="end:Q"),
        lines.mark_text(align=alt.expr("datum.align"), dx=alt.expr("datum.dx"), fontSize=12).encode(
            y=alt.Y("label_at:Q"), text=alt.value(alt.expr(f"room < {_ROOMY} ? split(datum.text, ':')[0] : datum.text"))
        ),
        height=slot("height"),
    ).add_params(ROOM)


def errors_chart(comparison: Comparison, irreducible: float | None) -> Figure:
    """The floor says nothing of new rows, so it crosses only the training bars."""
    regression, tested = comparison.schema.is_regression, comparison.tree.test
    groups = [(_TRAINING_AT, "training", palette.TRAINING, [standing.train for standing in comparison.standings])]
    if tested:
        groups.append((_TEST_AT, "test", palette.TEST, [s.test for s in comparison.standings if s.test]))
    bars = pd.DataFrame(
        {"at": top + place, "name": standing.name, "colour": colour, "text": error.text, "detail": error.full_text}
        | {"error": error.value, "low": error.low, "high": error.high}
        for top, _, colour, errors in groups
        for place, (standing, error) in enumerate(zip(comparison.standings, errors, strict=True), 1)
    )
    reach = max(bars["high"].max(), irreducible or 0) or 1.0

    def line(name: str, error: float, top: float, *, below: bool = False) -> dict[str, Any]:
        ends = {"at": top + 0.45, "end": top + 3.95} if below else {"at": top - 0.2, "end": top + 3.55}
        side = {"align": "right", "dx": -6} if error > reach * 0.5 else {"align": "left", "dx": 6}
        words = {"text": name.format(error_text(error, regression)), "label_at": top + 3.85 * below}
        return {"error": error} | ends | side | words

    exact = "Exact floor {}" if comparison.is_binned else "Floor {}: no rule does better on these rows"
    lines = [line(exact, comparison.exact_floor, _TRAINING_AT)]
    if comparison.is_binned:
        lines.append(line("Binned floor {}", comparison.floor, _TRAINING_AT, below=True))
    if tested and irreducible is not None:
        lines.append(line("Irreducible {}: the best in the long run", irreducible, _TEST_AT))
    return fill(
        _errors(regression),
        bars=bars,
        name_offset=-22 - 7 * max(6, *map(len, bars["text"])),
        lines=pd.DataFrame(lines),
        groups=pd.DataFrame(
            {"at": top, "name": wording.count(errors[0].rows, f"{kind} row")} for top, kind, _, errors in groups
        ),
        span=[-0.5, _TEST_AT + 3.7 if tested else 4.2],
        height=360 if tested else 240,
    )


def _grid(name: str, x: str, y: str) -> alt.Chart:
    axis: dict[str, Any] = {"domain": False, "ticks": False, "labelLimit": 130}
    across = alt.Axis(orient="top", labelAngle=slot("angle"), labelOverlap=False, **axis)
    return source(name).encode(
        x=alt.X(
            f"{x}:N", title=slot("x_title"), scale=alt.Scale(domain=slot("x_levels"), paddingInner=0.06), axis=across
        ),
        y=alt.Y(
            f"{y}:N",
            title=slot("y_title"),
            scale=alt.Scale(domain=slot("y_levels"), paddingInner=0.06),
            axis=alt.Axis(**axis),
        ),
    )


def _grid_slots(x_levels: list[str], y_levels: list[str], letters: int, row_height: int) -> dict[str, Any]:
    """`letters` is about how many fit across the grid."""
    slanted = max(map(len, x_levels)) * len(x_levels) > letters
    height = row_height * len(y_levels) + (115 if slanted else 55)
    return {"x_levels": x_levels, "y_levels": y_levels, "angle": -35 if slanted else 0, "height": height}


@blueprint
def _heat_map(by_class: bool) -> alt.LayerChart | alt.FacetChart:
    grid = _grid("cells", "x", "y")
    details = [
        alt.Tooltip("label:N", title="Best answer"),
        alt.Tooltip("rows:Q", title="Training rows", format=","),
        alt.Tooltip("forced:Q", title="Forced here", format=",.4~r"),
    ]
    tiles = grid.mark_rect(cornerRadius=4).encode(
        color=class_colour() if by_class else alt.Color("colour:N", scale=None),
        fillOpacity=alt.FillOpacity("strength:Q", scale=None, legend=None),
        tooltip=details,
    )
    fitted = alt.expr("bandwidth('x') - 2")
    return alt.layer(
        tiles,
        grid.mark_text(dy=-6, fontWeight=600, limit=fitted).encode(text="headline:N"),
        grid.mark_text(dy=8, fontSize=10.5, limit=fitted).encode(text="note:N"),
        height=slot("height"),
    )


def heat_map_chart(heat: HeatMap, schema: Schema, across: int, down: int, *, forced: bool) -> Figure:
    """Cells show their best answer or, if `forced`, their part of the floor."""
    cells, by_class = heat.cells.copy(), not (forced or schema.is_regression)
    roomy = len(heat.x_levels) <= 7
    cells["note"] = [wording.count(rows, "row") if roomy else f"{rows:,}" for rows in cells["rows"]]
    if forced:
        cells["headline"] = cells["forced"].map(wording.rounded)
        cells["colour"], cells["strength"] = palette.ALERT, 0.05 + 0.7 * cells["forced"] / (cells["forced"].max() or 1)
    elif by_class:
        cells["label"] = np.array(distinct_labels(schema.classes), object)[cells["answer"]]
        cells["headline"] = [
            wording.share_of(share, label) if roomy else wording.percent(share, 0)
            for share, label in zip(cells["share"], cells["label"], strict=True)
        ]
        cells["note"] = cells["note"] if roomy else cells["label"]
        even = 1 / max(len(schema.classes), 2)
        cells["strength"] = 0.12 + 0.6 * (cells["share"] - even) / (1 - even)
    else:
        means = cells["answer"].to_numpy()
        cells["colour"] = palette.ramp_colours((means - means.min()) / (np.ptp(means) or 1.0))
        cells["headline"], cells["strength"] = cells["label"], 0.6
    slots = _grid_slots(heat.x_levels, heat.y_levels, 58, min(max(280 // len(heat.y_levels), 34), 90))
    slots["height"] += 25 * by_class
    titles = {"x_title": schema.names[across], "y_title": schema.names[down]}
    return fill(_heat_map(by_class), cells=cells, **slots, **titles, **class_slots(schema))


@blueprint
def _confusion() -> alt.LayerChart | alt.FacetChart:
    grid = _grid("cells", "predicted", "truth")
    details = [
        alt.Tooltip("truth:N", title="Really"),
        alt.Tooltip("predicted:N", title="Predicted"),
        alt.Tooltip("share:Q", title="Share of the class", format=".1%"),
    ]
    tiles = grid.mark_rect(cornerRadius=4).encode(
        color=alt.when("datum.right").then(alt.value(palette.ACCENT)).otherwise(alt.value(palette.ALERT)),
        fillOpacity=alt.FillOpacity("share:Q", scale=alt.Scale(domain=[0, 1], range=[0.05, 0.65]), legend=None),
        tooltip=details,
    )
    counts = grid.mark_text(fontWeight=600).encode(text=alt.Text("rows:Q", format=","))
    return alt.layer(tiles, counts, height=slot("height"))


def confusion_chart(standing: Standing, schema: Schema) -> Figure:
    cells = confusion_cells(standing.confusion, distinct_labels(schema.classes))
    answers, truths = (cells[side].unique().tolist() for side in ("predicted", "truth"))
    slots = _grid_slots(answers, truths, 34, 52 if len(truths) < 4 else 32)
    return fill(_confusion(), cells=cells, x_title="Predicted", y_title="Really", **slots)
