"""Start Splitscope: `streamlit run app.py`, or the installed `splitscope` command."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st


@asynccontextmanager
async def _load_kernels_early(_: st.App) -> AsyncIterator[None]:
    # Imported here: `core` is on the path only once Streamlit runs this file.
    from core.warmup import kernels_loaded

    kernels_loaded()
    yield


app = st.App("pages/parts/shell.py", lifespan=_load_kernels_early)


def main() -> None:
    from streamlit.web import cli

    cli.main(["run", __file__, *sys.argv[1:]], prog_name="splitscope")
