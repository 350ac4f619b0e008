"""What was done to a column, and the notes that say so."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core import wording

_WEIGHTY = ("Blanked", "Merged")
"""Remarks on values that were lost come first."""


class Remark(NamedTuple):
    """Reads "{what} in {columns}. {advice}". Columns with the same remark share one note."""

    what: str
    cells: int = 0
    advice: str = ""


def quoted(texts: Sequence[str], most: int = 5) -> str:
    return wording.listing([f"“{wording.clipped(text, 60)}”" for text in texts], most=most)


def blanks_remark(marks: Sequence[str], cells: int) -> Remark:
    return Remark(f"Read {quoted(sorted(set(marks)), most=8)} as blank", cells)


def comma_remark(cells: int) -> Remark:
    return Remark("Read the comma as the decimal mark", cells)


def numbered_rows(positions: Sequence[int]) -> str:
    """Positions 2 and 6 are "rows 3 and 7"."""
    numbers = [f"{position + 1}" for position in positions[:5]]
    more = [f"{len(positions) - 5:,} more"] if len(positions) > 5 else []
    return f"{'rows' if len(positions) > 1 else 'row'} {wording.listing(numbers + more)}"


def as_notes(by_column: Mapping[str, Sequence[Remark]], stop: str = ".") -> list[str]:
    shared: dict[str, dict[str, Remark]] = defaultdict(dict)
    for name, remarks in by_column.items():
        for remark in remarks:
            shared[remark.what][name] = remark
    notes = []
    for what, alike in sorted(shared.items(), key=lambda item: not item[0].startswith(_WEIGHTY)):
        total, advice = sum(remark.cells for remark in alike.values()), next(iter(alike.values())).advice
        amount = f" ({wording.count(total, 'cell')})" if total else ""
        notes.append(f"{what} in {quoted(list(alike))}{amount}{stop} {advice}".rstrip())
    return notes
