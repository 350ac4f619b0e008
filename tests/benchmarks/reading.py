"""Reading a clean CSV file, all checks included, beside plain `pandas.read_csv`."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from core import read_table
from tests.benchmarks import timing

_PEAK = """
import re, sys
from core import read_table
def megabytes(name):
    return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
read_table(b"a,b\\n1,x\\n")
before = megabytes("VmRSS")
read_table(sys.argv[1])
print(megabytes("VmHWM") - before)
"""


def _measurements(rows: int) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    return {f"x{column}": rng.normal(size=rows).round(6) for column in range(20)}


def _survey(rows: int) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    levels = np.array([f"Answer-{number}" for number in range(40)], object)
    return {
        **{f"count{column}": rng.integers(0, 10 ** (column + 1), rows) for column in range(5)},
        **{f"amount{column}": rng.lognormal(4, 1, rows).round(2) for column in range(2)},
        **{f"answer{column}": levels[rng.integers(0, 2 + 5 * column, rows)] for column in range(7)},
    }


def _log(rows: int) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(0)
    return {
        "id": np.arange(rows),
        "user": np.array([f"user {number:x}" for number in rng.permutation(rows)], object),
        "time": np.datetime64("2020-01-01T00:00:00") + rng.integers(0, 10**8, rows),
        **{f"x{column}": rng.normal(size=rows) for column in range(6)},
    }


_TABLES = (
    ("numbers", _measurements, 560_000),
    ("numbers and categories", _survey, 1_080_000),
    ("names, times and numbers", _log, 680_000),
)


def _write(path: Path, columns: dict[str, np.ndarray]) -> Path:
    pa.csv.write_csv(pa.table(columns), path, pa.csv.WriteOptions(quoting_style="none", quoting_header="none"))
    return path


def _race(path: Path) -> list[float]:
    return timing.race(lambda: read_table(path), lambda: pd.read_csv(path))


def _memory(path: Path, megabytes: float) -> str:
    """In a fresh process, on top of what the imports take."""
    if sys.platform != "linux":
        return ""
    peak = float(subprocess.check_output([sys.executable, "-c", _PEAK, path], cwd=Path(__file__).parents[2]))
    return f"; peak memory {peak / megabytes:.1f}× the file"


def results(data: Path | None) -> Iterator[timing.Result]:
    with tempfile.TemporaryDirectory() as folder:
        for name, make, rows in _TABLES:
            tenth = _race(_write(Path(folder, "tenth.csv"), make(rows // 10)))[0]
            path = _write(Path(folder, "whole.csv"), make(rows))
            ours, theirs = _race(path)
            megabytes = path.stat().st_size / 2**20
            note = f"{ours / tenth:.1f}× the time of a tenth of the rows{_memory(path, megabytes)}"
            yield timing.Result(f"Read a {megabytes:.0f} MB CSV of {name}", ours, "pandas.read_csv", theirs, 1, note)
    for path in data.rglob("adult.csv") if data else ():
        ours, theirs = _race(path)
        yield timing.Result("Read adult.csv", ours, "pandas.read_csv", theirs, None)
