"""Bytes as UTF-8 text."""

import codecs
import re

import chardet

from core import wording
from core.errors import InputError

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "utf-32": "UTF-32",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "cp1257": "Baltic (Windows-1257)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}
# Rare, and easily mistaken for Windows-1252: these are offered, but never guessed.
_GUESSED = [name for name in ENCODINGS if name not in ("cp1257", "mac-roman", "cp850")]

_BLOCK = 2**15
_BLOCKS_SHOWN = 8
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str, list[str]]:
    """The text without a byte-order mark, the encoding that it had, and notes."""
    evidence = _evidence(data)
    if encoding is None:
        guess = chardet.detect(evidence, include_encodings=_GUESSED)["encoding"] if evidence else "utf-8"
        encoding = guess or "cp1252"
    try:
        encoding = codecs.lookup(encoding).name
        text = data if encoding == "utf-8" and not evidence else data.decode(encoding, "replace").encode()
    except LookupError as problem:
        raise InputError(f"There is no encoding “{encoding}”. Choose one on the Data page.") from problem
    head = text[:_BLOCK].replace(b"\0", b"")
    if len(head) - len(head.translate(None, _CONTROLS)) > max(2, len(head) / 20):
        raise InputError("This file is not text, an Excel workbook or Parquet. Save the table as CSV and try again.")
    notes = []
    if not encoding.startswith("utf") and evidence:
        example = wording.clipped(evidence.decode(encoding, "replace").partition("\n")[0], 40)
        notes.append(
            f"Read the text as {ENCODINGS.get(encoding, encoding)}. If “{example}” looks wrong, change the encoding."
        )
    if evidence and (lost := text.count(_REPLACEMENT.encode())):
        notes.append(
            f"Could not read {wording.count(lost, 'character')}, shown as {_REPLACEMENT}. Try another encoding."
        )
    # Fixed-width exports pad with NUL, and DOS closes a file with Ctrl-Z.
    return text.removeprefix(codecs.BOM_UTF8).replace(b"\0", b"").removesuffix(b"\x1a"), encoding, notes


def _evidence(data: bytes) -> bytes:
    """What tells encodings apart: the cells that are not ASCII, from all over the file. Digits only mislead."""
    head = data[:4096]
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or head.count(0) > len(head) / 4:
        return head
    if data.isascii():
        return b""
    starts = [start for start in range(0, len(data), _BLOCK) if not data[start : start + _BLOCK].isascii()]
    cells: dict[bytes, None] = {}
    for start in starts[:: len(starts) // _BLOCKS_SHOWN + 1]:
        margin = min(start, 256)
        pieces = re.split(rb'[\x00-\x1f",;]+', data[start - margin : start + _BLOCK + 256])
        whole = pieces[bool(margin) : -1 if start + _BLOCK + 256 < len(data) else None]
        cells |= dict.fromkeys([cell for cell in whole if not cell.isascii()])
    if not cells:
        # Only cells too long for a block: show the first of them from its first such character.
        start = starts[0] + re.search(rb"[\x80-\xff]", data[starts[0] :]).start()  # type: ignore[union-attr]
        return data[start : start + _BLOCK]
    return b"".join(cell + b"\n" for cell in cells)
