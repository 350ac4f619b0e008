"""What a model knows about its columns, and how their values become numbers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from core.data.table import Kind
from core.errors import InputError
from core.workers import share_out

Task = Literal["classification", "regression"]

UNSEEN = -1.0
"""The code of a category that training never showed."""

_CELLS_WORTH_THREADS = 100_000
_NUMBER_CONTENT = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATE_CONTENT = {"datetime64", "datetime", "date"}


def as_frame(X: Any) -> pd.DataFrame:
    """`X` as a frame whose column names are distinct strings."""
    try:
        frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)
    except (ValueError, TypeError) as problem:
        raise InputError("The features are not a table. Give a DataFrame or a list of rows.") from problem
    names = [str(name) for name in frame.columns]
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise InputError(f"Two columns are called “{repeated}”. Give each column its own name.")
    return frame if names == list(frame.columns) else frame.set_axis(names, axis="columns")


def in_sorted_order(values: Iterable[Any]) -> tuple[Any, ...]:
    """Numbers by size, then everything else by its text: an order that does not depend on the rows' order."""
    plain = (value.item() if isinstance(value, np.generic) else value for value in values)
    return tuple(sorted(plain, key=lambda value: (0, value) if isinstance(value, Real) else (1, str(value))))


def kind_of(values: pd.Series) -> Kind:
    if values.dtype.kind in "iuf":
        return "number"
    content = pd.api.types.infer_dtype(values)
    return "number" if content in _NUMBER_CONTENT else "date" if content in _DATE_CONTENT else "category"


@dataclass(frozen=True)
class Column:
    """A feature. As a float it is its number, its microseconds since 1970 or its level's position; NaN is a blank."""

    name: str
    kind: Kind
    levels: tuple[Any, ...] = ()
    spellings: Mapping[str, Any] = field(default_factory=dict)
    """Other ways in which the training file wrote a level, or (None) a blank."""

    @classmethod
    def learn(cls, name: str, values: pd.Series, spellings: Mapping[str, Any]) -> tuple["Column", np.ndarray]:
        """The column that `values` make, and those values as floats."""
        kind = kind_of(values)
        if kind != "category":
            column = cls(name, kind)
            return column, column.encode(values)
        positions, distinct = _factorize(values)
        levels = in_sorted_order(distinct)
        known = {*levels, None}
        others = {text: level for text, level in spellings.items() if level in known and text not in known}
        column = cls(name, kind, levels, others)
        return column, column._codes(positions, distinct)

    def encode(self, values: pd.Series) -> np.ndarray:
        if self.kind == "category":
            return self._codes(*_factorize(values))
        try:
            return _microseconds(values) if self.kind == "date" else _floats(values)
        except (ValueError, TypeError) as problem:
            raise InputError(
                f"“{self.name}” held {self.kind}s in training, but not in these rows. "
                f"Give {self.kind}s or blanks there."
            ) from problem

    @cached_property
    def _code_of(self) -> dict[Any, float]:
        codes = {level: float(code) for code, level in enumerate(self.levels)}
        return codes | {text: codes.get(level, np.nan) for text, level in self.spellings.items()}

    def _codes(self, positions: np.ndarray, distinct: list[Any]) -> np.ndarray:
        # A blank's position is -1, which picks the closing NaN.
        return np.array([*(self._code_of.get(value, UNSEEN) for value in distinct), np.nan]).take(positions)


def _factorize(values: pd.Series) -> tuple[np.ndarray, list[Any]]:
    positions, distinct = values.array.factorize()
    return positions, distinct.tolist()


def _floats(values: pd.Series) -> np.ndarray:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iuf":
        return values.to_numpy(np.float64)
    return pd.to_numeric(values).to_numpy(np.float64, na_value=np.nan)


def _microseconds(values: pd.Series) -> np.ndarray:
    moments = pd.to_datetime(values, format="ISO8601").dt.tz_localize(None).to_numpy("datetime64[us]")
    return np.where(np.isnat(moments), np.nan, moments.view(np.int64))


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]
    target: str
    task: Task
    classes: tuple[Any, ...] = ()

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def is_regression(self) -> bool:
        return self.task == "regression"

    def encode(self, X: Any) -> np.ndarray:
        """The rows of `X` as floats, one array row a column. Columns match by name."""
        frame = as_frame(X)
        missing = [f"“{name}”" for name in self.names if name not in frame.columns]
        if missing:
            raise InputError(f"These rows have no column {', '.join(missing)}. Add or rename it to match training.")
        values = np.empty((len(self.columns), len(frame)))
        series = [frame[name] for name in self.names]

        def fill(position: int) -> None:
            values[position] = self.columns[position].encode(series[position])

        share_out(fill, range(len(series)), worthwhile=values.size > _CELLS_WORTH_THREADS)
        return values

    def decode(self, predictions: np.ndarray) -> np.ndarray:
        """Class codes as the user's own labels; numbers stay as they are."""
        if self.is_regression:
            return predictions
        one_numeric_type = len({type(label) for label in self.classes}) == 1 and isinstance(self.classes[0], Real)
        labels = np.array(self.classes) if one_numeric_type else np.fromiter(self.classes, object)
        return labels[predictions]


def learn_columns(frame: pd.DataFrame) -> tuple[Sequence[Column], np.ndarray]:
    """The columns of a training frame, and its rows as `Schema.encode` would give them."""
    values = np.empty((frame.shape[1], len(frame)))
    spellings = frame.attrs.get("spellings", {})
    named = list(frame.items())

    def learn(position: int) -> Column:
        name, series = named[position]
        column, values[position] = Column.learn(name, series, spellings.get(name, {}))
        return column

    return share_out(learn, range(len(named)), worthwhile=values.size > _CELLS_WORTH_THREADS), values
