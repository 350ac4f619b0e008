"""The comparison of all the models, and the columns that matter to one of them."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from core import palette, wording
from core.charts.axes import ROOM
from core.charts.figure import Figure, blueprint, fill, slot, source
from core.ensembles.comparison import ENSEMBLES, PRUNED_TREE, Result
from core.evidence import error_name

MOST_COLUMNS = 15
_STANDINGS = {-1: "▲ better", 0: "within noise", 1: "▼ worse"}
_ROOMY = 860
# Each figure beside the plot: its width, and the narrowest chart that has room for it.
_TABLE = {
    "test_text": (62, 0),
    "interval": (120, 640),
    "training_text": (70, _ROOMY),
    "time": (70, _ROOMY),
    "standing": (114, 0),
}


def error_axis(regression: bool, title: Any = None) -> alt.Axis:
    return alt.Axis(format=",~r" if regression else ".3~p", title=title, tickCount=5, labelFlush=False)


def named_rows(field: str = "name") -> alt.Y:
    """One row for each of the slot "names"."""
    axis = alt.Axis(
        title=None, labelFontSize=13, labelColor=palette.INK, labelPadding=12, labelLimit=220, labelFlush=False
    )
    return alt.Y(f"{field}:N", scale=alt.Scale(domain=slot("names")), axis=axis)


def beside(pixels: int | str) -> Any:
    """A place right of the plot, for a column of figures."""
    return alt.value(alt.expr(f"width + {pixels}"))


def column_heading(field: str, x: Any, align: Any = "right", **style: Any) -> alt.Chart:
    """From the one row of the frame "headings"."""
    mark = source("headings").mark_text(align=align, baseline="bottom", opacity=0.7, **style)
    return mark.encode(x=x, y=alt.value(-6), text=f"{field}:N")


@blueprint
def _comparison(regression: bool) -> Any:
    row = named_rows()
    base = source("results").encode(y=row)
    band = source("ensembles").mark_rect(color=palette.ACCENT, opacity=0.06)
    rival = source("results").transform_filter("datum.is_rival")
    x = alt.X("test:Q", axis=error_axis(regression), scale=alt.Scale(zero=True))
    figures, right = [], "0"
    for field, (width, narrowest) in _TABLE.items():
        fits, is_main = f"room >= {narrowest}", field == "test_text"
        right += f" + ({fits} ? {width} : 0)"
        faint = alt.condition("datum.differs", alt.value(1), alt.value(0.6))
        cells = base.mark_text(align="right", fontSize=13, fontWeight=600 if is_main else 400).encode(
            x=beside(right),
            text=f"{field}:N",
            opacity=faint if field == "standing" else alt.value(1 if is_main else 0.75),
        )
        figures += [part.transform_filter(fits) for part in (cells, column_heading(field, beside(right)))]
    return alt.layer(
        band.encode(y=row, x=alt.value(0), x2=beside(f"{right} + 10")),
        rival.mark_rule(color=palette.INK, strokeDash=[3, 4], opacity=0.55).encode(x=x),
        base.mark_rule(color=palette.TEST, strokeWidth=7, opacity=0.3, strokeCap="round").encode(
            x="low:Q", x2="high:Q"
        ),
        base.mark_point(color=palette.TRAINING, size=60, strokeWidth=1.8, opacity=1).encode(x="training:Q"),
        base.mark_circle(color=palette.TEST, size=120, opacity=1).encode(x=x),
        *figures,
        column_heading("key", alt.value(0), "left", dy=alt.expr(f"room < {_ROOMY} ? -16 : 0")),
        height=slot("height"),
    ).add_params(ROOM)


def comparison_chart(
    names: Sequence[str], results: Sequence[Result], standings: Mapping[str, int], regression: bool, folded: bool
) -> Figure:
    """`results` may be only the first of `names`, while the rest are being fitted."""
    fields = ["name", "test", "low", "high", "training", "is_rival", "differs", *_TABLE]
    rows = [_result_row(result, standings) for result in results]
    error, held_out = error_name(regression), "Held-out" if folded else "Test"
    headings = dict(zip(_TABLE, [held_out, "95% interval", "Training", "Fit time", "vs the pruned tree"], strict=True))
    key = f"● {held_out.lower()} {error}, with its interval\u2003\u2003○ training {error}"
    return fill(
        _comparison(regression),
        results=pd.DataFrame(rows, columns=fields),
        ensembles=pd.DataFrame({"name": [name for name in names if name in ENSEMBLES]}),
        headings=pd.DataFrame([headings | {"key": key}]),
        names=list(names),
        height=29 * len(names) + 50,
    )


def _result_row(result: Result, standings: Mapping[str, int]) -> list[Any]:
    test, standing, seconds = result.test, standings.get(result.name), result.seconds
    time = f"{seconds:,.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms" if seconds >= 0.001 else "<1 ms"
    marks = [result.name, test.value, test.low, test.high, result.training.value]
    words = [
        test.text,
        test.interval_text,
        result.training.text,
        time,
        "" if standing is None else _STANDINGS[standing],
    ]
    return [*marks, result.name == PRUNED_TREE, bool(standing), *words]


@blueprint
def _importance(regression: bool) -> Any:
    base = source("columns").encode(y=named_rows("column"))
    colour = alt.condition("datum.low > 0", alt.value(palette.ACCENT), alt.value(palette.MUTED))
    return alt.layer(
        base.mark_bar(size=16, cornerRadiusEnd=3, opacity=0.85).encode(
            x=alt.X("rise:Q", axis=error_axis(regression, slot("title"))), color=colour
        ),
        base.mark_rule(color=palette.INK, opacity=0.7).encode(x="low:Q", x2="high:Q"),
        base.mark_text(align="left", dx=8).encode(x="high:Q", text="words:N"),
        height=slot("height"),
    )


def importance_chart(importances: pd.DataFrame, regression: bool) -> Figure:
    shown = importances.head(MOST_COLUMNS)
    words = [
        (f"+{wording.rounded(rise)}" if regression else f"{100 * rise:+.1f} points") if low > 0 else "no clear rise"
        for rise, low in zip(shown["rise"], shown["low"], strict=True)
    ]
    return fill(
        _importance(regression),
        columns=shown.assign(words=words),
        names=shown["column"].tolist(),
        title=f"Rise in test {error_name(regression)} when the column is shuffled",
        height=28 * len(shown) + 60,
    )
