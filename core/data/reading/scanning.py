"""Kernels that read a block of regular lines in one pass. A block ends with a line feed, and has a margin after it."""

from typing import Any

import numpy as np
from numba import njit, types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

kernel = njit(nogil=True, cache=True, error_model="numpy", _nrt=False)
inlined = njit(nogil=True, cache=True, error_model="numpy", _nrt=False, forceinline=True)

TEXT, SKIPPED = 0, 1
"""A column's mode is one of these, or the byte that is its numbers' decimal mark."""
IRREGULAR = -1

_FEED, _RETURN, _SPACE, _QUOTE, _MINUS, _ZERO = b'\n\r "-0'
_POWERS = np.array([float(10**power) for power in range(21)])
_EXACT_DIGITS = 15
_TOO_LONG = np.uint64(10**18)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_LOW_BYTES = np.array([256**size - 1 for size in range(9)], np.uint64)
_SPLITTER = 2.0**27 + 1
_WHOLE_POWERS = np.array([10**power for power in range(8)], np.uint64)
_EACH_BYTE = np.uint64(0x0101010101010101)
_HIGH_BITS = np.uint64(0x8080808080808080)


@intrinsic
def _word_at(_: Any, block: Any, place: Any) -> Any:
    """The eight bytes from a place on as one number, with the first byte lowest."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.gep(context.make_array(block)(context, builder, arguments[0]).data, [arguments[1]])
        return builder.load(builder.bitcast(first, context.get_value_type(types.uint64).as_pointer()), align=1)

    return types.uint64(block, types.int64), generate


@inlined
def _at(block: np.ndarray, place: int) -> int:
    # An unsigned index spares the check for a negative one.
    return block[np.uint64(place)]


@inlined
def _each(byte: int) -> np.uint64:
    return _EACH_BYTE * np.uint64(byte)


@inlined
def _bytes_before(marks: np.uint64) -> int:
    """How many of a word's bytes come before the first one whose high bit is set."""
    return int(np.int64(trailing_zeros(marks & _HIGH_BITS))) >> 3


@inlined
def _eight_digits(digits: np.uint64) -> np.uint64:
    """Join neighbouring digits, then pairs, then fours. The first digit is in the lowest byte."""
    pairs = (digits * np.uint64(1 + (10 << 8)) >> np.uint64(8)) & np.uint64(0x00FF00FF00FF00FF)
    fours = (pairs * np.uint64(1 + (100 << 16)) >> np.uint64(16)) & np.uint64(0x0000FFFF0000FFFF)
    return fours * np.uint64(1 + (10_000 << 32)) >> np.uint64(32)


@inlined
def _digits(block: np.ndarray, place: int, number: np.uint64) -> tuple[int, np.uint64]:
    while True:
        digit = np.uint64(_at(block, place)) - np.uint64(_ZERO)
        if digit > np.uint64(9):
            return place, number
        number = number * np.uint64(10) + digit
        place += 1


@inlined
def _digits_by_eights(block: np.ndarray, place: int, number: np.uint64) -> tuple[int, np.uint64]:
    while True:
        digits = _word_at(block, place) ^ _each(_ZERO)
        others = ((digits + _each(128 - 10)) | digits) & _HIGH_BITS
        if others:
            count = _bytes_before(others)
            last = _eight_digits(digits << np.uint64(8) << np.uint64(56 - 8 * count))
            return place + count, number * _WHOLE_POWERS[np.uint64(count)] + last
        number = number * np.uint64(10**8) + _eight_digits(digits)
        place += 8


@inlined
def _halves(value: float) -> tuple[float, float]:
    high = value * _SPLITTER - (value * _SPLITTER - value)
    return high, value - high


@inlined
def _quotient(number: np.uint64, digits: int, power: float) -> float:
    """The float nearest to `number / power`. Past 53 bits, Dekker's exact product gives the remainder."""
    if digits <= _EXACT_DIGITS:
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
        place, number = _digits_by_eights(block, point, number)
        decimals = place - point if place > point else 99
    if whole + decimals > (19 if decimals else _EXACT_DIGITS) or number >= _TOO_LONG:
        return IRREGULAR, 0.0, False
    return place, _quotient(number, whole + decimals, _POWERS[np.uint64(decimals)]) * (1 - 2 * negative), decimals > 0


@inlined
def _ends_field(byte: int, separator: int) -> bool:
    return (byte == separator) | (byte == _FEED) | (byte == _RETURN)


@inlined
def _field_end(block: np.ndarray, place: int, separator: int) -> int:
    while True:
        word, marks = _word_at(block, place), np.uint64(0)
        for byte in (separator, _FEED, _RETURN):
            differences = word ^ _each(byte)
            marks |= (differences - _EACH_BYTE) & ~differences
        if marks & _HIGH_BITS:
            return place + _bytes_before(marks)
        place += 8


@inlined
def _field(block: np.ndarray, place: int, separator: int) -> tuple[int, int, int]:
    """Where a field's text starts and ends, and where the field does: `IRREGULAR` if its quoting is not simple.

    Doubled quotation marks are made single in place.
    """
    start = stop = place
    if _at(block, place) != _QUOTE:
        place = _field_end(block, place, separator)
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
def survey(block: np.ndarray) -> tuple[int, int, int]:
    """How many line feeds there are, and the lowest and the highest byte."""
    feeds, lowest, highest = np.int32(0), np.uint8(255), np.uint8(0)
    for place in range(len(block)):
        feeds = np.int32(feeds + (block[place] == _FEED))
        lowest, highest = min(lowest, block[place]), max(highest, block[place])
    return int(feeds), int(lowest), int(highest)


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
                end, value, has_decimals = _number(block, place, mode)
                if end == IRREGULAR and _at(block, place) == _QUOTE:
                    end, value, has_decimals = _number(block, place + 1, mode)
                    end = end + 1 if end != IRREGULAR and _at(block, end) == _QUOTE else IRREGULAR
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
def copy_spans(block: np.ndarray, spans: np.ndarray, text: np.ndarray, offsets: np.ndarray) -> int:
    """Lay the spans end to end, as Arrow keeps strings, and return how many are empty.

    `text` gives the eight bytes at each place. Copying too much is quicker than asking how much.
    """
    size = empty = offsets[0] = 0
    for cell in range(len(spans)):
        start, length = spans[cell, 0], spans[cell, 1]
        text[np.uint64(size)], text[np.uint64(size + 8)] = _word_at(block, start), _word_at(block, start + 8)
        for step in range(16, length, 8):
            text[np.uint64(size + step)] = _word_at(block, start + step)
        size += length
        empty += length == 0
        offsets[cell + 1] = size
    return empty


@inlined
def _word(block: np.ndarray, place: int, left: int) -> np.uint64:
    return _word_at(block, place) & _LOW_BYTES[np.uint64(max(0, min(left, 8)))]


@kernel
def count_levels(block: np.ndarray, spans: np.ndarray, table: np.ndarray) -> bool:
    """Fill a zeroed hash table with each distinct span's start, length and count. False once it is half full."""
    levels, mask = 0, np.uint64(len(table) - 1)
    for cell in range(len(spans)):
        start, length = spans[cell, 0], spans[cell, 1]
        low, high = _word(block, start, length), _word(block, start + 8, length - 8)
        key = ((low * _GOLDEN) ^ high) * _GOLDEN
        for step in range(16, length, 8):
            key = (key ^ _word(block, start + step, length - step)) * _GOLDEN
        slot = (key >> np.uint64(53)) & mask
        while table[slot, 2]:
            same = (table[slot, 1] == length) & (table[slot, 3] == np.int64(low)) & (table[slot, 4] == np.int64(high))
            for step in range(16, length * same, 8):
                same &= _word(block, start + step, length - step) == _word(block, table[slot, 0] + step, length - step)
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
