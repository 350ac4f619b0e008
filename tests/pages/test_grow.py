import pytest

from core.data.examples import EXAMPLES
from tests.pages.harness import checked, open_page, setting, text_of, validate_charts

TABS = ["Other cuts", "The sum in full", "How it is going", "Where", "Rows", "Stability"]
SIDES = ["Why", "Steer", "Prune", "Guess first"]
DATED = b"day,kind,y\n" + b"".join(
    b"2024-03-%02d,%s,%d\n" % (d, b"pq"[d % 2 : d % 2 + 1], d > 11) for d in range(1, 29)
)


def visit_every_view(app):
    for tab, side in [*((tab, "Why") for tab in TABS), *((TABS[0], side) for side in SIDES[1:])]:
        app.session_state["view"].update(tab=tab, side=side)
        validate_charts(checked(app))
        assert not app.error


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_opens_on_a_finding(name):
    assert f"To predict {EXAMPLES[name].target}, the tree asks about" in text_of(open_page(data=name))


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "titanic", "criterion": "gain_ratio", "node": 14, "step": 7},
        {"data": "tennis", "step": 0},
        {"data": "pupae", "criterion": "gini"},
        {"data": "cars", "pure": "true"},
        {"upload": DATED},
        {"upload": b"x,y\n1,a\n2,a\n3,a\n", "target": "y"},
        {"upload": b"x,y\n1,a\n1,a\n,b\n,b\n", "target": "y", "features": '["x"]'},
    ],
    ids=["a leaf", "ID3", "one column", "regression", "dates", "one class", "blank or not"],
)
def test_every_view_draws(settings):
    visit_every_view(open_page(**settings))


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (b"", {}, "was not loaded"),
        (b"x,y\n", {}, "was not loaded"),
        (b"x,y\n1,a\n2,a\n3,a\n", {"target": "y"}, "nothing to split"),
        (b"x,y\n" + b"".join(b"%d,a\n" % (row % 7) for row in range(80)) + b"9,b\n", {"target": "y"}, "asks about x"),
        (b"x,y\n1,a\n5,\n3,b\n", {"target": "y"}, "Left out 1 row where “y” is blank"),
        (b"x,y\n" + b"".join(b"%d,c%d\n" % (row % 9, row) for row in range(3000)), {"target": "y"}, "3,000 different"),
    ],
    ids=["empty", "header alone", "one class", "lone row", "blank target", "thousands of labels"],
)
def test_odd_files_get_a_result_or_a_message(content, settings, message):
    assert message in text_of(open_page(upload=content, **settings))


def test_a_link_restores_the_view_and_a_damaged_one_does_no_harm():
    steered = open_page(data="titanic", depth=2, steer="[[[],0,1.5]]", step=2)
    assert "asks about pclass first. After 3 splits" in text_of(steered)
    junk = {"depth": "x", "steer": "[[[],99,1],{}]", "features": "[[1]]", "node": 999, "kinds": '{"a":[]}', "prune": -4}
    assert "To predict survived" not in text_of(open_page(data="tennis", **junk))
    assert not open_page(data="titanic", **junk).error


def test_a_lost_upload_is_asked_for_again():
    said = text_of(open_page(data="upload", target="survived"))
    assert "upload your file again" in said
    assert "To predict" not in said


def test_a_refused_file_leaves_the_loaded_one():
    app = open_page(upload=DATED)
    app.sidebar.file_uploader[0].set_value(("scan.pdf", b"%PDF-1.7\n\x00\x01", "application/pdf"))
    said = text_of(checked(app))
    assert "scan.pdf was not loaded" in said
    assert "asks about day first" in said


def test_a_guess_is_told_how_far_short_it_fell():
    app = open_page(data="tennis", side="Guess first", step=0)
    assert "outlook" not in text_of(app)
    next(box for box in app.selectbox if box.label == "Your column").set_value(3)
    next(button for button in checked(app).button if button.label == "Reveal").click()
    assert "0.199 bits short of the best, outlook" in text_of(checked(app))


def press(app, label):
    next(button for button in app.button if button.label == label).click()
    return text_of(checked(app))


def test_undo_brings_back_pruning_and_the_steering_that_a_setting_dropped():
    app = open_page(data="titanic", side="Steer", steer="[[[],0,1.5]]", prune=4)

    assert "asks about pclass first. After 3 splits" in text_of(app)
    assert "asks about sex first. After 7 splits" in press(app, "Reset")
    assert "asks about pclass first. After 3 splits" in press(app, "Undo")
    setting(app, "leaf").set_value(50)
    assert "asks about sex first" in text_of(checked(app))
    assert "asks about pclass first. After 3 splits" in press(app, "Undo")


def test_the_chosen_features_outlast_a_change_of_target():
    app = open_page(data="titanic", features='["age","fare"]')
    setting(app, "target").set_value("sex")
    assert setting(checked(app), "features").value == ["age", "fare", "survived"]


def test_the_depth_sliders_last_stop_grows_until_pure():
    app = open_page(data="penguins")
    setting(app, "depth").set_value("any")
    assert setting(checked(app), "pure").value
    setting(app, "depth").set_value(1)
    assert "After 1 split " in text_of(checked(app))
