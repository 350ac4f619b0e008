import re
from pathlib import Path

import pytest

from tests.pages.harness import checked, open_page, text_of

SAVED = (Path(__file__).parents[1] / "tree" / "exports" / "version_1_classes.json").read_bytes()
TABS = ["Score a file", "Rules", "Take it home", "Open a saved tree"]


def on_tab(app, tab):
    app.session_state["view"]["predict_tab"] = tab
    return checked(app)


def give(app, tab, content):
    on_tab(app, tab).main.file_uploader[0].set_value(("given.txt", content, "text/plain"))
    return on_tab(app, tab)


def card(app):
    [body] = [element.proto.body for element in app.main.get("html") if "Reasons" in element.proto.body]
    return body.partition("</style>")[2]


def reasons(app):
    return re.sub("<.*?>", "", card(app))


@pytest.mark.parametrize(
    ("data", "opening"),
    [("titanic", "For test row 1 of"), ("cars", "the mean of the"), ("tennis", "For training row 1 of 14")],
)
def test_it_opens_on_a_row_and_every_tab_draws(data, opening):
    app = open_page("predict", data=data)
    assert opening in text_of(app) and "All training rows" in reasons(app)
    for tab in TABS:
        assert not on_tab(app, tab).error
    assert len(on_tab(app, "Take it home").main.get("download_button")) == 5
    assert on_tab(app, "Rules").table[0].value["Training rows"].astype(int).is_monotonic_decreasing


def test_a_typed_row_starts_from_the_picked_one_and_changes_the_answer():
    app = open_page("predict", data="tennis", row=3, row_from="Type a row")
    assert "play = yes" in text_of(app) and "outlook is overcast" in reasons(app)
    app.selectbox(key="typed-outlook").set_value("2")
    assert "play = no" in text_of(checked(app)) and "humidity is high" in reasons(app)
    app.selectbox(key="typed-outlook").set_value("-1")
    assert "never seen here, so the tree stops" in reasons(checked(app))


def test_a_typing_slip_or_a_damaged_link_gets_no_traceback():
    app = open_page("predict", data="titanic", row=99999, row_from="Type a row", typed='{"sex": 7, "age": "old"}')
    assert "“old” does not fit “age”" in text_of(app)
    app.text_input(key="typed-age").set_value("")
    assert "For this row" in text_of(checked(app))


def test_a_file_is_scored_and_stays_when_its_tab_is_left():
    app = open_page("predict", data="tennis")
    give(app, "Score a file", b"outlook,humidity\nsunny,high\nrainy,high\n")
    assert "These rows lack “wind”" in text_of(app)
    give(app, "Score a file", b"outlook,humidity,wind\nsunny,high,weak\nfog,high,strong\novercast,high,strong\n")
    on_tab(on_tab(app, "Rules"), "Score a file")
    assert app.dataframe[0].value["prediction"].tolist() == ["no", "yes", "yes"]
    assert "Scored 3 rows" in text_of(app) and "never saw: “fog” (1)" in text_of(app)
    app.session_state["view"].update(row_from="New row", row="2")
    assert "For new row 2 of 3" in text_of(checked(app))
    on_tab(app, "Score a file").main.button[0].click()
    assert "For training row 2 of 14" in text_of(checked(app)) and not app.dataframe


def test_a_saved_tree_takes_over_until_it_is_closed():
    app = give(open_page("predict", data="titanic"), "Open a saved tree", SAVED)
    assert "the tree predicts arrival = late" in text_of(app)
    app.text_input(key="typed-hour").set_value("7")
    assert "arrival = on time" in text_of(checked(app)) and "typed" not in app.query_params
    give(app, "Open a saved tree", SAVED[:500])
    assert "given.txt was not opened" in text_of(app) and "arrival = on time" in text_of(app)

    give(app, "Score a file", b"sky,hour,day,strike\nSun,7,01/04/2024,bus\nSun,7,02/04/2024,bus\n")
    assert "day or the month come first" in text_of(app) and not app.dataframe and not app.error
    app.segmented_control(key="new-rows-day_first").set_value(True)
    assert on_tab(app, "Score a file").dataframe[0].value["prediction"].tolist() == ["cancelled"] * 2

    app.main.button[0].click()
    assert "survived =" in text_of(checked(app))


def test_users_text_stays_text():
    rows = b"<img src=x>,<b>no</b>\n![a](b.png),=1+1\n" * 5
    app = open_page("predict", upload=b"<i>in</i>,**out**\n" + rows)
    assert "&lt;i&gt;in&lt;/i&gt; is <b>&lt;img src=x&gt;</b>" in card(app) and "<b>no" not in card(app)
    assert r"\<b\>no\<\/b\>" in app.main.markdown[0].value
    assert r"\<i\>in\<\/i\> is \!\[a\]\(b\.png\)" in on_tab(app, "Rules").table[0].value["If"].tolist()


def test_a_tree_with_no_split():
    app = open_page("predict", upload=b"x,y\n1,a\n2,a\n3,a\n", target="y", row_from="Type a row")
    assert "y = a" in text_of(app) and "Leaf 0 holds 3 training rows" in reasons(app)


def test_it_uses_the_tree_as_pruned():
    app = on_tab(open_page("predict", data="titanic", prune=2), "Rules")
    assert "Why, in 1 step" in reasons(app)
    assert app.table[0].value["If"].tolist() == ["sex is male", "sex is female"]
