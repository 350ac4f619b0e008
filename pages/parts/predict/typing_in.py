"""The fields for typing a row: one for each column that the tree asks about."""

import numpy as np
import streamlit as st

from core import wording
from core.data.schema import UNSEEN, Column
from core.tree.reasons import NEW_CATEGORY, typed_row, typed_text
from core.tree.scoring import used_columns
from pages.parts import view
from pages.parts.predict.tree_in_use import Model
from pages.parts.text import escape

_FIELDS_IN_VIEW = 6


def start_afresh() -> None:
    """Typing starts from the row that was picked last."""
    view.forget("typed")


def _typed(model: Model) -> dict[str, str]:
    """What is typed for a saved tree stays out of the URL, which describes the table in the sidebar."""
    return view.read("typed", {}) if model.problem else st.session_state.get("typed_for_saved_tree", {})


def _field(model: Model, column: Column, start: str) -> str:
    key, text = f"typed-{column.name}", str(_typed(model).get(column.name, start))

    def changed() -> None:
        typed = _typed(model) | {column.name: st.session_state[key]}
        if model.problem:
            view.write("typed", typed)
        else:
            st.session_state["typed_for_saved_tree"] = typed

    label = escape(wording.clipped(column.name, 22))
    if column.kind != "category":
        st.session_state[key] = text
        return st.text_input(label, key=key, on_change=changed, placeholder="blank")
    options = {str(code): wording.label(level) for code, level in enumerate(column.levels)}
    options |= {"": "(blank)", wording.exact(UNSEEN): f"({NEW_CATEGORY})"}
    st.session_state[key] = text if text in options else start
    return st.selectbox(label, options, format_func=options.__getitem__, key=key, on_change=changed)


def draw(model: Model, start: np.ndarray) -> np.ndarray:
    """Draw the fields, and return the row that they make."""
    positions, typed = used_columns(model.tree), {}
    for first in range(0, len(positions), _FIELDS_IN_VIEW):
        if first == _FIELDS_IN_VIEW:
            more = st.expander(wording.count(len(positions) - first, "more column"))
        places = (more if first else st).columns(_FIELDS_IN_VIEW, gap="xsmall")
        for place, position in zip(places, positions[first:], strict=False):
            column = model.tree.schema.columns[position]
            with place:
                typed[column.name] = _field(model, column, typed_text(column, start[position]))
    return typed_row(model.tree, start, typed)
