import pytest

from core.ensembles import adaboost, bagging, gradient, stacking
from tests.ensembles.tables import mixed, numbers
from tests.pages.harness import checked, open_page, setting, text_of, validate_charts

VIEWS = ["Bagging", "Boosting", "Stacking", "Decision regions", "Columns that matter"]


@pytest.fixture(autouse=True)
def small_stack(monkeypatch):
    monkeypatch.setattr(stacking, "FOREST_MEMBERS", 3)
    monkeypatch.setattr(stacking, "BOOSTING_ROUNDS", 3)


def ensembles(upload=None, **settings):
    return open_page("ensembles", upload, members=10, rounds=10, **settings)


def turned(app, **settings):
    app.session_state["view"].update({name: str(value) for name, value in settings.items()})
    checked(app)
    assert [error.value for error in app.error] == []
    return app


def csv_of(X, y):
    return X.assign(target=y).to_csv(index=False).encode()


def test_titanic_opens_on_the_verdict_and_every_view_draws():
    app = ensembles()
    assert "one pruned tree" in text_of(app)
    assert "learns from 982 training rows and is tested on 327 test rows" in text_of(app)
    assert [validate_charts(turned(app, ensemble=view)) for view in VIEWS] == [4, 3, 4, 1, 2]
    assert "Shuffling “sex”" in text_of(app)
    setting(app, "folds").set_value(True)
    assert "982 cross-validated rows" in text_of(checked(app))


def test_sliders_and_the_row_picker_grow_no_tree(monkeypatch):
    app = ensembles(data="moons", ensemble="Bagging")
    for module in (adaboost, bagging, gradient, stacking):
        monkeypatch.setattr(module, "grow", lambda *args, **kwargs: pytest.fail("A tree was grown."))
    setting(app, "member").set_value(3)
    setting(app, "voted_row").set_value(1)
    assert "Tree 3 drew" in text_of(checked(app))
    for booster, sentence in [("AdaBoost", "Tree 7 is wrong on"), ("Gradient boosting", "Round 7 fits a tree")]:
        setting(turned(app, ensemble="Boosting", booster=booster), "round").set_value(7)
        assert sentence in text_of(checked(app))
    setting(turned(app, ensemble="Decision regions"), "mapped_members").set_value(2)
    assert "Random forest · 2 trees" in text_of(checked(app))
    assert validate_charts(app) == 8


def test_a_numeric_target_has_every_view():
    X, y = numbers(120, classes=0)
    app = ensembles(csv_of(X[["a", "b"]], y))
    assert "RMSE" in text_of(app)
    assert [validate_charts(turned(app, ensemble=view)) for view in VIEWS] == [4, 3, 4, 7, 2]


@pytest.mark.parametrize(
    "table",
    [
        csv_of(mixed(80)[0][["colour", "day"]], numbers(80, classes=4)[1]),
        b"p,q,target\n0,0,a\n0,1,b\n1,0,b\n1,1,a\n",
        b"x,y,target\n1,,a\n2,1,a\n3,inf,a\n4,1,b\n5,,c\n6,2,\n",
    ],
    ids=["dates, categories and four classes", "xor", "six rows"],
)
def test_awkward_tables_have_every_view(table):
    app = ensembles(table, target="target")
    for view in VIEWS:
        assert turned(app, ensemble=view).get("vega_lite_chart")
    assert "Round" in text_of(turned(app, ensemble="Boosting", booster="Gradient boosting", round=1))


def test_adaboost_says_why_it_stopped_and_a_small_table_is_cross_validated():
    app = ensembles(b"x,target\n1,a\n2,a\n3,a\n4,b\n5,b\n6,b\n", ensemble="Boosting")
    assert "gets every training row right" in text_of(app)
    assert "cross-validated on the same 5 folds of 6 training rows" in text_of(app)


def test_a_large_table_says_that_it_is_sampled():
    app = ensembles(data="moons", rows=100_000, noise=0, ensemble="Stacking")
    assert "a random 15,000 of the 74,999 training rows" in text_of(app)
    assert setting(app, "fit_rows").options == ["15,000", "All 74,999"]
