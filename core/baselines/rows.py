"""Plain rows, frames and arrays, checked and coded with no value changed on the way: 8 is not "8"."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from itertools import count
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from core import wording
from core.baselines.combinations import CELLS_WORTH_THREADS, Codes, codes_of
from core.errors import InputError
from core.workers import share_out

Rows: TypeAlias = pd.DataFrame | list[Any]
Labels: TypeAlias = pd.Series | list[Any]

# Few enough for their values to stay in the processor's cache from the checks to the look-up.
_ROWS_A_BLOCK = 1_024


def _is_sequence(kind: type) -> bool:
    return issubclass(kind, Collection) and not issubclass(kind, str | bytes | Mapping | Set)


def as_rows(X: Any, name: str) -> Rows:
    if not _is_sequence(type(X)) or getattr(X, "ndim", 1) not in (1, 2):
        raise InputError(f"{name} is not a table. Give a list of rows, a DataFrame or a 2-D array.")
    if not len(X):
        raise InputError(f"{name} has no rows. Give at least one.")
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, np.ndarray) and X.ndim == 2:
        return pd.DataFrame(X, dtype=object if X.dtype == object else None, copy=False)
    rows = X if isinstance(X, list) else list(X)
    _check_rows(rows[:1], 0, name)
    return rows


def as_labels(y: Any, name: str, rows: int) -> Labels:
    if not _is_sequence(type(y)) or getattr(y, "ndim", 1) != 1:
        raise InputError(f"{name} is not one column of labels. Give a list with one label for each row.")
    if len(y) != rows:
        raise InputError(
            f"{name} has {wording.count(len(y), 'label')} for {wording.count(rows, 'row')}. Give one for each row."
        )
    if isinstance(y, np.ndarray) and y.dtype != object:
        return pd.Series(y)
    return y if isinstance(y, pd.Series | list) else list(y)


def coded(train: Rows, test: Rows, train_labels: Labels, test_labels: Labels, by_name: bool) -> list[Codes]:
    """The codes of each feature and last of the labels: for the training rows, and then the test rows."""
    width, test_width = (rows.shape[1] if isinstance(rows, pd.DataFrame) else len(rows[0]) for rows in (train, test))
    if not width:
        raise InputError("The rows of X_train are empty. Give each row at least one value.")
    if width != test_width:
        raise InputError(
            f"Training rows have {wording.count(width, 'value')}, but test rows have {test_width}. "
            "Give both the same features."
        )
    if isinstance(train, list) or isinstance(test, list):
        blocks = (block for rows in ((train, "X_train"), (test, "X_test")) for block in _cells(*rows, width))
        cells, span = _object_codes(blocks)
        return [*(Codes(cells[at::width], span) for at in range(width)), _column_codes(train_labels, test_labels)]
    if by_name and not train.columns.equals(test.columns):
        if not train.columns.is_unique or set(train.columns) != set(test.columns):
            raise InputError("X_train and X_test have different column names. Give both the same, each name once.")
        test = test[train.columns]
    pairs = [*((train.iloc[:, at], test.iloc[:, at]) for at in range(width)), (train_labels, test_labels)]
    return share_out(lambda pair: _column_codes(*pair), pairs, worthwhile=train.size > CELLS_WORTH_THREADS)


def _check_rows(block: list[Any], start: int, name: str, width: int | None = None) -> None:
    if not all(map(_is_sequence, set(map(type, block)))):
        odd = next(place for place, row in enumerate(block, start) if not _is_sequence(type(row)))
        raise InputError(f"{name}[{odd}] is not a list of values. Give each row as a list, even for one feature.")
    if width is not None and set(map(len, block)) != {width}:
        odd, row = next((place, row) for place, row in enumerate(block, start) if len(row) != width)
        raise InputError(
            f"{name}[{odd}] has {wording.count(len(row), 'value')}, but {name}[0] has {width}. "
            "Give every row the same number of values, with None for a blank."
        )


def _blocks(items: list[Any]) -> Iterator[list[Any]]:
    return (items[start : start + _ROWS_A_BLOCK] for start in range(0, len(items), _ROWS_A_BLOCK))


def _cells(rows: Rows, name: str, width: int) -> Iterator[list[Any]]:
    """The values row after row, a block at a time."""
    for number, block in enumerate(_blocks(rows if isinstance(rows, list) else rows.astype(object).values.tolist())):
        _check_rows(block, number * _ROWS_A_BLOCK, name, width)
        cells: list[Any] = []
        for row in block:
            cells.extend(row)
        yield cells


def _column_codes(first: Labels, second: Labels) -> Codes:
    if isinstance(first, pd.Series) and isinstance(second, pd.Series) and first.dtype == second.dtype != object:
        return codes_of(pd.concat([first, second], ignore_index=True).array)
    # As objects, since a common type would round long whole numbers.
    parts = (part if isinstance(part, list) else part.tolist() for part in (first, second))
    return _object_codes(block for part in parts for block in _blocks(part))


def _object_codes(blocks: Iterable[list[Any]]) -> Codes:
    """Values that are one key of a dictionary share a code, and so do all blanks."""
    code_of: dict[Any, int] = defaultdict(count().__next__)
    written = array("I")
    for block in blocks:
        # One call looks up the whole block, but it gives a single value bare.
        written += array("I", itemgetter(*block)(code_of) if len(block) > 1 else [code_of[block[0]]])
    codes, blank = np.frombuffer(written, np.uintc), pd.isna(np.fromiter(code_of, object))
    if blank.sum() > 1:
        codes[blank.take(codes)] = blank.argmax()
    return Codes(codes, len(code_of))
