import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import LocalOutlierFactor

from core import InputError, anomaly_scores
from core.anomalies import neighbours
from core.anomalies.features import prepare
from core.anomalies.scores import METHODS, score_rows

every_method = pytest.mark.parametrize("method", METHODS)


def cloud(rows=300, columns=3, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def with_outlier():
    """The last row is far from the rest."""
    return pd.DataFrame(np.vstack([cloud(), [7, -7, 7]]), columns=["a", "b", "c"])


def test_raw_distances_match_numpy():
    X = cloud() * [1, 50, 0.01] + 1000
    for reference, centre in [("median", np.median(X, axis=0)), ("mean", X.mean(axis=0)), ([1, 2, 3], [1, 2, 3])]:
        scores = anomaly_scores(X, scale=False, reference=reference)
        np.testing.assert_allclose(scores, np.linalg.norm(X - centre, axis=1), rtol=1e-12)


def test_scaled_distance_counts_spreads_and_takes_its_point_in_the_columns_own_units():
    X = cloud() * [1, 50, 0.01] + 1000
    spread = np.subtract(*np.percentile(X, [75, 25], axis=0)) / 1.349
    np.testing.assert_allclose(anomaly_scores(X, reference=X[5]), np.linalg.norm((X - X[5]) / spread, axis=1))


def test_a_point_between_classes_is_odd_only_from_the_class_centres():
    X = np.vstack([cloud(100, 2) - 8, cloud(100, 2, seed=1) + 8, [0, 0]])
    assert anomaly_scores(X).argmin() == 200
    assert anomaly_scores(X, reference="class", classes=["a"] * 100 + ["b"] * 101).argmax() == 200


def test_mahalanobis_matches_scipy_whatever_the_units():
    X = cloud() @ [[1, 0.9, 0], [0, 0.2, 0.5], [0, 0, 1]]
    expected = cdist(X, [X.mean(axis=0)], "mahalanobis", VI=np.linalg.inv(np.cov(X.T)))[:, 0]
    np.testing.assert_allclose(anomaly_scores(X * [1e-9, 1, 1e9], "mahalanobis", scale=False), expected)


@pytest.mark.parametrize("k", [1, 5, 20])
def test_kth_neighbour_matches_brute_force_with_copies(k):
    X = (2 * cloud(400, 2)).round()
    np.testing.assert_allclose(anomaly_scores(X, "knn", scale=False, k=k), np.sort(cdist(X, X))[:, k])


def test_lof_and_isolation_match_scikit_learn():
    X = cloud()
    expected = -LocalOutlierFactor(20).fit(X).negative_outlier_factor_
    np.testing.assert_allclose(anomaly_scores(X, "lof", scale=False), expected, rtol=1e-8)
    expected = -IsolationForest(random_state=3).fit(X).score_samples(X)
    np.testing.assert_allclose(anomaly_scores(X, "isolation", scale=False, seed=3), expected, atol=1e-3)


def test_lof_of_new_points_matches_scikit_learn():
    X, new = cloud(), 2 * cloud(50, seed=1)
    expected = -LocalOutlierFactor(20, novelty=True).fit(X).score_samples(new)
    np.testing.assert_allclose(score_rows(prepare(X, scale=False), "lof").detector.score(new), expected, rtol=1e-8)


@pytest.mark.parametrize("copies", [21, 100, 5000])
def test_a_pile_of_copies_leaves_its_neighbours_lof_ordinary(copies):
    ordinary = cloud(300, 2)
    scores = anomaly_scores(np.vstack([ordinary, np.zeros((copies, 2)), [8, 8]]), "lof")
    assert scores[:300][np.linalg.norm(ordinary, axis=1) < 1].max() < 1.5
    assert scores.argmax() == len(scores) - 1


@every_method
def test_units_do_not_decide(method):
    X = with_outlier()
    np.testing.assert_allclose(anomaly_scores(X * [1e6, 1, 1e-6] + 3, method), anomaly_scores(X, method), atol=1e-3)


AWKWARD = {
    "constant": lambda X: 0.1,
    "constant but for rounding": lambda X: np.where(X.index % 50, 0.3, 0.1 + 0.2),
    "mostly one value": lambda X: np.where(X.index % 10, 0, X.index % 7),
    "blanks": lambda X: pd.Series(cloud(301, 1, seed=1)[:, 0]).mask(X.index % 3 == 1),
    "all blank": lambda X: None,
    "copy": lambda X: X.a,
    "copy in other units": lambda X: 1.8 * X.a + 32,
    "nullable": lambda X: pd.array([None, *X.index[1:] % 5], dtype="Int64"),
    "text": lambda X: pd.Series(["x", "y", None] * 100 + ["x"], dtype="str"),
    "mixed objects": lambda X: pd.Series([1, "y", 2.5] * 100 + [1], dtype=object),
    "unused level": lambda X: pd.Categorical(X.index % 2, categories=[0, 1, 2]),
    "bool": lambda X: X.index % 2 == 0,
    "dates": lambda X: pd.date_range("2020-01-01", periods=301, tz="Europe/Paris").where(X.index % 9 > 0),
    "durations": lambda X: pd.to_timedelta(X.index, unit="h"),
}


@every_method
@pytest.mark.parametrize("column", AWKWARD)
def test_an_awkward_column_leaves_the_outlier_on_top(method, column):
    scores = anomaly_scores(with_outlier().assign(extra=AWKWARD[column]), method)
    assert np.isfinite(scores).all()
    assert scores.argmax() == 300


@every_method
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("value", [np.inf, -np.inf, 1e308])
def test_an_endless_value_is_odd_and_finite(method, scale, value):
    X = cloud()
    X[7, 1] = value
    scores = anomaly_scores(X, method, scale=scale)
    assert np.isfinite(scores).all()
    assert scores.argmax() == 7


@every_method
@pytest.mark.parametrize("common", [["red"], ["red", "blue"], ["red", "red", "blue", "green"]])
def test_a_rare_level_is_unusual(method, common):
    scores = anomaly_scores(pd.DataFrame({"colour": [*common * 100, "mauve"]}), method)
    assert scores[-1] > scores[:-1].max()


def test_numbers_and_dates_keep_their_size_however_they_are_stored():
    numbers = pd.Series([1, 2.5, None, 3, 40], dtype=object)
    np.testing.assert_allclose(anomaly_scores(numbers, scale=False), [1.75, 0.25, 0, 0.25, 37.25])
    for unit in "s", "ns":
        dates = pd.to_datetime(["2020-01-01", "2020-01-02", None, "2020-01-12"]).as_unit(unit)
        np.testing.assert_allclose(anomaly_scores(pd.DataFrame({"day": dates}), scale=False), [1, 0, 0, 10])


@every_method
@pytest.mark.parametrize("X", [[[1.0, 2.0]], [[1.0], [2.0]], [[0.1, 5.0]] * 30])
def test_rows_that_cannot_be_told_apart_score_alike(method, X):
    scores = anomaly_scores(X, method)
    assert np.isfinite(scores).all()
    assert np.ptp(scores) < 1e-12


@every_method
def test_a_table_smaller_than_k_still_shows_its_outlier(method):
    assert anomaly_scores(np.vstack([cloud(11, 2), [20, 20]]), method).argmax() == 11


@every_method
def test_equal_rows_get_exactly_equal_scores_even_with_sampled_neighbours(method):
    X = cloud(5_003, 9)
    scoring = score_rows(prepare(np.vstack([X, X])), method)
    np.testing.assert_array_equal(scoring.scores[:5_003], scoring.scores[5_003:])
    assert scoring.sampled_rows == (5_000 if method in ("knn", "lof") else None)


@pytest.mark.parametrize("method", ["knn", "lof"])
def test_sampled_neighbours_find_what_all_rows_find(method, monkeypatch):
    X = np.vstack([cloud(4_000, 4), np.random.default_rng(1).uniform(-6, 6, (60, 4))])
    truth = np.arange(len(X)) >= 4_000
    with_all = roc_auc_score(truth, anomaly_scores(X, method))
    monkeypatch.setattr(neighbours, "ALL_ROWS_IF_NARROW", 1_000)
    monkeypatch.setattr(neighbours, "SAMPLED_ROWS", 500)
    assert roc_auc_score(truth, anomaly_scores(X, method)) == pytest.approx(with_all, abs=0.01)


@every_method
def test_progress_rises_to_one_and_can_cancel(method):
    shares = []
    anomaly_scores(cloud(9_000, 2), method, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        anomaly_scores(cloud(), method, progress=lambda share: 1 / 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"method": "magic"}, "no detector"),
        ({"reference": "middle"}, "no reference"),
        ({"reference": [1, 2]}, "Give 3 numbers"),
        ({"reference": [1, 2, "x"]}, "Give 3 numbers"),
        ({"reference": "class"}, "a class for each row"),
        ({"reference": "class", "classes": range(300)}, "at most 50"),
        ({"method": "knn", "k": 0}, "1 or more"),
        ({"X": pd.DataFrame({"a": []})}, "nothing to score"),
    ],
)
def test_refusals_name_their_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        anomaly_scores(**{"X": cloud(), **arguments})
