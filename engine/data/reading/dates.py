"""Dates as days since 1970, read the same way in every locale and time zone."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from engine.data.reading.months import month_number
from engine.data.reading.options import DateOrder
from engine.data.reading.progress import in_blocks, stage
from engine.data.reading.words import key
from engine.types import Floats, Indices, Monitor

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_ISO_FORM = re.compile(r"9999-99-99(?:[T ]99:99(?::99(?:\.9{1,6})?)?)?")
_TO_NINES = str.maketrans("012345678", "9" * 9)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_PART = r"(\d{1,4}|[a-zà-ÿа-я]{3,10})(?:st|nd|rd|th|er)?"
_GAP = r"(?:\.?-|/|[.,] ?| de | )"
_DATE = re.compile(
    rf"{_WEEKDAY}{_PART}({_GAP}){_PART}(?:{_GAP}(\d{{1,4}}))?"
    r"(?:(?:,? |t)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?(?:z|utc|gmt)?)?",
    re.ASCII,
)
_EPOCH = datetime(1970, 1, 1)
_DAY = 86_400
_LONGEST = 60
_FIRST_YEAR = 1950  # of the hundred that two digits stand for, unless another suits the column
_FULL_YEAR = re.compile(r"[^:]*\d{4}")


def read_date(text: str, order: DateOrder, first_year: int = _FIRST_YEAR) -> float:
    """NaN if it is no date. `order` matters only where the text leaves it open."""
    if len(text) > _LONGEST:
        return math.nan
    try:
        moment = datetime.fromisoformat(text) if _ISO.match(text) else None
    except ValueError:
        moment = None
    try:
        if moment is None:
            return _read_written(key(text), order, first_year)
        if moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return math.nan
    return (moment - _EPOCH).total_seconds() / _DAY


def _read_written(text: str, order: DateOrder, first_year: int) -> float:
    parts = _DATE.fullmatch(text)
    if parts is None:
        return math.nan
    first, gap, second, third, hour, minute, seconds, half = parts.groups()
    if third is None:  # a month of a year, which 2024.01 and 1 2024 are not
        if gap not in "-/" and (first + second).isdigit():
            return math.nan
        year, month, day = (first, second, "1") if _is_year(first) else (second, first, "1")
        if not _is_year(year) and not (first.isalpha() and "-" in gap):  # Excel writes Jan-25
            return math.nan
    elif _is_year(first) or (order is DateOrder.YEAR_FIRST and len(third) < 4):
        year, month, day = first, second, third
    elif first.isalpha() or (order is DateOrder.MONTH_FIRST and second.isdigit()):
        month, day, year = first, second, third
    else:
        day, month, year = first, second, third
    if len(year) not in (2, 4):
        return math.nan
    full_year = int(year) if len(year) == 4 else first_year + (int(year) - first_year) % 100
    hours = int(hour or 0)
    if half:
        hours = hours % 12 + (12 if half == "pm" else 0)
    month_of_year = month_number(month) or int(month)
    moment = datetime(full_year, month_of_year, int(day), hours, int(minute or 0))
    return ((moment - _EPOCH).total_seconds() + float(seconds or 0)) / _DAY


def _is_year(part: str) -> bool:
    return len(part) == 4 and part.isdigit()


def is_date(text: str) -> bool:
    return not all(math.isnan(read_date(text, order)) for order in DateOrder)


def read_dates(
    texts: Sequence[str], order: DateOrder | None, monitor: Monitor
) -> dict[DateOrder, Floats]:
    """The texts under each order that they could be in. Two readings mean doubt."""

    def under(order: DateOrder, monitor: Monitor) -> Floats:
        blocks = zip(in_blocks(texts, monitor), iso, strict=True)
        read = np.concatenate(
            [
                [read_date(t, order) for t in block] if days is None else days
                for block, days in blocks
            ]
        )
        return read if all(days is not None for days in iso) else _closest(texts, order, read)

    iso = [_read_iso(block) for block in in_blocks(texts, stage(monitor, 0, 0.2))]
    if order is None and all(days is not None for days in iso):
        order = DateOrder.YEAR_FIRST
    if order is not None:
        return {order: under(order, stage(monitor, 0.2, 1))}
    day_first = under(DateOrder.DAY_FIRST, stage(monitor, 0.2, 0.6))
    month_first = under(DateOrder.MONTH_FIRST, stage(monitor, 0.6, 1))
    days_only = (np.isnan(month_first) & ~np.isnan(day_first)).any()
    months_only = (np.isnan(day_first) & ~np.isnan(month_first)).any()
    if months_only and not days_only:
        return {DateOrder.MONTH_FIRST: month_first}
    differing = np.flatnonzero(np.abs(day_first - month_first) > 0).tolist()
    # Nobody puts the month first in 03.04.2025.
    if not months_only and (days_only or all("." in texts[i][:3] for i in differing)):
        return {DateOrder.DAY_FIRST: day_first}
    return {DateOrder.DAY_FIRST: day_first, DateOrder.MONTH_FIRST: month_first}


def _closest(texts: Sequence[str], order: DateOrder, days: Floats) -> Floats:
    """Give two-digit years the centuries with which the dates span the fewest years."""
    known = np.flatnonzero(~np.isnan(days))
    is_short = np.array([not _FULL_YEAR.match(texts[index]) for index in known.tolist()], np.bool_)
    if not is_short.any():
        return days
    years = np.floor(days[known]).astype("datetime64[D]").astype("datetime64[Y]").astype(int) + 1970
    short, full = np.unique(years[is_short]), np.unique(years[~is_short])

    def under(first_year: int, years: Indices) -> Indices:
        return first_year + (years - first_year) % 100

    # Among equal spans, prefer the latest dates that end before 2050.
    first_years = [*range(_FIRST_YEAR, _FIRST_YEAR - 150, -1), *range(_FIRST_YEAR, 2050)]
    best = min(first_years, key=lambda first: int(np.ptp(np.append(under(first, short), full))))
    moved = known[is_short & (under(best, years) != years)]
    days[moved] = [read_date(texts[index], order, best) for index in moved.tolist()]
    return days


def _read_iso(texts: Sequence[str]) -> Floats | None:
    """NumPy reads a block at once, if all of it is like 2025-04-03 or 2025-04-03 14:30:00."""
    forms = set("|".join(texts).translate(_TO_NINES).split("|"))
    if all(map(_ISO_FORM.fullmatch, forms)) and "|" not in "".join(texts):
        with suppress(ValueError):
            return np.array(texts, "datetime64[us]").astype(np.int64) / 1e6 / _DAY
    return None
