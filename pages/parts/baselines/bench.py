"""What the Baselines page is testing on: the held-out rows, the visitor's own test file, or the worked example."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import streamlit as st

from core import wording
from core.baselines.sources import Sources
from core.baselines.trial import Trial, worked_example
from core.errors import InputError
from core.tree.grower import grow
from core.tree.tree import Tree
from pages.parts import uploader, workspace
from pages.parts.cache import cached, computed
from pages.parts.current_tree import current_tree, tree_settings
from pages.parts.text import bold, escape

_FILE, _EXAMPLE, _UPLOADER = "baselines_file", "baselines_example", "test-file"


class _TestFile(NamedTuple):
    made_for: tuple[str, str]
    """It is used whenever that table is in view."""
    name: str
    content: bytes


@dataclass(frozen=True)
class Bench:
    trial: Trial
    key: Hashable
    """Changes whenever `trial` does."""
    tree: Tree
    tree_key: Hashable
    is_worked_example: bool = False
    irreducible_error: float | None = None

    def sources(self, bins: int | None) -> Sources:
        return cached("lookup", (self.key, bins), lambda: Sources.of(self.trial, bins))


def _table_in_view() -> tuple[str, str]:
    source = workspace.current().source
    return source.name, source.title


def _show_example() -> None:
    """Until anything in the sidebar changes."""
    st.session_state[_EXAMPLE] = workspace.current().key


def _keep_upload() -> None:
    if file := uploader.waiting_file(_UPLOADER):
        st.session_state[_FILE] = _TestFile(_table_in_view(), file.name, file.getvalue())
        st.session_state.pop(_EXAMPLE, None)
        uploader.empty(_UPLOADER, file)


def controls() -> None:
    with st.popover("Use a test file", icon=":material/upload_file:", width="stretch"):
        st.file_uploader(
            "A file with the same features and target", key=uploader.key_of(_UPLOADER), on_change=_keep_upload
        )
        st.caption(
            "The models then learn from every row of your table, and are tested on this file. The tree keeps "
            "the Grow page’s settings, but is grown afresh."
        )
    st.button("Nine-row example", icon=":material/calculate:", on_click=_show_example, width="stretch")


def _banner(markdown: str, way_back: str, choice: str = _FILE) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(markdown, width="content")
        st.button(way_back, on_click=st.session_state.pop, args=(choice, None), type="tertiary", icon=":material/undo:")


def _with_own_tree(trial: Trial, key: Hashable, *, is_worked_example: bool = False) -> Bench:
    settings = tree_settings()
    tree_key = key, settings
    tree = computed("bench-tree", tree_key, "Growing the tree", lambda done: grow(trial.train, settings, progress=done))
    return Bench(trial, key, tree, tree_key, is_worked_example)


def _on_test_file(name: str, content: bytes) -> Bench:
    space = workspace.current()
    schema, key = space.problem().schema, (space.key, uploader.key_of(_UPLOADER))

    def read() -> Trial:
        with st.spinner("Reading the test file…"):
            return Trial.on_file(space.table, schema, content)

    trial = cached("trial", key, read, keep=1)
    rows = wording.count(len(trial.train), "row")
    _banner(f"Tested on {bold(name)}, after learning from all {rows}.", "Remove the test file")
    if notes := [escape(note) for note in trial.notes]:
        st.caption(" ".join(notes[:2]), help="\n\n".join(notes[2:]) or None)
    if len(space.problem().test):
        return _with_own_tree(trial, key)
    grown = current_tree()
    return Bench(trial, key, grown.tree, grown.key)


def current_bench() -> Bench:
    """Also says, on the page, where the test rows come from if they are not the usual ones."""
    space, file = workspace.current(), st.session_state.get(_FILE)
    if st.session_state.get(_EXAMPLE) == space.key:
        _banner(
            "This is the worked example, small enough to check by hand.", "Back to the table in the sidebar", _EXAMPLE
        )
        return _with_own_tree(worked_example(), "worked example", is_worked_example=True)
    st.session_state.pop(_EXAMPLE, None)
    if file and file.made_for == _table_in_view():
        name = wording.clipped(file.name, 40)
        try:
            return _on_test_file(name, file.content)
        except InputError as refusal:
            st.error(escape(f"{name} is not in use. {refusal}"), icon=":material/error:")
            _banner("These figures are without it.", "Remove the test file")
    grown = current_tree()
    return Bench(Trial.held_out(grown.problem), space.key, grown.tree, grown.key, False, space.irreducible_error)
