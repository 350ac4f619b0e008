"""Where in the gap between two neighbouring values a threshold stands."""

import numpy as np
from numba import njit

from core.tree.nodes import THRESHOLD

# A day, an hour, a minute, a second, a millisecond and a microsecond.
_DATE_UNITS = (86_400e6, 3_600e6, 60e6, 1e6, 1e3, 1.0)
# Powers of ten are exact floats up to here, so a whole number scaled by one prints as it was meant.
_POWERS = tuple(10.0**power for power in range(23))


@njit(nogil=True, cache=True)
def short_decimal(below: float, above: float) -> float:
    """The decimal with the fewest digits in the middle half of the gap. Always `below < t <= above`."""
    if np.isinf(above):
        return max(np.floor(below) + 1, np.nextafter(below, above)) if np.isfinite(below) else 0.0
    if np.isinf(below):
        return above
    middle, reach = below / 2 + above / 2, above / 4 - below / 4
    if reach > 0:
        coarsest = int(-np.log10(reach)) - 2
        for digits in range(max(coarsest, -22), min(coarsest + 4, 23)):
            power = _POWERS[abs(digits)]
            rounded = np.rint(middle * power) / power if digits >= 0 else np.rint(middle / power) * power
            if abs(rounded - middle) <= reach and below < rounded < above:
                return rounded + 0.0
    return middle if below < middle else above


@njit(nogil=True, cache=True)
def round_moment(below: float, above: float) -> float:
    """The whole day (failing that, hour, and so on) nearest the middle of the gap. Always `below < t <= above`."""
    for unit in _DATE_UNITS:
        rounded = np.floor((below / 2 + above / 2) / unit + 0.5) * unit
        if below < rounded <= above:
            return rounded
    return above


@njit(nogil=True, cache=True)
def place_thresholds(nodes: np.ndarray, gaps: np.ndarray, is_date: np.ndarray) -> None:
    for index in range(len(nodes)):
        node, below, above = nodes[index], gaps[index, 0], gaps[index, 1]
        if node.kind == THRESHOLD:
            node.threshold = round_moment(below, above) if is_date[node.column] else short_decimal(below, above)
