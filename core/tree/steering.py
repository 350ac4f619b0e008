"""A user's forced splits as plain lists, which a URL can carry."""

from typing import Any

from core.data.schema import Schema
from core.tree.settings import ForcedSplit, ForcedSplits, NodePath


def taken_over(forced: ForcedSplits, path: NodePath, choice: ForcedSplit) -> ForcedSplits:
    """The subtree below a changed node grows afresh, so earlier choices in it go."""
    return {other: kept for other, kept in forced.items() if other[: len(path)] != path} | {path: choice}


def to_lists(forced: ForcedSplits) -> list[Any]:
    return [
        [list(path), choice.column, choice.threshold if choice.left_levels is None else sorted(choice.left_levels)]
        for path, choice in forced.items()
    ]


def from_lists(entries: list[Any], schema: Schema) -> ForcedSplits:
    """An entry that does not fit the schema, as in a link that was cut short or edited, is passed over."""
    forced = {}
    for entry in entries:
        match entry:
            case [list(path), None, None] if _all_whole(path):
                forced[tuple(path)] = ForcedSplit()
            case [list(path), int(column), cut] if _all_whole([*path, column]) and 0 <= column < len(schema.columns):
                is_category = schema.columns[column].kind == "category"
                if cut is None or (isinstance(cut, float) and not is_category):
                    forced[tuple(path)] = ForcedSplit(column, cut)
                elif isinstance(cut, list) and _all_whole(cut) and is_category:
                    forced[tuple(path)] = ForcedSplit(column, left_levels=frozenset(cut))
    return forced


def _all_whole(values: list[Any]) -> bool:
    return all(type(value) is int for value in values)
