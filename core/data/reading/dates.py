"""Dates in their usual spellings."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading.cells import Distinct, Reading, flags, matches
from core.data.reading.remarks import Remark

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[0-9]{4}|[0-9]{2})"
_TIME = (
    r"(?:(?:t|,? +| at )(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?P<fraction>\.[0-9]+)?)?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?(?:(?P<zone>[-+][0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)?"
)
# Python's and Arrow's regular expressions both read these. Only the first can be read two ways.
_SPELLINGS = [
    rf"^{_WEEKDAY}{date}{_TIME}$"
    for date in (
        rf"(?P<day>[0-9]{{1,2}})(?:[-/]|\. ?)(?P<month>[0-9]{{1,2}})(?:[-/]|\. ?){_YEAR}",
        r"(?P<year>[0-9]{4})[-/.年](?P<month>[0-9]{1,2})[-/.月](?P<day>[0-9]{1,2})日?",
        rf"{_DAY}\.?[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
        rf"{_NAME}[-/ ]{_DAY}(?:, ?|[-/ ]){_YEAR}",
        rf"{_NAME},?[-/ ](?P<year>[0-9]{{4}})",
        r"(?P<year>(?:19|20)[0-9]{2})[-/](?P<month>0[1-9]|1[0-2])",
        r"(?P<month>0?[1-9]|1[0-2])/(?P<year>(?:19|20)[0-9]{2})",
    )
]
_ANY_SPELLING = re.compile(re.sub(r"\?P<\w+>", "?:", "|".join(_SPELLINGS)))
_VERSION = r"^(\d\.\d\d?|\d\d\.\d)\.\d\d$"
_FIRST_OLD_YEAR = 40
_FIELDS = ("year", "month", "day", "hour", "minute", "second", "fraction", "zone", "zone_minute")


def looks_like_date(text: str) -> bool:
    return bool(_ANY_SPELLING.match(text.lower()))


class _Parts(NamedTuple):
    """For each distinct text. Day and month are as if the day came first."""

    found: np.ndarray
    swappable: np.ndarray
    year: np.ndarray
    month: np.ndarray
    day: np.ndarray
    microseconds: np.ndarray
    """Since midnight, in UTC where the text names a zone; NaN for an impossible time."""
    zoned: np.ndarray


def _take_apart(texts: pa.Array) -> _Parts:
    value = {name: np.zeros(len(texts)) for name in _FIELDS}
    value["day"] += 1
    spelt = np.full(len(texts), -1)
    for number, spelling in enumerate(_SPELLINGS):
        if not (here := (spelt < 0) & matches(texts, spelling)).any():
            continue
        spelt[here] = number
        found = pc.extract_regex(texts.filter(here), spelling)
        part = dict(zip(found.type.names, found.flatten(), strict=True))
        for name in value.keys() & part.keys():
            value[name][here] = pc.if_else(pc.equal(part[name], ""), "0", part[name]).cast(pa.float64()).to_numpy()
        if "name" in part:
            value["month"][here] = pc.index_in(part["name"], pa.array(_MONTHS)).to_numpy() + 1
        hour = value["hour"][here]
        twelve_hour = hour % 12 + 12 * flags(pc.equal(part["half"], "pm"))
        value["hour"][here] = np.where(flags(pc.equal(part["half"], "")), hour, twelve_hour)
    offset = value["zone"] * 60 + np.copysign(value["zone_minute"], value["zone"])
    seconds = (value["hour"] * 60 + value["minute"] - offset) * 60 + value["second"]
    possible = (value["hour"] <= 24) & (value["minute"] < 60) & (value["second"] <= 60)
    microseconds = np.where(possible, seconds * 1e6 + np.round(value["fraction"] * 1e6), np.nan)
    found = (spelt >= 0) & ~matches(texts, _VERSION)
    year, month, day = (value[name].astype(np.int64) for name in _FIELDS[:3])
    return _Parts(found, found & (spelt == 0), year, month, day, microseconds, offset != 0)


def _moments(parts: _Parts, year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    """NaT for a day that no calendar has."""
    year = np.where(year < 100, year + np.where(year < _FIRST_OLD_YEAR, 2000, 1900), year)
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1)
    real = parts.found & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    moments = days + np.nan_to_num(parts.microseconds).astype("timedelta64[us]")
    return np.where(real & ~np.isnan(parts.microseconds), moments, np.datetime64("NaT", "us"))


def read_dates(distinct: Distinct, day_first: bool | None, forced: bool) -> Reading | None:
    """None if these are no dates. A reading without values asks whether the day or the month comes first."""
    parts = _take_apart(distinct.plain)
    if not forced and not distinct.strays_are_few(parts.found):
        return None
    swap = parts.swappable
    by_day = _moments(parts, parts.year, parts.month, parts.day)
    by_month = _moments(
        parts, parts.year, np.where(swap, parts.day, parts.month), np.where(swap, parts.month, parts.day)
    )
    differing = swap & (by_day != by_month) & ~(np.isnat(by_day) & np.isnat(by_month))
    reading, moments = Reading(None), by_day
    if _year_comes_first(parts):
        moments = _moments(parts, parts.day, parts.month, parts.year)
        reading.remarks.append(Remark("Read dates as year, month, day"))
    elif differing.any():
        proved = _proved_order(distinct, by_day, by_month)
        if proved is not None:
            day_first = reading.shows["day_first"] = proved
        elif day_first is None:
            day_first = _likely_order(distinct, parts, differing)
        if day_first is None:
            advice = f"Until you choose, dates such as “{distinct.first(differing)}” stay text."
            question = Remark("Does the day or the month come first", advice=advice)
            return Reading(None, open_choice="day_first", question=question)
        moments = by_day if day_first else by_month
        reading.remarks.append(Remark(f"Read dates with the {'day' if day_first else 'month'} first"))
    parsed = ~np.isnat(moments)
    if not forced and not distinct.strays_are_few(parsed) and not differing.any():
        return None
    if (short := parsed & (parts.year < 100)).any():
        span = f"{1900 + _FIRST_OLD_YEAR} to {1999 + _FIRST_OLD_YEAR}"
        reading.remarks.append(Remark(f"Read two-digit years as {span}", distinct.cells(short)))
    if (zoned := parsed & parts.zoned).any():
        reading.remarks.append(Remark("Changed times with a time zone to UTC", distinct.cells(zoned)))
    reading.remarks += distinct.blanking(parsed, "date")
    reading.values = moments[distinct.places]
    return reading


def _proved_order(distinct: Distinct, by_day: np.ndarray, by_month: np.ndarray) -> bool | None:
    """A 13 or more can only be a day. A rare one in the other place is a slip, and many are a real conflict."""
    for_day = distinct.cells(~np.isnat(by_day) & np.isnat(by_month))
    for_month = distinct.cells(np.isnat(by_day) & ~np.isnat(by_month))
    return for_day > for_month if max(for_day, for_month) > 20 * min(for_day, for_month) else None


def _likely_order(distinct: Distinct, parts: _Parts, differing: np.ndarray) -> bool | None:
    """Points put the day first wherever they are used, and a monthly series is not twelve days of each January."""
    swap = parts.swappable
    if matches(distinct.plain, r"^\d+\.")[differing].all():
        return True
    if len(np.unique(parts.year[swap])) > 1:
        for day_first, day, month in ((True, parts.day, parts.month), (False, parts.month, parts.day)):
            if (day[swap] == 1).all() and set(month[swap]) == set(range(1, 13)):
                return day_first
    return None


def _year_comes_first(parts: _Parts) -> bool:
    """In 24-01-15, the end that takes a few neighbouring values is the year, and the end that takes many is the day."""
    swap = parts.swappable
    if not swap.any() or (swap != parts.found).any() or parts.month[swap].max() > 12:
        return False
    first, last = np.unique(parts.day[swap]), np.unique(parts.year[swap])
    if last[0] < 1 or last[-1] > 31:
        return False
    return bool(first[0] > 31 or (len(last) > 12 and first[0] > 12 and first[-1] - first[0] < 8 and first[-1] < 28))


def from_day_numbers(numbers: np.ndarray, anywhere: bool) -> Reading | None:
    """Dates from 20240131 or from Excel's 45322. Unless `anywhere`, only day numbers of about our own time count."""
    known = ~np.isnan(numbers)
    if not known.any():
        return None
    low, high = numbers[known].min(), numbers[known].max()
    if low >= 1900_01_01 and high <= 2100_12_31 and not (numbers[known] % 1).any():
        digits = np.nan_to_num(numbers).astype(np.int64)
        parts = _Parts(known, known, digits // 10_000, digits // 100 % 100, digits % 100, np.zeros(len(known)), known)
        moments = _moments(parts, parts.year, parts.month, parts.day)
        remark = Remark("Read numbers such as 20240131 as dates", int(known.sum()))
        return None if np.isnat(moments[known]).any() else Reading(moments, [remark])
    if (low > 60 and high < 100_000) if anywhere else (low > 30_000 and high < 55_000):
        moments = np.datetime64("1899-12-30", "us") + np.round(numbers * 86_400).astype("timedelta64[s]")
        return Reading(moments, [Remark("Read a spreadsheet's day numbers as dates", int(known.sum()))])
    return None
