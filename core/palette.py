"""The colours and shapes of the whole product. Each reads on the light and on the dark theme."""

import numpy as np

# The first seven are close to Okabe and Ito's palette for colour-blind readers.
_CLASS_COLOURS = (
    *("#2f86d6", "#eb9a17", "#10a57b", "#d673ab", "#d9560b", "#6cc3ee", "#c9bd2a"),
    *("#9467bd", "#9c6b4e", "#7f8c9b", "#88b83f", "#b0395b"),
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
    return [_CLASS_COLOURS[code % len(_CLASS_COLOURS)] for code in range(count)]


def class_shapes(count: int) -> list[str]:
    return [_CLASS_SHAPES[code % len(_CLASS_SHAPES)] for code in range(count)]


def ramp_colours(positions: np.ndarray) -> list[str]:
    """The colours at these positions, from 0 to 1, along `RAMP`."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in RAMP])
    channels = [np.interp(positions, np.linspace(0, 1, len(RAMP)), channel) for channel in stops.T]
    return ["#" + bytes(colour).hex() for colour in np.column_stack(channels).round().astype(int).tolist()]
