import numpy as np
import pandas as pd
import pytest

from core.anomalies.agreement import Agreement
from core.anomalies.features import prepare
from core.anomalies.group import describe_flagged
from core.anomalies.histogram import histogram
from core.anomalies.scores import score_rows
from core.anomalies.study import Study
from core.anomalies.thresholds import Ranking
from core.anomalies.truth import Marks

RANDOM = np.random.default_rng(0)
SCORES = {
    "normal": RANDOM.normal(10, size=500),
    "long tail": RANDOM.lognormal(0, 2, 500),
    "one endless": np.append(RANDOM.random(500), 1e100),
    "ties": np.array([0.0] * 495 + [3.0] * 5),
    "all equal": np.ones(9),
}


@pytest.mark.parametrize("name", SCORES)
def test_the_histogram_counts_every_row_once(name):
    scores = SCORES[name]
    ranking = Ranking(scores)
    shape, cut = histogram(ranking), ranking.stops[90].cut
    bars = shape.bars(ranking, cut)
    bar_of = np.digitize(scores, shape.edges[1:-1], right=True)
    np.testing.assert_array_equal(bars.rows, np.bincount(bar_of, minlength=len(bars)))
    np.testing.assert_array_equal(bars.flagged, np.bincount(bar_of[scores > cut], minlength=len(bars)))
    assert len(shape.ticks) >= 3
    assert shape.clipped == (name == "one endless")


def test_the_download_keeps_every_column_and_adds_score_rank_and_flag():
    frame = pd.DataFrame({"size": [1, 2, 3, 2, 12], "anomaly_score": list("abcde")})
    scored = Study(score_rows(prepare(frame[["size"]], scale=False))).scored_rows(frame, cut=5)
    assert scored.to_dict("list") == {
        "anomaly_score_new": [1, 0, 1, 0, 10],
        "anomaly_rank": [2, 4, 2, 4, 1],
        "anomaly_flag": [False, False, False, False, True],
        **frame.to_dict("list"),
    }
    assert list(frame) == ["size", "anomaly_score"]


def test_rules_describe_the_flagged_group():
    frame = pd.DataFrame({"age": np.arange(200) % 100, "ward": ["east"] * 195 + ["west"] * 5})
    rules = describe_flagged(frame, (frame.age >= 90).to_numpy())
    assert rules.to_numpy().tolist() == [["age ≥ 89.5", 20, 20]]
    assert describe_flagged(frame, np.zeros(200, bool)).empty


def test_agreement_counts_shared_flags():
    scores = np.arange(100)
    agreement = Agreement({"a": Ranking(scores), "b": Ranking(np.roll(scores, -4))}, 90)
    assert (agreement.by_all, agreement.by_any) == (6, 14)
    assert agreement.pairs().both.tolist() == [10, 6, 6, 10]


@pytest.mark.parametrize(
    ("cells", "mark"),
    [([0, 0, None, 1], "1"), ([False, False, False, True], "True"), (pd.Categorical([None, None, None, "x"]), "x")],
)
def test_the_rarest_value_is_offered_first_as_the_mark(cells, mark):
    marks = Marks(pd.Series(cells))
    assert marks.names[0] == mark
    assert marks.rows_with(mark).tolist() == [False, False, False, True]
