"""What sort of file some bytes are, whatever its name says."""

import re
from typing import Literal

from core.errors import InputError

_SAVE_AS = "Save the table as CSV, Excel or Parquet, or paste its cells."
_UNPACK = "Unpack it, and upload the table inside."
_REFUSED = {
    rb"%PDF-": f"This is a PDF, not a table. {_SAVE_AS}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|\0...ftyp(hei|avif)|BM....\0\0\0\0": (
        f"This is a picture, not a table. {_SAVE_AS}"
    ),
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": f"This file is compressed. {_UNPACK}",
    rb"(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*\"[^\"\n]*\"\s*:": f"This is JSON, not a table. {_SAVE_AS}",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)[\s>]": f"This is a web page or XML, not a table. {_SAVE_AS}",
    rb"\{\\rtf": f"This is a rich-text document, not a table. {_SAVE_AS}",
}


def file_format(head: bytes) -> Literal["text", "workbook", "parquet"]:
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    # A text file may well open with a column called PAR1.
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    for signature, refusal in _REFUSED.items():
        if re.match(signature, head, re.DOTALL):
            raise InputError(refusal)
    return "text"
