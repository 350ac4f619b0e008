"""Regular lines as columns, a block at a time and on every core."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from core.data.limits import check_shape
from core.data.reading import scanning
from core.data.reading.cells import Distinct
from core.workers import share_out

_BLOCK = 2**21
_BYTES_A_COLUMN = 2**13
_TABLE_SLOTS = 2**11
_MARGIN = np.full(24, ord("\n"), np.uint8)
"""Closes a block's last line, and lets kernels read eight bytes at a time past it."""


class IrregularError(Exception):
    """These lines need the careful reader."""


class Scanned(NamedTuple):
    numbers: np.ndarray
    """One array row for each number column, with NaN for its empty and odd cells."""
    with_decimals: np.ndarray
    odd_places: np.ndarray
    """Each odd cell's number column and row."""
    odd_texts: pa.ChunkedArray
    texts: list[Distinct | pa.ChunkedArray]


def line_after(data: np.ndarray, place: int) -> int:
    """Where the next line starts."""
    for reach in (2**10, 2**16, 2**20):
        if (found := data[place : place + reach].tobytes().find(b"\n")) >= 0:
            return place + found + 1
        if place + reach >= len(data):
            return len(data)
    raise IrregularError


def _words(buffer: np.ndarray) -> np.ndarray:
    """The eight bytes from each place on, as one number."""
    return np.ndarray(len(buffer) - 7, np.uint64, buffer, strides=1)


def _strings(block: np.ndarray, spans: np.ndarray) -> pa.Array:
    lengths = spans[:, 1]
    text, offsets = np.empty(lengths.sum() + len(_MARGIN), np.uint8), np.empty(len(spans) + 1, np.int64)
    empty = scanning.copy_spans(block, spans, _words(text), offsets)
    validity = pa.py_buffer(np.packbits(lengths > 0, bitorder="little")) if empty else None
    return pa.Array.from_buffers(pa.large_string(), len(spans), [validity, pa.py_buffer(offsets), pa.py_buffer(text)])


class _Piece(NamedTuple):
    """One block's share of a text column, with its levels counted unless there are many."""

    cells: pa.Array
    levels: pa.Array | None
    counts: np.ndarray

    @classmethod
    def of(cls, block: np.ndarray, spans: np.ndarray) -> "_Piece":
        cells, table = _strings(block, spans), np.zeros((_TABLE_SLOTS, 5), np.int64)
        few = scanning.count_levels(block, spans, table)
        used = table[table[:, 2] > 0]
        return cls(cells, _strings(block, used[:, :2].astype(np.int32)) if few else None, used[:, 2])


def _text_column(pieces: tuple[_Piece, ...], is_ascii: bool) -> Distinct | pa.ChunkedArray:
    chunks, levels, counts = zip(*pieces, strict=True)
    cells = pa.chunked_array(chunks)
    if any(part is None for part in levels):
        cells.validate(full=not is_ascii)
        return cells
    encoded = pa.concat_arrays(levels).dictionary_encode(null_encoding="encode")
    encoded.dictionary.validate(full=True)
    sizes = np.bincount(encoded.indices.to_numpy(), np.concatenate(counts)).astype(np.int64)
    return Distinct(cells, (encoded.dictionary, sizes))


def scan_lines(lines: np.ndarray, separator: str, header: bytes, modes: np.ndarray) -> Scanned:
    """`lines` has no closing line feed."""
    size = max(_BLOCK, len(modes) * _BYTES_A_COLUMN)
    cuts = sorted(
        {0, *(line_after(lines, place) for place in range(size, len(lines), size)), len(lines) + 1} - {len(lines)}
    )
    blocks = [lines[start : stop - 1] for start, stop in pairwise(cuts)]
    feeds, lowest, highest = np.transpose(share_out(scanning.survey, blocks))
    if not lowest.all():
        raise IrregularError
    starts = np.cumsum([0, *feeds + 1])
    check_shape(starts[-1], len(modes))
    is_text, is_number = modes == scanning.TEXT, modes > scanning.SKIPPED
    slots = np.where(is_text, is_text.cumsum(), is_number.cumsum()) - 1
    numbers = np.empty((is_number.sum(), starts[-1]))
    repeated = np.frombuffer(header, np.uint8)

    def read(position: int) -> tuple[np.ndarray, np.ndarray, pa.Array, list[_Piece]]:
        block = np.concatenate([blocks[position], _MARGIN])[: len(blocks[position]) + 1]
        first, rows = starts[position], starts[position + 1] - starts[position]
        with_decimals = np.zeros(len(numbers), np.int64)
        spans, odd = np.empty((is_text.sum(), rows, 2), np.int32), np.empty((len(numbers) * rows + 1, 4), np.int32)
        listed = scanning.scan(block, ord(separator), repeated, modes, slots, first, numbers, with_decimals, spans, odd)
        if listed == scanning.IRREGULAR:
            raise IrregularError
        odd_texts = _strings(block, odd[:listed, :2].copy())
        return with_decimals, odd[:listed, 2:].copy(), odd_texts, [_Piece.of(block, column) for column in spans]

    with_decimals, places, odd_texts, pieces = zip(*share_out(read, range(len(blocks))), strict=True)
    texts = share_out(lambda column: _text_column(column, highest.max() < 128), zip(*pieces, strict=True))
    return Scanned(numbers, np.sum(with_decimals, axis=0), np.concatenate(places), pa.chunked_array(odd_texts), texts)
