"""Users' text, made safe for anything that renders Markdown: labels, captions, alerts, tabs and metrics."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit turns these into emoji, icons, arrows and links after it has read the escapes. A word joiner breaks them.
_REWRITTEN_LATER = re.compile(r":(?=[\w+/-]+:|//)|(?<!\S)[-<>~](?=[-=>]{1,2}(?!\S))|@(?=\w)|www(?=\.)", re.IGNORECASE)


def escape(text: object) -> str:
    unbroken = _REWRITTEN_LATER.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", unbroken)


def bold(text: object) -> str:
    """Escaped and emphasised. Markdown needs a space or punctuation on either side of it."""
    return f"**{escape(text)}**"
