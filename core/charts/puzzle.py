"""Every pupa of a group, at the weighted entropy that it would leave as the separator."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core import palette
from core.charts.figure import Figure, blueprint, class_colour, class_shape, class_slots, fill, slot, source
from core.data.schema import Schema

MOST_PUPAE_DRAWN = 32


@blueprint
def _candidates() -> alt.LayerChart | alt.FacetChart:
    names = alt.Axis(labelLimit=150, labelOverlap=False, labelFlush=False, labelPadding=12, ticks=False, domain=False)
    pupae = source("pupae").encode(
        y=alt.Y("name:N", sort=alt.EncodingSortField("place", "min"), title=None, axis=names)
    )
    x = alt.X("weighted:Q", title="Weighted entropy (bits)", axis=alt.Axis(tickCount=4, orient="top"))
    winner = pupae.transform_filter("datum.outcome == 'separator'")
    legend: dict[str, Any] = {"title": "Species", "columns": 4, "columnPadding": 6}
    details = [
        alt.Tooltip("pupa:N", title="Pupa"),
        alt.Tooltip("horn:N", title="Horn"),
        alt.Tooltip("species:N", title="Species"),
        alt.Tooltip("weighted:Q", title="Weighted entropy", format=".4f"),
    ]
    return alt.layer(
        pupae.mark_rule(color=palette.MUTED, opacity=0.4).encode(x=x, x2=alt.datum(0)),
        winner.mark_rule(color=palette.ACCENT, strokeWidth=3).encode(x=x, x2=alt.datum(0)),
        winner.mark_point(color=palette.ACCENT, size=320, strokeWidth=2, opacity=1).encode(x=x),
        winner.mark_text(align="left", dx=14, fontWeight=600).encode(x=x, text=alt.Text("weighted:Q", format=".4f")),
        pupae.mark_point(filled=True, size=90).encode(
            x=x,
            color=class_colour("species").legend(**legend),
            shape=class_shape("species").legend(**legend),
            opacity=alt.when("datum.smaller > 0").then(alt.value(1)).otherwise(alt.value(0.3)),
            tooltip=details,
        ),
        source("reach").mark_point(opacity=0).encode(x=x),
        height=slot("height"),
    )


def candidates_chart(candidates: pd.DataFrame, schema: Schema) -> Figure:
    """Of a large group, pupae at even steps are drawn, and always the separator."""
    spread = np.linspace(0, len(candidates) - 1, MOST_PUPAE_DRAWN).round()
    pupae = candidates[candidates.index.isin(spread) | (candidates["outcome"] == "separator")]
    pupae = pupae.assign(name="pupa " + pupae["pupa"] + " · horn " + pupae["horn"], place=pupae.index)
    # Room for the separator's label, even where it is as far out as any.
    reach = pd.DataFrame({"weighted": [pupae["weighted"].min() * 1.4]})
    height = min(90 + 34 * len(pupae), 550)
    return fill(_candidates(), pupae=pupae, reach=reach, height=height, **class_slots(schema))
