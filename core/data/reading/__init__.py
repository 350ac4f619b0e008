"""From a file's bytes to a table: cells first, then where the table lies among them, then what each column means."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from core.data.limits import check_bytes
from core.data.reading.body import Body, find_body
from core.data.reading.cells import Choice
from core.data.reading.columns import read_columns
from core.data.reading.delimited import read_delimited
from core.data.reading.formats import file_format
from core.data.reading.large import read_large
from core.data.reading.parquet import read_parquet
from core.data.reading.remarks import as_notes
from core.data.reading.workbook import read_workbook
from core.data.table import ReadOptions, Spellings, Table
from core.errors import InputError

_FIND_IT_OUT = ReadOptions()
_LARGE = 2**23


def read_table(source: str | Path | bytes, options: ReadOptions = _FIND_IT_OUT) -> Table:
    """Read delimited text, an Excel workbook or a Parquet file, given its path or its content."""
    body = _read_body(np.frombuffer(source, np.uint8) if isinstance(source, bytes) else _content(Path(source)), options)
    readings, read_as = read_columns(body.columns, body.read_as)
    frame = pd.DataFrame({name: reading.values for name, reading in readings.items()}, copy=False)
    pa.default_memory_pool().release_unused()
    table = Table.from_frame(frame, {name: reading.level_sizes for name, reading in readings.items()})
    frame.attrs["spellings"] = Spellings({name: read.spellings for name, read in readings.items() if read.spellings})
    asked = {
        question: choice
        for choice in get_args(Choice)
        for question in as_notes(
            {name: [read.question] for name, read in readings.items() if read.question and read.open_choice == choice},
            "?",
        )
    }
    undated = {
        name: "dates whose day and month are not settled"
        for name, read in readings.items()
        if read.open_choice == "day_first"
    }
    return replace(
        table,
        notes=[*asked, *body.notes, *as_notes({name: read.remarks for name, read in readings.items()})],
        features=[name for name in table.features if name not in undated],
        left_out=table.left_out | undated,
        questions=list(asked),
        asked_about=list(asked.values()),
        read_as=read_as,
        sheets=body.sheets,
        merged=[name for name, reading in readings.items() if reading.merged],
    )


def _content(path: Path) -> np.ndarray:
    try:
        large = path.stat().st_size >= _LARGE
        return np.asarray(np.memmap(path, np.uint8, "r")) if large else np.frombuffer(path.read_bytes(), np.uint8)
    except OSError as problem:
        raise InputError(f"“{path}” cannot be opened ({problem.strerror}). Check the path.") from problem


def _read_body(content: np.ndarray, options: ReadOptions) -> Body:
    check_bytes(len(content))
    kind = file_format(content[:1024].tobytes())
    if kind == "text" and len(content) >= _LARGE and (body := read_large(content, options)):
        return body
    data = content.base if isinstance(content.base, bytes) else content.tobytes()
    del content
    if kind == "parquet":
        return read_parquet(data, options)
    return find_body(read_workbook(data, options) if kind == "workbook" else read_delimited(data, options))
