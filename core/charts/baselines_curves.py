"""Errors against the number of features, of training rows and of splits."""

from typing import Any

import altair as alt
import pandas as pd

from core import palette
from core.baselines.comparison import model_names
from core.charts.baselines import error_axis
from core.charts.figure import Figure, blueprint, distinct_labels, fill, slot, source
from core.evidence import Estimate, error_name, error_text

_HEIGHT = 300
_DOTTED, _SOLID = [5, 3], [1, 0]


def _curves(x: alt.X, regression: bool, *, dots: bool) -> list[alt.Chart]:
    """A line for each `series` of the frame "points", in a band where it has an interval. Fill with `_styles`."""

    def by_series(values: str) -> dict[str, Any]:
        legend = (
            alt.Legend(title=None, symbolOpacity=1, symbolStrokeWidth=0, symbolSize=90, labelLimit=220)
            if values == "colours"
            else None
        )
        return {
            "shorthand": "series:N",
            "scale": alt.Scale(domain=slot("series"), range=slot(values)),
            "legend": legend,
        }

    points = source("points").encode(x=x, color=alt.Color(**by_series("colours")))
    y = alt.Y("error:Q", title="RMSE" if regression else "Share of rows wrong", axis=error_axis(regression))
    details = [
        alt.Tooltip("where:N", title="At"),
        alt.Tooltip("series:N", title="Line"),
        alt.Tooltip("text:N", title="Is"),
    ]
    return [
        points.transform_filter("isValid(datum.low)").mark_area(opacity=0.13).encode(y="low:Q", y2="high:Q"),
        points.mark_line(strokeWidth=2.2).encode(y=y, strokeDash=alt.StrokeDash(**by_series("dashes"))),
        points.mark_point(filled=True, size=55, opacity=int(dots)).encode(
            y=y, shape=alt.Shape(**by_series("shapes")), tooltip=details
        ),
    ]


def _styles(*series: tuple[str, str, list[int]]) -> dict[str, Any]:
    names, colours, dashes = map(list, zip(*series, strict=True))
    return {"series": names, "colours": colours, "dashes": dashes, "shapes": palette.class_shapes(len(names))}


def _described(points: pd.DataFrame, regression: bool) -> pd.DataFrame:
    points = points.reindex(columns=points.columns.union(["low", "high", "tested"]))
    texts = [
        error_text(point.error, regression)
        if pd.isna(point.low)
        else Estimate(point.error, point.low, point.high, point.tested, regression).full_text
        for point in points.itertuples()
    ]
    return points.assign(text=texts)


@blueprint
def _features(regression: bool) -> alt.LayerChart | alt.FacetChart:
    axis = alt.Axis(labelAngle=slot("angle"), labelLimit=130, labelOverlap=False)
    x = alt.X("where:N", title=None, scale=alt.Scale(domain=slot("steps")), axis=axis)
    share = alt.Y(
        "unseen:Q",
        title=slot("bars_title"),
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(format="%", orient="right", grid=False, tickCount=5, labels=slot("has_bars")),
    )
    bars = source("unseen").mark_bar(color=palette.RAMP[3], opacity=0.3, width=alt.RelativeBandSize(0.45))
    bars = bars.encode(x=x, y=share, tooltip=[alt.Tooltip("unseen:Q", title="Test rows unseen", format=".1%")])
    lines = alt.layer(*_curves(x, regression, dots=True))
    return alt.layer(bars, lines).resolve_scale(y="independent").properties(height=_HEIGHT)


def features_chart(curve: pd.DataFrame, regression: bool) -> Figure:
    steps, tested = distinct_labels(curve["added"].tolist()), "error" in curve
    curve = curve.assign(where=steps)
    series = [("Floor (training rows)", palette.TRAINING, _DOTTED)]
    points = [curve[["where"]].assign(series=series[0][0], error=curve["floor"])]
    if tested:
        series.append((f"Lookup table’s test {error_name(regression)}", palette.TEST, _SOLID))
        points.append(curve.assign(series=series[1][0]))
    return fill(
        _features(regression),
        points=_described(pd.concat(points), regression),
        unseen=curve.reindex(columns=["where", "unseen"]).dropna(),
        steps=steps,
        angle=-25 if max(map(len, steps)) * len(steps) > 130 else 0,
        bars_title="Test rows unseen (bars)" if tested else None,
        has_bars=tested,
        **_styles(*series),
    )


def _count_axis(field: str, title: str) -> alt.X:
    scale = alt.Scale(type="symlog", nice=False, zero=False, padding=8)
    return alt.X(f"{field}:Q", title=title, scale=scale, axis=alt.Axis(values=slot("ticks"), format=",d"))


def _ticks(low: int, high: int) -> list[int]:
    leads = range(1, 10) if high < 10 else (1, 2, 5) if high < 300 * max(low, 1) else (1,)
    return [tick for tick in (0, *(lead * 10**power for power in range(8) for lead in leads)) if low <= tick <= high]


@blueprint
def _learning(regression: bool) -> alt.LayerChart | alt.FacetChart:
    return alt.layer(*_curves(_count_axis("rows", "Training rows"), regression, dots=True)).properties(height=_HEIGHT)


def learning_chart(curve: pd.DataFrame, regression: bool) -> Figure:
    points = curve.assign(series=curve["model"], where=curve["rows"].map("{:,} training rows".format))
    looks = (palette.MUTED, palette.RAMP[1], palette.ACCENT), (_DOTTED, [2, 2], _SOLID)
    return fill(
        _learning(regression),
        points=_described(points, regression),
        ticks=_ticks(curve["rows"].min(), curve["rows"].max()),
        **_styles(*zip(model_names(regression), *looks, strict=True)),
    )


@blueprint
def _sizes(regression: bool) -> alt.LayerChart | alt.FacetChart:
    floor, yours = source("floor").encode(y="error:Q"), source("yours").encode(x="splits:Q")
    return alt.layer(
        *_curves(_count_axis("splits", "Splits"), regression, dots=False),
        floor.mark_rule(color=palette.INK, strokeDash=[4, 3], opacity=0.7),
        floor.mark_text(align="left", baseline="bottom", dx=4, dy=-3).encode(x=alt.value(0), text="text:N"),
        yours.mark_rule(color=palette.MUTED),
        yours.mark_text(align="right", baseline="top", dx=-4, dy=3).encode(y=alt.value(0), text="text:N"),
    ).properties(height=_HEIGHT)


def sizes_chart(curve: pd.DataFrame, regression: bool, your_splits: int) -> Figure:
    curve, floor = curve.assign(where=curve["splits"].map("{:,} splits".format)), curve["train"].iloc[-1]
    series = [("Training rows", palette.TRAINING, _DOTTED)]
    points = [curve[["splits", "where"]].assign(series=series[0][0], error=curve["train"])]
    if "error" in curve:
        series.append(("Test rows", palette.TEST, _SOLID))
        points.append(curve.assign(series=series[1][0]))
    return fill(
        _sizes(regression),
        points=_described(pd.concat(points), regression),
        floor=pd.DataFrame({"error": [floor], "text": f"Exact floor {error_text(floor, regression)}"}),
        yours=pd.DataFrame({"splits": [your_splits], "text": "your tree"}),
        ticks=_ticks(0, curve["splits"].max()),
        **_styles(*series),
    )
