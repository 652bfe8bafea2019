"""Numbers and lists as people read them."""

import math
from collections.abc import Sequence

DIGITS = 4
_IN_FULL, _TYPED, _SURE_DIGITS, _MOST_DIGITS = 6, 11, 15, 17
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def digits_for(value: float, spread: float = math.inf, least: int = DIGITS) -> int:
    """The one rule for how many significant digits a number gets.

    It gets `least`, and more where those cannot show a thousandth of its `spread`, which is the
    range of the values that it is compared with. A number that ends within six digits gets all.
    """
    if not (value and math.isfinite(value)):
        return least
    if ends_within(value, _IN_FULL):
        least = max(least, _IN_FULL)
    if not 0 < spread < math.inf:
        return least
    needed = math.floor(math.log10(abs(value))) - math.floor(math.log10(spread)) + DIGITS
    return min(max(least, needed), _MOST_DIGITS)


def ends_within(value: float, digits: int) -> bool:
    """Whether so many significant digits give the value exactly, apart from rounding error."""
    return abs(float(f"{value:.{digits}g}") - value) <= 1e-15 * abs(value)


def number(value: float | None, spread: float = math.inf, least: int = DIGITS) -> str:
    if value is None or math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    return significant(value, digits_for(value, spread, least))


def entered(value: float, spread: float = math.inf) -> str:
    """A value of the data or a setting: in full if somebody could have typed it."""
    typed = math.isfinite(value) and (ends_within(value, _TYPED) or float(value).is_integer())
    return (
        significant(value, _SURE_DIGITS) if typed and abs(value) < 1e15 else number(value, spread)
    )


def spread_about_one(value: float | None) -> float:
    """The spread with which a share or a ratio reads as 1 only if it is 1."""
    gap = abs(1 - (value or 0.0))
    return 1000 * gap if gap > 1e-14 else math.inf


def significant(value: float, digits: int, scientific: bool = False) -> str:
    """A finite value to so many digits, without trailing zeros. Whole digits are all kept."""
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power, suffix = int(exponent), ""
    if -4 <= power < max(7, digits) and not scientific:
        mantissa = f"{value:.{max(0, digits - 1 - power)}f}"
    else:
        suffix = f"×10{superscript(power)}"
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return mantissa.replace("-", "−") + suffix


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listed(items: Sequence[str], total: int | None = None, most: int = 10) -> str:
    """The first few items as English, counting the rest of `total`."""
    shown = list(items[:most])
    if rest := (len(items) if total is None else total) - len(shown):
        shown.append(f"{rest:,} more")
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
