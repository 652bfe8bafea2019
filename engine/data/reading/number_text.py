"""Numbers as people write them: either decimal mark, grouped digits, signs and units."""

import math
import re
import unicodedata
from typing import NamedTuple

from engine.data.reading.words import tidy

_CURRENCY = (
    r"(?:[A-Z]{1,2})?[$€£¥₹₩₽₺₪฿₫₴₦₱¢]"
    r"|EUR|USD|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Rs\.?"
)
_IS_CURRENCY = re.compile(_CURRENCY)
_NO_MONEY = re.compile(rf"({_CURRENCY}) ?-|- ?({_CURRENCY})")  # zero, in accounting formats
_NO_PENCE = re.compile(r"(?<=\d)([.,])[-—]{1,2}(?!\d)")  # 12,- is twelve, not minus twelve
_DRESSED = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<currency>{_CURRENCY})? ?(?P<inner>[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?(?:[eE][-+]?\d+)?)(?P<after>[-)]?) ?"
    rf"(?P<unit>{_CURRENCY}|[%‰]|°[CF]?|[^\W\d_]{{1,12}}[23]?(?:/[^\W\d_]{{1,6}}[23]?)?\.?)?"
)
_PLAIN = re.compile(r"-?\d+(?:([.,])(?:\d\d?|\d{4,}))?", re.ASCII)
_TYPOGRAPHY = str.maketrans("−–‐’", "---'")
_SUPERSCRIPT_POWER = re.compile(r"\d[⁰¹²³⁴-⁹⁻½¼¾]")
_LONGEST = 400


def _grammar(mark: str, other: str) -> re.Pattern[str]:
    point = re.escape(mark)
    # Groups of three, or India's groups of two before the last three.
    grouped = rf"[1-9]\d{{0,2}}([{other}' ])(?:\d{{3}}\1)*\d{{3}}|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    if mark == ",":
        grouped = grouped.partition("|")[0]
    return re.compile(rf"\d*{point}?\d*(?:[eE][-+]?\d+)?|(?:{grouped})(?:{point}\d*)?")


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_PLAIN = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}


class Number(NamedTuple):
    """One cell's value under each decimal mark; NaN where it cannot be read so."""

    with_point: float
    with_comma: float
    unit: str = ""


_NO_NUMBER = Number(math.nan, math.nan)


def read_number(text: str) -> Number:
    if len(text) > _LONGEST:
        return _NO_NUMBER
    if plain := _PLAIN.fullmatch(text):
        value = float(text.replace(",", "."))
        return Number(
            math.nan if plain[1] == "," else value, math.nan if plain[1] == "." else value
        )
    if _SUPERSCRIPT_POWER.search(text):  # normalising would turn 10² into 102
        return _NO_NUMBER
    text = unicodedata.normalize("NFKC", tidy(text)).translate(_TYPOGRAPHY).removeprefix("'")
    if text.startswith('="') and text.endswith('"'):  # keeps a spreadsheet from reformatting it
        text = text[2:-1]
    text = _NO_PENCE.sub(r"\g<1>00", text)
    if zero := _NO_MONEY.fullmatch(text):
        return Number(0.0, 0.0, zero[1] or zero[2])
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()
    parts = _DRESSED.fullmatch(text)
    if parts is None:
        return _NO_NUMBER
    signs = parts["sign"] + parts["inner"] + parts["after"]
    if signs not in ("", "+", "-", "()"):
        return _NO_NUMBER
    sign = -1.0 if signs in ("-", "()") else 1.0
    digits = parts["digits"]
    with_point, with_comma = (
        sign * float(digits.translate(_TO_PLAIN[mark])) if grammar.fullmatch(digits) else math.nan
        for mark, grammar in _GRAMMARS.items()
    )
    return Number(with_point, with_comma, (parts["currency"] or "") + (parts["unit"] or ""))


def is_number(text: str) -> bool:
    number = read_number(text)
    return math.isfinite(number.with_point) or math.isfinite(number.with_comma)


def is_currency(unit: str) -> bool:
    return _IS_CURRENCY.fullmatch(unit) is not None
