"""From a file's bytes to a table."""

import io
from pathlib import Path

import pandas as pd

from core.data.table import ReadOptions, Table
from core.errors import InputError


def read_table(source: str | Path | bytes, options: ReadOptions = ReadOptions()) -> Table:  # noqa: B008
    data = source if isinstance(source, bytes) else Path(source).read_bytes()
    try:
        frame = pd.read_csv(io.BytesIO(data), sep=options.separator, engine="python", dtype=None)
    except Exception as error:
        raise InputError("This file is not a table. Save it as CSV and try again.") from error
    frame = frame.astype({name: "str" for name in frame if frame[name].dtype == bool})
    frame.attrs["spellings"] = {}
    return Table.from_frame(frame)
