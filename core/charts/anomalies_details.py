"""The charts beneath the picture: why a row is odd, the curves against the truth, and detectors side by side."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import pandas as pd

from core import palette, wording
from core.anomalies.evaluation import Evaluation
from core.charts.figure import Figure, blueprint, distinct_labels, fill, slot, source

_MOST_REASONS = 8
_UNIT = alt.Scale(domain=[0, 1])
_BANDS = alt.Scale(type="band", paddingInner=0.06)
_RATES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}


def _names(field: str) -> alt.Y:
    axis = alt.Axis(labelLimit=180, labelOverlap=False, labelFlush=False)
    return alt.Y(f"{field}:N", sort=None, title=None, axis=axis, scale=_BANDS)


@blueprint
def _reasons() -> Any:
    share = alt.X("share:Q", scale=alt.Scale(domain=[0, 2.4]), axis=None)
    reasons = source("reasons").encode(share, _names("column"))
    return alt.layer(
        reasons.mark_bar(color=palette.ALERT, cornerRadiusEnd=3, size=16),
        reasons.mark_text(align="left", dx=6, fontSize=12.5).encode(text="words:N"),
        height=slot("height"),
    )


def reasons_chart(lines: pd.DataFrame) -> Figure:
    """`lines` are those of `explain_row`."""
    lines = lines.head(_MOST_REASONS)
    words = [
        wording.clipped(line.value, 40)
        + f" ({line.rarity})" * bool(line.rarity)
        + (" is typical" if line.value == line.typical else f", where {wording.clipped(line.typical, 40)} is typical")
        + f" · {line.share:.0%}"
        for line in lines.itertuples()
    ]
    reasons = pd.DataFrame({"column": distinct_labels(lines.column), "share": lines.share.to_numpy(), "words": words})
    return fill(_reasons(), reasons=reasons, height=30 * len(lines) + 10)


@blueprint
def _rates() -> Any:
    x = alt.X("percentile:Q", title="Threshold, as a percentile", scale=alt.Scale(domain=[50, 100]))
    rates = list(_RATES.values())
    colours = alt.Scale(domain=rates, range=[palette.MUTED, palette.ALERT, palette.ACCENT])
    return alt.layer(
        source("rates")
        .mark_line(clip=True)
        .encode(
            x,
            alt.Y("value:Q", title=None, scale=_UNIT, axis=alt.Axis(format="%")),
            alt.Color("rate:N", scale=colours, title=None, legend=alt.Legend(symbolType="stroke", symbolSize=300)),
            alt.StrokeDash("rate:N", scale=alt.Scale(domain=rates, range=[[5, 3], [2, 2], [1, 0]]), title=None),
        ),
        source("here").mark_rule(color=palette.INK, clip=True).encode(x),
        height=250,
    )


def rates_chart(evaluation: Evaluation, cut: float) -> Figure:
    rates = evaluation.curve.rename(columns=_RATES).melt("percentile", list(_RATES.values()), "rate").dropna()
    return fill(_rates(), rates=rates, here=evaluation.at(cut))


@blueprint
def _curve(roc: bool) -> Any:
    def rate(channel: type, field: str, title: str) -> alt.X:
        return channel(f"{field}:Q", title=title, scale=_UNIT, axis=alt.Axis(format="%", tickCount=5))

    if roc:
        x, y = rate(alt.X, "false_alarms", "Ordinary rows flagged"), rate(alt.Y, "recall", "Recall")
    else:
        x, y = rate(alt.X, "recall", "Recall"), rate(alt.Y, "precision", "Precision")
    return alt.layer(
        source("chance").mark_line(color=palette.MUTED, strokeDash=[4, 4], strokeWidth=1).encode(x, y),
        source("curve").mark_line(color=palette.ACCENT).encode(x, y, order="flagged:Q"),
        source("here").mark_circle(color=palette.INK, size=80, opacity=1).encode(x, y),
        height=250,
    )


def curve_chart(evaluation: Evaluation, cut: float, *, roc: bool) -> Figure:
    """The ROC curve or the precision–recall curve, with the present threshold and what guessing would give."""
    guessing = len(evaluation.anomalies) / len(evaluation.ranking)
    chance = pd.DataFrame({"false_alarms": [0, 1], "recall": [0, 1], "precision": guessing})
    return fill(_curve(roc), curve=evaluation.curve, here=evaluation.at(cut), chance=chance)


@blueprint
def _agreement() -> Any:
    two_lines = "split(replace(datum.label, / (?=\\S+$)/, '|'), '|')"
    names = alt.Axis(
        orient="top", labelAngle=0, labelExpr=two_lines, labelOverlap=False, labelFlush=False, labelPadding=18
    )
    pairs = source("pairs").encode(alt.X("second:N", sort=None, title=None, axis=names, scale=_BANDS), _names("first"))
    return alt.layer(
        pairs.mark_rect(color=palette.ACCENT, cornerRadius=4).encode(
            alt.Opacity("share:Q", scale=alt.Scale(domain=[0, 1], range=[0.03, 0.65]), legend=None)
        ),
        pairs.mark_text(fontSize=12.5).encode(text=alt.Text("both:Q", format=",")),
        height=250,
    )


def agreement_chart(pairs: pd.DataFrame) -> Figure:
    return fill(_agreement(), pairs=pairs)


@blueprint
def _aucs() -> Any:
    aucs = source("aucs").encode(_names("name"))
    scale = alt.Scale(domainMax=1, zero=False)
    auc = alt.X("auc:Q", title="ROC-AUC, with its 95% interval", scale=scale)
    return alt.layer(
        aucs.mark_circle(color=palette.ACCENT, size=90, opacity=1).encode(auc),
        aucs.mark_rule(color=palette.ACCENT, strokeWidth=2).encode(x="low:Q", x2="high"),
        aucs.mark_text(dy=-12).encode(auc, text=alt.Text("auc:Q", format=".3f")),
        height=250,
    )


def auc_chart(evaluations: Mapping[str, Evaluation]) -> Figure:
    lines = [(name, *evaluation.roc_auc) for name, evaluation in evaluations.items()]
    return fill(_aucs(), aucs=pd.DataFrame(lines, columns=["name", "auc", "low", "high"]))
