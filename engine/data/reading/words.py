"""Cells as words: tidying, comparing and quoting them, and those that mean "no value"."""

import re
import unicodedata
from collections.abc import Sequence

from engine.numerals import listed

# As programs spell them, so that a bulk parser can be given the list.
MISSING_MARKERS = ("", ".", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A")
_MISSING = {marker.casefold() for marker in MISSING_MARKERS}
_MISSING |= {"..", "...", "--", "–", "—", "n.a.", "<na>", "nat", "\\n", "missing"}
# Among numbers these mean "no value", but among words they may name a class.
_MISSING_NUMBER = {"-", "none", "inf", "+inf", "-inf", "infinity", "-infinity", "∞"}
_SPREADSHEET_ERROR = re.compile(r"#[\w/]+[!?]|#{2,}|err:\d+")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\ufeff]")
_NUMBER_IN_TEXT = re.compile(r"((?:^-)?[0-9]+(?:\.[0-9]+)?)")
_SHOWN = 40
_MOST_NAMES = 50
# Stands for a formula that was saved without its value. As a spreadsheet error, it is no value.
UNSAVED_FORMULA = "#FORMULA!"


def tidy(text: str) -> str:
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def key(text: str) -> str:
    """Equal for two spellings of one name or label."""
    return tidy(text).casefold()


def natural_order(word: str) -> tuple[list[str | float], str]:
    """A sort key that puts "week 2" before "week 10", and é beside e."""
    parts = _NUMBER_IN_TEXT.split(unicodedata.normalize("NFD", word))
    return [float(part) if place % 2 else part for place, part in enumerate(parts)], word


def is_missing(text: str) -> bool:
    word = key(text)
    return word in _MISSING or _SPREADSHEET_ERROR.fullmatch(word) is not None


def is_missing_number(text: str) -> bool:
    return is_missing(text) or key(text) in _MISSING_NUMBER


def spell(cell: str | float) -> str:
    return tidy(cell) if isinstance(cell, str) else repr(float(cell) + 0.0).removesuffix(".0")


def quoted(text: str) -> str:
    text = tidy(text)
    return f'"{text}"' if len(text) <= _SHOWN else f'"{text[:_SHOWN]}…"'


def columns_named(names: Sequence[str]) -> str:
    quotes = listed(list(map(quoted, names)), most=_MOST_NAMES)
    return f"the column {quotes}" if len(names) == 1 else f"the columns {quotes}"
