"""Let go of what visitors leave behind, even on a server that nobody else is using."""

import asyncio
import ctypes
import gc
import sys
from typing import Any

import pyarrow as pa
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

_SECONDS_BETWEEN_ROUNDS = 1


async def tidy_up_after_visitors() -> None:
    # Streamlit drops a departed visitor's state, upload included, only when the next one leaves. It has no public way
    # to do so sooner.
    sessions: Any = Runtime.instance()._session_mgr
    departed = sessions._session_storage._cache
    known: set[str] = set()
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_ROUNDS)
        for _, visitor in departed.expire():
            # Streamlit's main loop goes on holding the last session that it served, so that must be emptied.
            visitor.session.shutdown()
            visitor.session._session_state = SessionState()
            visitor.session._fragment_storage.clear()
        before, known = known, set(departed)
        if before != known:
            _return_memory()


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
