import pytest

from core import lookup_report
from core.data.generators import COMMUTE_COLUMNS, commute_table
from tests.pages.harness import checked, open_page, setting, text_of, validate_charts

CHARTS_BY_TAB = {
    "Where the floor comes from": 1,
    "Heat map": 2,
    "Unseen rows": 1,
    "Memorising or generalising": 4,
    "Class by class": 4,
}


def metrics(app):
    return {metric.label: metric.value.replace("\\", "") for metric in app.metric}


def click(app, label):
    next(button for button in app.button if button.label.startswith(label)).click()
    return checked(app)


def open_tab(app, name):
    app.session_state["view"]["baselines_tab"] = name
    return checked(app)


def give_test_file(app, content):
    app.main.file_uploader[0].set_value(("test.csv", content, "text/csv"))
    return checked(app)


def csv(frame):
    return frame.to_csv(index=False).encode()


@pytest.mark.parametrize(
    "settings", [{"data": "commute"}, {"data": "titanic", "bins": 4, "shade": "forced"}, {"data": "cars"}]
)
def test_every_tab_draws_valid_charts(settings):
    app = open_page("baselines", **settings)
    assert len(app.tabs) == (4 if settings["data"] == "cars" else 5)
    for name in [tab.label for tab in app.tabs]:
        assert validate_charts(open_tab(app, name)) == CHARTS_BY_TAB[name]


def test_the_worked_example_is_one_click_away_and_one_click_back():
    app = open_page("baselines", data="titanic")
    before = metrics(app)
    assert list(metrics(click(app, "Nine-row example")).values()) == ["16.7%", "1", "33.3%", "66.7%"]
    assert metrics(click(app, "Back to")) == before


def test_continuous_columns_get_a_warning_and_bins():
    app = open_page("baselines", data="moons")
    assert metrics(app)["Floor"] == "0.0%" and "This floor means little" in text_of(app)
    setting(app, "bins").set_value(4)
    assert metrics(checked(app))["Binned floor"] != "0.0%"
    assert "exact values, whose floor is 0.0%" in text_of(app) and "means little" not in text_of(app)


def test_without_test_rows_it_offers_a_hold_out():
    app = open_page("baselines", data="tennis")
    assert metrics(app)["Majority, training error"] == "35.7%"
    for name in CHARTS_BY_TAB:
        assert validate_charts(open_tab(app, name))
    assert "Majority, test error" in metrics(click(app, "Hold out 25%"))


def test_a_test_file_gives_the_figures_of_lookup_report_and_a_wrong_one_a_message():
    train, test = commute_table(200, 3), commute_table(90, 4)
    app = open_page("baselines", upload=csv(train), target="arrival")
    held_out = metrics(app)
    floor, lookup, majority, unseen = lookup_report(
        train[COMMUTE_COLUMNS], train["arrival"], test[COMMUTE_COLUMNS], test["arrival"]
    )
    shown = list(metrics(give_test_file(app, csv(test))).values())
    assert shown == [f"{floor:.1%}", str(unseen), f"{lookup:.1%}", f"{majority:.1%}"]
    assert list(metrics(click(click(app, "Nine-row example"), "Back to")).values()) == shown
    assert "would reward memorising" in text_of(give_test_file(app, csv(train)))
    repeated = train.assign(arrival=train["arrival"].to_numpy()[::-1])
    assert "Tested on test.csv" in text_of(give_test_file(app, csv(repeated)))
    give_test_file(app, csv(test.drop(columns="day")))
    assert "has no column “day”" in text_of(app) and metrics(app) == held_out


def test_unbalanced_classes_open_on_their_recall():
    rows = [f"{number % 7},{'fraud' if number % 20 == 0 else 'fine'}" for number in range(400)]
    app = open_page("baselines", upload="\n".join(["shop,label", *rows]).encode())
    assert "right for 95.0% of the rows, yet finds none of the 5 that are “fraud”" in text_of(app)
    assert app.tabs[0].label == "Class by class"


@pytest.mark.parametrize(
    "table",
    [
        "x,label\n1,a\n2,a\n3,a\n",
        "x,label\n" + "".join(f"{n % 3},c{n}\n" for n in range(60)),
        "Rows,Prediction,when,label\n"
        + "".join(f"{n % 3},![a](b){n % 2},2024-01-{n % 28 + 1:02},*{n % 5 % 2}*\n" for n in range(80)),
    ],
    ids=["one class", "one row a class", "awkward names and dates"],
)
def test_odd_tables_open_in_every_tab(table):
    app = open_page("baselines", upload=table.encode(), target="label", bins=3)
    for name in CHARTS_BY_TAB:
        assert open_tab(app, name).get("vega_lite_chart") and not app.error
