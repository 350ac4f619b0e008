"""What a tree predicts for a table of new rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core import evidence, wording
from core.data.reading.remarks import quoted
from core.errors import InputError
from core.evidence import Estimate
from core.tree.new_rows import encode_new_cells, target_column
from core.tree.nodes import LEAF
from core.tree.tree import Tree


@dataclass(frozen=True, eq=False)
class Scored:
    tree: Tree
    rows: pd.DataFrame
    """As they were read."""
    values: np.ndarray
    """The same, encoded."""
    ends: np.ndarray
    truth: np.ndarray
    """Each row's own target, encoded; NaN where the file does not give it."""
    warnings: list[str]

    def frame(self, most_rows: int | None = None) -> pd.DataFrame:
        """The rows, then their prediction, class shares and leaf. A name that the file uses already gains a mark."""
        tree, ends = self.tree, self.ends[:most_rows]
        added = [("prediction", tree.schema.decode(tree.answers[ends]))]
        added += [(f"share of {wording.label(c)}", tree.shares[ends, i]) for i, c in enumerate(tree.schema.classes)]
        columns = dict(self.rows.iloc[:most_rows].reset_index(drop=True).items())
        for name, values in [*added, ("leaf", ends)]:
            while name in columns:
                name += " (tree)"
            columns[name] = values
        return pd.DataFrame(columns)

    def tally(self) -> list[tuple[str, int]]:
        """How many rows each class is predicted for, most first."""
        counts = np.bincount(self.tree.answers[self.ends]).tolist()
        pairs = [(wording.label(label), count) for label, count in zip(self.tree.schema.classes, counts, strict=False)]
        return sorted((pair for pair in pairs if pair[1]), key=lambda pair: -pair[1])

    def error(self) -> Estimate | None:
        """On the rows that give their target, if any do."""
        given, regression = np.isfinite(self.truth), self.tree.schema.is_regression
        losses = evidence.losses(self.tree.answers[self.ends[given]], self.truth[given], regression)
        return evidence.estimate(losses, regression) if len(losses) else None


def used_columns(tree: Tree) -> list[int]:
    """The columns that the tree asks about, those nearest the root first."""
    return pd.unique(tree.nodes["column"][tree.nodes["kind"] != LEAF]).tolist()


def score_rows(tree: Tree, rows: pd.DataFrame) -> Scored:
    """Columns match by name, and only those that the tree asks about are needed."""
    columns, target = tree.schema.columns, target_column(tree.schema)
    used = {position: columns[position] for position in used_columns(tree)}
    if missing := [column.name for column in used.values() if column.name not in rows]:
        raise InputError(
            f"These rows lack {quoted(missing, len(missing))}, which the tree asks about. "
            f"Add or rename {'that column' if len(missing) == 1 else 'those columns'} to match the training table."
        )
    warnings = []
    values, truth = np.full((len(columns), len(rows)), np.nan), np.full(len(rows), np.nan)
    for position, column in used.items():
        values[position], remarks = encode_new_cells(column, rows[column.name])
        warnings += remarks
        if np.isnan(values[position]).all():
            warnings.append(f"“{column.name}” is blank in every row, or holds nothing that reads as a {column.kind}.")
    if absent := [name for name in tree.schema.names if name not in rows]:
        warnings.append(f"These rows lack {quoted(absent)}, which this tree never asks about.")
    if target.name in rows:
        truth, remarks = encode_new_cells(target, rows[target.name])
        warnings += remarks
    return Scored(tree, rows, values, tree.apply(values), truth, warnings)
