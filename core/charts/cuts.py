"""One column in one node: what each cut would leave, above the rows that it would divide."""

import altair as alt
import numpy as np
import pandas as pd

from core import palette, wording
from core.charts.axes import field_for, plotted, scale_for
from core.charts.figure import Figure, blueprint, class_colour, class_slots, distinct_labels, fill, slot, source
from core.data.dataset import Dataset
from core.data.sampling import sample_rows
from core.data.table import Kind
from core.tree.explain import GainCurve, Group
from core.tree.history import target_sums
from core.tree.narration import amount_text, impurity_name, impurity_text, impurity_unit
from core.tree.settings import TreeSettings

_BINS = 48
_HEIGHT = 340


@blueprint
def _cuts(kind: Kind, regression: bool) -> alt.TopLevelMixin:
    x = alt.X(field_for("x", kind), scale=scale_for(kind), axis=alt.Axis(title=slot("column"), grid=False))
    upper = alt.Scale(zero=False, nice=False, padding=14, range=[alt.ExprRef("height * 0.62"), 0])
    lower = alt.Scale(zero=not regression, nice=False, range=[alt.ExprRef("height"), alt.ExprRef("height * 0.7")])
    y = alt.Y(
        "value:Q",
        scale=upper,
        axis=alt.Axis(title=slot("measure"), orient="left", tickCount=5, titleY=alt.ExprRef("height * 0.31")),
    )
    cuts, winner = source("cuts").encode(x, y), source("winner").encode(x, y)
    before = source("before").encode(y)
    curve = alt.layer(
        before.mark_rule(color=palette.MUTED, strokeDash=[5, 4]),
        before.mark_text(x="width", dy=-7, align="right", opacity=0.7).encode(text="text:N"),
        cuts.mark_line(color=palette.INK, strokeWidth=1.6, opacity=0.75),
        cuts.mark_circle(color=palette.INK, size=14, opacity=0.6),
        winner.mark_point(color=palette.ACCENT, filled=True, size=130, shape="diamond", opacity=1),
        winner.mark_text(dx=10, align="left", fontWeight=700, color=palette.ACCENT, fontSize=12.5).encode(
            text="text:N"
        ),
    )
    rows_axis = alt.Axis(
        title=slot("below"), orient="left", tickCount=2, grid=False, titleY=alt.ExprRef("height * 0.85"), format="~s"
    )
    heights = alt.Y("y:Q", scale=lower, axis=rows_axis)
    if regression:
        rows = source("rows").mark_circle(size=14, color=palette.RAMP[1], opacity=0.5).encode(x, heights)
    else:
        rows = source("rows").mark_rect(opacity=0.9).encode(x, heights, class_colour(), x2="x2", y2="y2")
    hover = alt.selection_point(
        name="hover", fields=["position"], nearest=True, on="pointerover", clear="pointerout", empty=False
    )
    click = alt.selection_point(name="pick", fields=["position"], nearest=True, toggle=False)
    tips = {"left": "Left", "right": "Right", "after": "Weighted", "gain": "Gain"}
    pointer = (
        source("cuts")
        .mark_rule(color=palette.INK, strokeDash=[3, 3], cursor="pointer")
        .encode(
            x,
            opacity=alt.when(hover).then(alt.value(0.7)).otherwise(alt.value(0)),
            tooltip=[alt.Tooltip(f"{field}:N", title=title) for field, title in tips.items()],
        )
        .add_params(hover, click)
    )
    chosen = source("chosen").mark_rule(color=palette.ACCENT, strokeWidth=2).encode(x)
    return alt.layer(rows, chosen, curve, pointer, height=_HEIGHT).resolve_scale(y="independent")


def _distribution(dataset: Dataset, rows: np.ndarray, column: int) -> pd.DataFrame:
    """Each class's rows in stacked bins or, for a numeric target, a sample of the rows."""
    x, y = dataset.values[column].take(rows), dataset.target.take(rows)
    x, y = plotted(x[np.isfinite(x)], dataset.schema.columns[column].kind), y[np.isfinite(x)]
    if dataset.schema.is_regression or not len(x):
        sample = sample_rows(len(x), 600)
        return pd.DataFrame({"x": x[sample], "y": y[sample].astype(float)})
    span = float(np.ptp(x)) or 1.0
    # Whole numbers get bins of a whole width, or some bins would hold more values than others.
    width, start = (np.ceil((span + 1) / _BINS), x.min() - 0.5) if (x % 1 == 0).all() else (span / _BINS, x.min())
    bins = np.minimum((x - start) // width, _BINS - 1).astype(np.intp)
    counts = target_sums(dataset.schema, y, bins, _BINS, 0.0)
    place, code = counts.nonzero()
    top = counts.cumsum(axis=1)[place, code]
    labels = np.array(distinct_labels(dataset.schema.classes))[code]
    edges = {"x": start + (place + 0.06) * width, "x2": start + (place + 0.94) * width}
    return pd.DataFrame(edges | {"y": top, "y2": top - counts[place, code], "label": labels})


def cuts_chart(dataset: Dataset, settings: TreeSettings, rows: np.ndarray, column: int, curve: GainCurve) -> Figure:
    """Mark a cut on it with `with_cut`."""

    def side(group: Group) -> str:
        return f"{group.name}: {wording.count(group.weight, 'row')}, {impurity_text(settings, group.impurity)}"

    schema, by_ratio = dataset.schema, settings.criterion == "gain_ratio"
    kind = schema.columns[column].kind
    cuts = pd.DataFrame(
        {
            "position": range(len(curve.sums)),
            "x": plotted(curve.thresholds, kind),
            "value": curve.scores if by_ratio else [total.weighted for total in curve.sums],
            "left": [side(total.children[0]) for total in curve.sums],
            "right": [side(total.children[1]) for total in curve.sums],
            "after": [amount_text(settings, total.weighted) for total in curve.sums],
            "gain": [amount_text(settings, total.gain) for total in curve.sums],
        }
    )
    unit = ", bits" if impurity_unit(settings) else ""
    return fill(
        _cuts(kind, schema.is_regression),
        cuts=cuts,
        winner=cuts.iloc[[curve.winner]].assign(text="best"),
        before=pd.DataFrame({"value": [0.0 if by_ratio else curve.sums[0].parent.impurity], "text": "without a split"}),
        rows=_distribution(dataset, rows, column),
        column=schema.columns[column].name,
        measure="Gain ratio" if by_ratio else f"Weighted {impurity_name(settings)}{unit}",
        below=wording.clipped(schema.target, 16) if schema.is_regression else "Rows",
        **class_slots(schema),
    )


def with_cut(figure: Figure, position: int) -> Figure:
    return figure._replace(frames=figure.frames | {"chosen": figure.frames["cuts"].iloc[[position], :2]})
