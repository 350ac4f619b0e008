"""Below the player: the rows on two columns with the tree's cuts, and the node's rows as a table."""

import numpy as np
import streamlit as st

from core import wording
from core.charts.regions import regions_chart
from core.tree import regions
from pages.parts import ui, view
from pages.parts.cache import cached
from pages.parts.grow.focus import Focus

_MOST_TABLE_ROWS = 500


def _axes(focus: Focus, used: list[int]) -> tuple[int, int | None]:
    """Unless the visitor chooses, a tree on two columns keeps them, and any other follows the node's split."""
    tree, names = focus.tree, focus.tree.schema.names
    follows = len(used) > 2 and focus.split_column is not None
    x = view.read("x", focus.split_column if follows else min(used, default=0), range(len(names)))
    assert x is not None
    others = [column for column in range(len(names)) if column != x]
    y = view.read("y", regions.partner_column(tree, x), others)
    with st.container(horizontal=True):
        view.bind(st.selectbox, "Across", "x", x, range(len(names)), format_func=names.__getitem__, width=230)
        if others:
            view.bind(st.selectbox, "Up", "y", y, others, variant=x, format_func=names.__getitem__, width=230)
    return x, y


def where(focus: Focus) -> None:
    tree, train = focus.tree, focus.train
    used = cached("columns used", focus.grown.key, lambda: regions.columns_used(tree))
    x, y = _axes(focus, used)
    is_whole = set(used) <= {x, y}

    def lay_out() -> tuple:
        rows = np.arange(len(train)) if is_whole else focus.rows()
        across, up, points = regions.lay_out(train, rows, x, y)
        axes = across, up
        boxes = regions.growing_boxes(tree, *axes) if is_whole else regions.cut_boxes(tree, focus.node, *axes)
        return axes, len(rows), points, boxes

    axes, rows, points, boxes = cached("where", (focus.grown.key, x, y, is_whole or (focus.node,)), lay_out, keep=8)
    if is_whole:
        boxes = boxes[(boxes["born"] <= focus.step) & (focus.step < boxes["split"])]
        made = wording.count(min(focus.step, regions.MOST_SPLITS), "split")
        note = f"The tree uses no other column, so these are its true regions after the first {made}."
    else:
        cut = "The shading is this node's cut." if len(boxes) else "This node cuts neither of these columns."
        note = f"{focus.place_text}. {cut}"
    ui.chart(regions_chart(tree.schema, points, boxes, *axes), "The rows on two columns, with the tree's cuts")
    sampled = f" A random {len(points):,} of {rows:,} rows are drawn." * (len(points) < rows)
    st.caption(note + sampled)


def node_rows(focus: Focus) -> None:
    problem, rows = focus.grown.problem, focus.rows()
    shown = problem.frame.take(problem.train_rows[rows[:_MOST_TABLE_ROWS]])
    first = [problem.schema.target, *problem.schema.names]
    shown = shown[[*first, *shown.columns.difference(first, sort=False)]].set_axis(shown.index + 1)
    st.caption(focus.place_text + (f": the first {len(shown):,}." if len(shown) < len(rows) else "."))
    ui.table(shown, height=min(380, 38 + 35 * len(shown)))
    ui.csv_download("Download these rows", lambda: problem.frame.take(problem.train_rows[rows]), "node_rows.csv")
