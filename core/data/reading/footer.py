"""Where a table ends: totals and footnotes below it are no data."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from core.data.reading.cells import flags
from core.data.reading.grid import Grid
from core.data.reading.header import Pattern, Row, filled, shape_of
from core.data.reading.numbers import numbers_in

_LONGEST_FOOTER = 60
_TOTAL_WORD = (
    r"(grand |sub-?)?totals?|totale|totaal|sum|summe|suma|somme|gesamt(summe|ergebnis)?|insgesamt|итого|всего"
    r"|合计|总计|合計|average|mean|all|overall"
)
_TOTAL = re.compile(rf"\W*({_TOTAL_WORD})\W*", re.IGNORECASE)
_TOTAL_PHRASE = re.compile(r"\W*(grand )?total\b.*|.*\btotal\W*", re.IGNORECASE)
_SUBTOTAL = r"^\W*sub-?total\b|\btotal\W*$"
_FOOTNOTE = re.compile(
    r"(notes?|sources?|footnotes?|quelle|fuente|exported|generated|printed|copyright|end of|page \d)\b"
    r"|[*†©¹²³]|# |\(?\d+ (rows?|records?)\b|[(\[]\w[)\]] ",
    re.IGNORECASE,
)


class Footer(NamedTuple):
    start: int
    totals: list[int]
    footnotes: list[int]


def find_footer(grid: Grid, first: int, end: int, pattern: Pattern) -> Footer:
    """Look at the last of the rows from `first` to `end`, of which the first is data whatever it holds."""
    top = max(first, end - _LONGEST_FOOTER)
    rows = dict(enumerate(grid.rows(top, end), top))
    start = end
    totals: list[int] = []
    for index in range(end - 1, top, -1):
        row = rows[index]
        if not any(row):
            continue
        if _is_total(grid, first, index, row, pattern):
            totals.insert(0, index)
            start = index
        elif not _is_sparse(row, pattern):
            break
        elif _is_footnote(row, pattern, set_apart=not any(rows[index - 1])):
            start = index
    return Footer(start, totals, [index for index in range(start, end) if any(rows[index]) and index not in totals])


def _is_sparse(row: Row, pattern: Pattern) -> bool:
    """One cell, or a sentence that its own commas have cut up."""
    if filled(row) == 1:
        return pattern.usually_filled > 1
    return filled(row) < pattern.usually_filled and bool(_FOOTNOTE.match(row[0]) or len(row[0].split()) > 5)


def _is_footnote(row: Row, pattern: Pattern, set_apart: bool) -> bool:
    position, text = next((position, cell) for position, cell in enumerate(row) if cell)
    usual = [other[position] for other in pattern.sample if not _is_sparse(other, pattern)]
    if shape_of(text) != "text" or text in usual:
        return False
    is_prose = len(text.split()) > max(3, *(len(cell.split()) + 1 for cell in usual), 0)
    return bool(set_apart or is_prose or position in pattern.typed or _FOOTNOTE.match(text))


def may_close_table(row: Row, pattern: Pattern) -> bool:
    """Whether a file's last row could be a total or a footnote."""
    return _is_sparse(row, pattern) or _may_be_total(row, pattern)


def _cells_of(row: Row, *shapes: str) -> list[int]:
    return [position for position, cell in enumerate(row) if shape_of(cell) in shapes]


def _has_gaps(row: Row, pattern: Pattern) -> bool:
    """Whether it lacks a text or a date that most rows have."""
    gaps = [at for at, cell in enumerate(row) if not cell and pattern.typed.get(at) != "number"]
    return any(sum(bool(other[at]) for other in pattern.sample) * 2 > len(pattern.sample) for at in gaps)


def _may_be_total(row: Row, pattern: Pattern) -> bool:
    words = [row[position] for position in _cells_of(row, "text", "date")]
    labelled = words and (_TOTAL.fullmatch(words[0]) or _TOTAL_PHRASE.fullmatch(words[0]))
    return bool(_cells_of(row, "number") and (labelled or (not words and _has_gaps(row, pattern))))


def _is_total(grid: Grid, first: int, index: int, row: Row, pattern: Pattern) -> bool:
    """A firm may be called Total, so the row's figures must bear its label out."""
    if not _may_be_total(row, pattern):
        return False
    figures, words = _cells_of(row, "number"), _cells_of(row, "text", "date")
    label = row[words[0]] if words else ""
    called_total = bool(_TOTAL.fullmatch(label))
    if words and words[0] in pattern.typed:
        return True
    if called_total and len(words) == 1 and "total" in label.lower() and _has_gaps(row, pattern):
        return True
    data = np.ones(index - first, bool)
    if words:
        labels = grid.columns[words[0]][first:index]
        if pc.index(labels, label).as_py() >= 0:
            return False
        data = ~flags(pc.match_substring_regex(labels, f"^{_TOTAL.pattern}$|{_SUBTOTAL}", ignore_case=True))
    columns = (numbers_in(grid.columns[position][first : index + 1]) for position in figures[:6])
    verdicts = [_sums_up(numbers[:-1][data], numbers[-1], label) for numbers in columns]
    return any(verdicts) if called_total else sum(verdicts) * 2 > len(verdicts)


def _sums_up(above: np.ndarray, last: float, label: str) -> bool:
    """Whether a figure is the sum of those above it or, if it says so, their mean."""
    above = above[~np.isnan(above)]
    if np.count_nonzero(above) < (2 if label else 4):
        return False
    expected = above.mean() if re.search("average|mean", label, re.IGNORECASE) else above.sum()
    return bool(abs(last - expected) <= abs(expected) * (0.01 if label else 1e-6))


def subtotals(grid: Grid, footer: Footer, keep: np.ndarray) -> list[int]:
    """Above a grand total, the rows that are labelled as totals in the same column."""
    if not footer.totals:
        return []
    row = grid.rows(footer.totals[-1], footer.totals[-1] + 1)[0]
    labels = grid.columns[next(position for position, cell in enumerate(row) if cell)]
    called = flags(pc.match_substring_regex(labels, _SUBTOTAL, ignore_case=True)) & keep
    return np.flatnonzero(called).tolist() if called.sum() * 2 <= keep.sum() else []
