"""Numbers as people write them: either decimal mark, grouped digits, signs and units."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from engine.data.reading.progress import in_blocks
from engine.data.reading.words import tidy
from engine.types import Floats, Indices, Mask, Monitor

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


def under_both_marks(texts: Iterable[str]) -> "Numbers":
    with_point, with_comma = np.array([read_number(t)[:2] for t in set(texts)]).reshape(-1, 2).T
    return Numbers(with_point, with_comma)


@dataclass(frozen=True, eq=False, slots=True)
class Numbers:
    """A column's distinct texts under each decimal mark."""

    with_point: Floats
    with_comma: Floats
    needs_unit: bool = False  # so a bare number in the column cannot be trusted
    is_money: bool = False

    @property
    def either(self) -> Floats:
        return np.where(np.isnan(self.with_point), self.with_comma, self.with_point)

    @property
    def doubtful(self) -> Mask:
        """Texts such as 1,234, which both marks can read."""
        return np.abs(self.with_point - self.with_comma) > 0

    @property
    def proven_marks(self) -> set[str]:
        """The marks that some text cannot be read without."""
        no_point, no_comma = np.isnan(self.with_point), np.isnan(self.with_comma)
        proofs = {".": no_comma & ~no_point, ",": no_point & ~no_comma}
        return {mark for mark, proof in proofs.items() if proof.any()}

    @property
    def hints_at_thousands(self) -> bool:
        """As 950 does beside 1.234, or 7 beside 1.200: a fraction would have been 7.000."""
        dotted = self.with_comma[np.abs(self.with_comma) > np.abs(self.with_point)]
        whole = np.abs(self.with_point[self.with_point == self.with_comma]).max(initial=0)
        return bool(len(dotted) and (whole >= 100 or (whole and (dotted % 10 == 0).any())))

    def under(self, mark: str) -> Floats:
        return self.with_point if mark == "." else self.with_comma


def read_numbers(texts: Sequence[str], counts: Indices, bare: int, monitor: Monitor) -> Numbers:
    """Read texts that occur `counts` times in a column that also holds `bare` plain numbers.

    Only the column's commonest unit is read: 900 g among kilograms is not 900.
    """
    values = np.empty((2, len(texts)))
    units: dict[str, int] = {"": 0}
    unit_of = np.zeros(len(texts), dtype=np.intp)
    for index, text in enumerate(chain.from_iterable(in_blocks(texts, monitor))):
        values[0, index], values[1, index], unit = read_number(text)
        if unit:
            unit_of[index] = units.setdefault(unit, len(units))
    values[np.isinf(values)] = np.nan
    kept = [0]
    if len(units) > 1:
        # Zero is zero in any unit.
        readable = (np.abs(values) > 0).any(axis=0)
        loss_value = Counter(dict(zip(units, np.bincount(unit_of, counts * readable), strict=True)))
        loss_value[""] += bare
        kept = [units[unit] for unit in _units_kept(loss_value)]
        values[:, ~np.isin(unit_of, kept) & readable] = np.nan
    is_money = any(map(_IS_CURRENCY.fullmatch, units))
    return Numbers(values[0], values[1], needs_unit=0 not in kept, is_money=is_money)


def _units_kept(loss_value: Counter[str]) -> list[str]:
    ranked = [unit for unit, _ in loss_value.most_common()]
    first_named = next(filter(None, ranked))
    # People type a currency sign on some amounts and leave it off others.
    return ["", first_named] if _IS_CURRENCY.fullmatch(first_named) else ranked[:1]
