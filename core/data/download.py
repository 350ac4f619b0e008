"""Tables for download, which a spreadsheet opens as they are."""

import pandas as pd

_FORMULA = r"^(\s*[=+\-@]|[\t\r])"


def _as_text(values: pd.Series) -> pd.Series:
    """Put an apostrophe before text that a spreadsheet would run. Numbers, signed or not, need none."""
    if values.dtype.kind in "biufmM":
        return values
    text = values.astype("str")
    runs = text.str.match(_FORMULA) & ~text.str.fullmatch(r"[+-]?\d*\.?\d+(e[+-]?\d+)?")
    return text.mask(runs, "'" + text)


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs."""
    header = _as_text(pd.Series(frame.columns, dtype=object)).tolist()
    safe = pd.DataFrame({position: _as_text(values) for position, (_, values) in enumerate(frame.items())})
    return safe.to_csv(index=False, header=header, lineterminator="\r\n").encode("utf-8-sig")
