"""Durations and times of day, as numbers."""

import math
import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from engine.data.reading.progress import in_blocks
from engine.data.reading.words import key
from engine.types import Floats, Monitor

_WITH_COLONS = re.compile(
    r"(?:(?P<days>-?\d+) days?,? \+?|(?P<minus>[-−]))?(?P<first>\d+):(?P<second>[0-5]\d)"
    r"(?::(?P<third>[0-5]\d))?(?:[.,](?P<fraction>\d+))? ?(?:(?P<half>[ap])\.?m\.?)?",
    re.ASCII,
)
_AMOUNT = r"(\d+(?:\.\d+)?) ?"
_WITH_UNITS = re.compile(
    rf"(?:pt)?(?:{_AMOUNT}d(?:ays?)?,? ?)?(?:{_AMOUNT}h(?:ours?|rs?)?,? ?)?"
    rf"(?:{_AMOUNT}(?:m(?:in(?:ute)?s?)?,? ?|(?<=h\d\d)$))?(?:{_AMOUNT}s(?:ec(?:ond)?s?)?)?",
    re.ASCII,
)
_UNIT_SECONDS = (86_400, 3_600, 60, 1)
_LONGEST = 60


class _Time(NamedTuple):
    """Seconds under the two readings of 12:30. They are equal where the text leaves no doubt."""

    hours_first: float
    minutes_first: float


_NO_TIME = _Time(math.nan, math.nan)


def _read_time(text: str) -> _Time:
    if len(text) > _LONGEST:
        return _NO_TIME
    text = key(text)
    if parts := _WITH_COLONS.fullmatch(text):
        return _from_colons(parts)
    if (parts := _WITH_UNITS.fullmatch(text)) and any(parts.groups()):
        amounts = zip(parts.groups("0"), _UNIT_SECONDS, strict=True)
        seconds = sum(float(amount) * unit for amount, unit in amounts)
        return _Time(seconds, seconds)
    return _NO_TIME


def _from_colons(parts: re.Match[str]) -> _Time:
    first, fraction = int(parts["first"]), float(f"0.{parts['fraction'] or 0}")
    if parts["half"]:
        if first > 12:
            return _NO_TIME
        first = first % 12 + 12 * (parts["half"] == "p")
    leading, sign = 60 * first + int(parts["second"]), -1 if parts["minus"] else 1
    hours_first = sign * (60 * leading + int(parts["third"] or 0) + fraction)
    hours_first += _UNIT_SECONDS[0] * int(parts["days"] or 0)
    minutes_first = sign * (leading + fraction)
    if parts["third"] or parts["half"] or parts["days"]:
        return _Time(hours_first, hours_first)
    return _Time(minutes_first if parts["fraction"] else hours_first, minutes_first)


def is_time(text: str) -> bool:
    return not math.isnan(_read_time(text).hours_first)


def read_times(texts: Sequence[str], monitor: Monitor) -> tuple[Floats, str]:
    """A number for each text, or NaN, and the unit that the numbers are counted in."""
    times = map(_read_time, chain.from_iterable(in_blocks(texts, monitor)))
    hours_first, minutes_first = np.array(list(times)).T
    readable = ~np.isnan(hours_first)
    has_two_parts = np.abs(hours_first - minutes_first) > 0
    if has_two_parts.any() and (has_two_parts | (hours_first == 0))[readable].all():
        # This is right whether the parts are hours and minutes, or minutes and seconds.
        return minutes_first, "the unit that follows the colon, so 2:30 is 150"
    # Beside 1:02:10, 59:30 is minutes and seconds, and beside 14:29:55, 14:30 is not.
    return min(minutes_first, hours_first, key=lambda s: float(np.ptp(s[readable]))), "seconds"
