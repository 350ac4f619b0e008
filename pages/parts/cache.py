"""Each visitor's own bounded cache. It goes when they do.

Keys are digests and settings, never frames: Streamlit would hash only a sample of a large frame.
"""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from core.workers import Progress

Value = TypeVar("Value")

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1

dropped_much = threading.Event()
"""Python's collector counts objects, not bytes, so a dropped table could stay for long."""


@st.cache_resource(scope="session", show_spinner=False)
def _shelves() -> dict[str, dict[Hashable, Any]]:
    return {}


def cached(shelf: str, key: Hashable, build: Callable[[], Value], *, keep: int = 2) -> Value:
    """`build()`, or its earlier result. A shelf keeps the `keep` results that were used last."""
    entries = _shelves().setdefault(shelf, {})
    value = entries.pop(key) if key in entries else build()
    entries[key] = value
    for stale in list(entries)[:-keep]:
        entries.pop(stale, None)
        # Whatever may be as large as a table is on a shelf that keeps one.
        if keep == 1:
            dropped_much.set()
    return value


def computed(shelf: str, key: Hashable, label: str, build: Callable[[Progress], Value], *, keep: int = 2) -> Value:
    """As `cached`, for work that shows its progress once it takes a while, and stops when a control is moved."""
    place = st.empty()
    next_update = time.monotonic() + _QUIET_SECONDS
    shown = False

    def progress(share: float) -> None:
        nonlocal next_update, shown
        if time.monotonic() > next_update:
            # Streamlit ends an outdated run at its next drawing call.
            place.progress(min(max(share, 0.0), 1.0), f"{label}…")
            next_update, shown = time.monotonic() + _SECONDS_BETWEEN_UPDATES, True

    value = cached(shelf, key, lambda: build(progress), keep=keep)
    if shown:
        place.empty()
    return value


def is_cached(shelf: str, key: Hashable) -> bool:
    return key in _shelves().get(shelf, {})


def keep_only(*shelves: str) -> None:
    """Free everything that derives from a table that is no longer in view."""
    for shelf in _shelves().keys() - set(shelves):
        _shelves().pop(shelf, None)
        dropped_much.set()
