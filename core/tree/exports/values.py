"""A tree's labels, levels and thresholds as plain Python values, for every export to spell in its own language."""

import datetime
import math
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

from core.data.schema import Column
from core.errors import InputError
from core.tree.tree import Tree

Plain = str | bool | int | float | datetime.date
EPOCH = datetime.datetime(1970, 1, 1)


def plain(value: Any) -> Plain:
    if isinstance(value, pd.Timestamp):
        return value.to_pydatetime()
    if isinstance(value, np.generic):
        value = value.item()
    if not isinstance(value, Plain):
        raise InputError(
            f"“{value}” is a {type(value).__name__}, which an export cannot spell. "
            "Turn that column into text and grow the tree again."
        )
    return value


def plain_threshold(column: Column, threshold: float) -> float | datetime.datetime:
    # Dates are whole microseconds, so rounding a threshold up moves none of them across it.
    return EPOCH + datetime.timedelta(microseconds=math.ceil(threshold)) if column.kind == "date" else float(threshold)


def plain_answers(tree: Tree) -> list[Plain]:
    """Each node's prediction."""
    if tree.schema.is_regression:
        return tree.answers.tolist()
    classes = [plain(label) for label in tree.schema.classes]
    return [classes[code] for code in tree.answers.tolist()]


def plain_levels(column: Column, codes: Iterable[int]) -> list[Plain]:
    return [plain(column.levels[code]) for code in sorted(codes)]


def other_spellings(column: Column, levels: Collection[Plain | None]) -> list[str]:
    """The other ways in which training wrote these levels; None stands for a blank."""
    wanted = set(levels)
    return [text for text, level in column.spellings.items() if level in wanted]
