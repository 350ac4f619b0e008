"""The training and test rows on which the three models are tried."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from core import wording
from core.data.dataset import Dataset, encode_target
from core.data.problem import Problem, pose_problem
from core.data.schema import Schema
from core.data.table import Table
from core.errors import InputError
from core.tree.new_rows import awaits_date_order, encode_new_cells, read_new_rows, target_column


@dataclass(frozen=True, eq=False)
class Trial:
    train: Dataset
    test: Dataset
    """May have no rows."""
    test_source: pd.DataFrame
    """The table that the test rows come from."""
    test_rows: np.ndarray
    """Their positions in it."""
    notes: tuple[str, ...] = ()

    @classmethod
    def held_out(cls, problem: Problem) -> "Trial":
        return cls(problem.train, problem.test, problem.frame, problem.test_rows)

    @classmethod
    def on_own_rows(cls, table: pd.DataFrame, schema: Schema, test_table: pd.DataFrame) -> "Trial":
        """Train on every row of `table` and test on another table, with the target and features of `schema`."""
        name = schema.target
        if missing := [f"“{column}”" for column in (name, *schema.names) if column not in test_table]:
            raise InputError(
                f"The test file has no column {wording.listing(missing, 'or', 5)}. "
                "Give it the target and every feature, under the same names as in training."
            )
        rows = np.flatnonzero(test_table[name].notna())
        if not len(rows):
            raise InputError(f"“{name}” is blank in every row of the test file. Give a file with known answers.")
        train, known = pose_problem(table, name, schema.names, schema.task, test_share=0).train, test_table.take(rows)
        if schema.is_regression:
            target, classes = encode_target(known[name], "regression")
        else:
            target, classes = _class_codes(table, train.schema, known[name])
        values, remarks = zip(
            *(encode_new_cells(column, known[column.name]) for column in train.schema.columns), strict=True
        )
        notes = []
        if blanks := len(test_table) - len(rows):
            notes.append(f"Left out {wording.count(blanks, 'test row')} where “{name}” is blank.")
        if new := [f"“{wording.label(label)}”" for label in classes[len(train.schema.classes) :]]:
            notes.append(f"Training never showed {wording.listing(new, 'or', 3)}, so every model errs on those rows.")
        wider = replace(train.schema, classes=classes)
        test = Dataset(wider, np.array(values), target)
        return cls(replace(train, schema=wider), test, test_table, rows, (*notes, *chain(*remarks)))

    @classmethod
    def on_file(cls, table: Table, schema: Schema, content: bytes) -> "Trial":
        """As `on_own_rows`, for a file that is read as `table` was."""
        test = read_new_rows(schema, content)
        if test.questions:
            test = read_new_rows(schema, content, table.read_as.day_first, table.read_as.decimal)
        if awaits_date_order(schema, test):
            raise InputError(
                "Its dates do not show whether the day or the month comes first. Write them as 2024-03-01."
            )
        trial = cls.on_own_rows(table.frame, schema, test.frame)
        same_answers = np.array_equal(trial.train.target, trial.test.target)
        if same_answers and np.array_equal(trial.train.values, trial.test.values, equal_nan=True):
            raise InputError("It holds the training table’s own rows, so it would reward memorising. Give other rows.")
        return replace(trial, notes=(*trial.notes, *test.notes))


def _class_codes(table: pd.DataFrame, schema: Schema, answers: pd.Series) -> tuple[np.ndarray, tuple[object, ...]]:
    """The training classes keep their codes, and labels that only the test rows have come after them."""
    spellings = table.attrs.get("spellings", {}).get(schema.target, {})
    codes, _ = encode_new_cells(replace(target_column(schema), spellings=spellings), answers)
    is_new = ~(codes >= 0)
    if is_new.all():
        known, found = (wording.label(label) for label in (schema.classes[0], answers.iloc[0]))
        raise InputError(
            f"In training “{schema.target}” has labels such as “{known}”, but the test file has “{found}”. "
            "Write the labels the same way in both files."
        )
    new_codes, new = encode_target(answers[is_new], "classification")
    codes[is_new] = new_codes + len(schema.classes)
    return codes.astype(np.uint16), (*schema.classes, *new)


def worked_tables() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Six mornings to learn from and three to test on: few enough to check by hand."""
    weather = ["sun", "sun", "rain", "sun", "rain", "sun", "sun", "rain", "rain"]
    arrival = ["ok", "late", "late", "ok", "late", "ok", "late", "ok", "late"]
    mornings = pd.DataFrame({"weather": weather, "leave": [8, 8, 8, 9, 8, 8, 8, 9, 8], "arrival": arrival})
    return mornings[:6], mornings[6:]


def worked_example() -> Trial:
    train, test = worked_tables()
    return Trial.on_own_rows(train, pose_problem(train, "arrival", ["weather", "leave"], "classification").schema, test)
