"""Every column's best split of a node, ranked."""

import altair as alt
import pandas as pd

from core import palette
from core.charts.figure import Figure, blueprint, fill, slot, source
from core.data.schema import Schema
from core.tree.explain import ColumnBest
from core.tree.narration import amount_text
from core.tree.settings import TreeSettings

ROW_HEIGHT = 21
MOST_COLUMNS = 60


@blueprint
def _gains() -> alt.TopLevelMixin:
    axis = alt.Axis(labelLimit=96, minExtent=30, ticks=False, domain=False, labelColor=palette.INK, labelFontSize=12)
    base = source("gains").encode(
        y=alt.Y("name:N", sort=alt.EncodingSortField("rank", op="min"), title=None, axis=axis),
        x=alt.X("share:Q", axis=None, scale=alt.Scale(domain=[0, 1.32], nice=False)),
        tooltip=[alt.Tooltip("rule:N", title="Best split"), alt.Tooltip("text:N", title="Score")],
    )
    click = alt.selection_point(name="pick", fields=["column"], toggle=False)
    # A bar the width of the chart takes the click, however short the real one is.
    target = base.mark_bar(opacity=0, cursor="pointer").encode(x=alt.value(0), x2=alt.value("width")).add_params(click)
    bars = base.mark_bar(cornerRadiusEnd=3, height=14).encode(color=alt.Color("colour:N", scale=None))
    labels = base.mark_text(align="left", dx=4).encode(text="text:N")
    return alt.layer(bars, labels, target, height=slot("height"))


def gains_chart(schema: Schema, settings: TreeSettings, bests: list[ColumnBest], taken: int | None) -> Figure:
    """`taken` is the column that the node splits on."""
    shown = bests[:MOST_COLUMNS]
    top = max(shown[0].score, 0.0) or 1.0
    frame = pd.DataFrame(
        {
            "rank": range(len(shown)),
            "column": [best.column for best in shown],
            "name": [schema.columns[best.column].name for best in shown],
            "share": [max(best.score, 0.0) / top for best in shown],
            "text": [amount_text(settings, best.score) if best.conditions else "no split" for best in shown],
            "rule": [best.rule for best in shown],
            "colour": [palette.ACCENT if best.column == taken else palette.MUTED for best in shown],
        }
    )
    return fill(_gains(), gains=frame, height=ROW_HEIGHT * len(shown) + 6)
