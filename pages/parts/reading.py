"""The Data page's controls for how a file is read."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from core.data.reading.decoding import ENCODINGS
from core.data.reading.delimited import SEPARATORS
from core.data.table import ReadOptions, Table
from core.errors import InputError
from pages.parts import sources
from pages.parts.text import escape

_DECIMALS = {".": "Decimal point", ",": "Decimal comma"}
_DATE_ORDERS = {True: "Day first", False: "Month first"}
_ANSWERS: dict[str, Mapping[Any, str]] = {"decimal": _DECIMALS, "day_first": _DATE_ORDERS}


def change(**changes: Any) -> None:
    """For a callback. If the file cannot be read that way, the table stays and `refusal` says why."""
    try:
        sources.set_read_options(replace(sources.read_options(), **changes))
    except InputError as problem:
        st.session_state["reading_refusal"] = f"The table is unchanged. {problem}"


def refusal() -> None:
    if text := st.session_state.pop("reading_refusal", None):
        st.error(escape(text), icon=":material/error:")


def showing(key: str, value: Any, then: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and pass a new one to `then`."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: then(st.session_state[key])}


def questions(table: Table) -> None:
    for question, option in zip(table.questions, table.asked_about, strict=True):
        text, *places = st.container(border=True).columns([4, 1, 1], vertical_alignment="center")
        text.markdown(f":orange[:material/help:] {escape(question)}")
        for place, (answer, label) in zip(places, _ANSWERS[option].items(), strict=True):
            key = f"answer-{question}-{answer}"
            place.button(label, key, on_click=change, kwargs={option: answer}, type="primary", width="stretch")


def description(read_as: ReadOptions) -> str:
    parts = [
        read_as.sheet and f"Sheet “{read_as.sheet}”",
        read_as.encoding and ENCODINGS.get(read_as.encoding, read_as.encoding),
        read_as.separator and f"separator: {SEPARATORS.get(read_as.separator, read_as.separator).lower()}",
        read_as.decimal and _DECIMALS[read_as.decimal].lower(),
        read_as.header_row is not None
        and (f"header in row {read_as.header_row}" if read_as.header_row else "no header"),
    ]
    return " · ".join(part for part in parts if part)


def _choice(label: str, option: str, names: Mapping[Any, str], found: Any, **style: Any) -> None:
    names = names if found is None or found in names else {found: str(found), **names}
    st.selectbox(
        label,
        list(names),
        format_func=names.__getitem__,
        placeholder="Not needed so far",
        **showing(f"read-{option}", found, lambda value: change(**{option: value})),
        **style,
    )


def settings(table: Table) -> None:
    found = table.read_as
    if found.sheet is not None:
        # Another sheet is another table, to which no earlier choice applies.
        turn = showing("read-sheet", found.sheet, lambda sheet: change(**vars(ReadOptions(sheet=sheet))))
        st.selectbox("Sheet", table.sheets, **turn)
    if found.encoding is not None:
        _choice("Encoding", "encoding", ENCODINGS, found.encoding, help="Change this if accents look wrong.")
    left, right = st.columns(2)
    with left:
        if found.separator is not None:
            _choice("Separator", "separator", SEPARATORS, found.separator, accept_new_options=True)
        why = "Settles numbers such as 1.234, in columns whose other values don't."
        _choice("Decimal mark", "decimal", _DECIMALS, found.decimal, help=why)
    with right:
        if found.header_row is not None:
            moved = showing("read-header_row", found.header_row, lambda row: change(header_row=row))
            st.number_input("Header row", 0, step=1, help="Counted from 1. Choose 0 if there is no header.", **moved)
        why = "Settles dates such as 01/02/2024, in columns whose other dates don't."
        _choice("Date order", "day_first", _DATE_ORDERS, found.day_first, help=why)
    unchanged = sources.read_options() == ReadOptions()
    st.button(
        "Undo my changes", on_click=change, kwargs=vars(ReadOptions()), disabled=unchanged, icon=":material/undo:"
    )
