"""Class labels: which spellings are one class, and which class is the positive one."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.data.reading.cells import Cells
from engine.data.reading.months import month_number
from engine.data.reading.number_text import is_number, read_number
from engine.data.reading.words import is_missing, is_missing_number, key, natural_order, spell, tidy
from engine.data.table import MAX_LEVELS
from engine.types import Floats

_YES = {"1", "+1", "1.0", "true", "yes", "y", "t"}
_NO = {"0", "-1", "0.0", "false", "no", "n", "f"}
_SPELLINGS_A_CLASS = 4  # room for several letter cases
_FEW_SPELLINGS = 30


class Labels(NamedTuple):
    words: tuple[str, ...]
    values: Floats  # each row's position among the words
    codes: tuple[float, ...] = ()  # the number that each word stands for, if there is one


def _class_key(label: str) -> str:
    """Equal for two spellings of one class. A final full stop and wide letters change nothing."""
    word = key(unicodedata.normalize("NFKC", label))
    return word[:-1] if word.endswith(".") and word[-2:-1].isalpha() else word


def truth(label: str) -> bool | None:
    word = _class_key(label)
    return True if word in _YES else False if word in _NO else None


def positive_of(labels: Sequence[str]) -> str:
    """Of sorted labels: 1, true or yes, and otherwise the last."""
    return next((label for label in labels if _class_key(label) in _YES - {"y", "t"}), labels[-1])


def find_label(wanted: str, labels: Sequence[str]) -> str | None:
    """The label that the user means: 1.0 finds 1, and yes finds TRUE."""
    spellings = {_class_key(wanted), spell(read_number(wanted).with_point)}
    alike = [label for label in labels if _class_key(label) in spellings]
    if not alike and truth(wanted) is not None and not key(wanted)[-1].isdigit():
        alike = [label for label in labels if truth(label) is truth(wanted)]
    return alike[0] if alike else None


def read_labels(cells: Cells, most: int | None = MAX_LEVELS) -> Labels | None:
    """The labels in sorted order, or months in the calendar's. None if there are too many."""
    if most and len(cells.texts) > _SPELLINGS_A_CLASS * most:
        return None
    plain = np.unique(cells.numbers[cells.plain])
    if most and len(plain) > most:
        return None
    spellings = [*map(tidy, cells.texts), *map(spell, plain)]
    classes = _classes(spellings)
    months = {name: month_number(name) for name in set(classes) - {""}}
    are_months = all(months.values()) and len(set(months.values())) > 2
    if are_months:
        classes = [name and str(months[name]) for name in classes]
    first_spelling = dict(zip(reversed(classes), reversed(spellings), strict=True))
    names = set(classes) - {""}
    if most and len(names) > most:
        return None
    # Of two labels the later is the positive class, which goes by their letters alone.
    ordered = sorted(names, key=natural_order) if len(names) > 2 else sorted(names)
    place = {name: index for index, name in enumerate(ordered)}
    positions = np.array([place.get(name, np.nan) for name in classes], np.float64)
    of_texts, of_plain = np.split(positions, [len(cells.texts)])
    values = cells.spread(of_texts, np.nan)
    values[cells.plain] = of_plain[np.searchsorted(plain, cells.numbers[cells.plain])]
    words = tuple(first_spelling[name] for name in ordered)
    return Labels(words, values, tuple(map(float, ordered)) if are_months else ())


def _classes(spellings: Sequence[str]) -> list[str]:
    """A sort key for each spelling's class, which is empty for a missing value."""
    keys = ["" if is_missing(text) else _class_key(text) for text in spellings]
    if "+" not in keys:
        keys = ["" if word == "-" else word for word in keys]
    truths = {word: truth(word) for word in set(keys) - {"", "none"}}
    if set(truths.values()) == {True, False}:
        return [str(truths.get(word, "")) for word in keys]
    return keys


def only_look_like_numbers(cells: Cells) -> bool:
    """Labels such as 1 and 0 among yes and no, 3A and 3B, or 1 and "2 or more"."""
    if len(cells.texts) > _FEW_SPELLINGS:
        return False
    counts = zip(cells.texts, cells.counts, strict=True)
    words = {text: count for text, count in counts if not is_missing_number(text)}
    if any(map(str.isalpha, words)) and None not in map(truth, words):
        return bool(np.isin(cells.numbers[cells.plain], (-1, 0, 1)).all())
    if cells.plain.any() or min(words.values(), default=0) < 2:
        return False
    suffixes = {unit.casefold() for word in words if (unit := read_number(word).unit).isalpha()}
    return len(suffixes) > 1 or (len(words) == 2 and sum(map(is_number, words)) == 1)
