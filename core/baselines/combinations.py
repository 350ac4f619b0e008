"""Numbering rows so that two share a number exactly when they share every value."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from core.workers import share_out

CELLS_WORTH_THREADS = 100_000
_LARGEST_SPAN = 2**63 - 1
# Up to this many numbers a row, an array with a slot for every number is cheaper than renumbering.
_SLOTS_A_ROW = 2


class Codes(NamedTuple):
    """A number below `span` for each row. Some numbers may be unused."""

    of_row: np.ndarray
    span: int


def codes_of(values: Any) -> Codes:
    """Equal values share a code, and so do all blanks."""
    positions, distinct = pd.factorize(values)
    # A blank's position is -1.
    positions += 1
    return Codes(positions, len(distinct) + 1)


def combine(columns: Iterable[Codes]) -> Codes:
    """Read each row's codes as the digits of one number, renumbering before that number could overflow."""
    first, *others = columns
    numbers, span = first.of_row.astype(np.int64), first.span
    for column in others:
        if span * column.span > _LARGEST_SPAN:
            numbers, span = codes_of(numbers)
        numbers *= column.span
        numbers += column.of_row
        span *= column.span
    return Codes(numbers, span) if span <= _SLOTS_A_ROW * len(numbers) else codes_of(numbers)


def column_codes(train_values: np.ndarray, other_values: np.ndarray) -> list[Codes]:
    """The codes of each encoded column: the training rows, and then the others."""
    return share_out(
        lambda pair: codes_of(np.concatenate(pair)),
        zip(train_values, other_values, strict=True),
        worthwhile=train_values.size > CELLS_WORTH_THREADS,
    )
