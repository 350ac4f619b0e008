"""Start Splitscope: `streamlit run app.py`, or the installed `splitscope` command."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st


@asynccontextmanager
async def _in_the_background(_: st.App) -> AsyncIterator[None]:
    # Imported here: these packages are on the path only once Streamlit runs this file.
    from core.warmup import kernels_loaded
    from pages.parts.housekeeping import tidy_up_after_visitors

    # The libraries stay for good, so no collection needs to look at them again.
    gc.freeze()
    kernels_loaded()
    tidying = asyncio.create_task(tidy_up_after_visitors())
    yield
    tidying.cancel()


app = st.App("pages/parts/shell.py", lifespan=_in_the_background)


def main() -> None:
    from streamlit.web import cli

    cli.main(["run", __file__, *sys.argv[1:]], prog_name="splitscope")
