"""Delimited text as a grid of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from core.data.limits import check_shape
from core.data.reading.decoding import as_utf8
from core.data.reading.grid import Grid, gather, stack
from core.data.table import ReadOptions
from core.errors import InputError

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Spaces"}

_HEAD = 2**18
_LINES_SNIFFED = 60
_LONGEST_LINE = 2**23
_SEP_LINE = re.compile(r'"?sep=([ -/:-@^|~\t])"?[,;\t]*[\r\n]', re.IGNORECASE)
_FENCED = re.compile(rb"\s*```\w*[ \t]*(?=[\r\n])(.*[\r\n])```\s*", re.DOTALL)
_TABLE_RULE = re.compile(rb"^\|?( *:?-{2,}:? *\|)+( *:?-{2,}:? *)?\r?$", re.MULTILINE)

# The module's own limit would refuse a long cell; `_lines` sets ours.
csv.field_size_limit(2**31 - 1)


class Dialect(NamedTuple):
    separator: str
    quote: str | None = '"'
    escape: str | None = None


def read_delimited(data: bytes, options: ReadOptions) -> Grid:
    text, encoding, notes = as_utf8(data, options.encoding)
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    head = text[:_HEAD].decode(errors="ignore")
    declared = _SEP_LINE.match(head)
    dialect = _sniff(head, options.separator or (declared[1] if declared else None))
    if dialect.separator == "|":
        text = _TABLE_RULE.sub(b"", text, count=1) if b"--" in text[:_HEAD] else text
    lines = _count_lines(text)
    columns, widths = _split(text, head, dialect, lines)
    if len(columns[0]) < lines and (row := _row_with_open_quote(text, dialect)):
        width = len(columns) if widths is None else np.median(widths[widths > 0])
        columns, widths = _split(text, head, dialect._replace(quote=None), lines)
        if len(columns) > width:
            raise InputError(
                f"A quotation mark opens in row {row:,} and swallows the rows after it. Close it or remove it."
            )
        notes.append(f"A quotation mark in row {row:,} is never closed, so quotation marks are kept as text.")
    read_as = replace(options, encoding=encoding, separator=dialect.separator, sheet=None)
    return Grid(columns, read_as, notes, widths)


def _sniff(head: str, separator: str | None) -> Dialect:
    from clevercsv import Detector

    if separator is not None and (len(separator) != 1 or not separator.isascii() or separator in '\r\n"\0'):
        raise InputError(f"“{separator}” cannot separate columns. Choose one plain character, such as a comma.")
    lines = [line for line in re.split(r"[\r\n]+", head, maxsplit=_LINES_SNIFFED)[:_LINES_SNIFFED] if line.strip()]
    if len(lines) > 2 and len(head) > _HEAD / 2:
        lines = lines[: max(2, min(len(lines) - 1, 20_000 // len(lines[1])))]
    sample = "\n".join(lines)[: _HEAD // 4]
    candidates = [separator] if separator else _candidates(lines)
    if len(candidates) == 1 and "'" not in sample and '\\"' not in sample:
        return Dialect(candidates[0])
    found = Detector().detect(sample, delimiters=candidates)
    if found is None or not found.delimiter:
        return Dialect(candidates[0])
    # Apostrophes and Windows paths are far more common than these two dialects.
    paired = found.quotechar == "'" and '"' not in sample and not any(line.count("'") % 2 for line in lines)
    escaped = found.escapechar == "\\" and re.search(rf'\\"[^\n{re.escape(found.delimiter)}]', sample)
    return Dialect(found.delimiter, "'" if paired else '"', "\\" if escaped else None)


def _candidates(lines: list[str]) -> list[str]:
    """The separators that stand, outside quotation marks, in about as many lines as any other does."""
    bare = [line.strip(" ") for line in re.sub(r'"[^"]*"', "x", "\n".join(lines)).split("\n")]
    found_in = {mark: sum(mark in line for line in bare) for mark in ",;\t|"}
    most = max(found_in.values())
    if most * 3 < len(bare):
        fields = [len(line.split()) for line in bare[len(bare) // 2 :]]
        if min(fields) == max(fields) > 1 and any(len(line.split()) == fields[0] for line in bare[: len(bare) // 2]):
            return [" "]
    if re.fullmatch(r"[^\d,;\t|][^,;\t|]*(\n-?\d+(,\d+)?)+", "\n".join(bare)):
        return [";"]  # One column of numbers, perhaps with decimal commas.
    likely = [mark for mark in "\t;|," if found_in[mark] == most] if most else [","]
    # Values hold commas all the time, but hardly ever the same number of another separator in every line.
    if likely[0] != "," and len({line.count(likely[0]) for line in bare} - {0}) == 1:
        return likely[:1]
    # A mark that only one line lacks, the header, is part of the values.
    return likely + [mark for mark in found_in if most * 0.8 <= found_in[mark] < most - 1]


def _count_lines(text: bytes) -> int:
    codes = np.frombuffer(text, np.uint8)
    end = ord("\n" if b"\n" in text else "\r")
    ends = sum(np.count_nonzero(codes[start : start + _HEAD] == end) for start in range(0, len(codes), _HEAD))
    return int(ends) + (not text.endswith((b"\n", b"\r")))


def _split(text: bytes, head: str, dialect: Dialect, lines: int) -> tuple[list[pa.ChunkedArray], np.ndarray | None]:
    """Arrow reads a rectangle quickly; the standard library reads everything else."""
    first_lines = islice(_lines(head.encode()), _LINES_SNIFFED)
    opening = [len(row) for row in _records(first_lines, dialect, padded=False) if row] or [1]
    width = max(opening)
    check_shape(lines, width)
    mark = re.escape(dialect.separator)
    padding = f"{mark} +{dialect.quote}[^{mark}{dialect.quote}\r\n]"
    padded = dialect.separator == " " or bool(dialect.quote and re.search(padding, head))
    if not padded:
        with suppress(pa.ArrowInvalid):
            if min(opening) == width:
                return _rectangle(text, dialect, width), None
        with suppress(pa.ArrowInvalid):
            if len(text) > _HEAD:
                return _rectangle_with_ends(text, dialect, opening[-1])
        padded = bool(dialect.quote and re.search(padding.encode(), text))
    return gather(_records(_lines(text), dialect, padded))


def _rectangle_with_ends(text: bytes, dialect: Dialect, width: int) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    """A long file is often ragged only in its titles and footnotes."""
    start, stop = text.find(b"\n", _HEAD // 8) + 1, text.rfind(b"\n", 0, -_HEAD // 8) + 1
    ends = text[:start], text[stop:]
    if not 0 < start < stop or any(end.count((dialect.quote or '"').encode()) % 2 for end in ends):
        raise pa.ArrowInvalid("A cut would fall inside a cell.")
    middle = _rectangle(text[start:stop], dialect, width)
    above, below = (gather(_records(_lines(end), dialect, padded=False)) for end in ends)
    return stack([above, (middle, np.full(len(middle[0]), width, np.int32)), below])


def _rectangle(text: bytes, dialect: Dialect, width: int) -> list[pa.ChunkedArray]:
    quoted = dialect.quote is not None and dialect.quote.encode() in text
    return pa.csv.read_csv(
        pa.BufferReader(text),
        pa.csv.ReadOptions(column_names=[str(place) for place in range(width)], block_size=max(2**22, width * 2**14)),
        pa.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=quoted and dialect.quote,
            escape_char=dialect.escape or False,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
        ),
        pa.csv.ConvertOptions(
            default_column_type=pa.string(), null_values=[""], strings_can_be_null=True, check_utf8=False
        ),
    ).columns


def _records(lines: Iterable[str], dialect: Dialect, padded: bool, strict: bool = False) -> Any:
    return csv.reader(
        (line.replace("\t", " ").strip() for line in lines) if dialect.separator == " " else lines,
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        escapechar=dialect.escape,
        skipinitialspace=padded or dialect.separator == " ",
        strict=strict,
    )


def _lines(text: bytes) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")
    while line := stream.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise InputError("One line holds over 8 million characters. Save the table with one row a line.")
        yield line


def _row_with_open_quote(text: bytes, dialect: Dialect) -> int | None:
    """The number of the first row whose quoted cell runs over several lines and does not end as a cell should."""
    records = _records(_lines(text), dialect, padded=False, strict=True)
    for number in count(1):
        line = records.line_num
        try:
            if next(records, None) is None:
                break
        except csv.Error:
            if records.line_num > line + 1:
                return number
    return None
