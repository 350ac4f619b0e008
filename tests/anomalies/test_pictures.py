import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from sklearn.decomposition import PCA

from core.anomalies.boundary import survey
from core.anomalies.example import FEATURES, planted_outliers
from core.anomalies.features import prepare
from core.anomalies.plane import SPOTS, RowsToDraw, column_plane, projection, telling_columns
from core.anomalies.scores import METHODS, score_rows
from core.anomalies.thresholds import Ranking


def boundary_of(scoring, cut):
    return survey(scoring, column_plane(scoring.features, 0, 1)).contour(cut)


def test_a_raw_distance_has_a_whole_circle_for_its_boundary():
    scoring = score_rows(prepare(planted_outliers()[FEATURES], scale=False), reference=[10, 11])
    line = boundary_of(scoring, 3)
    np.testing.assert_allclose(np.hypot(line.x - 10, line.y - 11), 3, rtol=1e-3)
    assert np.hypot(line.x2 - line.x, line.y2 - line.y).sum() == pytest.approx(2 * np.pi * 3, rel=1e-3)
    assert boundary_of(scoring, 1000).empty
    strips = survey(scoring, column_plane(scoring.features, 0, 1)).inside(3)
    assert ((strips.x2 - strips.x) * (strips.y2 - strips.y)).sum() == pytest.approx(np.pi * 9, rel=5e-3)


@pytest.mark.parametrize("method", METHODS)
def test_every_boundary_runs_where_the_score_equals_the_cut(method):
    scoring = score_rows(prepare(planted_outliers()[FEATURES]), method)
    cut = np.percentile(scoring.scores, 90)
    on_line = scoring.detector.score(scoring.features.place(boundary_of(scoring, cut)[["x", "y"]].to_numpy()))
    assert len(on_line) > 100
    np.testing.assert_allclose(on_line, cut, rtol=0.05)


def test_a_boundary_sets_a_rare_level_apart():
    frame = pd.DataFrame({"size": np.linspace(0, 1, 200), "colour": ["red"] * 199 + ["mauve"]})
    line = boundary_of(score_rows(prepare(frame)), 3)
    assert len(line) > 100
    np.testing.assert_allclose(line.y, 0.5, atol=0.03)


def test_the_projection_is_the_first_two_principal_components():
    X = np.random.default_rng(0).normal(size=(300, 4)) * [1, 9, 2, 5]
    across, up = projection(prepare(pd.DataFrame(X, columns=list("abcd")), scale=False))
    np.testing.assert_allclose(np.abs([across.positions, up.positions]).T, np.abs(PCA(2).fit_transform(X)))
    assert "led by b" in across.title


def test_the_plot_opens_on_the_columns_that_hold_the_outliers():
    X = np.random.default_rng(0).normal(size=(500, 6))
    X[:10, [4, 1]] += [12, 6]
    features = prepare(X)
    assert telling_columns(features, Ranking(score_rows(features).scores)) == (4, 1)


def test_every_flagged_row_is_drawn_or_lies_under_a_drawn_one():
    features = prepare(np.random.default_rng(0).normal(size=(100_000, 3)))
    ranking, plane = Ranking(score_rows(features).scores), column_plane(features, 0, 1)
    cut = ranking.stops[99].cut
    assert set(np.flatnonzero(ranking.flags(cut))) < set(RowsToDraw(plane, ranking).at(cut))

    cut = ranking.stops[50].cut
    drawn, flags = RowsToDraw(plane, ranking).at(cut), ranking.flags(cut)
    spots = np.column_stack([a.positions / np.ptp(a.limits) * (n - 1) for a, n in zip(plane, SPOTS, strict=True)])
    assert len(drawn) < 5_000
    assert KDTree(spots[drawn[flags[drawn]]]).query(spots[flags], p=np.inf)[0].max() <= 1


def test_the_example_follows_its_sliders():
    points = planted_outliers(size=2_000, spread=0.5, overlap=0.5, share=0.1)
    ordinary = points[points.planted == "no"].groupby("class")[FEATURES]
    assert (len(points), (points.planted == "yes").sum()) == (2_000, 200)
    np.testing.assert_allclose(ordinary.std(), 0.5, rtol=0.1)
    np.testing.assert_allclose(ordinary.mean(), [[8.25, 8.25], [11.75, 11.75]], atol=0.1)
    assert KDTree(ordinary.mean()).query(points.loc[points.planted == "yes", FEATURES])[0].min() > 2.4
