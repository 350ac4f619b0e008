"""Run a page without a browser."""

import json
from pathlib import Path

import altair as alt
from streamlit.testing.v1 import AppTest

SHELL = Path(__file__).parents[2] / "pages" / "parts" / "shell.py"


def open_page(page="grow", upload=None, **settings):
    """`upload` is a file's bytes; `settings` are as in the URL."""
    app = AppTest.from_file(SHELL, default_timeout=180)
    app.query_params.update({name: str(value) for name, value in settings.items()})
    app.run()
    if upload is not None:
        app.sidebar.file_uploader[0].set_value(("table.csv", upload, "text/csv")).run()
        app.session_state["view"].update({name: str(value) for name, value in settings.items()})
    return checked(app.switch_page(f"../{page}.py"))


def checked(app):
    """Run the app again, and check that it raised nothing."""
    app.run()
    assert [error.stack_trace for error in app.exception] == []
    return app


def setting(app, name):
    """The widget that now shows a setting."""
    key, _ = app.session_state["widgets"][name]
    return next(element for element in app if getattr(element, "key", None) == key)


def text_of(app):
    """All that the page says, without Markdown's marks."""
    kinds = ("markdown", "caption", "error", "warning", "info", "success")
    said = " ".join(element.value for kind in kinds for element in app.get(kind))
    return said.replace("\\", "").replace("**", "").replace("\u2060", "")


def validate_charts(app):
    """Check the page's charts against Vega-Lite's schema, and return how many there are."""
    charts = app.get("vega_lite_chart")
    for chart in charts:
        alt.Root.validate(json.loads(chart.proto.spec))
    return len(charts)
