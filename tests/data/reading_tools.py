"""Short ways to say what a file holds and what should come of it."""

import pandas as pd

from core import read_table
from core.data.table import ReadOptions


def read(text, **options):
    return read_table(text.encode() if isinstance(text, str) else text, ReadOptions(**options))


def contents(table):
    """Each column as a list, with None for a blank and ISO text for a date."""

    def plain(value):
        if isinstance(value, pd.Timestamp):
            return ("date", value.isoformat(" ").removesuffix(" 00:00:00"))
        return None if pd.isna(value) else value

    return {name: [plain(value) for value in values.tolist()] for name, values in table.frame.items()}


def read_column(cells, separator=",", name="v", **options):
    """A table whose column `name` holds these cells."""
    rows = "".join(f'r{number}{separator}"{cell}"\n' for number, cell in enumerate(cells))
    return read(f"key{separator}{name}\n{rows}", **options)


def dates(*texts):
    return [text and ("date", text) for text in texts]


def said(table):
    return " ".join(table.notes)
