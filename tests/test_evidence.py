import numpy as np
import pytest
from scipy import stats

from core import evidence, wording


@pytest.mark.parametrize(("wrong", "rows"), [(0, 14), (57, 327), (9, 9)])
def test_an_error_rates_interval_is_wilsons(wrong, rows):
    found = evidence.estimate((np.arange(rows) < wrong).astype(float), regression=False)
    assert (found.low, found.high) == pytest.approx(tuple(stats.binomtest(wrong, rows).proportion_ci(method="wilson")))


def test_an_rmses_interval_covers_the_truth_and_never_reaches_zero():
    misses = np.random.default_rng(0).normal(0, 3, (1000, 200))
    found = [evidence.estimate(row**2, regression=True) for row in misses]
    assert 0.93 < np.mean([low < 3 < high for _, low, high, *_ in found]) < 0.97
    one_wild_miss = evidence.estimate(np.array([1e6, *[1.0] * 99]), regression=True)
    assert one_wild_miss.value / 3 < one_wild_miss.low < one_wild_miss.value


def test_paired_tests_match_scipy():
    first, second = np.random.default_rng(0).random((2, 400)) ** [[1], [1.4]]
    assert evidence.paired_p_value(first, second, True) == pytest.approx(stats.ttest_rel(first, second).pvalue)
    first, second = first.round(), second.round()
    wanted = stats.binomtest(int((first < second).sum()), int((first != second).sum())).pvalue
    assert evidence.paired_p_value(first, second, False) == pytest.approx(wanted)


def test_few_rows_get_a_permutation_test_that_one_large_miss_does_not_blind():
    first, second = np.random.default_rng(1).random((2, 12))
    exact = stats.permutation_test((first - second,), np.mean, permutation_type="samples").pvalue
    assert evidence.paired_p_value(first, second, True) == pytest.approx(exact, abs=0.02)
    misses = np.array([1000.0, *range(1, 13)])
    assert stats.ttest_rel(misses / 10, misses).pvalue > 0.2
    assert evidence.compare(misses / 10, misses, True) == -1


def test_only_real_differences_are_ranked():
    none, few, many = ((np.arange(100) < wrong).astype(float) for wrong in (0, 3, 12))
    assert [evidence.compare(none, other, False) for other in (none, few, many)] == [0, 0, -1]


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert [wording.percent(share, 0) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]
