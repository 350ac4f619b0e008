"""Every column's best split of a node, ranked."""

import altair as alt
import pandas as pd

from core import palette, wording
from core.charts.figure import Figure, blueprint, fill, slot, source
from core.data.schema import Schema
from core.tree.explain import ColumnBest
from core.tree.narration import amount_text
from core.tree.settings import TreeSettings

ROW_HEIGHT = 21
MOST_COLUMNS = 60
_LONGEST_NAME, _LETTER_WIDTH = 19, 6.2


@blueprint
def _gains() -> alt.TopLevelMixin:
    # The names are marks, not an axis, so that they take clicks too.
    scale = alt.Scale(domain=[0, 1], nice=False, range=[alt.ExprRef("indent"), alt.ExprRef("width - note_width")])
    base = source("gains").encode(
        y=alt.Y("rank:O", axis=None),
        x=alt.X("share:Q", axis=None, scale=scale),
        tooltip=[alt.Tooltip("rule:N", title="Best split"), alt.Tooltip("text:N", title="Score")],
    )
    click = alt.selection_point(name="pick", fields=["column"], toggle=False)
    # A bar the width of the chart takes the click, however short the real one is.
    target = base.mark_bar(opacity=0, cursor="pointer").encode(x=alt.value(0), x2=alt.value("width")).add_params(click)
    bars = base.mark_bar(cornerRadiusEnd=3, height=14).encode(color=alt.Color("colour:N", scale=None))
    names = base.mark_text(align="right", dx=-6, fontSize=12)
    labels = base.mark_text(align="left", dx=4).encode(text="text:N")
    return alt.layer(
        bars, names.encode(x=alt.value(alt.expr("indent")), text="name:N"), labels, target, height=slot("height")
    ).add_params(*(alt.param(name=name, value=slot(name)) for name in ("indent", "note_width")))


def gains_chart(schema: Schema, settings: TreeSettings, bests: list[ColumnBest], taken: int | None) -> Figure:
    """`taken` is the column that the node splits on."""
    shown = bests[:MOST_COLUMNS]
    top = max(shown[0].score, 0.0) or 1.0
    frame = pd.DataFrame(
        {
            "rank": range(len(shown)),
            "column": [best.column for best in shown],
            "name": [wording.elided(schema.columns[best.column].name, _LONGEST_NAME) for best in shown],
            "share": [max(best.score, 0.0) / top for best in shown],
            "text": [amount_text(settings, best.score) if best.conditions else "no split" for best in shown],
            "rule": [best.rule for best in shown],
            "colour": [palette.ACCENT if best.column == taken else palette.MUTED for best in shown],
        }
    )
    # From the schema alone, so that the browser keeps the chart from node to node.
    indent = 14 + _LETTER_WIDTH * min(max(wording.width(name) for name in schema.names), _LONGEST_NAME)
    note_width = 56 if schema.is_regression else 36
    return fill(_gains(), gains=frame, height=ROW_HEIGHT * len(shown) + 6, indent=indent, note_width=note_width)
