"""The Data page in Chromium."""

from playwright.sync_api import expect

from tests.pages.test_data import SHOP


def test_a_messy_file_is_settled_and_looked_at(visitor):
    page = visitor.open("data")
    visitor.upload(SHOP)
    expect(page.get_by_text("Merged “rain” into “Rain”")).to_be_visible()
    visitor.click("Day first")
    visitor.click("Decimal comma")
    expect(page.get_by_text("Until you choose")).to_have_count(0)

    # The second row of the list of columns.
    columns = page.get_by_test_id("stDataFrame").first
    columns.hover(position={"x": 50, "y": 80})
    columns.click(position={"x": 60, "y": 80}, delay=100)
    expect(page.get_by_role("combobox", name="Column", exact=True)).to_have_value("amount")
    expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("2000 to <3000")

    visitor.choose("Role", "Left out")
    visitor.go_to("Grow")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Features: 3 of 4")
