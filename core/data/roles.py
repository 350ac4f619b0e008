"""Which columns are of use, and which one is the target."""

from typing import TYPE_CHECKING, Literal

import pandas as pd

from core.data.limits import MAX_CLASSES as MAX_CLASSES

if TYPE_CHECKING:
    from core.data.table import Table


def unusable_columns(frame: pd.DataFrame) -> dict[str, str]:
    reasons = {}
    for name, values in frame.items():
        counts = values.value_counts()
        if values.nunique(dropna=False) < 2:
            reasons[name] = "the same in every row"
        elif len(frame) >= 50 and values.dtype == "str" and counts[counts < 5].sum() > counts.sum() / 2:
            reasons[name] = "mostly rare values"
        elif len(frame) >= 50 and values.dtype == "int64" and (values.diff()[1:] == 1).all():
            reasons[name] = "an identifier"
    return reasons


def guess_target(table: "Table") -> str:
    named = [name for name in table.features if name.lower() in {"survived", "class", "target", "species", "mpg"}]
    return (named or table.features or list(table.frame))[-1]


def guess_task(values: pd.Series) -> Literal["classification", "regression"]:
    if not pd.api.types.is_numeric_dtype(values):
        return "classification"
    distinct = values.dropna().unique()
    return "classification" if len(distinct) <= 10 and (distinct % 1 == 0).all() else "regression"
