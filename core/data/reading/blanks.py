"""The ways in which people and programs write "nothing here"."""

NEVER_VALUES = frozenset(
    {"", "?", "\\N", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
)
"""Blanks in any column."""

_WORDS = ("na", "n/a", "n.a.", "n.a", "n/d", "nan", "nat", "null", "none", "nil", "missing", "unknown", "<na>")
BLANK_WORDS = frozenset({"NaN", "NaT"} | {form for word in _WORDS for form in (word, word.upper(), word.title())})
"""Blanks among numbers and dates, but among words they may be values: no patrons, North America."""

BLANK_MARKS = NEVER_VALUES | BLANK_WORDS | {"-", "--", "---", "–", "—", ".", "..", "...", "…", "??", "*"}
