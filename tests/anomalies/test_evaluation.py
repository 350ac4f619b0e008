import numpy as np
import pytest
from scipy.stats import norm
from sklearn import metrics

from core import InputError
from core.anomalies.evaluation import OUTCOMES, Evaluation
from core.anomalies.thresholds import Ranking


def noisy(seed, rows=150):
    random = np.random.default_rng(seed)
    truth = np.arange(rows) < rows // 8
    return (random.normal(size=rows) + 1.5 * truth).round(1), truth


@pytest.mark.parametrize("seed", range(5))
def test_figures_match_scikit_learn(seed):
    scores, truth = noisy(seed)
    evaluation = Evaluation(Ranking(scores), truth)
    line = evaluation.at(1.0).iloc[0]
    tn, fp, fn, tp = metrics.confusion_matrix(truth, scores > 1).ravel()
    assert line[list(OUTCOMES)].tolist() == [tp, fp, fn, tn]
    assert [(evaluation.outcomes(1.0, np.arange(150)) == outcome).sum() for outcome in OUTCOMES] == [tp, fp, fn, tn]
    expected = metrics.precision_recall_fscore_support(truth, scores > 1, average="binary")[:3]
    assert (line.precision, line.recall, line.f1) == pytest.approx(expected)
    assert evaluation.roc_auc[0] == pytest.approx(metrics.roc_auc_score(truth, scores))
    false_alarms, recall, _ = metrics.roc_curve(truth, scores, drop_intermediate=False)
    np.testing.assert_allclose(evaluation.curve[["false_alarms", "recall"]].T, [false_alarms, recall])
    best = max(metrics.f1_score(truth, scores >= score) for score in np.unique(scores))
    assert metrics.f1_score(truth, scores > evaluation.best_f1.cut) == pytest.approx(best)


def test_the_auc_interval_holds_the_true_value_about_95_times_in_100():
    true = norm.cdf(1.5 / np.sqrt(2))
    intervals = [Evaluation(Ranking(scores), truth).roc_auc for scores, truth in map(noisy, range(300))]
    assert 0.93 <= np.mean([low <= true <= high for _, low, high in intervals]) <= 0.99


def test_a_perfect_score_on_few_rows_is_not_certain():
    auc, low, high = Evaluation(Ranking(range(20)), np.arange(20) >= 17).roc_auc
    assert (auc, high) == (1, 1)
    assert low < 0.9


@pytest.mark.parametrize(("truth", "cause"), [(True, "every row"), (False, "no row")])
def test_a_truth_with_one_side_is_refused(truth, cause):
    with pytest.raises(InputError, match=cause):
        Evaluation(Ranking([1, 2, 3]), np.full(3, truth))
