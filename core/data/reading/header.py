"""Where a table starts among a file's first rows."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median_low
from typing import Literal, NamedTuple

from core.data.reading.blanks import BLANK_MARKS
from core.data.reading.dates import looks_like_date
from core.data.reading.numbers import looks_like_number

Row = list[str]
Shape = Literal["blank", "number", "date", "text"]

_ROWS_PROFILED = 24
_LONGEST_PREAMBLE = 60
_UNIT = re.compile(r"[(\[<].*[)\]>]|units?:?|[-–]?", re.IGNORECASE)
_DIGIT, _PLAIN = re.compile(r"\d"), re.compile(r"-?\d+(\.\d+)?")
_COMMENT = re.compile(r"(#|//|%)[\s#]|#\w+:|sep=")


class Heading(NamedTuple):
    header: int | None
    first_data_row: int
    """Rows between the header and this one hold units."""


def shape_of(cell: str) -> Shape:
    if not cell or cell in BLANK_MARKS:
        return "blank"
    if not _DIGIT.search(cell):
        return "text"
    return (
        "number" if _PLAIN.fullmatch(cell) or looks_like_number(cell) else "date" if looks_like_date(cell) else "text"
    )


def filled(row: Row) -> int:
    return len(row) - row.count("")


def _lacks_only_index(row: Row) -> bool:
    """As the header that pandas and R write."""
    return not row[0] and all(row[1:])


class Pattern:
    """What the data rows look like, judged by the later half of the first rows."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.fullest = max(map(filled, rows))
        full = [row for row in rows if filled(row) > (self.fullest > 1)]
        self.sample = full[len(full) // 2 :][-_ROWS_PROFILED:]
        self.usually_filled = median_low(map(filled, self.sample))
        self.typed: dict[int, Shape] = {}
        """The columns of numbers or dates."""
        for position, cells in enumerate(zip(*self.sample, strict=True)):
            shapes = Counter(shape for shape in map(shape_of, cells) if shape != "blank")
            for shape in ("number", "date"):
                if shapes[shape] * 2 > shapes.total():
                    self.typed[position] = shape

    def tally(self, row: Row) -> tuple[int, int]:
        """How many cells hold the number or date that their column does, and how many hold something else."""
        shapes = [(shape_of(row[position]), usual) for position, usual in self.typed.items()]
        return sum(shape == usual for shape, usual in shapes), sum(s not in (usual, "blank") for s, usual in shapes)

    def spans(self, row: Row) -> bool:
        """Whether a row is wide enough to be more than a title or an export detail."""
        if not any(row) or (row[0].endswith(":") and filled(row) <= 2 < self.fullest):
            return False
        return _lacks_only_index(row) or filled(row) >= max(min(2, self.fullest), 0.6 * self.usually_filled)

    def recurs(self, index: int, position: int) -> bool:
        row = self.rows[index]
        return any(other[position] == row[position] and other != row for other in self.rows[index + 1 :])

    def is_data(self, index: int) -> bool:
        row = self.rows[index]
        fitting, misfits = self.tally(row)
        if self.typed and (fitting or misfits):
            return fitting > 4 * misfits and not self._numbers_are_names(index)
        words = [position for position, cell in enumerate(row) if cell]
        # Where all columns draw on the same words, a row that repeats none of them lists them: it is a header.
        borrowed = {cell for other in self.sample for at, cell in enumerate(other) if cell != row[at]}
        if len(set(row)) == len(row) > 3 and len(borrowed.intersection(row)) * 2 > len(row):
            return False
        return sum(row[at] in BLANK_MARKS or self.recurs(index, at) for at in words) * 2 > len(words)

    def _numbers_are_names(self, index: int) -> bool:
        """Years, 0, 1, 2 or rising wavelengths, above rows that are nothing of the kind."""
        row = self.rows[index]
        numbered = [position for position in self.typed if shape_of(row[position]) != "text"]
        # A word above numbers, or one that never returns above words that all do.
        has_name = len(numbered) < len(self.typed) or any(
            shape_of(cells[0]) == "text" and min(Counter(cells[1:]).values()) > 2 and not self.recurs(index, at)
            for at, cells in enumerate(zip(row, *self.sample, strict=True))
        )

        def names(cells: Row) -> bool:
            texts = [cells[position] for position in numbered]
            if not all(re.fullmatch(r"\d{1,9}(\.\d+)?", text) for text in texts):
                return False
            numbers = [float(text) for text in texts]
            steps = {later - earlier for earlier, later in pairwise(numbers)}
            years = all(re.fullmatch(r"(19|20)\d\d", text) for text in texts) and 0 not in steps
            counting = steps == {1} and numbers[0] <= 1 and len(numbers) > 2 and len(self.sample) > 2
            return years or counting or (has_name and min(steps, default=1) > 0)

        later = self.rows[index + 1 : index + 1 + _ROWS_PROFILED]
        is_name = names(row) and bool(later) and not any(map(names, later))
        first_has_no_index = index == 0 and _lacks_only_index(row) and all(other[0] for other in self.sample)
        return is_name or (first_has_no_index and len(self.sample) > 4)

    def holds_units(self, index: int) -> bool:
        row = self.rows[index]
        fitting, misfits = self.tally(row)
        if fitting or not misfits or any(self.recurs(index, at) and shape_of(row[at]) == "text" for at in self.typed):
            return False
        others = [at for at, cell in enumerate(row) if at not in self.typed and not _UNIT.fullmatch(cell)]
        return not others or (misfits > 1 and not any(self.recurs(index, at) for at in others))


def find_heading(pattern: Pattern, header: int | None = None) -> Heading:
    """The header (unless it is given) and the first row of data."""
    rows = pattern.rows
    if header is None:
        start = _past_preamble(pattern)
        header = _best_header(pattern, start)
        if header is None:
            rest = range(start, len(rows))
            return Heading(None, next((at for at in rest if pattern.spans(rows[at]) or pattern.is_data(at)), start))
    first = header + 1
    while first < min(len(rows) - 1, header + 3) and pattern.holds_units(first):
        first += 1
    return Heading(header, first)


def _past_preamble(pattern: Pattern) -> int:
    """Skip comments, and any block of details that an empty row divides from a wider table or a clear header."""
    rows = pattern.rows[:_LONGEST_PREAMBLE]
    start = next(index for index, row in enumerate(pattern.rows) if any(row))
    for index in range(start + 1, len(rows) - 1):
        row, above = rows[index], [other for other in rows[start:index] if any(other)]
        commented = all(_COMMENT.match(other[0]) for other in above)
        if not commented and filled(rows[index - 1]) > 2 and pattern.is_data(index - 1):
            break
        if not pattern.spans(row) or not (commented or not any(rows[index - 1])) or pattern.is_data(index):
            continue
        names_numbers = pattern.tally(row) == (0, len(pattern.typed)) and not any(map(_UNIT.fullmatch, row))
        is_fresh = filled(row) == pattern.fullest and not any(pattern.recurs(index, at) for at in range(len(row)))
        if commented or filled(row) > max(map(filled, above)) or (pattern.typed and names_numbers and is_fresh):
            start = index
    return start


def _best_header(pattern: Pattern, start: int) -> int | None:
    """Of the rows above the data, the first with the most names."""
    rows = pattern.rows
    above: list[int] = []
    for index in range(start, len(rows)):
        row = rows[index]
        if not any(row):
            continue
        full = filled(row) >= pattern.usually_filled
        if pattern.is_data(index):
            # A name and a value may be an export detail, unless a whole header stands above them.
            if full or filled(row) > 2 or any(filled(rows[at]) >= pattern.usually_filled for at in above):
                break
        elif pattern.spans(row) or filled(row) > 2:
            above.append(index)
            # Among text alone, nothing tells a later row from data.
            if not pattern.typed and (full or _lacks_only_index(row)):
                break
    if not above:
        return start if filled(rows[start]) > 1 and not pattern.is_data(start) else None
    clear = [index for index in above if index == above[0] or not pattern.tally(rows[index])[0]]
    return max(clear, key=lambda index: (filled(rows[index]), len(set(rows[index])) > filled(rows[index]) / 2))
