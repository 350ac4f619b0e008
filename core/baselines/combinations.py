"""Numbering rows so that two share a number exactly when they share every value."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numba import njit

from core.workers import share_out

CELLS_WORTH_THREADS = 100_000
_LARGEST_SPAN = 2**63 - 1
# Up to this many numbers a row, an array with a slot for every number renumbers them faster than a hash table.
_SLOTS_A_ROW = 16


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
    if span > _SLOTS_A_ROW * len(numbers):
        return codes_of(numbers)
    return Codes(numbers, span if span <= len(numbers) else _renumber(numbers, np.zeros(span, np.uint32)))


@njit(nogil=True, cache=True)
def _renumber(numbers: np.ndarray, slots: np.ndarray) -> int:
    """Close the gaps between the numbers, in place, and return how many different ones there are."""
    used = 0
    for row, number in enumerate(numbers):
        if not slots[number]:
            used += 1
            slots[number] = used
        numbers[row] = slots[number] - 1
    return used


def column_codes(train_values: np.ndarray, other_values: np.ndarray) -> list[Codes]:
    """The codes of each encoded column: the training rows, and then the others."""
    return share_out(
        lambda pair: codes_of(np.concatenate(pair)),
        zip(train_values, other_values, strict=True),
        worthwhile=train_values.size > CELLS_WORTH_THREADS,
    )
