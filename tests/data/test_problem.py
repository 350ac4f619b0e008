import io

import numpy as np
import pandas as pd

from core.data.download import csv_bytes
from core.data.problem import fold_numbers, pose_problem


def table():
    labels = ["common"] * 80 + ["rare"] * 20 + ["single", None]
    return pd.DataFrame(
        {"k": [f"v{row}" for row in range(102)], "day": pd.date_range("2024-01-01", periods=102), "y": labels}
    )


def test_the_hold_out_is_stratified_and_keeps_a_lone_row_for_training():
    problem = pose_problem(table(), "y", ["k"], "classification", seed=3)
    assert np.bincount(problem.test.target, minlength=3).tolist() == [20, 5, 0]
    assert sorted([*problem.train_rows, *problem.test_rows]) == list(range(101))
    assert problem.notes == ["Left out 1 row where “y” is blank."]
    assert np.bincount(fold_numbers(problem.train, 5, 0)[problem.train.target == 1]).tolist() == [3] * 5


def test_levels_come_from_training_rows_alone():
    problem = pose_problem(table(), "y", ["k"], "classification")
    assert set(problem.schema.columns[0].levels) == set(problem.frame["k"].iloc[problem.train_rows])
    assert (problem.test.values == -1).all()


def test_the_latest_rows_can_be_the_test_rows():
    assert pose_problem(table(), "y", ["k"], "classification", latest_by="day").test_rows.tolist() == list(
        range(76, 101)
    )


def test_a_download_runs_as_no_formula_and_keeps_its_numbers():
    frame = pd.DataFrame({"=name": ["=1+1", " @x", "-", "-5", "a=b", None], "n": [-1.5, 2, 3, 4, 5, 6]})
    back = pd.read_csv(io.BytesIO(csv_bytes(frame)), encoding="utf-8-sig", keep_default_na=False)
    assert back["'=name"].tolist() == ["'=1+1", "' @x", "'-", "-5", "a=b", ""]
    assert back["n"].tolist() == frame["n"].tolist()
