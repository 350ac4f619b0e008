"""What surrounds every page: the navigation, the sidebar and the messages about the table."""

from pathlib import Path

import streamlit as st

from core.warmup import kernels_loaded
from pages.parts import sidebar, sources, ui, view
from pages.parts.text import escape

PARTS = Path(__file__).parent
PAGES = {
    "Grow": "account_tree",
    "Baselines": "straighten",
    "Ensembles": "forest",
    "Anomalies": "scatter_plot",
    "Predict": "alt_route",
    "Data": "table",
    "Puzzle": "extension",
}
OWN_EXAMPLES = {"Baselines": "commute", "Anomalies": "planted"}

st.set_page_config(page_icon=str(PARTS / "icon.svg"), layout="wide", initial_sidebar_state=280)
st.logo(str(PARTS / "logo.svg"), icon_image=str(PARTS / "icon.svg"), size="large")
st.html(PARTS / "style.css")
st.html(PARTS / "narrow.css")
pages = {
    title: st.Page(f"../{title.lower()}.py", title=title, icon=f":material/{icon}:", default=title == "Grow")
    for title, icon in PAGES.items()
}
page = st.navigation(list(pages.values()), position="top")
st.set_page_config(page_title=f"{page.title} · Splitscope")


# A function, because the last script to run keeps its globals, and they would keep a departed visitor's table.
def draw_page() -> None:
    with st.sidebar:
        source = sources.choose_source(OWN_EXAMPLES.get(page.title, "titanic"))
        st.session_state["workspace"] = source and sidebar.choose_workspace(source)
        if page.title == "Puzzle":
            st.caption("The puzzle has its own input. This table is for the other pages.")
    with st.container():
        if source and source.table.questions and page.title != "Data":
            st.warning(" ".join(map(escape, source.table.questions[:2])), icon=":material/help:")
            st.page_link(pages["Data"], label="Answer on the Data page", icon=":material/arrow_forward:")
    view.update_url()
    if not kernels_loaded().is_set():
        with st.spinner("Loading the tree engine. On the very first start it is compiled: allow half a minute."):
            kernels_loaded().wait()
    if source or page.title == "Puzzle":
        page.run()
    else:
        st.info(
            "Please upload your file again. Splitscope keeps nothing once a page is closed or reloaded.",
            icon=":material/upload_file:",
        )
        ui.offer_example("titanic", "Open a sample instead")


with ui.refusals():
    draw_page()
view.update_url()
