"""Column names that are filled, tidy and distinct."""

import re
import unicodedata
from collections.abc import Sequence

from core.data.reading.remarks import quoted


def unique_names(written: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names, and notes on those that had to be made up."""
    tidy = [re.sub(r"\s*[\r\n]\s*", " ", unicodedata.normalize("NFC", name)).strip() for name in written]
    reserved = set(tidy)
    names: dict[str, None] = {}
    invented: list[str] = []
    numbered: list[str] = []
    for position, given in enumerate(tidy, 1):
        name = stem = given or f"unnamed {position}"
        copy = 1
        while name in names or (name != given and name in reserved):
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
        if name != given:
            (numbered if given else invented).append(name)
    notes = [f"Named {quoted(invented)}, where the header is blank."] if invented else []
    return list(names), notes + ([f"Numbered repeated column names: {quoted(numbered)}."] if numbered else [])
