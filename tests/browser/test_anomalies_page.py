import pandas as pd
from playwright.sync_api import expect


def drawn_flagged(page):
    return page.locator(".row_marks_0_marks path:not([fill='#98a0b3']):not([stroke='currentColor'])")


def test_the_slider_flags_20_rows_then_40(visitor):
    page = visitor.open("anomalies")
    finding = visitor.finding
    expect(finding).to_contain_text("20 of 200 rows")
    expect(drawn_flagged(page)).to_have_count(20)
    for heart in page.locator(".st-key-anomaly-picture"), page.locator(".st-key-thresholds"):
        expect(heart).to_be_in_viewport(ratio=1)

    visitor.slide("Percentile", -10)
    expect(finding).to_contain_text("40 of 200 rows")
    expect(drawn_flagged(page)).to_have_count(40)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download all rows").click()
    rows = pd.read_csv(download.value.path())
    assert len(rows) == 200
    assert sorted(rows.anomaly_rank[rows.anomaly_flag]) == list(range(1, 41))


def test_the_picture_answers_hovers_and_clicks(visitor):
    page = visitor.open("anomalies")
    finding, picture = visitor.finding, page.locator(".st-key-anomaly-picture")

    drawn_flagged(page).nth(-2).click()
    expect(finding).to_contain_text("are flagged. Row ")

    mark = picture.get_by_text("99", exact=True).bounding_box()
    page.mouse.move(mark["x"] + mark["width"] / 2, mark["y"] + 60)
    expect(picture).to_contain_text("99th percentile: 2 rows")
    expect(finding).to_contain_text("20 of 200 rows")
    page.mouse.click(mark["x"] + mark["width"] / 2, mark["y"] + 60)
    expect(finding).to_contain_text("2 of 200 rows")

    visitor.choose("From", "A point I click")
    before = finding.inner_text()
    picture.click(position={"x": 400, "y": 100})
    expect(finding).not_to_have_text(before)
    visitor.settle()
    assert "point=%5B" in page.url

    visitor.click("More")
    expect(page.get_by_role("combobox", name="Column that marks known anomalies")).to_have_value("planted")
    expect(page.get_by_label("Scale the columns", exact=True)).to_be_checked()
