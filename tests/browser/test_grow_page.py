import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from core.data.examples import SAMPLE_FOLDER

PAGES = {
    "": "Grow",
    **{title.lower(): title for title in ["Baselines", "Ensembles", "Anomalies", "Predict", "Data", "Puzzle"]},
}


def status(page):
    return page.locator(".player .status")


def test_from_an_upload_to_a_played_and_explored_tree(visitor):
    visitor.open()
    page = visitor.upload(SAMPLE_FOLDER / "penguins.csv")
    visitor.choose("Target", "species")
    expect(status(page)).to_have_text(re.compile(r"Split 1 of \d"))
    splits = int(status(page).inner_text().split()[-1])
    page.get_by_label("Speed").select_option(label="5×")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(status(page)).to_have_text(f"Split {splits} of {splits}")
    page.get_by_role("button", name="Previous split").click()
    page.keyboard.press("ArrowLeft")
    expect(status(page)).to_have_text(f"Split {splits - 2} of {splits}")

    page.locator("[data-node='0']").click()
    expect(page.get_by_text("All 258 training rows").first).to_be_visible()
    visitor.settle()
    best = page.locator(".equation em b")
    assert best.first.inner_text() == best.last.inner_text()
    visitor.slide("Cut", -3)
    assert float(best.last.inner_text()) < float(best.first.inner_text())

    visitor.slide("Depth", -2)
    expect(status(page)).to_have_text("Split 1 of 1")
    visitor.go_to("Data")
    visitor.go_to("Grow")
    expect(page.get_by_text(re.compile("To predict species.* After 1 split"))).to_be_visible()
    assert page.url.endswith("?data=upload")


@pytest.mark.parametrize("path", PAGES)
def test_each_page_opens_from_a_cold_link(visitor, path):
    page = visitor.open(path)
    expect(page).to_have_title(f"{PAGES[path]} · Splitscope")
    expect(visitor.finding).to_be_visible()


def test_steer_undo_prune_score_and_take_home(visitor, browser, tmp_path):
    page = visitor.open("?side=Steer")
    finding = visitor.finding
    box = page.locator(".st-key-side svg.marks text", has_text="fare").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(finding).to_contain_text("asks about fare first")
    expect(page.locator("[data-node='0'] .mark")).to_be_visible()
    expect(page.get_by_role("columnheader", name="Greedy")).to_be_visible()
    visitor.settle()
    visitor.click("Undo")
    expect(finding).to_contain_text("asks about sex first. After 7 splits")

    visitor.click("Prune", role="tab")
    visitor.slide("Leaves", -1)
    expect(finding).to_contain_text("After 6 splits")
    with page.expect_download() as picture:
        page.get_by_role("button", name="Save as SVG").click()
    assert "female" in "".join(ElementTree.parse(picture.value.path()).getroot().itertext())
    with page.expect_download() as picture:
        page.get_by_role("button", name="Save as PNG").click()
    assert picture.value.path().read_bytes().startswith(b"\x89PNG")

    visitor.open(page.url.removeprefix(f"{visitor.url}/"))
    expect(status(page)).to_have_text("Split 6 of 6")

    visitor.go_to("Predict")
    rows = b"sex,age,pclass,fare,sibsp,parch,embarked\nfemale,30,1,80,0,0,S\nmale,30,3,8,0,0,S\n"
    uploader = page.get_by_test_id("stMain").locator("input[type=file]")
    uploader.set_input_files({"name": "new.csv", "mimeType": "text/csv", "buffer": rows})
    with page.expect_download() as scored:
        page.get_by_role("button", name="Download with predictions").click()
    assert pd.read_csv(scored.value.path()).iloc[:, 7].tolist() == ["yes", "no"]

    visitor.click("Take it home", role="tab")
    with page.expect_download() as player:
        page.get_by_role("button", name="Player (HTML)").click()
    player.value.save_as(tmp_path / "tree.html")
    assert "Allen" not in (tmp_path / "tree.html").read_text(encoding="utf-8")
    with browser.new_context(offline=True) as offline:
        page = offline.new_page()
        page.goto((tmp_path / "tree.html").as_uri())
        expect(status(page)).to_have_text("Split 1 of 6")
        page.get_by_label("Speed").select_option(label="20×")
        page.get_by_role("button", name="Play", exact=True).click()
        expect(status(page)).to_have_text("Split 6 of 6")
        expect(page.locator(".node:visible")).to_have_count(13)


def test_a_tree_ten_thousand_levels_deep_draws_and_steps(visitor):
    visitor.open()
    page = visitor.upload(b"x,y\n" + b"".join(b"%d.5,c%d\n" % (row, row % 2) for row in range(10_001)))
    page.get_by_text("Test rows").first.click()
    visitor.slide("Test share", -5)
    page.get_by_text("Grow until pure").click()
    expect(status(page)).to_have_text("Split 10000 of 10000")
    page.get_by_role("button", name="Previous split").click()
    expect(page.locator(".node.focus")).to_contain_text("3 rows")
    assert page.locator(".node").count() < 100
    visitor.settle()
