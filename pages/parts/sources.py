"""The top of the sidebar: where the table comes from."""

import hashlib
from dataclasses import dataclass, replace
from typing import get_args

import streamlit as st

from core import wording
from core.data.examples import EXAMPLES, Example
from core.data.reading import read_table
from core.data.table import Kind, ReadOptions, Table
from core.errors import InputError
from pages.parts import ui, uploader, view
from pages.parts.cache import cached, keep_only
from pages.parts.text import escape
from pages.parts.workspace import Source, forget_tree_choices

SEEDS = range(10_000)
_CLOSED = {"pasting": False}


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    digest: str
    options: ReadOptions

    @property
    def key(self) -> tuple[str, ReadOptions]:
        return self.digest, self.options

    def table(self) -> Table:
        def read() -> Table:
            with st.spinner("Reading the file…"):
                return read_table(self.content, self.options)

        return cached("table", self.key, read, keep=1)


def read_options() -> ReadOptions:
    """What the visitor has set by hand for the table in view. An example takes only column kinds."""
    if st.session_state["table_in_view"] == view.UPLOAD:
        return st.session_state["upload"].options
    kinds: dict[str, Kind] = view.read("kinds", {})
    return ReadOptions(kinds=tuple((name, kind) for name, kind in kinds.items() if kind in get_args(Kind)))


def set_read_options(options: ReadOptions) -> None:
    """Read the table again. If that raises `InputError`, the table stays as it was."""
    before = read_options()
    if st.session_state["table_in_view"] == view.UPLOAD:
        upload = replace(st.session_state["upload"], options=options)
        upload.table()
        st.session_state["upload"] = upload
    else:
        view.write("kinds", dict(options.kinds))
    if (before.sheet, before.header_row, before.separator) != (options.sheet, options.header_row, options.separator):
        view.forget("task")
    forget_tree_choices()


def _accept(name: str, content: bytes) -> None:
    upload = Upload(name, content, hashlib.sha256(content).hexdigest(), ReadOptions())
    try:
        upload.table()
    except InputError as refusal:
        st.session_state["refusal"] = f"{wording.clipped(name, 60)} was not loaded. {refusal}"
        return
    st.session_state["upload"] = upload
    st.session_state.pop("refusal", None)
    view.open_table(view.UPLOAD, afresh=True)


def _remove_upload() -> None:
    del st.session_state["upload"]
    view.open_table(next(iter(EXAMPLES)), afresh=True)


def _uploader() -> None:
    with st.container():
        if file := uploader.waiting_file("file"):
            _accept(file.name, file.getvalue())
            uploader.empty("file", file)
    st.file_uploader("Upload a CSV, Excel or Parquet file", key=uploader.key_of("file"))
    box = st.popover(
        "Paste a table", key="pasting", on_change="rerun", type="tertiary", icon=":material/content_paste:"
    )
    with box, st.form("paste", border=False):
        text = st.text_area("Cells copied from a spreadsheet, or CSV text", height=180, width=420)
        if st.form_submit_button("Use this table", type="primary", on_click=st.session_state.update, kwargs=_CLOSED):
            _accept("Pasted table", text.encode())
    with st.container():
        if refusal := st.session_state.get("refusal"):
            st.error(escape(refusal))
            st.button("Dismiss", on_click=st.session_state.pop, args=("refusal", None), type="tertiary")


@st.cache_resource(show_spinner=False)
def _sample(name: str) -> Table:
    return EXAMPLES[name].table({}, ReadOptions())


def _example_source(name: str, example: Example) -> Source:
    st.caption(example.teaches, help=example.credit)
    knobs = {
        knob.name: view.pick(
            st.select_slider,
            knob.label,
            knob.name,
            knob.choices,
            knob.default,
            then=forget_tree_choices,
            format_func="{:,}".format,
        )
        for knob in example.knobs
    }
    if example.generate:
        knobs["seed"] = view.read("seed", 0, SEEDS)
    options = read_options()
    key = (name, tuple(knobs.items()), options)
    if example.generate or options.kinds:
        table = cached("table", key, lambda: example.table(knobs, options), keep=1)
    else:
        table = _sample(name)
    if example.generate:
        ui.csv_download("Download as CSV", lambda: table.frame, f"{name}.csv", type="tertiary")
    return Source(name, example.title, key, table, example, knobs)


def choose_source(page_example: str) -> Source | None:
    """None where the URL speaks of an upload that a reload has lost."""
    _uploader()
    upload: Upload | None = st.session_state.get("upload")
    name = view.table_name(page_example, [view.UPLOAD, *EXAMPLES])
    titles = {key: example.title + " (generated)" * bool(example.generate) for key, example in EXAMPLES.items()}
    if upload or name == view.UPLOAD:
        titles = {view.UPLOAD: f"Yours: {upload.name}" if upload else "Your file"} | titles
    view.bind(
        st.selectbox,
        "Table",
        view.DATA,
        name,
        list(titles),
        then=lambda: view.open_table(view.read(view.DATA, name)),
        variant=upload and upload.name,
        format_func=titles.__getitem__,
    )
    with st.container():
        if name != view.UPLOAD:
            source = _example_source(name, EXAMPLES[name])
        elif upload:
            source = Source(name, upload.name, upload.key, upload.table(), None, {})
            rows, columns = source.table.frame.shape
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(f"{wording.count(rows, 'row')}, {wording.count(columns, 'column')}")
                st.button("Remove", on_click=_remove_upload, type="tertiary", icon=":material/close:")
        else:
            return None
    if st.session_state.get("source_key") != source.key:
        keep_only("table")
        st.session_state["source_key"] = source.key
    return source
