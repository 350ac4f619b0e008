"""Categories: one value for `Rain`, `rain ` and `RAIN`, but two for the codes `a` and `A`."""

import re
import unicodedata
from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.blanks import BLANK_WORDS, NEVER_VALUES
from core.data.reading.cells import Distinct, Reading, flags
from core.data.reading.remarks import Remark, blanks_remark, quoted

_NEVER_VALUES = pa.array(sorted(NEVER_VALUES))
_DOUBTFUL = pa.array(sorted(word for word in BLANK_WORDS if word.lower() in ("na", "n/a", "nan", "null")))
_ANSWERS = ({"y", "n"}, {"m", "f"}, {"t", "f"})
_MERGES_NAMED = 12
_MOST_LEVELS_AMONG_NAMES = 1_000


def _column(distinct: Distinct, values: pa.Array) -> pd.api.extensions.ExtensionArray:
    """The column with `values` in place of its distinct texts."""
    unchanged = values.fill_null("").equals(distinct.written) and distinct.cells(~flags(values.is_valid())) == (
        distinct.column.null_count
    )
    cells = distinct.column if unchanged else values.cast(pa.large_string()).take(distinct.places)
    return pd.array(cells.cast(pa.large_string()), dtype="str")


def as_written(distinct: Distinct) -> Reading:
    return Reading(_column(distinct, pc.if_else(pc.equal(distinct.trimmed, ""), None, distinct.written)))


def read_text(distinct: Distinct, merge: bool) -> Reading:
    reading = Reading(None)
    empty = flags(pc.equal(distinct.trimmed, ""))
    blank = flags(pc.is_in(distinct.trimmed, _NEVER_VALUES))
    if (marks := blank & ~empty).any():
        reading.remarks.append(blanks_remark(distinct.texts(marks), distinct.cells(marks)))
    if (padded := ~blank & flags(pc.not_equal(distinct.trimmed, distinct.written))).any():
        reading.remarks.append(Remark("Trimmed spaces around values", distinct.cells(padded)))
    if (doubtful := flags(pc.is_in(distinct.trimmed, _DOUBTFUL))).any():
        what = f"Kept {quoted(distinct.texts(doubtful))} as a value of its own, not as a blank,"
        reading.remarks.append(Remark(what, distinct.cells(doubtful)))
    values = pc.if_else(blank, None, distinct.trimmed)
    # In a column of names or keys, two that differ only in case are two things.
    if merge and len(values) <= max(_MOST_LEVELS_AMONG_NAMES, len(distinct.column) / 2):
        values = _merge(distinct, values, reading)
    changed = pc.not_equal(values.fill_null(""), distinct.written)
    before, after = distinct.written.filter(changed).to_pylist(), values.filter(changed).to_pylist()
    reading.spellings = dict(zip(before, after, strict=True))
    reading.values = _column(distinct, values)
    if not any(after):
        reading.level_sizes = distinct.counts[~blank]
    return reading


def _merge(distinct: Distinct, values: pa.Array, reading: Reading) -> pa.Array:
    """Each value as the commonest of its spellings."""
    keys = pc.binary_join(pc.utf8_split_whitespace(distinct.plain), " ")
    if flags(pc.ends_with(keys, ".")).any():
        keys = pc.replace_substring_regex(keys, r"(\pL\pL)\.$", r"\1")
    codes = keys.dictionary_encode().indices.to_numpy()
    looked_at = flags(values.is_valid()) & ((np.bincount(codes)[codes] > 1) | ~distinct.is_ascii)
    if not looked_at.any():
        return values
    texts = values.filter(looked_at).to_pylist()
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for key, text, count in zip(keys.filter(looked_at).to_pylist(), texts, distinct.counts[looked_at], strict=True):
        groups[key][text] += int(count)
    filled = keys.filter(values.is_valid())
    are_answers = any(pc.all(pc.is_in(filled, pa.array(pair))).as_py() for pair in _ANSWERS)
    becomes: dict[str, str] = {}
    merges, apart = [], []
    for key, spellings in sorted(groups.items()):
        alike: dict[str, Counter[str]] = defaultdict(Counter)
        case_matters = not are_answers and _is_code(key)
        for text, count in spellings.items():
            alike[unicodedata.normalize("NFKC", text) if case_matters else key][text] = count
        if len(alike) > 1:
            apart.append(quoted(sorted(alike)))
        for same in alike.values():
            usual = unicodedata.normalize(
                "NFC", min(same, key=lambda text: (-same[text], text.isupper(), len(text), text))
            )
            becomes |= dict.fromkeys(same, usual)
            if len(same) > 1:
                merges.append(Remark(_merging(sorted(same.keys() - {usual}), usual), same.total() - same[usual]))
    reading.merged = bool(merges)
    reading.remarks += merges[:_MERGES_NAMED]
    if rest := merges[_MERGES_NAMED:]:
        what = f"Merged the spellings of {len(rest):,} more values"
        reading.remarks.append(Remark(what, sum(merge.cells for merge in rest)))
    if apart:
        reading.remarks.append(Remark(f"Kept {apart[0]} apart", advice="In short codes, capitals can matter."))
    return pc.replace_with_mask(values, pa.array(looked_at), pa.array([becomes[text] for text in texts], pa.string()))


def _merging(others: list[str], usual: str) -> str:
    if all(unicodedata.normalize("NFC", text).split() == usual.split() for text in others):
        return f"Merged spellings of {quoted([usual])} that differ only in spaces or Unicode form"
    return f"Merged {quoted(others)} into {quoted([usual])}"


def _is_code(key: str) -> bool:
    """A single letter, a genotype such as Aa or AaBb, or a unit such as mW."""
    letters = re.sub(r"[\W\d_]", "", key)
    return len(letters) == 1 or bool(re.fullmatch(r"(?:(.)\1)+|[mp](w|b|v|hz|pa|j)|[kg]b", letters))
