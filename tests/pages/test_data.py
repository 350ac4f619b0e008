"""The Data page, without a browser."""

import pytest

from core.data.examples import EXAMPLES
from tests.data.test_formats import workbook
from tests.pages.harness import checked, open_page, setting, text_of, validate_charts

SHOP = (
    "Shop export\n\nday;amount;weather;code;sold\n"
    + "".join(
        f"0{row % 9 + 1}/0{row % 7 + 1}/2024;{row % 9 + 1}.{100 + row};{weather};{row % 3};{row % 4 == 0}\n"
        for row, weather in enumerate(["Rain", "rain ", "Sun", "Rain", "Sun"] * 12)
    )
).encode()


def space(app):
    return app.session_state["workspace"]


def look_at(app, column):
    setting(app, "data_column").set_value(column)
    return checked(app)


def choose(app, key, value):
    app.selectbox(key=key).set_value(value)
    return checked(app)


def press(app, label):
    next(button for button in app.button if button.label == label).click()
    return checked(app)


def test_it_opens_on_the_most_telling_column():
    app = open_page("data")
    assert "1,309 rows and 12 columns. The best clue to survived is sex" in text_of(app)
    columns = app.dataframe[0].value
    assert columns.loc["age", ["Kind", "Role", "Blanks"]].tolist() == ["Number", "Feature", 263]
    assert columns.loc[["survived", "ticket"], "Role"].tolist() == ["Target", "Left out"]
    assert validate_charts(app) == 1


@pytest.mark.parametrize("example", ["cars", "tennis", "moons"])
def test_every_column_of_an_example_draws(example):
    app = open_page("data", data=example)
    assert EXAMPLES[example].credit in text_of(app)
    for name in space(app).table.frame:
        assert validate_charts(look_at(app, name)) == 1


def test_questions_are_answered_in_one_click_and_can_be_undone():
    app = open_page("data", upload=SHOP)
    assert "Does the day or the month come first in “day”?" in text_of(app)
    assert "Skipped 1 row above the table" in text_of(app)
    press(press(app, "Month first"), "Decimal comma")
    table = space(app).table
    assert (table.questions, str(table.frame["day"][7].date()), table.frame["amount"][0]) == ([], "2024-08-01", 1100)
    assert "day" in space(app).features
    assert len(space(press(app, "Undo my changes")).table.questions) == 2


def test_kinds_and_roles_follow_to_other_pages():
    app = open_page("data", upload=SHOP, data_column="code")
    choose(app, "column-kind", "category")
    choose(look_at(app, "amount"), "column-role", "Left out")
    choose(look_at(app, "day"), "column-role", "Feature")
    checked(app.switch_page("../grow.py"))
    assert space(app).features == ("day", "weather", "code")
    assert set(space(app).table.frame["code"]) == {"0", "1", "2"}
    checked(app.switch_page("../data.py"))
    assert space(choose(look_at(app, "code"), "column-role", "Target")).target == "code"


def test_a_merge_can_be_undone_and_survives_a_change_of_kind_and_back():
    app = open_page("data", upload=SHOP, data_column="weather")
    choose(choose(app, "column-kind", "number"), "column-kind", "category")
    assert set(space(app).table.frame["weather"]) == {"Rain", "Sun"}
    app.toggle(key="merge").set_value(False)
    assert set(space(checked(app)).table.frame["weather"]) == {"Rain", "rain", "Sun"}


def test_a_setting_that_cannot_work_keeps_the_table():
    app = open_page("data", upload=SHOP)
    app.number_input(key="read-header_row").set_value(500)
    assert "The table is unchanged. There is no row 500" in text_of(checked(app))
    assert (app.number_input(key="read-header_row").value, len(space(app).table.frame)) == (3, 60)


def test_the_encoding_the_separator_and_the_sheet_can_be_changed():
    app = open_page("data", upload="town|n,m\nGenève|1,2\nBern|3,4\n".encode("mac-roman"))
    choose(choose(app, "read-encoding", "mac-roman"), "read-separator", ",")
    assert space(app).table.frame["town|n"].tolist() == ["Genève|1", "Bern|3"]
    app = open_page("data", upload=workbook(First=[["a", "b"], [1, 2], [3, 4]], Second=[["c", "d"], [5, 6], [7, 8]]))
    assert list(space(choose(app, "read-sheet", "Second")).table.frame) == ["c", "d"]


@pytest.mark.parametrize(
    ("upload", "message"),
    [
        (b"only\n1\n2\n", "no column to split on"),
        (b"x,name\n" + b"".join(b"%d,n%d\n" % (row % 7, row) for row in range(300)), "300 different labels"),
    ],
)
def test_a_table_that_no_tree_can_use_still_shows(upload, message):
    app = open_page("data", upload=upload, target="name")
    assert message in text_of(app)
    assert validate_charts(app) == 1


def test_the_task_outlasts_a_change_of_another_columns_kind():
    rows = b"".join(b"%d,%d,%d\n" % (row % 7, row % 5, row % 3) for row in range(60))
    app = open_page("data", b"a,b,score\n" + rows, task="regression", data_column="a")
    assert space(choose(app, "column-kind", "category")).task == "regression"
