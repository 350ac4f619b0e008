from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, recall_score

from core import InputError, lookup_report, read_table
from core.baselines import lookup_predictions, majority_prediction
from core.baselines.binning import binned
from core.baselines.classes import confusion_cells, recall_table, unbalanced_note
from core.baselines.comparison import compare_models, with_binned_lookup
from core.baselines.curves import by_features, by_training_rows, by_tree_size
from core.baselines.lookup import lookup_of
from core.baselines.sources import Sources
from core.baselines.trial import Trial, worked_example
from core.data.dataset import build_dataset
from core.data.examples import SAMPLE_FOLDER
from core.data.generators import COMMUTE_COLUMNS, commute_table
from core.data.problem import pose_problem
from core.tree.grower import grow
from core.tree.history import error_by_step
from core.tree.settings import TreeSettings

SETTINGS = TreeSettings(max_depth=3)


def commute(rows=600, share=0.25):
    return pose_problem(commute_table(rows, 0), "arrival", COMMUTE_COLUMNS, "classification", share)


def sample(name):
    return read_table(SAMPLE_FOLDER / f"{name}.csv").frame


def titanic():
    return pose_problem(sample("titanic"), "survived", ["sex", "age", "fare"], "classification")


def cars():
    return pose_problem(sample("cars"), "mpg", ["cylinders", "origin"], "regression")


def halves(problem):
    return problem.frame.take(problem.train_rows), problem.frame.take(problem.test_rows)


def report(problem, names):
    train, test = halves(problem)
    return lookup_report(train[names], train[problem.schema.target], test[names], test[problem.schema.target])


def compared(rows, bins=None):
    exact = compare_models(rows.train, rows.test, grow(rows.train, SETTINGS))
    train, test = binned(rows.train, rows.test, bins)
    return with_binned_lookup(exact, train, test, lookup_of(train, test.values)) if bins else exact


def four_numbers(comparison):
    return comparison.floor, comparison.lookup.test.value, comparison.majority.test.value, comparison.unseen


@pytest.mark.parametrize("make", [commute, titanic])
def test_the_comparison_holds_the_figures_of_lookup_report(make):
    problem = make()
    assert four_numbers(compared(problem)) == report(problem, problem.schema.names)


def test_the_worked_example():
    trial = worked_example()
    assert four_numbers(compared(trial)) == (1 / 6, 1 / 3, 2 / 3, 1)
    sources = Sources.of(trial, None)
    table = sources.table()
    assert table.headings == ["weather", "leave", "Rows", "arrival: late", "arrival: ok", "Prediction", "Errors forced"]
    assert table.frame.values.tolist() == [
        ["sun", "8", 3, 1, 2, "ok", 1],
        ["rain", "8", 2, 2, 0, "late", 0],
        ["sun", "9", 1, 0, 1, "ok", 0],
    ]
    assert sources.unseen_rows().frame.values.tolist() == [[2, "rain", "9", "ok", "ok"]]
    assert "3 combinations. In 1 of them" in sources.finding


def test_a_numeric_target_gets_means_and_rmse():
    problem = cars()
    (train, test), names = halves(problem), problem.schema.names
    means = train.groupby(names)["mpg"].mean().rename("mean")
    expected = test.join(means, on=names)["mean"].fillna(train["mpg"].mean())
    assert lookup_predictions(problem.train, problem.test.values) == pytest.approx(expected.to_numpy())
    assert majority_prediction(problem.train) == pytest.approx(train["mpg"].mean())
    comparison = compared(problem)
    assert comparison.floor == pytest.approx(
        np.sqrt(((train.join(means, on=names)["mean"] - train["mpg"]) ** 2).mean())
    )
    assert comparison.majority.train.value == pytest.approx(train["mpg"].std(ddof=0))
    assert "RMSE" in comparison.verdict()


def test_rows_that_agree_on_a_number_force_no_error():
    train = build_dataset([["a"]] * 3 + [["b"]], [0.1, 0.1, 0.1, 1e9], "regression")
    assert lookup_predictions(train, train.values).tolist() == [0.1, 0.1, 0.1, 1e9]


def test_the_verdict_ranks_only_what_the_test_rows_can_tell_apart():
    assert "within noise of always guessing “ok” (66.7%) and the lookup table" in compared(worked_example()).verdict()
    verdict = compared(titanic()).verdict()
    assert "clearly better than always guessing" in verdict and "worse" not in verdict
    problem = commute(20_000)
    stump = grow(problem.train, TreeSettings(max_depth=1))
    assert "clearly worse than the lookup table" in compare_models(problem.train, problem.test, stump).verdict()


def test_without_test_rows_only_training_figures_are_given():
    problem = commute(share=0)
    comparison = compared(problem)
    assert [standing.test for standing in comparison.standings] == [None] * 3
    assert "only test rows can tell" in comparison.verdict()
    assert list(by_features(problem.train, problem.test, None)) == ["step", "added", "floor"]
    assert list(by_tree_size(problem.train, problem.test, SETTINGS)) == ["splits", "train"]


def test_confusion_and_recall_match_scikit_learn():
    problem = titanic()
    predicted, confusion = grow(problem.train, SETTINGS).answer(problem.test.values), compared(problem).tree.confusion
    assert confusion.tolist() == confusion_matrix(problem.test.target, predicted).tolist()
    found = [text.split()[0] for text in recall_table(compared(problem))["Tree"]]
    assert found == [f"{recall:.1%}" for recall in recall_score(problem.test.target, predicted, average=None)]


def test_accuracy_from_guessing_is_called_what_it_is():
    frame = pd.DataFrame({"x": [0] * 20 + [1] * 380, "fraud": ["yes"] * 20 + ["no"] * 380})
    note = unbalanced_note(compared(pose_problem(frame, "fraud", ["x"], "classification")))
    assert "“no” is right for 95.0%" in note and "none of the 5 that are “yes”. The tree finds 5." in note
    assert unbalanced_note(compared(commute())) is None


def test_small_classes_share_one_line_of_a_confusion_matrix():
    frame = pd.DataFrame({"x": 1, "y": [f"c{n}" for n in range(10) for _ in range(n + 1)]})
    comparison = compared(pose_problem(frame, "y", ["x"], "classification", 0))
    cells = confusion_cells(comparison.majority.confusion, [f"c{n}" for n in range(10)])
    counted = cells[cells["rows"] > 0]
    assert counted["truth"].tolist() == [*(f"c{n}" for n in range(4, 10)), "(4 others)"]
    assert counted["rows"].tolist() == [5, 6, 7, 8, 9, 10, 10] and set(counted["predicted"]) == {"c9"}


def test_small_classes_right_answers_are_not_drawn_as_mistakes():
    confusion = np.diag(np.arange(10, 110, 10))
    confusion[0, 1], confusion[9, 2] = 3, 5
    cells = confusion_cells(confusion, list("abcdefghij"))
    assert cells["rows"][cells["right"]].sum() == confusion.trace()
    assert sorted(cells["rows"][~cells["right"] & (cells["rows"] > 0)]) == [3, 5]


def test_bins_come_from_training_rows_and_are_applied_as_printed():
    train = build_dataset(pd.DataFrame({"x": [*range(100), None]}), ["a"] * 101)
    test = replace(train, values=np.array([[-1e9, 24.4, 24.5, 1e9, np.nan]]), target=np.zeros(5, np.uint16))
    coarse_train, coarse_test = binned(train, test, 4)
    assert coarse_train.schema.columns[0].levels == ("< 24.5", "≥ 24.5 and < 49.5", "≥ 49.5 and < 74.5", "≥ 74.5")
    assert np.bincount(coarse_train.values[0, :100].astype(int)).tolist() == [25] * 4
    np.testing.assert_array_equal(coarse_test.values[0], [0, 0, 1, 3, np.nan])


def test_a_column_that_is_mostly_one_value_still_gets_a_second_bin():
    train = build_dataset(pd.DataFrame({"x": [0] * 980 + list(range(1, 21))}), ["a"] * 1_000)
    assert binned(train, train, 3)[0].schema.columns[0].levels == ("< 0.5", "≥ 0.5")


def test_the_binned_floor_is_kept_apart_from_the_exact_one():
    exact, coarse = compared(titanic()), compared(titanic(), bins=3)
    assert exact.floor_is_hollow and exact.continuous == ["age", "fare"] and not exact.is_binned
    assert coarse.exact_floor == exact.floor < coarse.floor
    assert coarse.unseen < exact.unseen and coarse.tree.test == exact.tree.test
    assert not compared(commute()).floor_is_hollow


@pytest.mark.parametrize("bins", [None, 4])
def test_the_table_and_the_heat_map_add_up_to_the_floor(bins):
    problem = titanic()
    sources, forced = Sources.of(Trial.held_out(problem), bins), compared(problem, bins).floor * len(problem.train)
    listed = sources.table().columns[-1].tolist()
    assert sum(listed) == round(forced) and listed == sorted(listed, reverse=True)
    heat = sources.heat_map(1, 0)
    assert (heat.cells["forced"].sum(), heat.cells["rows"].sum()) == (round(forced), len(problem.train))
    assert heat.x_levels[-1] == "(blank)" and heat.y_levels == ["female", "male"]


def test_heat_map_cells_match_a_groupby():
    problem = commute()
    groups = halves(problem)[0].groupby(["day", "weather"])["arrival"]
    for cell in Sources.of(Trial.held_out(problem), None).heat_map(0, 1).cells.itertuples():
        shares = groups.get_group((cell.x, cell.y)).value_counts(normalize=True)
        assert cell.share == shares[cell.label] == shares.max()


def test_rare_levels_share_one_row_of_the_heat_map():
    frame = pd.DataFrame({"town": [f"t{n:02}" for n in range(30) for _ in range(n + 1)], "k": 1, "y": "a"})
    heat = Sources.of(Trial.held_out(pose_problem(frame, "y", ["town", "k"], "classification", 0)), None).heat_map(0, 1)
    assert heat.x_levels == [*(f"t{n}" for n in range(19, 30)), "(19 others)"]
    assert heat.cells["rows"].iloc[-1] == sum(range(20))


def test_each_feature_step_is_lookup_report_on_those_features():
    problem = titanic()
    curve = by_features(problem.train, problem.test, None)
    names = [added.removeprefix("+ ") for added in curve["added"][1:]]
    assert names[0] == "sex" and curve["error"][0] == report(problem, names)[2]
    for point in curve[1:].itertuples():
        floor, error, _, unseen = report(problem, names[: point.step])
        assert (point.floor, point.error, point.unseen) == (floor, error, unseen / len(problem.test))


def test_a_wide_table_ends_with_all_its_features():
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(200, 31))).rename(columns=str)
    problem = pose_problem(frame, "30", list(frame)[:30], "classification")
    last = by_features(problem.train, problem.test, None).iloc[-1]
    assert (last["added"], last["floor"], last["unseen"]) == ("+ 17 more", 0, 1)


@pytest.mark.parametrize(("make", "bins"), [(commute, None), (titanic, 4), (cars, None), (worked_example, None)])
def test_the_curves_end_where_the_comparison_stands(make, bins):
    rows = make()
    comparison = compared(rows, bins)
    learning = by_training_rows(rows.train, rows.test, SETTINGS, bins)
    last = learning[learning["rows"] == len(rows.train)]
    assert last["error"].tolist() == pytest.approx([standing.test.value for standing in comparison.standings])
    sizes = by_tree_size(rows.train, rows.test, SETTINGS)
    majority = comparison.majority
    assert sizes.loc[0, ["splits", "train", "error"]].tolist() == pytest.approx(
        [0, majority.train.value, majority.test.value]
    )
    assert sizes["train"].iloc[-1] == pytest.approx(comparison.exact_floor)
    by_step = error_by_step(grow(rows.train, TreeSettings(order="best")), rows.test)
    assert sizes["error"].tolist() == pytest.approx(by_step[sizes["splits"]])


def own_rows(test_table, table=None):
    table = commute_table(300, 0) if table is None else table
    schema = pose_problem(table, "arrival", COMMUTE_COLUMNS, "classification").schema
    return Trial.on_own_rows(table, schema, test_table)


def test_a_test_file_is_matched_by_name_and_may_bring_new_labels_and_levels():
    table, test = commute_table(300, 0), commute_table(80, 1)
    test.loc[0, "arrival"], test.loc[1, "weather"], test.loc[2, "arrival"] = "absent", "fog", None
    trial, known = own_rows(test.iloc[:, ::-1].assign(extra=1)), test.dropna()
    expected = lookup_report(table[COMMUTE_COLUMNS], table["arrival"], known[COMMUTE_COLUMNS], known["arrival"])
    assert four_numbers(compared(trial)) == expected
    assert "Left out 1 test row" in trial.notes[0] and "never showed “absent”" in trial.notes[1]


def test_a_test_file_is_read_with_the_kinds_that_training_had():
    table = read_table(b"bus,late\n8,0\n8,0\nX1,1\n9,1\n9,1\n")
    schema = pose_problem(table.frame, "late", ["bus"], "classification").schema
    assert four_numbers(compared(Trial.on_file(table, schema, b"late;bus\n0;8\n1;9\n0;7\n"))) == (0, 1 / 3, 2 / 3, 1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda test: test.drop(columns="arrival"), "no column “arrival”"),
        (lambda test: test.drop(columns="day"), "no column “day”"),
        (lambda test: test.assign(arrival=None), "blank in every row"),
        (lambda test: test.assign(arrival=1), "labels such as “late”, but the test file has “1”"),
        (lambda test: test.assign(leave="early"), "“leave” held numbers"),
    ],
)
def test_a_test_file_that_does_not_fit_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        own_rows(change(commute_table(20, 1)))
