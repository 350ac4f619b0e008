"""The order of a column's rows, by a sort several times quicker than `argsort`.

Each row becomes one integer, the leading bits of its value followed by its row number, so that NumPy's vectorised
sort can do the work. Rows that differ only in the dropped bits are put right afterwards.
"""

import numpy as np
from numba import njit

_SIGN = np.uint64(1 << 63)
_LAST = np.uint64(2**64 - 1)


def sort_rows(values: np.ndarray, order: np.ndarray) -> bool:
    """Fill `order` with the rows by rising value, blanks last. Return whether any two values are equal."""
    row_mask = np.uint64((1 << len(values).bit_length()) - 1)
    keys = _pack(values, values.view(np.uint64), row_mask)
    keys.sort()
    finished, has_ties = _unpack(keys, values, row_mask, order)
    if not finished:
        order[:] = np.argsort(values, kind="stable")
    return has_ties or not finished


@njit(nogil=True, cache=True)
def _pack(values: np.ndarray, bits: np.ndarray, row_mask: np.uint64) -> np.ndarray:
    keys = np.empty(len(values), np.uint64)
    for row in range(len(values)):
        key = ~bits[row] if values[row] < 0 else bits[row] | _SIGN
        keys[row] = ((_LAST if np.isnan(values[row]) else key) & ~row_mask) | np.uint64(row)
    return keys


@njit(nogil=True, cache=True)
def _unpack(keys: np.ndarray, values: np.ndarray, row_mask: np.uint64, order: np.ndarray) -> tuple[bool, bool]:
    """Give up, rather than turn quadratic, where very many values share their leading bits."""
    moves_left = 4 * len(keys)
    has_ties = False
    for position in range(len(keys)):
        row = keys[position] & row_mask
        place = position
        if position > 0 and (keys[position] ^ keys[position - 1]) <= row_mask:
            while place > 0 and values[order[place - 1]] > values[row]:
                order[place] = order[place - 1]
                place -= 1
            has_ties |= place > 0 and values[order[place - 1]] == values[row]
            moves_left -= position - place
            if moves_left < 0:
                return False, True
        order[place] = row
    return True, has_ties
