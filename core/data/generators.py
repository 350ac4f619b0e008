"""Made-up tables whose truth is known. One seed always gives one table."""

import math
from typing import Any

import numpy as np
import pandas as pd

from core.errors import InputError

COMMUTE_COLUMNS = ["day", "weather", "leave"]

# Each value's share of the commutes, and what it adds to the log-odds of being late.
_DAYS = {"Mon": (0.2, 0.9), "Tue": (0.2, 0.1), "Wed": (0.2, 0.0), "Thu": (0.2, 0.2), "Fri": (0.2, -0.9)}
_WEATHER = {"sun": (0.42, -1.0), "cloud": (0.28, -0.5), "rain": (0.24, 1.1), "snow": (0.06, 2.2)}
_HOURS = {6: (0.08, -2.4), 7: (0.25, -1.0), 8: (0.37, 1.0), 9: (0.22, 0.1), 10: (0.08, -1.6)}
_USUAL_LOG_ODDS = -0.3

_HORN_SPREAD = 4.0
_HORN_STEP = 11.0
_SMALLEST_MEAN_HORN = 24.0


def _random(rows: int, seed: int) -> np.random.Generator:
    if rows < 0 or seed < 0:
        raise InputError("The number of rows and the seed must be whole numbers from 0 up.")
    return np.random.default_rng(seed)


def _commute_grid() -> tuple[np.ndarray, np.ndarray]:
    """By day, weather and hour: each combination's share of the log, and its chance of being late."""
    day, weather, hour = (np.array(list(factor.values())) for factor in (_DAYS, _WEATHER, _HOURS))
    shares = day[:, None, None, 0] * weather[:, None, 0] * hour[:, 0]
    log_odds = _USUAL_LOG_ODDS + day[:, None, None, 1] + weather[:, None, 1] + hour[:, 1]
    return shares, 1 / (1 + np.exp(-log_odds))


def commute_table(rows: int, seed: int) -> pd.DataFrame:
    shares, chances = _commute_grid()
    # Two draws a row, so that a longer log begins with the shorter one.
    draws = _random(rows, seed).random((rows, 2))
    combinations = np.minimum(np.searchsorted(shares.cumsum(), draws[:, 0]), shares.size - 1)
    places = np.unravel_index(combinations, shares.shape)
    factors = zip(COMMUTE_COLUMNS, (list(_DAYS), list(_WEATHER), list(_HOURS)), places, strict=True)
    columns = {name: pd.Index(values).take(place) for name, values, place in factors}
    late = draws[:, 1] < chances.ravel()[combinations]
    return pd.DataFrame(columns | {"arrival": pd.Index(["on time", "late"]).take(late.astype(int))})


def commute_log(n: int, seed: int) -> tuple[list[list[Any]], list[str]]:
    """`n` commutes as `[day, weather, leave]`, and whether each was "late" or "on time"."""
    table = commute_table(n, seed)
    rows = zip(*(table[name].tolist() for name in COMMUTE_COLUMNS), strict=True)
    return [list(row) for row in rows], table["arrival"].tolist()


def commute_irreducible_error() -> float:
    shares, chances = _commute_grid()
    return float((shares * np.minimum(chances, 1 - chances)).sum())


def beetle_table(rows: int, species: int, seed: int) -> pd.DataFrame:
    """Pupae whose horns, in whole units, are longer from one species to the next."""
    random = _random(rows, seed)
    kinds = random.integers(species, size=rows)
    horns = np.rint(random.normal(_SMALLEST_MEAN_HORN + _HORN_STEP * kinds, _HORN_SPREAD)).astype(int)
    return pd.DataFrame({"index": np.arange(rows), "hornSize": horns, "speciesID": kinds + 1})


def beetle_irreducible_error(species: int) -> float:
    """The step between species is odd, so rounding moves no horn across the boundary midway between two of them."""
    return math.erfc(_HORN_STEP / 2 / _HORN_SPREAD / math.sqrt(2)) * (species - 1) / species


def shape_table(shape: str, rows: int, noise: float, seed: int) -> pd.DataFrame:
    """Points whose class follows from their place, until a share `noise` of the labels is changed at random."""
    random = _random(rows, seed)
    points, classes = _SHAPES[shape](random, rows)
    count = 3 if shape == "blobs" else 2
    changed = random.random(rows) < noise
    classes = (classes + changed * random.integers(1, count, size=rows)) % count
    return pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "class": pd.Index(list("ABC")).take(classes)})


def _blobs(random: np.random.Generator, rows: int) -> tuple[np.ndarray, np.ndarray]:
    centres = np.array([[-2.0, -1.2], [2.0, -0.8], [0.2, 2.2]])
    points = (centres[random.integers(3, size=rows)] + random.normal(0, 0.9, (rows, 2))).round(3)
    return points, np.square(points[:, None] - centres).sum(axis=2).argmin(axis=1)


def _moons(random: np.random.Generator, rows: int) -> tuple[np.ndarray, np.ndarray]:
    classes = random.integers(2, size=rows)
    # The arcs pass within 0.5 of each other, so bands narrower than that never overlap.
    angles, radii = random.uniform(0, np.pi, rows), random.triangular(0.76, 1, 1.24, rows)
    arc = np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]
    return np.where(classes[:, None], [1, 0.5] - arc, arc).round(3), classes


def _xor(random: np.random.Generator, rows: int) -> tuple[np.ndarray, np.ndarray]:
    points = random.uniform(-1, 1, (rows, 2)).round(3)
    return points, ((points[:, 0] < 0) != (points[:, 1] < 0)).astype(int)


def _diagonal(random: np.random.Generator, rows: int) -> tuple[np.ndarray, np.ndarray]:
    points = random.uniform(-1, 1, (rows, 2)).round(3)
    return points, (points[:, 1] > points[:, 0]).astype(int)


_SHAPES = {"blobs": _blobs, "moons": _moons, "xor": _xor, "diagonal": _diagonal}
