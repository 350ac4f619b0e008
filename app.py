"""Start Splitscope: `streamlit run app.py`, or the installed `splitscope` command."""

import sys

import streamlit as st

app = st.App("pages/parts/shell.py")


def main() -> None:
    from streamlit.web import cli

    cli.main(["run", __file__, *sys.argv[1:]], prog_name="splitscope")
