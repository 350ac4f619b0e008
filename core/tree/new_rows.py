"""A file of new rows, read as a tree's training table was."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from core import wording
from core.data.reading import read_table
from core.data.reading.cells import Distinct
from core.data.reading.remarks import quoted
from core.data.reading.text import read_text
from core.data.schema import UNSEEN, Column, Schema, kind_of
from core.data.table import Kind, ReadOptions, Table

_MOST_NAMED = 5


def target_column(schema: Schema) -> Column:
    return Column(schema.target, "number" if schema.is_regression else "category", schema.classes)


def read_new_rows(schema: Schema, content: bytes, day_first: bool | None = None, decimal: str | None = None) -> Table:
    """Training's columns take training's kinds, and nothing in any other column is merged or blanked."""
    kinds = {column.name: _kind_in_a_file(column) for column in (*schema.columns, target_column(schema))}
    options = ReadOptions(decimal=decimal, day_first=day_first, kinds=tuple(kinds.items()))
    table = read_table(content, options)
    as_written: tuple[tuple[str, Kind], ...] = tuple((name, "category") for name in table.frame if name not in kinds)
    if as_written and table.notes:
        # What the other columns showed of the file's conventions still holds.
        shown = table.read_as
        options = ReadOptions(decimal=shown.decimal, day_first=shown.day_first, kinds=options.kinds + as_written)
        return read_table(content, options)
    return table


def _kind_in_a_file(column: Column) -> Kind:
    """Levels and classes that are numbers are read as numbers, so that 1.0 is 1."""
    return kind_of(pd.Series(column.levels, dtype=object)) if column.levels else column.kind


def awaits_date_order(schema: Schema, table: Table) -> bool:
    """Whether a column of dates is still text, because the file does not show if the day or the month comes first."""
    dated = [column.name for column in schema.columns if column.kind == "date" and column.name in table.frame]
    return bool(table.questions) and any(table.frame[name].dtype.kind != "M" for name in dated)


def encode_new_cells(column: Column, cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    """The cells as floats, and notes on the categories that training did not spell so, or never saw."""
    values = column.encode(cells)
    if column.kind != "category" or not (values == UNSEEN).any():
        return values, []
    notes = []
    if spellings := _new_spellings(
        column, [text for text in cells[values == UNSEEN].unique() if isinstance(text, str)]
    ):
        values = replace(column, spellings={**column.spellings, **spellings}).encode(cells)
        meanings = {text: "a blank" if to is None else f"“{wording.label(to)}”" for text, to in spellings.items()}
        if changes := [f"{quoted([text])} as {to}" for text, to in meanings.items() if to != f"“{text}”"]:
            notes.append(f"In “{column.name}”, read {wording.listing(changes, most=_MOST_NAMED)}.")
    if len(unseen := cells[values == UNSEEN].astype(object).value_counts()):
        named = [f"{quoted([wording.label(level)])} ({count:,})" for level, count in unseen.head(_MOST_NAMED).items()]
        more = [f"{len(unseen) - _MOST_NAMED:,} more"] * (len(unseen) > _MOST_NAMED)
        notes.append(
            f"In {wording.count(unseen.sum(), 'row')}, “{column.name}” is something that training never saw: "
            f"{wording.listing(named + more)}."
        )
    return values, notes


def _new_spellings(column: Column, texts: list[str]) -> dict[str, Any]:
    """The level (or None, a blank) with which the reader would have merged each text, had it been in training."""
    if not texts:
        return {}
    written = [*map(wording.label, column.levels), *texts]
    merged = read_text(Distinct(pa.chunked_array([written], pa.string())), merge=True).spellings
    alike: dict[str | None, list[Any]] = {None: [None]}
    for level, text in zip(column.levels, written, strict=False):
        alike.setdefault(merged.get(text, text), []).append(level)
    candidates = {text: alike.get(merged.get(text, text), []) for text in texts}
    return {text: levels[0] for text, levels in candidates.items() if len(levels) == 1}
