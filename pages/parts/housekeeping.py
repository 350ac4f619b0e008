"""Let go of what visitors leave behind, even on a server that nobody else is using."""

import asyncio
import ctypes
import gc
import sys
from typing import Any

import pyarrow as pa
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSessionState
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

from pages.parts import cache

_SECONDS_BETWEEN_ROUNDS = 1


async def tidy_up_after_visitors() -> None:
    # Streamlit drops a departed visitor's state, upload included, only when the next one leaves. It has no public way
    # to do so sooner.
    sessions: Any = Runtime.instance()._session_mgr
    departed = sessions._session_storage._cache
    known: set[str] = set()
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_ROUNDS)
        present = [visitor.session for visitor in sessions.list_active_sessions()]
        idle = [session for session in present if session._state == AppSessionState.APP_NOT_RUNNING]
        for session in idle:
            _forget_past_widgets(session.session_state)
        for _, visitor in departed.expire():
            # Streamlit's main loop goes on holding the last session that it served, so that must be emptied.
            visitor.session.shutdown()
            visitor.session._session_state = SessionState()
            visitor.session._fragment_storage.clear()
        before, known = known, set(departed)
        if before != known or (cache.dropped_much.is_set() and idle == present):
            cache.dropped_much.clear()
            _return_memory()


def _forget_past_widgets(state: SessionState) -> None:
    """Streamlit keeps the callbacks of every widget that it ever drew, and they hold earlier trees and tables."""
    metadata = state._new_widget_state.widget_metadata
    for past in metadata.keys() - state._keys():
        del metadata[past]


def drop_uploaded_copy(file_id: str) -> None:
    """Streamlit would keep a file whose uploader is gone until its visitor leaves."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def _return_memory() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    # glibc keeps freed memory for each thread that used it, and every run has a new thread.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
