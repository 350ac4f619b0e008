import numpy as np
import pandas as pd
import pytest

from core import grow_tree, read_table
from core.data.dataset import build_dataset
from core.data.examples import SAMPLE_FOLDER
from core.tree import explain, history, regions
from core.tree.grower import grow
from core.tree.settings import ForcedSplit, TreeSettings
from core.tree.steering import from_lists, taken_over, to_lists
from core.tree.working import working
from tests.tree import twin
from tests.tree.tables import random_table


def grown(seed, criterion, multiway=False):
    frame, columns, y = random_table(seed)
    dataset = build_dataset(frame, y, "regression" if criterion == "variance" else "classification")
    return dataset, grow(dataset, TreeSettings(criterion, multiway, "best")), columns, y


@pytest.mark.parametrize("criterion", ["entropy", "gain_ratio", "gini", "variance"])
def test_each_columns_best_split_and_whole_curve_match_the_twin(criterion):
    for seed in range(30):
        dataset, tree, columns, y = grown(seed, criterion, multiway=seed % 3 == 0)
        for node in tree.split_order[:3]:
            rows = explain.rows_reaching(tree, node, tree.apply(dataset.values))
            bests = explain.best_by_column(dataset, tree.settings, rows)
            assert bests[0].column == tree.nodes[node]["column"]
            for best in bests:
                x, is_category = columns[best.column]
                found = twin.best_splits([columns[best.column]], y, list(rows), criterion, tree.settings.multiway, 1)
                assert best.score == (pytest.approx(float(found[0][0]), abs=1e-11) if found else -np.inf)
                curve = None if is_category else explain.gain_curve(dataset, tree.settings, rows, best.column)
                if found and not curve:
                    assert score_of(explain.column_sum(dataset, tree.settings, rows, best), criterion) == pytest.approx(
                        best.score, abs=1e-11
                    )
                for cut, score, total in zip(curve.thresholds, curve.scores, curve.sums, strict=True) if curve else ():
                    left, right = (
                        [r for r in rows if x[r] is not None and (x[r] < cut) == low] for low in (True, False)
                    )
                    blanks = [row for row in rows if x[row] is None]
                    sides = ([left + blanks, right], [left, right + blanks])
                    wanted = float(max(twin.score(parts, y, criterion) for parts in sides))
                    assert [score, score_of(total, criterion)] == pytest.approx([wanted] * 2, abs=1e-11)


def score_of(total, criterion):
    return total.gain / total.split_information if criterion == "gain_ratio" else total.gain


def test_a_long_curve_is_thinned_but_keeps_the_winner():
    x = np.random.default_rng(0).normal(size=5000)
    dataset = build_dataset(x[:, None], x > 0.3137)
    curve = explain.gain_curve(dataset, TreeSettings(), np.arange(5000), 0)
    assert (curve.cuts_tried, len(curve.sums)) == (4999, explain.MOST_CUTS_SHOWN + 1)
    assert curve.thresholds[curve.winner] == grow(dataset, TreeSettings()).nodes["threshold"][0]


@pytest.mark.parametrize("criterion", ["entropy", "variance"])
def test_errors_by_step_match_a_tree_stopped_at_that_step(criterion):
    for seed in range(20):
        dataset, _, _, _ = grown(seed, criterion)
        tree = grow(dataset.take(np.arange(0, len(dataset), 2)), TreeSettings(criterion, seed % 2 == 0, "best"))
        errors = history.error_by_step(tree, dataset)
        for step, error in enumerate(errors):
            made = set(tree.split_order[:step])
            lines = (tree.lineage(end) for end in tree.apply(dataset.values))
            answers = tree.answers[[next((node for node in line if node not in made), line[-1]) for line in lines]]
            wanted = np.mean(answers != dataset.target)
            if criterion == "variance":
                wanted = np.sqrt(np.mean((answers - dataset.target) ** 2))
            assert error == pytest.approx(wanted, abs=1e-7)


def test_the_working_reads_like_the_textbook():
    frame = read_table(SAMPLE_FOLDER / "play_tennis.csv").frame
    tree = grow_tree(frame.drop(columns="play"), frame["play"], multiway=True)
    lines = working(tree.settings, explain.split_sum(tree, 0))
    assert lines[0][1:] == ("−9/14·log₂(9/14) − 5/14·log₂(5/14)", "0.940")
    assert lines[-2][1:] == ("4/14·0.000 + 5/14·0.971 + 5/14·0.971", "0.694")
    assert history.impurity_by_step(tree) == pytest.approx([0.940, 0.694, 0.347, 0], abs=1e-3)


def test_each_point_lies_in_one_region_which_gives_the_trees_answer():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"x": random.normal(size=200), "k": random.choice([*"pqrst", None], 200)})
    X.loc[::7, "x"] = np.nan
    dataset, rows = build_dataset(X, random.integers(3, size=200)), np.arange(200)
    tree = grow(dataset, TreeSettings(max_depth=5))
    across, up, points = regions.lay_out(dataset, rows, 0, 1)
    boxes = regions.growing_boxes(tree, across, up)
    for x, y, answer in zip(points.x, points.y, tree.answer(dataset.values), strict=True):
        inside = (boxes.x <= x) & (x < boxes.x2) & (boxes.y <= y) & (y < boxes.y2) & np.isinf(boxes.split)
        assert boxes.target[inside].tolist() == [answer]


def test_forced_splits_survive_a_link_and_bad_entries_do_not():
    schema = build_dataset(pd.DataFrame({"x": [1], "k": ["p"]}), ["a"]).schema
    forced = {(): ForcedSplit(0, 2.5), (0,): ForcedSplit(1, left_levels=frozenset({0})), (0, 1): ForcedSplit()}
    assert from_lists(to_lists(forced), schema) == forced
    assert (
        from_lists([[[], 2, None], [[], 1, 2.5], [[], 0, [0]], [[[]], None, None], [[], True, None], 7], schema) == {}
    )
    assert taken_over(forced, (0,), ForcedSplit(0)) == {(): forced[()], (0,): ForcedSplit(0)}


def test_a_numeric_target_is_explained_by_variance_whatever_the_settings_say():
    dataset = build_dataset([[1], [2]], [-5e8, 5e8], "regression")
    assert explain.best_by_column(dataset, TreeSettings("entropy"), np.arange(2))[0].score == pytest.approx(25e16)
