"""Kernels that read a block of regular lines in one pass. A block ends with a line feed."""

import numpy as np
from numba import njit

kernel = njit(nogil=True, cache=True, error_model="numpy", _nrt=False)
inlined = njit(nogil=True, cache=True, error_model="numpy", _nrt=False, forceinline=True)

TEXT, SKIPPED = 0, 1
"""A column's mode is one of these, or the byte that is its numbers' decimal mark."""
IRREGULAR = -1

_FEED, _RETURN, _SPACE, _QUOTE, _MINUS, _ZERO = b'\n\r "-0'
_POWERS = np.array([float(10**power) for power in range(21)])
_EXACT = np.uint64(2**53)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_LOW_BYTES = np.array([256**size - 1 for size in range(9)], np.uint64)
_SPLITTER = 2.0**27 + 1


@inlined
def _at(block: np.ndarray, place: int) -> int:
    # An unsigned index spares the check for a negative one.
    return block[np.uint64(place)]


@inlined
def _digits(block: np.ndarray, place: int, number: np.uint64) -> tuple[int, np.uint64]:
    while True:
        digit = np.uint64(_at(block, place)) - np.uint64(_ZERO)
        if digit > np.uint64(9):
            return place, number
        number = number * np.uint64(10) + digit
        place += 1


@inlined
def _halves(value: float) -> tuple[float, float]:
    high = value * _SPLITTER - (value * _SPLITTER - value)
    return high, value - high


@inlined
def _quotient(number: np.uint64, power: float) -> float:
    """The float nearest to `number / power`. Past 53 bits, Dekker's exact product gives the remainder."""
    if number < _EXACT:
        return np.int64(number) / power
    high = float(np.int64(number))
    first = high / power
    (a, b), (c, d) = _halves(first), _halves(power)
    product = first * power
    remainder = (high - product) - (((a * c - product) + a * d + b * c) + b * d)
    return first + (remainder + float(np.int64(number) - np.int64(high))) / power


@inlined
def _number(block: np.ndarray, place: int, mark: int) -> tuple[int, float, bool]:
    """Where a plain number ends (`IRREGULAR` if there is none), its value, and whether it has decimals."""
    negative = _at(block, place) == _MINUS
    start = place + negative
    place, number = _digits(block, start, np.uint64(0))
    whole, decimals = place - start, 0
    if _at(block, start) == _ZERO:
        whole = 0 if whole == 1 else 99  # 007 is a code.
    elif not whole:
        whole = 99
    if _at(block, place) == mark:
        point = place + 1
        place, number = _digits(block, point, number)
        decimals = place - point if place > point else 99
    if whole + decimals > (18 if decimals else 15):
        return IRREGULAR, 0.0, False
    return place, _quotient(number, _POWERS[np.uint64(decimals)]) * (1 - 2 * negative), decimals > 0


@inlined
def _ends_field(byte: int, separator: int) -> bool:
    return (byte == separator) | (byte == _FEED) | (byte == _RETURN)


@inlined
def _field(block: np.ndarray, place: int, separator: int) -> tuple[int, int, int]:
    """Where a field's text starts and ends, and where the field does: `IRREGULAR` if its quoting is not simple.

    Doubled quotation marks are made single in place.
    """
    start = stop = place
    if _at(block, place) != _QUOTE:
        while not _ends_field(_at(block, place), separator):
            place += 1
        padded_quote = _at(block, start) == _SPACE and _at(block, start + 1) == _QUOTE
        return start, place, IRREGULAR if padded_quote else place
    while True:
        place += 1
        byte = _at(block, place)
        if byte == _FEED:
            return start, start, IRREGULAR
        if byte == _QUOTE:
            place += 1
            if _at(block, place) != _QUOTE:
                return start + 1, stop + 1, place
        stop += 1
        block[np.uint64(stop)] = byte


@inlined
def _opens_with(block: np.ndarray, place: int, line: np.ndarray) -> bool:
    same = 0
    while same < len(line) and _at(block, place + same) == line[same]:
        same += 1
    return same == len(line)


@kernel
def scan(
    block: np.ndarray,
    separator: int,
    header: np.ndarray,
    modes: np.ndarray,
    slots: np.ndarray,
    first_row: int,
    numbers: np.ndarray,
    with_decimals: np.ndarray,
    spans: np.ndarray,
    odd: np.ndarray,
) -> int:
    """Fill each column's slot in `numbers` or `spans` (start and length), and list the `odd` cells of number columns.

    Returns how many of those there are, or `IRREGULAR` on a line that is ragged, empty or the header again.
    """
    place = row = listed = 0
    last = len(modes) - 1
    while place < len(block):
        if _opens_with(block, place, header):
            return IRREGULAR
        filled = False
        for column in range(len(modes)):
            mode, slot, end = modes[column], np.uint64(slots[column]), IRREGULAR
            if mode > SKIPPED:
                quoted = _at(block, place) == _QUOTE
                end, value, has_decimals = _number(block, place + quoted, mode)
                if quoted and end != IRREGULAR:
                    end = end + 1 if _at(block, end) == _QUOTE else IRREGULAR
                if end != IRREGULAR and _ends_field(_at(block, end), separator):
                    numbers[slot, np.uint64(first_row + row)] = value
                    with_decimals[slot] += has_decimals
                    filled = True
                else:
                    end = IRREGULAR
            if end == IRREGULAR:
                start, stop, end = _field(block, place, separator)
                if end == IRREGULAR:
                    return IRREGULAR
                filled |= stop > start and max(_at(block, start), _at(block, stop - 1)) > _SPACE
                if mode == TEXT:
                    spans[slot, np.uint64(row), 0], spans[slot, np.uint64(row), 1] = start, stop - start
                elif mode != SKIPPED:
                    numbers[slot, first_row + row] = np.nan
                    odd[listed, 0], odd[listed, 1] = start, stop - start
                    odd[listed, 2], odd[listed, 3] = slot, first_row + row
                    listed += stop > start
            if column == last:
                end += _at(block, end) == _RETURN
            if _at(block, end) != (_FEED if column == last else separator):
                return IRREGULAR
            place = end + 1
        if not filled:
            return IRREGULAR
        row += 1
    return listed


@kernel
def copy_spans(source: np.ndarray, spans: np.ndarray, text: np.ndarray, offsets: np.ndarray) -> int:
    """Lay the spans end to end, as Arrow keeps strings, and return how many are empty.

    `source` and `text` give the eight bytes at each place. Copying too much is quicker than asking how much.
    """
    size = empty = offsets[0] = 0
    for cell in range(len(spans)):
        start, length = spans[cell, 0], spans[cell, 1]
        text[np.uint64(size)], text[np.uint64(size + 8)] = _at(source, start), _at(source, start + 8)
        for step in range(16, length, 8):
            text[np.uint64(size + step)] = _at(source, start + step)
        size += length
        empty += length == 0
        offsets[cell + 1] = size
    return empty


@inlined
def _word(source: np.ndarray, place: int, left: int) -> np.uint64:
    return _at(source, place) & _LOW_BYTES[np.uint64(max(0, min(left, 8)))]


@kernel
def count_levels(source: np.ndarray, spans: np.ndarray, table: np.ndarray) -> bool:
    """Fill a zeroed hash table with each distinct span's start, length and count. False once it is half full."""
    levels, mask = 0, np.uint64(len(table) - 1)
    for cell in range(len(spans)):
        start, length = spans[cell, 0], spans[cell, 1]
        low, high = _word(source, start, length), _word(source, start + 8, length - 8)
        key = ((low * _GOLDEN) ^ high) * _GOLDEN
        for step in range(16, length, 8):
            key = (key ^ _word(source, start + step, length - step)) * _GOLDEN
        slot = (key >> np.uint64(53)) & mask
        while table[slot, 2]:
            same = (table[slot, 1] == length) & (table[slot, 3] == np.int64(low)) & (table[slot, 4] == np.int64(high))
            for step in range(16, length * same, 8):
                same &= _word(source, start + step, length - step) == _word(
                    source, table[slot, 0] + step, length - step
                )
            if same:
                break
            slot = (slot + np.uint64(1)) & mask
        if not table[slot, 2]:
            table[slot, 0], table[slot, 1], table[slot, 3], table[slot, 4] = (
                start,
                length,
                np.int64(low),
                np.int64(high),
            )
            levels += 1
            if levels * 2 > len(table):
                return False
        table[slot, 2] += 1
    return True
