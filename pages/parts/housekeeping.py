"""Let go of what visitors leave behind, even on a server that nobody else is using."""

import asyncio
import gc

import pyarrow as pa
from streamlit.runtime import Runtime

_SECONDS_BETWEEN_ROUNDS = 3


async def tidy_up_after_visitors() -> None:
    # Streamlit drops a departed visitor's state, upload included, only when its list of sessions is next read.
    sessions = Runtime.instance()._session_mgr
    known: set[tuple[str, bool]] = set()
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_ROUNDS)
        before, known = known, {(info.session.id, info.is_active()) for info in sessions.list_sessions()}
        if before - known:
            gc.collect()
            pa.default_memory_pool().release_unused()
