import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core import InputError, flag_anomalies
from core.anomalies.thresholds import Ranking, ordinal

tied_scores = st.lists(st.integers(0, 6).map(lambda n: n / 10), min_size=1, max_size=40).map(np.array)


@given(tied_scores, st.floats(0, 99.9))
def test_flags_follow_numpy_or_else_the_top_group(scores, percentile):
    expected = scores > np.percentile(scores, percentile)
    if not expected.any() and np.ptp(scores):
        expected = scores == scores.max()
    np.testing.assert_array_equal(flag_anomalies(scores, percentile), expected)


def test_known_counts():
    assert [flag_anomalies(range(200), percentile).sum() for percentile in (80, 90, 100)] == [40, 20, 0]
    assert flag_anomalies([1] * 7 + [5] * 3, 90).tolist() == [False] * 7 + [True] * 3
    assert flag_anomalies([1, 1, *[np.nextafter(1, 2)] * 2], 90).tolist() == [False, False, True, True]


def test_usual_thresholds_match_their_formulas():
    scores = np.random.default_rng(0).lognormal(size=501)
    expected = [
        *np.percentile(scores, [80, 85, 90, 95, 99]),
        scores.mean() + 3 * scores.std(),
        np.median(scores) + 3 * 1.4826 * stats.median_abs_deviation(scores),
        np.percentile(scores, 75) + 1.5 * stats.iqr(scores),
    ]
    assert [threshold.cut for threshold in Ranking(scores).usual_thresholds] == pytest.approx(expected)


def test_no_threshold_flags_equal_scores():
    ranking = Ranking([0.1] * 37)
    assert not ranking.count_above([threshold.cut for threshold in ranking.usual_thresholds]).any()


@given(tied_scores)
def test_ranks_are_shared_by_equal_scores(scores):
    ranking = Ranking(scores)
    np.testing.assert_array_equal(ranking.ranks(), stats.rankdata(-scores, "min"))
    np.testing.assert_array_equal(ranking.oddest(5), np.argsort(-scores, kind="stable")[:5])


@pytest.mark.parametrize(("scores", "percentile"), [([], 90), ([1, np.nan], 90), ([1, 2], 101), ([1, 2], np.nan)])
def test_bad_input_is_refused(scores, percentile):
    with pytest.raises(InputError):
        flag_anomalies(scores, percentile)


def test_ordinals():
    assert [ordinal(n) for n in (81, 92.0, 93, 11, 90, 91.5)] == ["81st", "92nd", "93rd", "11th", "90th", "91.5th"]
