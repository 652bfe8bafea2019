"""Numbers and dates as people type them."""

import math
import re
import unicodedata

from engine.data.dates import date_text
from engine.data.reading.dates import read_dates
from engine.data.reading.progress import unwatched
from engine.data.reading.words import quoted
from engine.errors import InputError


def typed_number(text: str) -> float:
    """A number typed into a field, with a decimal point or a decimal comma."""
    if re.search(r"[\d.][,;]\s+[\d.]|\d\s+(?!\d{3}(?!\d))[\d.]", text):
        raise InputError(f"“{text}” is more than one number.", "Type one number in each place.")
    plain = unicodedata.normalize("NFKC", "".join(text.split()).replace("×10", "e"))
    plain = plain.replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        raise InputError(
            f"“{text}” could hold a decimal comma or a thousands separator.",
            f"Type {plain.replace(',', '.')} or {plain.replace(',', '')}.",
        )
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", plain)
    try:
        value = float(plain.replace(",", "" if grouped else "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"“{text}” is not a number.", "Type one such as 0.25 or 1e-3.")
    return value


def typed_date(text: str) -> float:
    readings = {float(days[0]) for days in read_dates([text.strip()], None, unwatched).values()}
    if any(map(math.isnan, readings)):
        raise InputError(f"{quoted(text)} is not a date.", "Type one such as 2025-04-13.")
    if len(readings) > 1:
        raise InputError(
            f"{quoted(text)} could have the day or the month first.",
            f"Type {' or '.join(map(date_text, sorted(readings)))}.",
        )
    return readings.pop()
