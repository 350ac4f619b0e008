"""The largest tables that Splitscope takes."""

from core.errors import InputError

MAX_BYTES = 200 * 2**20
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_CLASSES = 200


def check_bytes(size: int, what: str = "This file") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{what} holds {-(-size // 2**20):,} MB, and the limit is {MAX_BYTES // 2**20} MB. "
            "Keep fewer rows or columns, and save it again."
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"This table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Keep only the columns you need."
        )
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"This table has at least {rows * columns:,} cells, and the limit is {MAX_CELLS:,}. "
            "Keep fewer rows or columns."
        )
