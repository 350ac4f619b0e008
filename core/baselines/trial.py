"""The training and test rows on which the three models are tried."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from core import wording
from core.data.dataset import Dataset, encode_target
from core.data.generators import COMMUTE_COLUMNS
from core.data.problem import Problem, pose_problem
from core.data.schema import UNSEEN, Column, Schema, kind_of
from core.errors import InputError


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
        if name not in test_table:
            raise InputError(f"The test file has no column “{name}”. Errors can only be counted against known answers.")
        rows = np.flatnonzero(test_table[name].notna())
        if not len(rows):
            raise InputError(f"“{name}” is blank in every row of the test file. Give a file with known answers.")
        train = pose_problem(table, name, schema.names, schema.task, test_share=0).train
        answers = test_table[name].iloc[rows]
        if schema.is_regression:
            target, classes = encode_target(answers, "regression")
        else:
            target, classes = _class_codes(table, train.schema, answers)
        notes = []
        if blanks := len(test_table) - len(rows):
            notes.append(f"Left out {wording.count(blanks, 'test row')} where “{name}” is blank.")
        if new := [f"“{wording.label(label)}”" for label in classes[len(train.schema.classes) :]]:
            notes.append(
                f"Training never showed {wording.listing(new, 'or', 3)}, so every model gets those rows wrong."
            )
        wider = replace(train.schema, classes=classes)
        test = Dataset(wider, wider.encode(test_table.take(rows)), target)
        return cls(replace(train, schema=wider), test, test_table, rows, tuple(notes))


def _class_codes(table: pd.DataFrame, schema: Schema, answers: pd.Series) -> tuple[np.ndarray, tuple[object, ...]]:
    """The training classes keep their codes, and labels that only the test rows have come after them."""
    spellings = table.attrs.get("spellings", {}).get(schema.target, {})
    codes = np.nan_to_num(Column(schema.target, "category", schema.classes, spellings).encode(answers), nan=UNSEEN)
    is_new = codes == UNSEEN
    if is_new.all() or (is_new.any() and kind_of(answers) != kind_of(table[schema.target])):
        known, found = (wording.label(label) for label in (schema.classes[0], answers[is_new].iloc[0]))
        raise InputError(
            f"In training “{schema.target}” has labels such as “{known}”, but the test file has “{found}”. "
            "Write the labels the same way in both files."
        )
    new_codes, new = encode_target(answers[is_new], "classification")
    codes[is_new] = new_codes + len(schema.classes)
    return codes.astype(np.uint16), (*schema.classes, *new)


def worked_example() -> Trial:
    """Six mornings to learn from and three to test on: few enough to check by hand."""
    names = [*COMMUTE_COLUMNS[1:], "arrival"]
    train = pd.DataFrame(
        [
            ["sun", 8, "ok"],
            ["sun", 8, "late"],
            ["rain", 8, "late"],
            ["sun", 9, "ok"],
            ["rain", 8, "late"],
            ["sun", 8, "ok"],
        ],
        columns=names,
    )
    test = pd.DataFrame([["sun", 8, "late"], ["rain", 9, "ok"], ["rain", 8, "late"]], columns=names)
    return Trial.on_own_rows(train, pose_problem(train, names[-1], names[:-1], "classification", 0).schema, test)
