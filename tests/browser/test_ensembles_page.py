from playwright.sync_api import expect


def test_all_three_methods_open_on_titanic_and_a_member_can_be_stepped_through(visitor):
    page = visitor.open("ensembles")
    expect(visitor.finding).to_contain_text("one pruned tree")
    expect(page.get_by_test_id("stVegaLiteChart").first).to_be_in_viewport(ratio=1)

    visitor.slide("Trees so far", -1)
    expect(page.get_by_text("Tree 99 drew")).to_be_visible()
    status = page.get_by_role("status").filter(has_text="Split")
    expect(status).to_contain_text("Split 3 of")
    visitor.click("Next split")
    expect(status).to_contain_text("Split 4 of")

    visitor.click("Boosting", "tab")
    visitor.slide("Round", 1)
    expect(page.get_by_text("Tree 6 is wrong on")).to_be_visible()
    expect(status).to_have_text("Split 1 of 1")
    visitor.click("Gradient boosting", "radio")
    expect(page.get_by_text("Round 6 fits a tree to the residuals")).to_be_visible()
    visitor.click("Previous split")
    expect(status).to_have_text("Split 6 of 7")

    visitor.click("Stacking", "tab")
    expect(page.get_by_text("All five are wrong on")).to_be_visible()
    expect(page.get_by_text("= The blend")).to_be_visible()


def test_any_text_can_label_the_decision_regions(visitor):
    levels = ["if", "it's", "a\\b", "datum.value"]
    rows = [f"{levels[row % 4]},{row % 7},{'yes' if row % 4 else 'no'}" for row in range(60)]
    visitor.open("ensembles")
    page = visitor.upload("\n".join(["a.b[0],n,class", *rows]).encode())
    for level in levels:
        expect(page.get_by_test_id("stVegaLiteChart").get_by_text(level, exact=True)).to_have_count(6)
