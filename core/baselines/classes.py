"""The comparison class by class, where accuracy from guessing shows for what it is."""

import numpy as np
import pandas as pd

from core import wording
from core.baselines.comparison import Comparison
from core.evidence import estimate

_UNBALANCED_SHARE = 0.75
_MOST_CLASSES_DRAWN = 7


def unbalanced_note(comparison: Comparison) -> str | None:
    """What always guessing achieves, where one class has most of the rows."""
    majority, schema = comparison.majority, comparison.schema
    if schema.is_regression or not 0 < majority.train.value <= 1 - _UNBALANCED_SHARE:
        return None
    missed = majority.confusion.sum(axis=1) - majority.confusion.diagonal()
    if not missed.any():
        return None
    code, accuracy = missed.argmax(), 1 - (majority.test or majority.train).value
    guess, label = (wording.clipped(text, 40) for text in (comparison.guess, wording.label(schema.classes[code])))
    return (
        f"Always guessing “{guess}” is right for {wording.percent(accuracy)} of the rows, yet finds none of the "
        f"{missed[code]:,} that are “{label}”. The tree finds {comparison.tree.confusion[code, code]:,}."
    )


def recall_table(comparison: Comparison) -> pd.DataFrame:
    """For each class that has rows, the share of them that each model finds, with its 95% interval."""
    rows = comparison.tree.confusion.sum(axis=1)
    codes = np.flatnonzero(rows)
    table = pd.DataFrame({"Class": [wording.label(comparison.schema.classes[c]) for c in codes], "Rows": rows[codes]})
    for standing in comparison.standings:
        recalls = (estimate(np.arange(rows[code]) < standing.confusion[code, code], False) for code in codes)
        table[standing.name] = [f"{recall.text} ({recall.interval_text})" for recall in recalls]
    return table


def confusion_cells(confusion: np.ndarray, labels: list[str]) -> pd.DataFrame:
    """One row a cell. Where there are too many classes to draw, the smallest share one line and two columns."""
    lines = np.arange(len(labels))
    columns, truths, answers = np.tile(lines, (len(labels), 1)), labels, labels
    if len(labels) > _MOST_CLASSES_DRAWN:
        kept = np.sort(np.argsort(-confusion.sum(axis=1), kind="stable")[: _MOST_CLASSES_DRAWN - 1])
        is_other = ~np.isin(lines, kept)
        lines = np.where(is_other, len(kept), np.searchsorted(kept, lines))
        columns = lines + (is_other & ~np.eye(len(labels), dtype=bool))
        named = [labels[code] for code in kept]
        truths, answers = [*named, f"({is_other.sum()} others)"], [*named, "(other, right)", "(other, wrong)"]
    cells = np.zeros((len(truths), len(answers)), int)
    np.add.at(cells, (lines[:, None], columns), confusion)
    return pd.DataFrame(
        {
            "truth": np.repeat(truths, len(answers)),
            "predicted": np.tile(answers, len(truths)),
            "rows": cells.ravel(),
            "share": (cells / np.maximum(cells.sum(axis=1, keepdims=True), 1)).ravel(),
            "right": np.eye(*cells.shape, dtype=bool).ravel(),
        }
    )
