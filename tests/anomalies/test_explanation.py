import numpy as np
import pandas as pd
import pytest

from core.anomalies.explanation import explain_row
from core.anomalies.features import prepare
from core.anomalies.scores import METHODS, score_rows


def patients():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"pulse": random.normal(70, 8, 400), "weight": random.normal(80, 12, 400), "ward": "east"})
    frame.loc[0] = [70, 300, "east"]
    frame.loc[1] = [np.nan, 80, "west"]
    return frame


@pytest.mark.parametrize("method", METHODS)
def test_the_odd_column_comes_first(method):
    scoring = score_rows(prepare(patients()), method)
    heavy, elsewhere = explain_row(scoring, 0).iloc[0], explain_row(scoring, 1).set_index("column")
    assert (heavy.column, heavy.value) == ("weight", "300")
    assert heavy.share > 0.9
    assert 70 < float(heavy.typical) < 115
    assert elsewhere.iloc[0].tolist()[:3] == ["west", "east", "1 of 400 rows"]
    assert elsewhere.value["pulse"] == "blank"


def test_shares_of_a_distance_are_its_squared_terms():
    scoring = score_rows(prepare([[3, 4], [0, 0], [1, 1]], scale=False), reference=[0, 0])
    assert explain_row(scoring, 0).share.tolist() == pytest.approx([16 / 25, 9 / 25])
    assert explain_row(scoring, 1).share.tolist() == [0, 0]


def test_dates_read_as_dates():
    days = pd.DataFrame({"day": pd.to_datetime(["2020-01-01 00:00", "2020-01-02 00:00", "2031-05-06 07:08"])})
    line = explain_row(score_rows(prepare(days)), 2).iloc[0]
    assert (line.value, line.typical) == ("2031-05-06 07:08", "2020-01-02")
