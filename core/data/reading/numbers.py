"""Numbers as people write them: 1,234.5, 1.234,5, $12, 45%, (7), 3 kg."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.cells import Distinct, Reading, flags, matches
from core.data.reading.remarks import Remark, comma_remark
from core.data.table import ReadOptions

LARGEST_EXACT = 2**53
"""Up to here, a float holds every whole number."""

_CURRENCY = r"[a-z]{0,2}[$€£¥₹₩₽₺₪₫฿₱₦]|(?:usd|eur|gbp|chf|cad|aud|inr|jpy|cny|sek|nok|dkk|rs\.?|kr\.?) "
_UNIT = r"[%‰$€£¥₹₩₽₺₪₫฿元円]|°[cf]?|[kmcμ]?[gml]|[km]|lbs?|oz|ft|in|h|hrs?|min|m?s|[kmg]b| [a-zμ°][a-złč/23.]{0,11}"
# Python's and Arrow's regular expressions both read this.
_NUMBER = (
    rf"^(?P<open>\(?)(?P<sign>[-+−–]?) ?(?P<currency>{_CURRENCY}|) ?(?P<inner>[-−(]?)"
    r"(?P<digits>[0-9](?:[0-9.,'’ ]*[0-9])?\.?|[.,][0-9]+)(?P<exponent>e[-+]?[0-9]+|)"
    rf"(?P<unit> ?(?:{_UNIT})|)(?P<close>[-)]?)$"
)
_NUMBER_PATTERN = re.compile(_NUMBER)
_WITH_POINT = r"^(\d*|[1-9]\d{0,2}((,\d{3})+|(,\d\d)+,\d{3}|([ '’]\d{3})+))(\.\d*)?$"
_WITH_COMMA = r"^(\d*|[1-9]\d{0,2}((\.\d{3})+|([ '’]\d{3})+))(,\d+)?$"
_MULTIPLIER = re.compile(r"(k|m|mn|bn|mio|thousand|million|billion|lakh|crore|am|pm)\.?")
_MARK_NAMES = {".": "point", ",": "comma"}


def may_be_number(text: str) -> bool:
    return bool(_NUMBER_PATTERN.match(text))


def looks_like_number(text: str) -> bool:
    """Strict about units, since a header may well be "2019 sales"."""
    found = _NUMBER_PATTERN.match(unicodedata.normalize("NFKD", text).lower())
    if not found or re.fullmatch(r" [a-z]{4,}", found["unit"]):
        return False
    return bool(re.match(_WITH_POINT, found["digits"]) or re.match(_WITH_COMMA, found["digits"]))


class _Parts(NamedTuple):
    """For each distinct text."""

    digits: pa.Array
    exponent: pa.Array
    negative: np.ndarray
    with_point: np.ndarray
    """Whether it is a number if the decimal mark is a point."""
    with_comma: np.ndarray
    marked: np.ndarray
    """Whether it holds a point or a comma."""
    unit: str
    has_unit: np.ndarray


def _take_apart(distinct: Distinct) -> _Parts:
    found = pc.extract_regex(distinct.plain, _NUMBER)
    part = {field.name: values.fill_null("") for field, values in zip(found.type, found.flatten(), strict=True)}
    opens = flags(pc.or_(pc.equal(part["open"], "("), pc.equal(part["inner"], "(")))
    valid = flags(found.is_valid()) & (opens == flags(pc.equal(part["close"], ")")))
    signs = pc.binary_join_element_wise(part["sign"], part["inner"], part["close"], "")
    units = pc.binary_join_element_wise(part["currency"], part["unit"], "")
    unit, has_unit, same_unit = _common_unit(distinct, units, valid)
    digits = part["digits"]
    return _Parts(
        digits,
        part["exponent"],
        flags(pc.invert(pc.is_in(signs, pa.array(["", "+"])))),
        same_unit & matches(digits, _WITH_POINT),
        same_unit & matches(digits, _WITH_COMMA),
        matches(digits, "[.,]"),
        unit,
        has_unit,
    )


def _common_unit(distinct: Distinct, units: pa.Array, valid: np.ndarray) -> tuple[str, np.ndarray, np.ndarray]:
    """The column's unit, which texts bear it, and which are on its scale: 5 lb is not 5 kg, nor 5k 5."""
    bare = valid & flags(pc.equal(units, ""))
    if (bare == valid).all():
        return "", np.zeros_like(valid), valid
    singular = pc.replace_substring_regex(pc.replace_substring(units, " ", ""), r"([a-z]{2})s$", r"\1")
    encoded = singular.dictionary_encode()
    codes = encoded.indices.to_numpy()
    commonest = int(np.bincount(codes, distinct.counts * (valid & ~bare)).argmax())
    unit, bearing = encoded.dictionary[commonest].as_py(), valid & (codes == commonest)
    if bare.any() and _MULTIPLIER.fullmatch(re.sub(_CURRENCY, "", unit)):
        return "", np.zeros_like(valid), bare
    return unit, bearing, bare | bearing


def _values(parts: _Parts, by_comma: np.ndarray, parsed: np.ndarray) -> np.ndarray:
    text = pc.replace_substring(parts.digits, ",", "")
    if by_comma.any():
        swapped = pc.replace_substring(pc.replace_substring(parts.digits, ".", ""), ",", ".")
        text = pc.if_else(by_comma, swapped, text)
    text = pc.binary_join_element_wise(pc.replace_substring_regex(text, "[ '’]", ""), parts.exponent, "")
    numbers = pc.if_else(parsed, text, "nan").cast(pa.float64()).to_numpy()
    return np.where(np.isfinite(numbers), np.where(parts.negative, -numbers, numbers), np.nan)


def read_numbers(distinct: Distinct, options: ReadOptions, forced: bool) -> Reading | None:
    """None if these are no numbers, or are codes whose digits must stay as they are."""
    parts = _take_apart(distinct)
    parsed = parts.with_point | parts.with_comma
    if not forced and not distinct.strays_are_few(parsed):
        return None
    reading = Reading(None)
    only_comma = parts.with_comma & ~parts.with_point
    either = parts.with_point & parts.with_comma & parts.marked
    points, commas = distinct.cells(parts.with_point & ~parts.with_comma), distinct.cells(only_comma)
    mark = options.decimal or "."
    if points or commas:
        mark = reading.shows["decimal"] = "," if commas > points else "."
    elif either.any() and options.decimal is None:
        mark, reading.question = _guess_mark(distinct, parts, either, options.separator)
        reading.open_choice = "decimal"
    by_comma = only_comma | (either & (mark == ","))
    numbers = _values(parts, by_comma, parsed)
    parsed &= ~np.isnan(numbers)
    written_whole = not (parts.marked | flags(pc.not_equal(parts.exponent, "")))[parsed].any()
    if not forced and written_whole:
        padded = parsed & matches(distinct.plain, r"^0\d+$")
        if padded.any() or (np.abs(numbers[parsed]) >= LARGEST_EXACT).any():
            return None
    reading.remarks = distinct.blanking(parsed, "number") + _remarks(distinct, parts, by_comma, parsed)
    has_decimals = np.where(by_comma, matches(parts.digits, ","), matches(parts.digits, r"\."))
    whole = parsed.all() and not has_decimals.any() and ((numbers % 1 == 0) & (np.abs(numbers) < LARGEST_EXACT)).all()
    reading.values = (numbers.astype(np.int64) if whole else numbers)[distinct.places]
    return reading


def _guess_mark(
    distinct: Distinct, parts: _Parts, either: np.ndarray, separator: str | None
) -> tuple[str, Remark | None]:
    """The likelier decimal mark where every 1.234 or 1,234 can be read both ways, and a question unless it is plain."""
    example = pc.min(parts.digits.filter(either)).as_py()
    seen = "," if "," in example else "."
    # Decimals of varying length don't all have three digits, and fixed ones leave no number without a mark.
    has_bare = (parts.with_point & ~parts.marked).any()
    grouped = has_bare and (either.sum() >= 5 or (either & matches(parts.digits, "0$")).any())
    if seen == ".":
        mark, plain = ".", separator != ";" and not grouped
    elif separator == ";" and not grouped:
        mark, plain = ",", False
    else:
        mark, plain = ".", bool(grouped or (has_bare and separator == ",") or parts.unit in ("$", "£"))
    advice = f"Until you choose, “{example}” is read as {float(example.replace(seen, '.' if mark == seen else '')):g}."
    question = Remark(f"Is the {_MARK_NAMES[seen]} a decimal mark or a thousands separator", advice=advice)
    return mark, None if plain else question


def _remarks(distinct: Distinct, parts: _Parts, by_comma: np.ndarray, parsed: np.ndarray) -> list[Remark]:
    grouped = np.where(by_comma, matches(parts.digits, "[. '’]"), matches(parts.digits, "[, '’]"))
    done = {
        comma_remark(0).what: by_comma & matches(parts.digits, ","),
        "Dropped thousands separators": grouped,
        f"Dropped “{parts.unit}” and kept the number as written": parts.has_unit,
        "Read brackets or a closing minus as a negative number": parts.negative & matches(distinct.plain, "[-)]$"),
    }
    return [Remark(what, distinct.cells(where & parsed)) for what, where in done.items() if (where & parsed).any()]


def numbers_in(cells: pa.ChunkedArray) -> np.ndarray:
    """The cells as numbers, with NaN for any that is none."""
    reading = read_numbers(Distinct(cells), ReadOptions(), forced=True)
    return np.asarray(reading.values if reading else [], np.float64)
