"""Plain rows, frames and arrays, checked and coded with no value changed on the way: 8 is not "8"."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Set
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
from numba import njit

from core import wording
from core.baselines.combinations import CELLS_WORTH_THREADS, Codes, codes_of
from core.errors import InputError
from core.workers import share_out

_REMEMBERED_OBJECTS = 65_521


def _is_sequence(kind: type) -> bool:
    return issubclass(kind, Collection) and not issubclass(kind, str | bytes | Mapping | Set)


def _objects(values: Iterable[Any], size: int) -> np.ndarray:
    return np.fromiter(values, object, size)


def as_rows(X: Any, name: str) -> pd.DataFrame | np.ndarray:
    """A frame as it is, and anything else as a 2-D array."""
    if not _is_sequence(type(X)) or getattr(X, "ndim", 1) not in (1, 2):
        raise InputError(f"{name} is not a table. Give a list of rows, a DataFrame or a 2-D array.")
    if not len(X):
        raise InputError(f"{name} has no rows. Give at least one.")
    table = X if isinstance(X, pd.DataFrame) else np.asarray(X) if getattr(X, "ndim", 1) == 2 else _stacked(X, name)
    if not table.shape[1]:
        raise InputError(f"The rows of {name} are empty. Give each row at least one value.")
    return table


def _stacked(rows: Any, name: str) -> np.ndarray:
    if not all(map(_is_sequence, set(map(type, rows)))):
        odd = next(place for place, row in enumerate(rows) if not _is_sequence(type(row)))
        raise InputError(f"{name}[{odd}] is not a list of values. Give each row as a list, even for one feature.")
    width = len(next(iter(rows)))
    if len(set(map(len, rows))) > 1:
        odd, row = next((place, row) for place, row in enumerate(rows) if len(row) != width)
        raise InputError(
            f"{name}[{odd}] has {wording.count(len(row), 'value')}, but {name}[0] has {width}. "
            "Give every row the same number of values, with None for a blank."
        )
    return _objects(chain.from_iterable(rows), len(rows) * width).reshape(len(rows), width)


def as_labels(y: Any, name: str, rows: int) -> pd.Series | np.ndarray:
    if not _is_sequence(type(y)) or getattr(y, "ndim", 1) != 1:
        raise InputError(f"{name} is not one column of labels. Give a list with one label for each row.")
    if len(y) != rows:
        raise InputError(
            f"{name} has {wording.count(len(y), 'label')} for {wording.count(rows, 'row')}. Give one for each row."
        )
    return y if isinstance(y, pd.Series | np.ndarray) else _objects(y, rows)


def feature_codes(train: pd.DataFrame | np.ndarray, test: pd.DataFrame | np.ndarray) -> list[Codes]:
    """Each column's codes. Two frames match by column name, and anything else by position."""
    if train.shape[1] != test.shape[1]:
        raise InputError(
            f"Training rows have {wording.count(train.shape[1], 'value')}, but test rows have {test.shape[1]}. "
            "Give both the same features."
        )
    if isinstance(train, pd.DataFrame) and isinstance(test, pd.DataFrame) and not train.columns.equals(test.columns):
        if not train.columns.is_unique or set(train.columns) != set(test.columns):
            raise InputError("X_train and X_test have different column names. Give both the same, each name once.")
        test = test[train.columns]
    pairs = zip(_columns(train), _columns(test), strict=True)
    return share_out(lambda pair: value_codes(*pair), pairs, worthwhile=train.size > CELLS_WORTH_THREADS)


def _columns(table: pd.DataFrame | np.ndarray) -> list[Any]:
    return [column for _, column in table.items()] if isinstance(table, pd.DataFrame) else list(table.T)


def value_codes(first: pd.Series | np.ndarray, second: pd.Series | np.ndarray) -> Codes:
    """One column's codes: for the rows of `first`, and then those of `second`."""
    parts = [pd.Series(part, dtype=object if part.dtype == object else None, copy=False) for part in (first, second)]
    if parts[0].dtype == parts[1].dtype != object:
        return codes_of(pd.concat(parts, ignore_index=True).array)
    # As objects, since a common type would round long whole numbers.
    return _object_codes(np.concatenate([part.to_numpy(object) for part in parts]))


def _object_codes(cells: np.ndarray) -> Codes:
    """Rows mostly repeat a few objects, so only those not met lately are hashed."""
    places, fresh = _skip_repeats(np.frombuffer(cells.tobytes(), np.uintp))
    code_of: dict[Any, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(code_of.__getitem__, cells.take(fresh)), np.intp, len(fresh))
    blank = pd.isna(_objects(code_of, len(code_of)))
    codes[blank.take(codes)] = blank.argmax()
    return Codes(codes.take(places), len(code_of))


@njit(nogil=True, cache=True)
def _skip_repeats(addresses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells worth hashing, `fresh`, and for every cell the place in `fresh` of the very same object."""
    places, fresh, found = np.empty(len(addresses), np.intp), np.empty(len(addresses), np.intp), 0
    met, met_at = np.zeros(_REMEMBERED_OBJECTS, np.uintp), np.empty(_REMEMBERED_OBJECTS, np.intp)
    for cell, address in enumerate(addresses):
        slot = address % np.uintp(_REMEMBERED_OBJECTS)
        if met[slot] != address:
            met[slot], met_at[slot], fresh[found] = address, found, cell
            found += 1
        places[cell] = met_at[slot]
    return places, fresh[:found]
