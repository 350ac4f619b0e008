"""The pieces that every page is made of."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec

import pandas as pd
import streamlit as st

from core.charts.figure import Figure
from core.data.download import csv_bytes
from core.errors import InputError
from pages.parts import view
from pages.parts.text import escape

Arguments = ParamSpec("Arguments")


@contextmanager
def refusals() -> Iterator[None]:
    """Show an `InputError` as a message, in place of the rest of the block."""
    try:
        yield
    except InputError as refusal:
        st.error(escape(refusal), icon=":material/error:")


def fragment(key: str) -> Callable[[Callable[Arguments, None]], Callable[Arguments, None]]:
    """A part of a page that reruns alone when one of its controls moves."""

    def decorate(draw: Callable[Arguments, None]) -> Callable[Arguments, None]:
        @wraps(draw)
        def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> None:
            with refusals():
                draw(*args, **kwargs)
            view.update_url()

        return st.fragment(guarded, key=key)

    return decorate


def finding(markdown: str) -> None:
    """The page's one-sentence finding."""
    with st.container(key="finding"):
        st.markdown(markdown)


def chart(figure: Figure, description: str, **options: Any) -> Any:
    """Draw a figure. `description` is for screen readers; `options` (key, on_select) go to Streamlit."""
    return st.vega_lite_chart(spec=figure.spec | {"datasets": figure.frames}, alt=description, **options)


def table(frame: pd.DataFrame, **options: Any) -> None:
    """Rows of the user's table."""
    plain = frame.copy(deep=False)
    plain.attrs = {}
    st.dataframe(plain, placeholder="", **options)


def csv_download(label: str, build: Callable[[], pd.DataFrame], file_name: str, **style: Any) -> None:
    """`build` runs on a click, on another thread: it must not call Streamlit or the caches."""
    st.download_button(
        label,
        lambda: csv_bytes(build()),
        file_name,
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        **style,
    )


def offer_example(name: str, label: str, **style: Any) -> None:
    """A button that turns to one of `core.data.examples.EXAMPLES`, unless that is in view. Not for a fragment."""
    if st.session_state["table_in_view"] != name:
        st.button(label, on_click=view.open_table, args=(name,), icon=":material/science:", **style)
