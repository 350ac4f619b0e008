"""Each column at a glance: what it holds, how it is spread, and what it tells about the target."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from core import wording
from core.data.dataset import build_dataset, encode_target
from core.data.schema import Task, kind_of
from core.data.table import Table
from core.tree.explain import best_by_column
from core.tree.impurity import class_impurity
from core.tree.settings import TreeSettings
from core.workers import Progress, unreported

MOST_BARS = 10
BLANK = "(blank)"

_LONGEST_CONTENTS = 24
_CELLS_AT_A_TIME = 4_000_000


def summarise(frame: pd.DataFrame) -> pd.DataFrame:
    """One row for each column: its kind, its blanks, and its range or its values."""
    rows = [(kind_of(values), int(values.isna().sum()), _contents(values)) for _, values in frame.items()]
    return pd.DataFrame(rows, frame.columns, ["kind", "blanks", "contents"])


def _contents(values: pd.Series) -> str:
    if values.isna().all():
        return ""
    if kind_of(values) == "category":
        counts = values.value_counts()
        named = ", ".join(map(wording.label, counts.index[:_LONGEST_CONTENTS]))
        return named if len(named) <= _LONGEST_CONTENTS else wording.count(len(counts), "value")
    return " to ".join(dict.fromkeys(_short(end) for end in (values.min(), values.max())))


def _short(value: float | pd.Timestamp) -> str:
    if isinstance(value, pd.Timestamp):
        return wording.label(value)
    return wording.exact(value) if len(wording.exact(value)) <= 7 and abs(value) < 10_000 else wording.rounded(value)


class Information(NamedTuple):
    whole: float
    """The target's entropy in bits, or its variance."""
    gains: pd.Series
    """How much of that each column's best split removes."""

    @property
    def shares(self) -> pd.Series:
        return self.gains / self.whole if self.whole else self.gains * 0


def information(
    frame: pd.DataFrame,
    rows: np.ndarray,
    names: Sequence[str],
    target: str,
    task: Task,
    progress: Progress = unreported,
) -> Information:
    """The gains that a tree would find at its root on these `rows`, all of which have a target."""
    labels, gains = frame[target].iloc[rows], {}
    y, classes = encode_target(labels, task)
    whole = class_impurity(np.bincount(y).astype(np.float64), float(len(y)), False) if classes else y.var()
    step = max(1, _CELLS_AT_A_TIME // len(rows))
    for start in range(0, len(names), step):
        progress(start / len(names))
        batch = list(names[start : start + step])
        dataset = build_dataset(frame[batch].take(rows), labels, task)
        for best in best_by_column(dataset, TreeSettings("entropy" if classes else "variance"), np.arange(len(rows))):
            gains[batch[best.column]] = max(best.score, 0.0)
    return Information(float(whole), pd.Series(gains, list(names), np.float64))


class Distribution(NamedTuple):
    bars: list[str]
    counts: np.ndarray
    """For each bar, its rows of each class; or, in one column, all its rows."""
    means: np.ndarray | None = None
    """For a numeric target."""


def distribution(values: pd.Series, labels: pd.Series | None, task: Task, classes: Sequence[object]) -> Distribution:
    """A column's rows in a few bars, by the target's `labels` if they are given. Rows without one are left out."""
    if labels is not None:
        values, labels = values[labels.notna()], labels.dropna()
    bar, names = _bars(values)
    if values.hasnans:
        bar, names = np.where(values.isna(), len(names), bar), [*names, BLANK]
    sizes = np.bincount(bar, minlength=len(names))
    if labels is None:
        return Distribution(names, sizes[:, None])
    if task == "regression":
        sums = np.bincount(bar, labels.to_numpy(np.float64), len(names))
        return Distribution(names, sizes[:, None], sums / np.where(sizes, sizes, np.nan))
    positions, seen = labels.array.factorize()
    codes = np.array([list(classes).index(label) if label in classes else -1 for label in seen.tolist()])[positions]
    cells = (bar * len(classes) + codes)[codes >= 0]
    return Distribution(names, np.bincount(cells, minlength=len(names) * len(classes)).reshape(len(names), -1))


def _bars(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's bar (any, for a blank), and the bars' names."""
    is_category = kind_of(values) == "category"
    if not is_category and values.iloc[:1_000].nunique() > MOST_BARS:
        return _ranges(values)
    positions, levels = pd.factorize(values, sort=not is_category)
    if not is_category:
        return _ranges(values) if len(levels) > MOST_BARS else (positions, list(map(_short, levels)))
    commonest = np.argsort(-np.bincount(positions[positions >= 0]), kind="stable")
    shown = commonest if len(levels) <= MOST_BARS else commonest[: MOST_BARS - 1]
    bar_of = np.full(len(levels) + 1, len(shown))
    bar_of[shown] = np.arange(len(shown))
    rest = [f"({len(levels) - len(shown):,} others)"] if len(shown) < len(levels) else []
    return bar_of[positions], [wording.label(level) for level in levels[shown]] + rest


def _ranges(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Equal steps with round ends. The outer two are open, so that a few far values don't squeeze the rest."""
    low, high = values.quantile([0.01, 0.99])
    if low == high:
        low, high = values.min(), values.max()
    if kind_of(values) == "date":
        moments = _round_moments(low, high)
        names = [f"before {wording.label(moments[0])}", *(f"from {wording.label(moment)}" for moment in moments)]
        return np.searchsorted(np.array(moments, "datetime64[us]"), values.to_numpy(), "right"), names
    edges = _round_numbers(low, high, whole=bool((values.dropna() % 1 == 0).all()))
    grouped = 10_000 <= max(map(abs, edges)) < 1e15 and not any(edge % 1 for edge in edges)
    ends = [f"{edge:,.0f}" if grouped else wording.exact(edge) for edge in edges]
    names = [f"under {ends[0]}", *(f"{start} to <{stop}" for start, stop in pairwise(ends)), f"{ends[-1]} or more"]
    return np.searchsorted(edges, values.to_numpy(), "right"), names


def _round_numbers(low: float, high: float, whole: bool) -> list[float]:
    rough = max((high / MOST_BARS - low / MOST_BARS) * 1.1, 1.0 if whole else 1e-300)
    power = math.floor(math.log10(rough))
    step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= rough)
    multiples = range(math.floor(low / step) + 1, math.floor(high / step) + 1)
    return sorted({round(multiple * step, -power) for multiple in multiples}) or [float(high)]


def _round_moments(low: pd.Timestamp, high: pd.Timestamp) -> list[pd.Timestamp]:
    """The starts of years, months, days, hours or seconds: the longest unit that gives a few bars."""
    for unit in ("Y", "M", "D", "h", "s", "us"):
        first, last = (np.datetime64(end, "us").astype(f"datetime64[{unit}]") for end in (low, high))
        if (span := int((last - first).astype(np.int64))) >= 4:
            break
    step = max(1, -(-span // (MOST_BARS - 1)))
    return [pd.Timestamp(start) for start in first + np.arange(step, span + 1, step).astype(f"m8[{unit}]")] or [high]


def changed_spellings(table: Table, name: str) -> pd.DataFrame:
    """Every spelling in a column that became another value or a blank, quoted so that its spaces show."""
    changes = sorted(table.frame.attrs.get("spellings", {}).get(name, {}).items())
    rows = [(f"“{text}”", BLANK if value is None else f"“{value}”") for text, value in changes]
    return pd.DataFrame(rows, columns=["In the file", "Read as"])


def first_rows(frame: pd.DataFrame, count: int) -> pd.DataFrame:
    """For showing: numbered from 1, with dates that have no time of day as plain days."""
    shown = frame.iloc[:count].set_axis(pd.RangeIndex(1, count + 1))
    shown.attrs = {}
    for name, values in shown.items():
        if values.dtype.kind == "M" and values.dt.normalize().equals(values):
            shown[name] = values.dt.date
    return shown
