"""Where the floor comes from: the lookup table's own rows, any two features, and the test rows it never saw."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from core import wording
from core.baselines.binning import MOST_DISCRETE_VALUES, bin_column, bin_edges, bin_numbers, binned
from core.baselines.combinations import Codes
from core.baselines.comparison import answer_label
from core.baselines.lookup import Lookup, fit_lookup, lookup_of
from core.baselines.trial import Trial
from core.data.dataset import Dataset
from core.data.schema import Column
from core.evidence import losses
from core.tree.history import target_sums
from core.tree.rules import value_text

MOST_ROWS_LISTED = 1_000
_HEAT_MAP_BINS = 6


class Listing(NamedTuple):
    """The first rows of a table. Headings stand apart from columns, since a feature may be called "Rows" too."""

    headings: list[str]
    columns: list[np.ndarray | list[str]]
    total: int

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame({str(place): column for place, column in enumerate(self.columns)})


class HeatMap(NamedTuple):
    cells: pd.DataFrame
    """x, y, rows, answer, label, share (of rows with that label; classes only) and forced."""
    x_levels: list[str]
    y_levels: list[str]


@dataclass(frozen=True, eq=False)
class Sources:
    trial: Trial
    train: Dataset
    """The training rows as the lookup table sees them: binned, if it is."""
    lookup: Lookup

    @classmethod
    def of(cls, trial: Trial, bins: int | None) -> "Sources":
        train, test = binned(trial.train, trial.test, bins)
        return cls(trial, train, lookup_of(train, test.values))

    @cached_property
    def _forced(self) -> np.ndarray:
        """Each training row's loss under the lookup table. No rule can make their sum smaller."""
        return losses(self.lookup.train_answers, self.train.target, self.train.schema.is_regression)

    @property
    def forced_name(self) -> str:
        return "Squared error forced" if self.train.schema.is_regression else "Errors forced"

    @property
    def finding(self) -> str:
        schema, known = self.train.schema, int(np.count_nonzero(self.lookup.rows))
        mixed = len(pd.unique(self.lookup.train[self._forced > 0]))
        start = f"The training rows make {wording.count(known, 'combination')}"
        if not mixed:
            return f"{start}, and none has two different values of “{schema.target}”, so the floor is 0."
        cost = "That spread" if schema.is_regression else f"{self._forced.sum():,.0f} ÷ {len(self.train):,}"
        forcing = "" if schema.is_regression else f", which forces {wording.count(self._forced.sum(), 'error')}"
        return f"{start}. In {mixed:,} of them the rows disagree about “{schema.target}”{forcing}. {cost} is the floor."

    def table(self) -> Listing:
        """Combinations by the errors they force, then by their rows, then as training first showed them."""
        schema, lookup, target = self.train.schema, self.lookup, self.train.target
        known, firsts = np.unique(lookup.train, return_index=True)
        forced = np.bincount(lookup.train, self._forced)[known]
        order = np.lexsort((firsts, -lookup.rows[known], -forced))[:MOST_ROWS_LISTED]
        shown, values = known[order], self.train.values[:, firsts[order]]
        headings = [*schema.names, "Rows"]
        columns = [*map(_value_texts, schema.columns, values), lookup.rows[shown]]
        if schema.is_regression:
            columns += [lookup.answers[shown], forced[order]]
        else:
            place = np.full(len(lookup.rows), len(shown))
            place[shown] = np.arange(len(shown))
            counts = target_sums(schema, target, place[lookup.train], len(shown) + 1, 0)[:-1].astype(int)
            headings += [f"{schema.target}: {wording.label(label)}" for label in schema.classes]
            columns += [*counts.T, self._labels(lookup.answers[shown]), forced[order].astype(int)]
        return Listing([*headings, "Prediction", self.forced_name], columns, len(known))

    def unseen_rows(self) -> Listing:
        """The test rows whose combination training never showed, with the values that their own table has."""
        trial, schema = self.trial, self.train.schema
        unseen = np.flatnonzero(self.lookup.unseen)
        positions = trial.test_rows[unseen[:MOST_ROWS_LISTED]]
        rows, names = trial.test_source.take(positions), [*schema.names, schema.target]
        texts = [["blank" if pd.isna(value) else wording.label(value) for value in rows[name]] for name in names]
        guesses = self._labels(np.full(len(rows), self.lookup.majority))
        return Listing(["Row", *names, "Prediction"], [positions + 1, *texts, guesses], len(unseen))

    def heat_map(self, across: int, down: int) -> HeatMap:
        """The training rows by two features: each cell's own best answer, and the errors forced inside it."""
        train, schema = self.train, self.train.schema
        (xs, x_levels), (ys, y_levels) = (_axis(schema.columns[c], train.values[c]) for c in (across, down))
        size = len(x_levels) * len(y_levels)
        grid = fit_lookup(Codes(ys * len(x_levels) + xs, size), train.target, schema.is_regression)
        filled = np.flatnonzero(grid.rows)
        cells = pd.DataFrame(
            {
                "x": np.array(x_levels, object)[filled % len(x_levels)],
                "y": np.array(y_levels, object)[filled // len(x_levels)],
                "rows": grid.rows[filled],
                "answer": grid.answers[filled],
                "label": self._labels(grid.answers[filled]),
                "forced": np.bincount(grid.train, self._forced)[filled],
            }
        )
        if not schema.is_regression:
            cells["share"] = np.bincount(grid.train, grid.train_answers == train.target)[filled] / grid.rows[filled]
        return HeatMap(cells, x_levels, y_levels)

    def _labels(self, answers: np.ndarray) -> list[str]:
        return [answer_label(self.train.schema, answer) for answer in answers]


def _value_texts(column: Column, values: np.ndarray) -> list[str]:
    return [value_text(column, value) for value in values]


def _axis(column: Column, x: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each row's place on an axis short enough to read, and the places' names. Rare levels share one."""
    distinct, counts = np.unique(x[~np.isnan(x)], return_counts=True)
    if column.kind != "category" and len(distinct) > MOST_DISCRETE_VALUES:
        edges = bin_edges(column, x, _HEAT_MAP_BINS)
        return _axis(bin_column(column, edges), bin_numbers(x, edges))
    kept = distinct
    if len(distinct) > MOST_DISCRETE_VALUES:
        kept = np.sort(distinct[np.argsort(-counts, kind="stable")[: MOST_DISCRETE_VALUES - 1]])
    names = _value_texts(column, kept)
    places = np.where(np.isin(x, kept), np.searchsorted(kept, x), len(kept))
    if len(kept) < len(distinct):
        names.append(f"({len(distinct) - len(kept):,} others)")
    if np.isnan(x).any():
        places[np.isnan(x)] = len(names)
        names.append("(blank)")
    return places, names
