"""Which tree the Predict page uses: the Grow page's, or one from a saved file."""

from collections.abc import Hashable
from typing import NamedTuple

import streamlit as st

from core import wording
from core.data.problem import Problem
from core.errors import InputError
from core.tree.exports.json_reader import tree_from_json
from core.tree.tree import Tree
from pages.parts.current_tree import current_tree
from pages.parts.text import bold, escape


class Model(NamedTuple):
    tree: Tree
    key: Hashable
    """Changes whenever `tree` does."""
    problem: Problem | None
    """None for a saved tree, which has no rows."""


def tree_in_use() -> Model:
    with st.container():
        if "saved_tree" not in st.session_state:
            grown = current_tree()
            return Model(grown.tree, grown.key, grown.problem)
        name, model = st.session_state["saved_tree"]
        with st.container(horizontal=True, vertical_alignment="center"):
            file = bold(wording.clipped(name, 60))
            st.markdown(f":material/folder_open: This page is using the tree saved in {file}.", width="stretch")
            st.button("Back to the Grow page’s tree", on_click=st.session_state.pop, args=("saved_tree",))
        return model


def _open_saved_tree() -> None:
    if not (file := st.session_state["tree_file"]):
        return
    try:
        st.session_state["saved_tree"] = file.name, Model(tree_from_json(file.getvalue()), file.file_id, None)
    except InputError as refusal:
        st.session_state["tree_refusal"] = f"{wording.clipped(file.name, 60)} was not opened. {refusal}"
    else:
        st.session_state.pop("typed_for_saved_tree", None)


def offer_saved_tree(model: Model) -> None:
    st.file_uploader("A tree that was downloaded as JSON", key="tree_file", on_change=_open_saved_tree, width=520)
    if refusal := st.session_state.pop("tree_refusal", None):
        st.error(escape(refusal), icon=":material/error:")
    elif model.problem:
        st.caption("It needs no training table. Type rows for it, score files with it, and export it again.")
    else:
        leaves, target = wording.count(model.tree.leaf_count, "leaf", "leaves"), bold(model.tree.schema.target)
        st.success(f"Opened a tree of {leaves} that predicts {target}.", icon=":material/check:")
