from core.player.data import player_data
from core.puzzle import read_pupae, solve
from core.puzzle_steps import Steps
from tests.pages.harness import checked, open_page, text_of, validate_charts
from tests.test_puzzle import twin_separators


def with_pupae(text):
    app = open_page("puzzle")
    app.text_area("puzzle-text").set_value(text.replace(" / ", "\n"))
    return checked(app)


def test_every_example_is_solved_and_drawn():
    app = open_page("puzzle")
    _, *rows = app.text_area("puzzle-text").value.splitlines()
    generated = twin_separators([tuple(map(int, row.split())) for row in rows])[-1]
    for title, answer in zip(app.selectbox("puzzle-example").options, [generated, 2, 2, 1, 5], strict=True):
        app.selectbox("puzzle-example").set_value(title)
        assert f"the last is pupa {answer}." in text_of(checked(app))
        assert validate_charts(app) == 1


def test_every_candidate_is_listed_with_what_became_of_it():
    table = with_pupae("3 / 2 1 1 / 1 2 2 / 0 3 1").dataframe[0].value
    assert table[["Pupa", "Outcome"]].values.tolist() == [
        ["0", "separator"],
        ["1", "tied, larger index"],
        ["2", "separates nothing"],
    ]
    assert table["Weighted entropy"].round(4).tolist() == [0.6667, 0.6667, 0.9183]


def test_malformed_input_and_no_separator():
    assert "Line 3: “big” is not a horn size" in text_of(with_pupae("2 / 0 1 1 / 1 big 2"))
    assert "the answer is -1" in text_of(with_pupae("0"))
    assert "all have horn 5, so they stay together" in text_of(with_pupae("2 / 0 5 1 / 1 5 2"))


def test_the_text_survives_a_visit_to_another_page():
    app = with_pupae("2 / 0 0 1 / 7 2 2")
    checked(app.switch_page("../baselines.py"))
    assert "the last is pupa 7" in text_of(checked(app.switch_page("../puzzle.py")))


def branches(text):
    steps = Steps(solve(read_pupae(text)))
    root, *children = player_data(steps.tree, questions=steps.questions)["nodes"]
    return [root["question"], *(child["rule"] for child in children)]


def test_branches_give_the_separators_horn_or_else_its_rank():
    assert branches("2\n4 -3 1\n9 0.1 2") == ["pupa 9", "hornSize < 0.1", "hornSize ≥ 0.1"]
    assert branches(f"2\n4 {10**30} 1\n9 {10**30 + 1} 2") == ["pupa 9", "horn’s rank < 2", "horn’s rank ≥ 2"]


def test_a_link_holds_the_example_or_a_short_input():
    typed = with_pupae("2 / 0 0 1 / 7 2 2")
    assert "the last is pupa 7" in text_of(open_page("puzzle", **link_of(typed)))
    typed.selectbox("puzzle-example").set_value("A tie that rounding hides")
    assert link_of(checked(typed)) == {"puzzle": "A tie that rounding hides"}
    assert "the last is pupa 5" in text_of(open_page("puzzle", **link_of(typed)))
    typed.text_area("puzzle-text").set_value("\n".join(["300", *(f"{n} {n} {n // 150}" for n in range(300))]))
    assert "the last is pupa 150" in text_of(checked(typed))
    assert link_of(typed) == {}


def link_of(app):
    return {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}
