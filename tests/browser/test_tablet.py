"""At a tablet's width, where the open sidebar leaves a page about 490 or 700 pixels."""

import pytest
from playwright.sync_api import expect

from tests.browser import driver

BROKEN_WORDS = """main => {
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT), range = new Range(), broken = [];
    while (walker.nextNode()) {
        for (const word of walker.currentNode.data.matchAll(/[A-Za-z]+/g)) {
            range.setStart(walker.currentNode, word.index);
            range.setEnd(walker.currentNode, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map(box => box.top)).size > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""
UNREADABLE_LABELS = """chart => {
    const edge = chart.getBoundingClientRect();
    const labels = [...chart.querySelectorAll('.role-mark text')].map(t => [t.textContent, t.getBoundingClientRect()]);
    const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 8;
    const unreadable = box => box.width && (box.right > edge.right + 1 || labels.some(other => meet(box, other[1])));
    return labels.filter(label => unreadable(label[1])).map(label => label[0]);
}"""


@pytest.mark.parametrize("size", [(820, 1100), (1024, 768)])
def test_words_stay_whole_and_charts_keep_room_for_their_plot(browser, app_url, size):
    visitor = driver.Visitor(browser, app_url, size=size)
    for path in ("", "baselines", "anomalies", "puzzle", "ensembles"):
        main = visitor.open(path).get_by_test_id("stMainBlockContainer")
        chart = main.get_by_test_id("stVegaLiteChart").first
        plot = chart.locator("path.background").first
        expect(plot).to_be_attached()
        assert main.evaluate(BROKEN_WORDS) == [], path
        assert plot.bounding_box()["width"] > 130, path
        if path in ("baselines", "ensembles"):
            assert chart.evaluate(UNREADABLE_LABELS) == [], path
    expect(chart).not_to_contain_text("Fit time")
    visitor.page.set_viewport_size({"width": 1366, "height": 768})
    expect(chart).to_contain_text("Fit time")
    visitor.close()


def test_errors_in_the_thousands_are_written_out(visitor):
    visitor.open("ensembles")
    rows = (f"{n % 17},{n % 5},{n % 17 * 9000 + n * 37 % 1000 * 11}" for n in range(200))
    page = visitor.upload("\n".join(["rooms,floor,price", *rows]).encode())
    ticks = page.get_by_test_id("stVegaLiteChart").first.locator(".role-axis-label")
    expect(ticks.filter(has_text="20,000")).to_be_visible()
    assert "e+" not in page.get_by_test_id("stMainBlockContainer").inner_text()
