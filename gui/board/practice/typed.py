"""An answer as a student types it: a decimal, a fraction, a ratio or a percentage."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from engine.errors import InputError
from engine.numerals import shortened

LONGEST = 40
_DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
_ANSWER = re.compile(
    rf"(?P<sign>[-+]?) ?(?:(?P<whole>\d+) (?=\d+ ?/))?(?P<top>{_DECIMAL}(?:e[-+]?\d\d?)?)"
    rf"(?: ?(?:/|:|to) ?(?P<bottom>-?{_DECIMAL}))? ?(?P<percent>%?)"
)
_SIGNS = str.maketrans({"−": "-", "–": "-", "÷": "/", "⁄": "/", ",": ".", "٫": ".", "٪": "%"})
_ONE_CHARACTER_FRACTION = re.compile("[¼-¾⅐-⅞]")


class Typed(NamedTuple):
    value: float
    places: int | None  # after the decimal point; None for a fraction, which is not rounded


def read_answer(text: str) -> Typed:
    """A comma is always a decimal comma, since no answer is in the thousands."""
    plain = _ONE_CHARACTER_FRACTION.sub(
        lambda one: f" {unicodedata.normalize('NFKC', one[0])}", text
    )
    plain = " ".join(plain.lower().translate(_SIGNS).split()).lstrip("=≈~ ")
    found = _ANSWER.fullmatch(plain) if len(plain) <= LONGEST else None
    if found is None:
        raise InputError(
            f"“{shortened(text.strip(), 20)}” is not one number.",
            "Work it out, and type it like 0.75, 3/4 or 75%.",
        )
    bottom = Fraction(found["bottom"] or 1)
    if not bottom:
        raise InputError("This fraction divides by 0.", "Check the number after the line.")
    size = int(found["whole"] or 0) + Fraction(found["top"]) / bottom
    value = float(size / (100 if found["percent"] else 1)) * (-1 if found["sign"] == "-" else 1)
    if found["bottom"] or "e" in found["top"]:
        return Typed(value, None)
    return Typed(value, len(found["top"].partition(".")[2]) + 2 * bool(found["percent"]))
