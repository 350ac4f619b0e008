"""Numbers and lists as the pages say them."""

from collections.abc import Sequence
from typing import Any

import numpy as np


def count(amount: float, noun: str, plural: str | None = None) -> str:
    """`count(1200, "row")` is "1,200 rows"."""
    return f"{amount:,.0f} {noun if round(amount) == 1 else plural or noun + 's'}"


def percent(share: float, digits: int = 1) -> str:
    """Never 0% or 100% for a share that is neither."""
    unit = 10.0**-digits
    if 0 < share * 100 < unit / 2:
        return f"<{unit:g}%"
    return f">{100 - unit:g}%" if 100 - unit / 2 <= share * 100 < 100 else f"{share:.{digits}%}"


def rounded(value: float) -> str:
    """A measurement, to about four digits."""
    if value and not 1e-3 <= abs(value) < 1e12:
        return f"{value:.3g}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0.0:.4g}"


def exact(value: float) -> str:
    """The shortest text that reads back as the same float."""
    return repr(float(value)).removesuffix(".0")


def moment(microseconds: float) -> str:
    """ISO text, without a time of day where it is midnight."""
    return str(np.datetime_as_string(np.datetime64(int(microseconds), "us"), unit="auto")).replace("T", " ")


def label(value: Any) -> str:
    """A class or level as the user would write it: 1, not 1.0."""
    return exact(value) if isinstance(value, float) else str(value).removesuffix(" 00:00:00")


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def listing(items: Sequence[str], joiner: str = "and", most: int | None = None) -> str:
    """`listing("abc")` is "a, b and c". Past `most` items, the rest are counted."""
    if most is not None and len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)
