from playwright.sync_api import expect

from core.data.examples import SAMPLE_FOLDER


def test_an_upload_keeps_its_settings_and_goes_when_it_is_removed(visitor):
    visitor.open()
    visitor.upload(SAMPLE_FOLDER / "penguins.csv")
    visitor.choose("Target", "island")
    visitor.choose("Table", "Titanic")
    expect(visitor.finding).to_contain_text("To predict survived")
    visitor.choose("Table", "Yours: penguins.csv")
    expect(visitor.finding).to_contain_text("To predict island")

    visitor.upload(b"%PDF-1.7\n\x00\x01", "scan.pdf")
    expect(visitor.finding).to_contain_text("To predict island")
    visitor.click("Dismiss")

    visitor.upload(b"x,label\n1,a\n1,a\n2,b\n2,b\n", "second.csv")
    expect(visitor.finding).to_contain_text("To predict label")
    visitor.click("Remove")
    expect(visitor.finding).to_contain_text("To predict survived, the tree asks about sex first. After 7 splits")


def test_a_pasted_table_is_used_and_its_box_closes(visitor):
    visitor.open()
    page = visitor.click("Paste a table")
    box = page.get_by_role("textbox", name="Cells copied")
    box.fill("x\tlabel\n1\ta\n1\ta\n2\tb\n2\tb\n")
    visitor.click("Use this table")
    expect(visitor.finding).to_contain_text("To predict label")
    expect(box).to_be_hidden()
