"""Numbers and lists as the pages say them."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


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


def short(value: float) -> str:
    """As `rounded`, but from a million up as a power of ten, which fits a node: "6.31×10⁹"."""
    if abs(value) < 1e6:
        return rounded(value)
    digits, power = f"{value:.2e}".split("e+")
    return f"{digits}×10{str(int(power)).translate(_RAISED)}"


def share_of(share: float, name: str) -> str:
    """A class's share: "38% died". A name that could run on from the number is quoted: "38% “1”"."""
    return f"{percent(share, 0)} {name if name[:1].isalpha() else f'“{name}”'}"


def exact(value: float) -> str:
    """The shortest text that reads back as the same float."""
    return repr(float(value)).removesuffix(".0")


def moment(microseconds: float) -> str:
    """ISO text, without a time of day where it is midnight."""
    return str(np.datetime_as_string(np.datetime64(int(microseconds), "us"), unit="auto")).replace("T", " ")


def label(value: Any) -> str:
    """A class or level as the user would write it: 1, not 1.0."""
    return exact(value) if isinstance(value, float) else str(value).removesuffix(" 00:00:00")


def width(text: str) -> int:
    """In characters, of which East Asian ones are twice as wide."""
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def elided(text: str, width: int) -> str:
    """Clipped in the middle, since long names often differ only at their ends."""
    return text if len(text) <= width else f"{text[: width // 2]}…{text[width // 2 + 1 - width :]}"


def listing(items: Sequence[str], joiner: str = "and", most: int | None = None) -> str:
    """`listing("abc")` is "a, b and c". Past `most` items, the rest are counted."""
    if most is not None and len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)
