"""The rows above their scores' histogram. They are one chart, so that hovering over either needs no server."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core import palette, wording
from core.anomalies.evaluation import OUTCOMES
from core.anomalies.picture import Picture
from core.anomalies.study import Study
from core.anomalies.thresholds import Threshold
from core.charts.axes import placed_channel, plotted
from core.charts.figure import Figure, blueprint, fill, slot, source
from core.data.table import Kind

USUAL_BAND = (80, 90)
_MOST_TICKS = 25
_LABEL_LINES, _LABEL_HEIGHT, _LETTER_WIDTH = 4, 11, 0.0125  # a letter's width is a share of the histogram's
_MANY_ROWS = 3_000
_HOLLOW = "transparent"
_LOOKS = {  # shape, fill, stroke
    "True outlier": ("diamond", palette.ALERT, palette.ALERT),
    "False outlier": ("circle", _HOLLOW, palette.ALERT),
    "False inlier": ("diamond", _HOLLOW, palette.INK),
    "True inlier": ("circle", palette.MUTED, _HOLLOW),
    "Flagged": ("diamond", palette.ALERT, _HOLLOW),
    "Ordinary": ("circle", palette.MUTED, _HOLLOW),
}


def _quiet(name: str) -> alt.Chart:
    """Marks without the tooltip that Streamlit's theme gives to all, so they also let clicks through."""
    return source(name).encode(tooltip=alt.value(None))


def _by_outcome(chart: alt.Chart, **mark: Any) -> alt.Chart:
    def look(position: int) -> dict[str, Any]:
        values = [look[position] for look in _LOOKS.values()]
        return {"scale": alt.Scale(type="ordinal", domain=list(_LOOKS), range=values), "legend": None}

    return chart.mark_point(strokeWidth=1.3, opacity=0.85, **mark).encode(
        alt.Shape("outcome:N", **look(0)), alt.Fill("outcome:N", **look(1)), alt.Stroke("outcome:N", **look(2))
    )


def _scatter(x_kind: Kind, y_kind: Kind) -> Any:
    x, y = placed_channel(alt.X, "x", x_kind), placed_channel(alt.Y, "y", y_kind)
    points = _quiet("points").encode(x, y)
    key = _quiet("key").encode(x=alt.value(alt.expr("datum.place")), y=alt.value(-12))
    tips = [alt.Tooltip("row:Q", title="Row", format=","), alt.Tooltip("score:Q", title="Score", format=".4~g")]
    size = {"expr": "point_size * (datum.outcome == 'True inlier' || datum.outcome == 'Ordinary' ? 1 : 1.8)"}
    chosen = _quiet("chosen").encode(x, y)
    return alt.layer(
        _quiet("inside").mark_rect(color=palette.ACCENT, opacity=0.1).encode(x, y, x2="x2", y2="y2"),
        _quiet("line")
        .mark_rule(color=palette.ACCENT, strokeWidth=1.8, strokeCap="round")
        .encode(x, y, x2="x2", y2="y2"),
        points.transform_filter("isValid(preview.cut) && datum.score > preview.cut[0]").mark_circle(
            size=alt.expr("7 * point_size"), color=palette.ACCENT, opacity=0.4
        ),
        _by_outcome(points, cursor="pointer", size=size)
        .encode(tooltip=[*tips, alt.Tooltip("outcome:N", title="Outcome")])
        .properties(name="row_marks"),
        _quiet("centres")
        .mark_point(shape="cross", size=130, filled=True, color=palette.ACCENT, opacity=1)
        .encode(x, y),
        chosen.mark_point(size=330, stroke=palette.INK, strokeWidth=1.2),
        chosen.mark_text(dx=alt.expr("datum.side * 14"), align=alt.expr("datum.side < 0 ? 'right' : 'left'")).encode(
            text="label:N"
        ),
        _quiet("spots").mark_square(size=200, opacity=0, cursor="crosshair").encode(x, y).properties(name="spot_marks"),
        _by_outcome(key, size=60),
        key.mark_text(align="left", dx=10, fontSize=12.5).encode(text="label:N"),
        height=325,
    )


def _histogram() -> Any:
    def score(name: str) -> alt.X:
        axis = alt.Axis(
            title=slot("score_title"), grid=False, values=slot("score_ticks"), format=",.6~g", labelOverlap=True
        )
        return alt.X(f"{name}:Q", scale=slot("score_scale"), axis=axis)

    def height(name: str) -> alt.Y:
        return alt.Y(
            f"{name}:Q", scale=alt.Scale(type="sqrt", nice=False), axis=alt.Axis(title="Rows", tickCount=2, format=",d")
        )

    bars = _quiet("bars").encode(score("low"), x2="high", y2=alt.datum(0))
    marks = _quiet("marks").encode(score("at"), y=alt.value(alt.expr(f"-3 - datum.line * {_LABEL_HEIGHT}")))
    stops = _quiet("stops").encode(score("at"))
    previewed = stops.transform_filter("isValid(preview.cut) && datum.cut == preview.cut[0]")
    return alt.layer(
        _quiet("band").mark_rect(color=palette.ACCENT, opacity=0.12).encode(score("low"), x2="high"),
        marks.mark_rule(color=palette.MUTED, strokeDash=[2, 3]).encode(y2=alt.value("height")),
        bars.mark_rect(color=palette.MUTED, opacity=0.8, x2Offset=-1).encode(height("rows")),
        bars.mark_rect(color=palette.ALERT, x2Offset=-1).encode(height("flagged")),
        marks.mark_text(baseline="bottom", fontSize=10.5).encode(text="label:N"),
        _quiet("cut").mark_rule(color=palette.ACCENT, strokeWidth=2.5).encode(score("at")),
        previewed.mark_rule(color=palette.INK, strokeWidth=1.5),
        previewed.mark_text(align="right", baseline="top", fontSize=12.5, fontWeight=600).encode(
            x=alt.value("width"), y=alt.value(4), text="label:N"
        ),
        stops.mark_point(opacity=0, cursor="pointer").properties(name="stop_marks"),
        height=85,
    )


@blueprint
def _picture(x_kind: Kind, y_kind: Kind) -> alt.VConcatChart:
    settings = (alt.param(name=name, value=slot(name)) for name in ("x_levels", "y_levels", "point_size"))
    fit = {"type": "fit-x", "contains": "padding"}
    chart = alt.vconcat(_scatter(x_kind, y_kind), _histogram(), spacing=6, autosize=fit).add_params(*settings)
    # Written out, because `add_params` would attach a layer's selection to every selectable layer beside it.
    # Altair ends a layer's name with its chart's position.
    for name, marks, fields, options in (
        ("clicked_row", "row_marks_0", ["row"], {}),
        ("clicked_spot", "spot_marks_0", ["spot"], {}),
        ("clicked_stop", "stop_marks_1", ["stop", "instead_of"], {"nearest": True}),
        ("preview", "stop_marks_1", ["cut"], {"nearest": True, "on": "pointerover", "clear": "pointerout"}),
    ):
        select = {"type": "point", "fields": fields, "toggle": False, **options}
        chart["params"].append(alt.TopLevelSelectionParameter(name=name, select=select, views=[marks]))
    return chart


def _marks(thresholds: Sequence[Threshold], study: Study) -> pd.DataFrame:
    """Each threshold's label, on the lowest line where it has room."""
    marks, ends = [], np.full(_LABEL_LINES, -np.inf)
    for threshold in sorted(thresholds, key=lambda threshold: threshold.cut):
        place, reach = study.histogram.place(threshold.cut), _LETTER_WIDTH * (len(threshold.mark) + 0.6) / 2
        free = np.flatnonzero(ends <= place - reach)
        line = free[0] if len(free) else ends.argmin()
        ends[line] = place + reach
        marks.append((study.histogram.clamp(threshold.cut), line, threshold.mark))
    return pd.DataFrame(marks, columns=["at", "line", "label"])


def _histogram_contents(study: Study, title: str, cut: float, thresholds: Sequence[Threshold]) -> dict[str, Any]:
    histogram, ranking = study.histogram, study.ranking
    stops = {stop.cut: stop for stop in ranking.stops.values()}  # of percentiles with one cut, the highest
    cuts = list(stops)
    labels = [
        f"{stop.name}: {wording.count(rows, 'row')}"
        for stop, rows in zip(stops.values(), ranking.count_above(cuts).tolist(), strict=True)
    ]
    squeezed = {"type": "symlog", "constant": histogram.knee} if histogram.knee else {}
    return {
        "bars": histogram.bars(ranking, cut),
        "band": pd.DataFrame([[ranking.stops[stop].cut for stop in USUAL_BAND]], columns=["low", "high"]),
        "marks": _marks(thresholds, study),
        "cut": pd.DataFrame({"at": [histogram.clamp(cut)]}),
        # `instead_of` makes a second click on one stop a new selection, once the line has moved away.
        "stops": pd.DataFrame({"cut": cuts, "at": histogram.clamp(cuts), "label": labels, "instead_of": cut}).assign(
            stop=[stop.percentile for stop in stops.values()]
        ),
        "score_scale": {"domain": histogram.edges[[0, -1]].tolist(), "nice": False, "zero": False} | squeezed,
        "score_ticks": histogram.ticks,
        "score_title": f"Score: {title}" + " (the last bar holds all higher scores)" * histogram.clipped,
    }


def _key(counts: dict[str, int]) -> pd.DataFrame:
    """The legend, as a frame, because its counts follow the slider. `place` is in pixels."""
    labels = [
        wording.count(rows, outcome.lower()) if outcome in OUTCOMES else f"{rows:,} {outcome.lower()}"
        for outcome, rows in counts.items()
    ]
    places = np.cumsum([-16, *(24 + 5.2 * len(label) for label in labels[:-1])])
    return pd.DataFrame({"outcome": list(counts), "label": labels, "place": places})


def picture_chart(
    picture: Picture, title: str, cut: float, thresholds: Sequence[Threshold], row: int, *, choosing_spot: bool
) -> Figure:
    """Its selections are `clicked_row`, `clicked_stop` and, while `choosing_spot`, `clicked_spot`."""
    axes = dict(zip("xy", picture.plane, strict=True))
    contents = _histogram_contents(picture.study, title, cut, thresholds)
    for name, axis in axes.items():
        contents |= {
            f"{name}_title": axis.title,
            f"{name}_domain": plotted(axis.limits, axis.kind).tolist(),
            f"{name}_levels": [wording.clipped(level, 14) for level in axis.levels[:_MOST_TICKS]],
            f"{name}_ticks": list(range(len(axis.levels[:_MOST_TICKS]))),
        }
    line, inside = picture.boundary(cut)
    chosen = picture.points(cut, np.array([row]))
    spots = picture.landscape.spots if choosing_spot and picture.landscape else np.empty((0, 2))
    placed = {
        "points": picture.points(cut, picture.rows.at(cut)),
        "line": line,
        "inside": inside,
        "centres": pd.DataFrame(picture.centres, columns=["x", "y"]),
        "spots": pd.DataFrame(spots, columns=["x", "y"]).assign(spot=np.arange(len(spots))),
        "chosen": chosen.assign(label=f"row {row + 1:,}", side=np.where(chosen.x > np.mean(axes["x"].limits), -1, 1)),
    }
    for name, frame in placed.items():
        dates = [side for side in ("x", "x2", "y", "y2") if side in frame and axes[side[0]].kind == "date"]
        contents[name] = frame.assign(**{side: plotted(frame[side], "date") for side in dates})
    size = 36 if len(picture.study.ranking) < _MANY_ROWS else 18
    key = _key(picture.study.outcome_counts(cut))
    return fill(_picture(axes["x"].kind, axes["y"].kind), key=key, point_size=size, **contents)
