"""The tree's rules, and its downloads."""

from collections.abc import Callable

import streamlit as st

from core import wording
from core.player.export import player_page
from core.tree.exports.json_writer import to_json
from core.tree.exports.words import Rule, rules_frame, rules_text, tree_rules
from pages.parts import ui
from pages.parts.cache import cached
from pages.parts.predict.tree_in_use import Model
from pages.parts.text import escape

_MOST_RULES_SHOWN = 40
_MOST_NODES_PREVIEWED = 600


def _rules(model: Model, most: int | None = None) -> list[Rule]:
    return tree_rules(model.tree, model.problem.test if model.problem else None, most)


def draw_rules(model: Model) -> None:
    tree = model.tree
    frame = cached("rules", model.key, lambda: rules_frame(tree, _rules(model, _MOST_RULES_SHOWN)), keep=1)
    total = max(tree.leaf_count, len(frame))
    st.markdown(
        f"**{wording.count(total, 'rule')}**, those that cover most rows first",
        help="Each rule is the way to one leaf, with its conditions on one column merged. "
        "Trust the test rows: the tree was fitted to the training rows.",
    )
    # A table, because a data frame would cut long rules off.
    shown = frame.map(lambda cell: escape(f"{cell:,}" if isinstance(cell, int) else cell))
    with st.container(key="rules"):
        st.html("<style>.st-key-rules :is(th, td):not(:nth-child(2)) p { overflow-wrap: normal; }</style>")
        st.table(shown, hide_index=True, border="horizontal")
    if len(frame) < total:
        st.caption(f"The first {len(frame)} rules. The download holds them all.")
    ui.csv_download("Download as CSV", lambda: rules_frame(tree, _rules(model)), "rules.csv")


def _download(label: str, about: str, build: Callable[[], str], file_name: str, mime: str) -> None:
    with st.container(gap="xxsmall"):
        st.download_button(
            label, build, file_name, mime, on_click="ignore", icon=":material/download:", width="stretch"
        )
        st.caption(about)


def draw_downloads(model: Model) -> None:
    tree = model.tree
    buttons, preview = st.columns([1, 2], gap="medium")
    with preview, st.container(horizontal=True, vertical_alignment="bottom"):
        shown = st.segmented_control(
            "Preview", ["Rules", "Python", "SQL"], default="Rules", required=True, label_visibility="collapsed"
        )
        st.space("stretch")
        table = st.text_input("Table for the SQL query", "my_table", width=220) or "my_table"
    texts = {
        "Rules": lambda: rules_text(tree, _rules(model)),
        "Python": tree.to_python,
        "SQL": lambda: tree.to_sql(table),
    }
    with buttons:
        _download("Rules (text)", "In plain words, with rows and accuracy.", texts["Rules"], "rules.txt", "text/plain")
        _download("Python module", "One function, with no dependencies.", texts["Python"], "tree.py", "text/x-python")
        _download("SQL query", "Scores a table of any size in its database.", texts["SQL"], "tree.sql", "text/plain")
        about = "Plays the growth offline. Counts, but no rows."
        _download("Player (HTML)", about, lambda: player_page(tree), "tree.html", "text/html")
        about = "Opens again on this page."
        _download("Tree (JSON)", about, lambda: to_json(tree), "tree.json", "application/json")
        st.caption(
            "Python and SQL know each category only as training spelled it. For a picture, press SVG or PNG above."
        )
    if len(tree.nodes) > _MOST_NODES_PREVIEWED:
        preview.caption("This tree is too large to preview. The downloads hold all of it.")
    else:
        preview.code(texts[shown](), None if shown == "Rules" else shown.lower(), wrap_lines=True, height=340)
