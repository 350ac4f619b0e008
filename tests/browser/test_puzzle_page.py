from playwright.sync_api import expect


def test_the_candidates_follow_the_player_through_a_typed_puzzle(visitor):
    page = visitor.open("puzzle")
    box = page.get_by_role("textbox", name="Pupae")
    box.fill("3\n2 1 1\n1 2 2\n0 3 1")
    box.press("Control+Enter")
    expect(page.get_by_text("takes 2 separators, and the last is pupa 1.")).to_be_visible()
    expect(page.get_by_text("Why pupa 0?")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart")).to_contain_text("0.6667")
    visitor.click("Next split")
    expect(page.get_by_text("Split 2 of 2")).to_be_visible()
    expect(page.get_by_text("Why pupa 1?")).to_be_visible()
    expect(page.get_by_text("The 2 candidates at this step")).to_be_visible()
