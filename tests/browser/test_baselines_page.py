from playwright.sync_api import expect

from core import commute_log, lookup_report
from core.data.generators import COMMUTE_COLUMNS, commute_table
from core.data.problem import pose_problem


def figures_for(rows):
    X, y = commute_log(rows, 0)
    problem = pose_problem(commute_table(rows, 0), "arrival", COMMUTE_COLUMNS, "classification")
    parts = [[whole[row] for row in part] for part in (problem.train_rows, problem.test_rows) for whole in (X, y)]
    floor, lookup, majority, unseen = lookup_report(*parts)
    return [f"{floor:.1%}", str(unseen), f"{lookup:.1%}", f"{majority:.1%}"]


def test_the_page_follows_the_logs_size_with_the_figures_of_lookup_report(visitor):
    page = visitor.open("baselines")
    shown, chart = page.get_by_test_id("stMetricValue"), page.get_by_test_id("stVegaLiteChart").first
    expect(shown).to_have_text(figures_for(1_000))
    visitor.slide("Rows", -1)
    assert figures_for(400) != figures_for(1_000)
    expect(shown).to_have_text(figures_for(400))
    expect(chart).to_contain_text(f"Floor {figures_for(400)[0]}")
    expect(chart).to_contain_text("Irreducible")

    visitor.click("Memorising or generalising", role="tab")
    expect(page.get_by_test_id("stVegaLiteChart").last).to_contain_text("your tree")
    visitor.click("Nine-row example")
    expect(shown).to_have_text(["16.7%", "1", "33.3%", "66.7%"])
