"""The app as its users meet it, in Chromium, beside a bare Streamlit page under the same configuration."""

import logging
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmarks.engine import made_up_table
from tests.benchmarks.timing import Result, race
from tests.browser import driver

BARE_PAGE = """
import altair as alt, numpy as np, pandas as pd, streamlit as st
bend = st.slider("Bend", 1, 50, 10)
x = np.arange(100)
st.altair_chart(alt.Chart(pd.DataFrame({"x": x, "y": np.sin(x / bend)})).mark_line().encode(x="x", y="y"))
"""
FRAME_SECONDS = 1 / 60
# Notes when the pointer was last released, and when the frame after the last change of content was drawn.
WATCH = """() => {
    if (window.watched) return;
    window.watched = true;
    addEventListener('pointerup', () => { window.released = performance.now(); }, true);
    const isContent = (change) => {
        const element = change.target.nodeType === 1 ? change.target : change.target.parentElement;
        if (!element || element.closest('[data-testid=stSlider]')) return false;
        return change.type !== 'attributes' || element.closest('svg.marks');
    };
    new MutationObserver((changes) => {
        if (changes.some(isContent)) requestAnimationFrame(() => { window.painted = performance.now(); });
    }).observe(document.querySelector('[data-testid=stMain]'),
               {subtree: true, childList: true, attributes: true, characterData: true});
}"""
STEP = """async (button) => {
    const taken = [];
    for (let turn = 0; turn < 15; turn++) {
        const start = performance.now();
        button.click();
        button.getRootNode().querySelector('.canvas').getBBox();
        taken.push(performance.now() - start);
        await new Promise((done) => setTimeout(done, 700));
    }
    return taken;
}"""


def _repaint(visitor, act, turns=9):
    """The median time from a click's release to the last repaint that it causes."""
    visitor.page.evaluate(WATCH)
    taken = []
    for turn in range(turns):
        act(turn)
        visitor.settle()
        taken.append(visitor.page.evaluate("(window.painted - window.released) / 1000"))
    assert min(taken) > 0, "A control changed nothing."
    return statistics.median(taken)


def _slider(visitor, label, low=0.1, high=0.9):
    track = visitor.page.get_by_role("group", name=label, exact=True)
    track.scroll_into_view_if_needed()

    def act(turn):
        box, thumb = track.bounding_box(), track.get_by_role("slider").locator("..").bounding_box()
        share = low + (high - low) * (turn * 4 % 9) / 8
        visitor.page.mouse.click(box["x"] + box["width"] * share, thumb["y"] + thumb["height"] / 2)

    return _repaint(visitor, act)


def _controls(browser, url, rows):
    """Seconds for each control, on an upload of this many rows."""
    X, y = made_up_table(rows, 5, "mixed")
    visitor = driver.Visitor(browser, url)
    with tempfile.TemporaryDirectory() as folder:
        X.round(4).assign(target=y).to_csv(path := Path(folder, "table.csv"), index=False)
        visitor.open()
        page = visitor.upload(path)
    yield "Cut slider", _slider(visitor, "Cut")
    visitor.slide("Depth", 1)
    previous = page.get_by_role("button", name="Previous split")
    yield "A step, to its charts", _repaint(visitor, lambda turn: previous.click())
    page.get_by_text("Grow until pure").click()
    visitor.settle()
    yield "frame", statistics.median(previous.evaluate(STEP)) / 1000
    visitor.go_to("Anomalies")
    yield "Threshold slider", _slider(visitor, "Percentile", 0.3, 0.7)
    visitor.go_to("Ensembles")
    yield "Member slider", _slider(visitor, "Trees so far")
    visitor.close()


def _to_first_paint(browser, command, folder, selector):
    visitor = driver.Visitor(browser, "")
    start = time.perf_counter()
    with driver.server(command, folder) as server:
        visitor.page.goto(server.url)
        visitor.page.wait_for_selector(selector)
        taken = time.perf_counter() - start
    visitor.context.close()
    return taken


def _adult(browser, url, path):
    import dtreeviz
    import pandas as pd
    from sklearn.tree import DecisionTreeClassifier

    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)

    def peer():
        frame = pd.read_csv(path)
        X, y = pd.get_dummies(frame.iloc[:, :-1], dtype=float), pd.factorize(frame.iloc[:, -1])[0]
        tree = DecisionTreeClassifier(criterion="entropy", max_depth=6).fit(X, y)
        names = [name.replace("&", "and") for name in X]
        dtreeviz.model(tree, X.to_numpy(), y, feature_names=names, class_names=["low", "high"]).view().svg()

    def ours():
        visitor = driver.Visitor(browser, url)
        page = visitor.open()
        start = time.perf_counter()
        page.locator("input[type=file]").first.set_input_files(path)
        page.wait_for_selector(".legend b:text-is('income')")
        taken = time.perf_counter() - start
        visitor.settle()
        track = page.get_by_role("group", name="Depth", exact=True)
        box, thumb = track.bounding_box(), track.get_by_role("slider").locator("..").bounding_box()
        start = time.perf_counter()
        page.mouse.click(box["x"] + box["width"] * 5 / 12, thumb["y"] + thumb["height"] / 2)
        page.wait_for_selector(".status:not(:text-is('Split 1 of 7'))")
        taken += time.perf_counter() - start
        assert track.get_by_role("slider").get_attribute("aria-valuetext") == "6"
        visitor.close()
        return taken

    seconds, (theirs,) = statistics.median(ours() for _ in range(5)), race(peer)
    work = "`adult.csv`, upload to a painted depth-6 tree"
    return Result(work, seconds, "pandas, scikit-learn and dtreeviz", theirs, 5, "upload, then the depth slider")


def results(data):
    driver.expect.set_options(timeout=600_000)
    with tempfile.TemporaryDirectory() as bare, driver.chromium() as browser:
        Path(bare, "app.py").write_text(BARE_PAGE)
        shutil.copytree(driver.ROOT / ".streamlit", Path(bare, ".streamlit"))
        pages = [(driver.ROOT, ".player .node"), (bare, "svg.marks")]
        starts = [[_to_first_paint(browser, driver.COMMAND, *page) for page in pages] for _ in range(5)]
        ours, theirs = map(statistics.median, zip(*starts, strict=True))
        yield Result("Start, to the first painted tree", ours, "bare page", theirs, 1 / 2)

        with driver.server() as app, driver.server(folder=bare) as peer:
            if data and shutil.which("dot"):
                yield _adult(browser, app.url, data / "tables" / "adult.csv")
            for rows in (1_000, 100_000, 1_000_000):
                reference = driver.Visitor(browser, peer.url)
                reference.page.goto(peer.url)
                reference.page.wait_for_selector("svg.marks")
                theirs = _slider(reference, "Bend")
                reference.close()
                for name, seconds in _controls(browser, app.url, rows):
                    if name == "frame":
                        yield Result(
                            f"A step of the full tree's player, {rows:,} rows", seconds, "one frame", FRAME_SECONDS, 1
                        )
                    else:
                        yield Result(f"{name}, {rows:,} rows", seconds, "bare page", theirs, 1 / 1.5)
