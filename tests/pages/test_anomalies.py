import numpy as np
import pandas as pd
import pytest

from core.anomalies.detector import Detector
from core.anomalies.scores import METHODS
from tests.pages.harness import checked, open_page, setting, text_of, validate_charts

TABS = ["Why this row", "Against the truth", "Detectors side by side", "In rules", "Flagged rows"]


def upload(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def noise(seed, rows=100):
    return np.random.default_rng(seed).normal(size=rows).round(3)


def open_tab(app, tab):
    app.session_state["view"]["anomaly_tab"] = tab
    return checked(app)


def test_it_opens_on_its_own_example_measured_from_the_class_centres():
    app = open_page("anomalies")
    assert "20 of 200 rows are flagged" in text_of(app)
    assert "Asked for 10%, flagged 20 rows" in text_of(app)
    assert "even in clean data" in text_of(app)
    assert setting(app, "reference").value == "class"
    assert setting(app, "truth").value == "planted"


@pytest.mark.parametrize("detector", METHODS)
def test_moving_the_threshold_never_recomputes_a_score(detector, monkeypatch):
    app = open_page("anomalies", data="planted", detector=detector, anomaly_tab="Detectors side by side")
    open_tab(app, "Why this row")
    monkeypatch.setattr(Detector, "score", lambda *_: 1 / 0)
    monkeypatch.setattr("pages.parts.anomalies.choices.score_rows", lambda *_, **__: 1 / 0)
    setting(app, "percentile").set_value(80)
    assert "40 of 200 rows" in text_of(checked(app))
    app.radio[0].set_value("99")
    assert "2 of 200 rows" in text_of(checked(app))
    assert setting(app, "percentile").value == 99
    setting(app, "own").set_value(1000.0)
    assert "0 of 200 rows" in text_of(checked(app))
    for tab in TABS:
        assert validate_charts(open_tab(app, tab)) >= 1


def test_the_truth_column_is_never_scored():
    label = (np.arange(100) < 10).astype(int)
    table = upload(a=noise(0), b=noise(1), c=noise(2), label=label)
    assert "Scored on 4 columns, including label." in text_of(open_page("anomalies", table, score_target="true"))
    said = text_of(open_page("anomalies", table, truth="label", anomaly_tab="Against the truth"))
    assert "Scored on 3 columns." in said
    assert "ROC-AUC is 0." in said


def test_scores_are_distances_to_a_chosen_point():
    app = open_page("anomalies", upload(a=[0.5, 1.5, 2.5, 9.5] * 5), reference="point", point="[9.5]", scale="false")
    assert "differs most in a: 0.5, where 9.5 is typical" in text_of(app)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (upload(size=[*noise(0), 50]), "row 101, differs most in size: 50"),
        (upload(colour=["red", "blue"] * 50 + ["red"], shape=["round"] * 100 + ["flat"]), "shape: flat, where round"),
        (upload(day=["2024-01-05", "2024-02-05"] * 50 + ["1999-01-01"], n=noise(0, 101)), "day: 1999-01-01"),
        (upload(**{"a.b[*x*]": [*noise(0), 50], "c": noise(1, 101)}), "a.b[*x*]: 50"),
        (upload(a=[1.5, 2.5] * 10, b=[3.5, 4.5] * 10), "No row stands out"),
    ],
    ids=["one column", "categories", "dates", "odd names", "equal scores"],
)
def test_any_table_gets_a_finding_and_every_tab(table, expected):
    app = open_page("anomalies", table)
    assert expected in text_of(app)
    for tab in TABS:
        assert validate_charts(open_tab(app, tab)) >= 1
        assert not app.error


def test_an_example_without_outliers_has_no_truth_and_still_flags_rows():
    app = open_page("anomalies", data="planted", outliers=0)
    assert setting(app, "truth").value == ""
    assert "20 of 200 rows" in text_of(app)


def test_a_truth_that_marks_every_row_is_refused_in_words():
    app = open_page("anomalies", upload(a=noise(0), b=noise(1), same="x"), truth="same")
    assert "marks every row" in text_of(app)


def test_the_example_is_one_click_away():
    app = open_page("anomalies", data="titanic", projection="true")
    next(button for button in app.button if button.label == "Example").click()
    assert "20 of 200 rows" in text_of(checked(app))


def test_a_label_is_not_scored_and_a_typed_cut_goes_with_the_scored_columns():
    app = open_page("anomalies", upload(a=noise(0), b=noise(1), label=(noise(2) > 1) * 1), own=0.5, rule="yours")
    assert "Scored on 2 columns." in text_of(app)
    assert "This cut flags" in text_of(app)
    app.session_state["view"]["truth"] = "b"
    assert "Asked for 10%" in text_of(checked(app))
