"""Upload new rows, and download them with their predictions."""

from typing import Any

import streamlit as st

from core import evidence, wording
from core.data.summaries import first_rows
from core.data.table import Table
from core.tree.new_rows import awaits_date_order, read_new_rows
from core.tree.scoring import Scored, score_rows
from pages.parts import ui
from pages.parts.cache import cached
from pages.parts.predict.tree_in_use import Model
from pages.parts.text import bold, escape

_ROWS_SHOWN = 200
_QUESTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "day_first": ("Date order", {True: "Day first", False: "Month first"}),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
}


def _keep_file() -> None:
    """The uploader forgets its file when its tab is left."""
    st.session_state["new_rows"], st.session_state["new_rows_answers"] = st.session_state["new_rows_file"], {}


def _keep_answer(name: str) -> None:
    st.session_state["new_rows_answers"][name] = st.session_state[f"new-rows-{name}"]


def _read(model: Model) -> tuple[Any, Table]:
    """The kept file's table, after its key."""
    file, answers = st.session_state["new_rows"], st.session_state["new_rows_answers"]

    def read() -> Table:
        with st.spinner("Reading the new rows…"):
            return read_new_rows(model.tree.schema, file.getvalue(), **answers)

    key = (model.key, file.file_id, tuple(answers.items()))
    return key, cached("new-rows", key, read, keep=1)


def scored_file(model: Model) -> Scored | None:
    """None until there is a file, and its dates can be read."""
    if not st.session_state.get("new_rows"):
        return None
    key, table = _read(model)
    if awaits_date_order(model.tree.schema, table):
        return None
    return cached("scored", key, lambda: score_rows(model.tree, table.frame), keep=1)


def _summary(name: str, scored: Scored) -> str:
    schema = scored.tree.schema
    sentence = f"Scored {bold(wording.count(len(scored.ends), 'row'))} of {escape(wording.clipped(name, 60))}"
    if not schema.is_regression:
        tally = [f"{bold(wording.clipped(label, 30))} for {count:,}" for label, count in scored.tally()]
        sentence += f": {wording.listing(tally, most=4)}"
    if error := scored.error():
        measure, target = evidence.error_name(schema.is_regression), escape(wording.clipped(schema.target, 40))
        sentence += f". Against the file’s own {target}, the {measure} is {escape(error.full_text)}"
    return f"{sentence}."


def _ask(table: Table) -> None:
    """What the file leaves open, and the controls that settle it."""
    answers = st.session_state["new_rows_answers"]
    for question in table.questions:
        st.warning(escape(question), icon=":material/help:")
    if table.questions or answers:
        with st.container(horizontal=True):
            for name, (label, options) in _QUESTIONS.items():
                key = f"new-rows-{name}"
                st.session_state[key] = answers.get(name)
                st.segmented_control(
                    label, options, format_func=options.__getitem__, key=key, on_change=_keep_answer, args=(name,)
                )


def _report(model: Model) -> Scored | None:
    _, table = _read(model)
    _ask(table)
    if scored := scored_file(model):
        st.markdown(_summary(st.session_state["new_rows"].name, scored))
        ui.csv_download("Download with predictions", scored.frame, "predictions.csv", type="primary")
        if scored.warnings:
            st.warning("  \n".join(map(escape, scored.warnings)), icon=":material/warning:")
        for note in table.notes[len(table.questions) :]:
            st.caption(escape(note))
    return scored


def draw(model: Model) -> None:
    left, right = st.columns([1, 2], gap="medium")
    in_view = left.file_uploader("New rows, under the same column names", key="new_rows_file", on_change=_keep_file)
    kept, scored = st.session_state.get("new_rows"), None
    if kept and not in_view:
        label = f"Remove {escape(wording.clipped(kept.name, 30))}"
        left.button(label, icon=":material/close:", type="tertiary", on_click=st.session_state.pop, args=("new_rows",))
    with right, ui.refusals():
        if kept:
            scored = _report(model)
        else:
            shares = "" if model.tree.schema.is_regression else ", its class shares"
            st.space("small")
            st.caption(f"Each row comes back with its prediction{shares} and its leaf. Other columns are kept.")
    if scored:
        shown = scored.frame(_ROWS_SHOWN)
        added_first = [*shown.columns[scored.rows.shape[1] :], *scored.rows.columns]
        ui.table(first_rows(shown[added_first], len(shown)), alt="The new rows with their predictions")
        if len(scored.ends) > _ROWS_SHOWN:
            st.caption(f"The first {_ROWS_SHOWN} rows. The download holds them all.")
