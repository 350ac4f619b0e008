"""Which columns are of use, and which one is the target."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from core.data.limits import MAX_CLASSES

if TYPE_CHECKING:
    from core.data.table import Table

IDENTIFIER = "an identifier"
SMALL_TABLE = 50
"""With fewer rows than this, a table is a textbook example and its values are expected to be rare."""

_BLANK, _CONSTANT = "blank in every row", "the same in every row"
_MOSTLY_RARE = "mostly rare values"
_RARE, _LONELY_SHARE = 5, 0.75
_GLANCE = 5_000
_MOST_NUMBERED_CLASSES = 10
_ID_WORDS = {"id", "uuid", "guid", "rid", "tid", "rowid", "rownames", "pk"}
_COUNTER_WORDS = {
    "index",
    "idx",
    "no",
    "nr",
    "num",
    "number",
    "row",
    "key",
    "serial",
    "obs",
    "example",
    "instance",
    "#",
}
_TARGET_WORDS = (
    {"target", "label", "outcome", "survived"},
    {"y", "class", "species", "diagnosis", "churn", "churned", "attrition", "exited", "fraud", "play", "variety"},
)
_MEASURED_TARGETS = {"price", "saleprice", "mpg", "medv", "quality", "salary", "charges"}


def _words(name: str) -> list[str]:
    """`PassengerId` is "passenger" and "id"."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]


def _glance(values: pd.Series) -> pd.Series:
    """A few evenly spread rows: enough to clear most columns without counting a million values."""
    return values.iloc[:: max(1, len(values) // _GLANCE)]


def _is_text(values: pd.Series) -> bool:
    return values.dtype.kind not in "iufM"


def unusable_columns(frame: pd.DataFrame, level_sizes: Mapping[str, np.ndarray | None]) -> dict[str, str]:
    """The columns that a tree should not split on by default, each with its reason."""
    reasons = {
        name: why_unusable(values, level_sizes.get(name), first=position == 0, needed=frame.shape[1] <= 2)
        for position, (name, values) in enumerate(frame.items())
    }
    return {name: reason for name, reason in reasons.items() if reason}


def why_unusable(values: pd.Series, sizes: np.ndarray | None, *, first: bool, needed: bool) -> str | None:
    """A column that is `needed`, as the only feature, is an identifier only if it is called one."""
    words = _words(str(values.name))
    called_id = words[0] == "id" or words[-1] in _ID_WORDS
    if _is_text(values):
        sizes = values.value_counts().to_numpy() if sizes is None else sizes
        return _why_unusable_text(sizes, len(values), may_name_rows=called_id or (len(values) >= 8 and not needed))
    numbers = values.to_numpy()
    if len(pd.unique(numbers[:100])) < 2 and len(pd.unique(numbers)) < 2:
        return _BLANK if values.hasnans else _CONSTANT
    if values.dtype.kind == "M":
        return None
    called_counter = words[-1] in _COUNTER_WORDS or words[0] == "unnamed" or words[:2] == ["index", "level"]
    may_count = called_id or called_counter or not needed
    if may_count and len(values) >= SMALL_TABLE and _counts_rows(numbers, first):
        return IDENTIFIER
    if not (called_id or called_counter):
        return None
    filled = values.dropna()
    distinct = 0 if (filled != filled.round()).any() else filled.nunique()
    names_rows = distinct == len(filled) > 2 or (called_id and distinct > max(len(filled) / 2, SMALL_TABLE))
    return IDENTIFIER if names_rows else None


def _why_unusable_text(sizes: np.ndarray, rows: int, may_name_rows: bool) -> str | None:
    if not len(sizes):
        return _BLANK
    if sizes[0] == rows:
        return _CONSTANT
    filled = sizes.sum()
    can_name = may_name_rows and filled > max(2, rows / 2)
    if can_name and len(sizes) == filled:
        return IDENTIFIER
    if rows < SMALL_TABLE:
        return _MOSTLY_RARE if can_name and (sizes == 1).sum() >= _LONELY_SHARE * filled else None
    return _MOSTLY_RARE if sizes[sizes < _RARE].sum() * 2 >= filled else None


def _counts_rows(numbers: np.ndarray, first: bool) -> bool:
    start, end = numbers[0], numbers[-1]
    are_years = start >= 1000 and end <= 2200
    plausible = start in (0, 1) or (first and not are_years)
    return bool(plausible and end == start + len(numbers) - 1 and (np.diff(numbers) == 1).all())


def _as_one_word(name: str) -> str:
    """`is_Fraud` is "fraud"."""
    return "".join(_words(name)).removeprefix("is")


def is_called_a_target(name: str) -> bool:
    """Not `y`, which may be a coordinate."""
    return _as_one_word(name) in set.union(*_TARGET_WORDS, {"anomaly", "outlier"}) - {"y"}


def guess_target(table: "Table") -> str:
    """A column with a target's name, otherwise the last one that a tree could predict."""
    frame = table.frame

    def predictable(name: str) -> bool:
        values = frame[name]
        most_classes = min(MAX_CLASSES, max(3, len(values) // 2))
        return values.dtype.kind in "iuf" or (_is_text(values) and _glance(values).nunique() <= most_classes)

    names = [name for name in table.features if predictable(name)] or table.features or list(frame)
    called = {name: _as_one_word(name) for name in names}
    if "x" in called.values():
        called = {name: word for name, word in called.items() if word != "y"}  # Beside x, y is a coordinate.
    # A closing yes-or-no column is a likelier target than a price in the middle.
    measured = () if _glance(frame[names[-1]]).nunique() == 2 else (_MEASURED_TARGETS,)
    for wanted in (*_TARGET_WORDS, *measured):
        if matches := [name for name, word in called.items() if word in wanted]:
            return matches[-1]
    return names[-1]


def guess_task(values: pd.Series) -> Literal["classification", "regression"]:
    """Numbers are a regression target, unless they are at most ten whole values."""
    if values.dtype.kind not in "iuf":
        return "classification"
    distinct = values.dropna().unique()
    are_codes = len(distinct) <= _MOST_NUMBERED_CLASSES and (np.floor(distinct) == distinct).all()
    return "classification" if are_codes else "regression"
