import numpy as np
import pandas as pd
from playwright.sync_api import expect

LONG = "long " * 39 + "title"
NAMES = ["a.b", "x[0]", "it's", "$$$", "<=50K", "<b>x</b>", "=1+1", "天气", LONG, ":smile: a -> b", 'back\\slash "q"']
TARGET = "![a](b.png)"
VALUES = [*NAMES[:9], TARGET]


def awkward_table():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            name: random.choice(VALUES, 300) if at % 2 else random.normal(size=300).round(2)
            for at, name in enumerate(NAMES)
        }
    )
    telling = frame["<b>x</b>"].isin(VALUES[:5]).astype(int) + (frame["a.b"] > 1) + (random.random(300) < 0.1)
    return frame.assign(**{TARGET: np.array(["<=50K", "=1+1", TARGET, "<b>x</b>"])[telling]})


def check(page):
    assert not page.get_by_test_id("stAlertContentError").count()
    assert page.locator("[data-testid=stMain] :is(img, .katex), [data-testid=stSidebarUserContent] img").count() == 0
    assert page.locator("b:text-is('x')").count() == 0
    for chart in page.locator("[data-testid=stVegaLiteChart]:visible").all():
        expect(chart.locator("svg.marks .role-mark > *").first).to_be_attached()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_awkward_names_and_values_stay_text_on_every_page(visitor):
    complaints = []
    visitor.page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    visitor.open()
    page = visitor.upload(awkward_table().to_csv(index=False).encode())
    visitor.choose("Target", TARGET)
    expect(visitor.finding).to_contain_text("To predict ![a](b.png), the tree asks about <b>x</b> first")
    expect(page.locator(".player .question").first).to_contain_text("<b>x</b>")
    names = page.locator(".st-key-side svg.marks").first.locator("text").all_text_contents()
    assert set(NAMES[:8]) <= set(names)

    visitor.click("Rows", role="tab")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download these rows").click()
    cells = pd.read_csv(download.value.path(), header=None, dtype=str).to_numpy().ravel()
    assert "'=1+1" in cells
    assert "=1+1" not in cells

    for title in ["Grow", "Baselines", "Ensembles", "Anomalies", "Predict", "Data", "Puzzle"]:
        check(visitor.go_to(title))
        for name in page.get_by_role("tab").all_inner_texts()[::-1]:
            check(visitor.click(name, role="tab"))
    assert not [url for url in visitor.requests if "b.png" in url]
    assert complaints == []
