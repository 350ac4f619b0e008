"""One column's rows, by class."""

import altair as alt
import numpy as np
import pandas as pd

from core import palette, wording
from core.charts.figure import Figure, blueprint, class_colour, class_slots, distinct_labels, fill, slot, source
from core.data.schema import Schema
from core.data.summaries import Distribution


@blueprint
def _bars(by_class: bool) -> alt.LayerChart:
    y = alt.Y("bar:N", scale=alt.Scale(domain=slot("bars")), title=None, axis=alt.Axis(labelLimit=130, ticks=False))
    x = alt.X("start:Q", title="Rows", axis=alt.Axis(tickCount=4, format=",d", tickMinStep=1, grid=False))
    tooltip = [alt.Tooltip("bar:N", title="Value"), alt.Tooltip("rows:Q", title="Rows", format=",")]
    bars = source("parts").mark_bar(height={"band": 0.85}).encode(y=y, x=x, x2="stop:Q")
    if by_class:
        bars = bars.encode(color=class_colour(), tooltip=[*tooltip, alt.Tooltip("label:N", title="Class")])
    else:
        bars = bars.encode(color=alt.Color("colour:N", scale=None), tooltip=tooltip)
    notes = source("notes").mark_text(align="left", dx=5, limit=110).encode(y=y, x=x, text="note:N")
    return alt.LayerChart(layer=[bars, notes], height=slot("height"))


def distribution_chart(spread: Distribution, schema: Schema | None) -> Figure:
    """Without a schema, the bars only count rows."""
    bars, sizes = distinct_labels(spread.bars), spread.counts.sum(axis=1)
    bar, code = np.nonzero(spread.counts)
    rows, stop = spread.counts[bar, code], spread.counts.cumsum(axis=1)[bar, code]
    parts = pd.DataFrame({"bar": np.array(bars, object)[bar], "rows": rows, "start": stop - rows, "stop": stop})
    slots = class_slots(schema) if schema and schema.classes else {}
    if slots:
        parts["label"] = np.array(slots["classes"], object)[code]
        leaders = zip(spread.counts.max(axis=1) / np.maximum(sizes, 1), spread.counts.argmax(axis=1), strict=True)
        texts = [wording.share_of(share, slots["classes"][leader]) for share, leader in leaders]
    elif spread.means is not None:
        low, high = np.nanmin(spread.means), np.nanmax(spread.means)
        parts["colour"] = palette.ramp_colours((spread.means[bar] - low) / (high - low or 1))
        texts = [f"mean {wording.rounded(mean)}" for mean in spread.means]
    else:
        parts["colour"], texts = palette.MUTED, [f"{size:,}" for size in sizes]
    notes = pd.DataFrame({"bar": bars, "start": sizes, "note": texts})[sizes > 0]
    height = 70 + min(44 * len(bars), 200)
    return fill(_bars(bool(slots)), parts=parts, notes=notes, bars=bars, height=height, **slots)
