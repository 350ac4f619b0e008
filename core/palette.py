"""The colours and shapes of the whole product. Each reads on the light and on the dark theme."""

import colorsys

import numpy as np

# The first seven are close to Okabe and Ito's palette for colour-blind readers.
_CLASS_COLOURS = (
    *("#2f86d6", "#eb9a17", "#10a57b", "#d673ab", "#d9560b", "#6cc3ee", "#c9bd2a"),
    *("#9467bd", "#9c6b4e", "#23767e", "#88b83f", "#b0395b"),
)
_CLASS_SHAPES = ("circle", "triangle-up", "square", "diamond", "cross", "triangle-down", "triangle-left")

RAMP = ("#3d62c2", "#2f9fb3", "#6fbf73", "#e8b62e")
"""For a number, from low to high."""

ACCENT = "#7666ea"
"""The chosen thing: the winner, the present step, the threshold."""
MUTED = "#98a0b3"
ALERT = "#e0485a"
"""Flagged rows and mistakes."""
INK = "currentColor"
"""The theme's text colour."""
TRAINING, TEST = MUTED, ACCENT


def class_colours(count: int) -> list[str]:
    """No two classes share a colour, or a legend would name the wrong one."""
    return [*_CLASS_COLOURS[:count], *map(_further_colour, range(count - len(_CLASS_COLOURS)))]


def _further_colour(turn: int) -> str:
    """Hues a golden angle apart never meet. They are paler or darker than the first colours, in turn."""
    channels = colorsys.hls_to_rgb(turn * 0.381966 % 1, (0.74, 0.33)[turn % 2], (0.7, 0.55, 0.85)[turn % 3])
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def class_shapes(count: int) -> list[str]:
    return [_CLASS_SHAPES[code % len(_CLASS_SHAPES)] for code in range(count)]


def ramp_colours(positions: np.ndarray) -> list[str]:
    """The colours at these positions, from 0 to 1, along `RAMP`."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in RAMP])
    channels = [np.interp(positions, np.linspace(0, 1, len(RAMP)), channel) for channel in stops.T]
    return ["#" + bytes(colour).hex() for colour in np.column_stack(channels).round().astype(int).tolist()]
