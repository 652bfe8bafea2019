"""A task's conditions, such as "slope < 0": a measure, a comparison and a value."""

import contextlib
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from engine.data.typed import typed_number
from engine.errors import InputError
from gui.board.lessons.expressions import TERM, Reference, evaluate, read_expression, references
from gui.board.lessons.measures import MEASURES, measure, suggestion
from gui.board.lessons.moment import Moment

SHOWN = "shown"
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
    "≤": operator.le,
    "≥": operator.ge,
    "≠": operator.ne,
}
_SIDE = rf"(?:{TERM}|[^\[\]<>=!≤≥≠])+"
_FORM = re.compile(rf"({_SIDE})({'|'.join(COMPARISONS)})({_SIDE})")
_YES_NO = {"true": "yes", "false": "no"}


@dataclass(frozen=True)
class Check:
    name: str  # of a measure, or arithmetic on measures
    compare: Callable[[Any, Any], bool]
    value: float | str  # a number, a word or, beside a number, more arithmetic

    def holds(self, moment: Moment) -> bool:
        """Never, while either side is undefined."""
        if self.name == SHOWN:
            board = moment.frame.board
            return self.compare(self.value in (*board.display.shown, board.display.tab), True)
        if _is_word(self.name):
            word = measure(self.name, moment)
            return word is not None and bool(self.compare(word, self.value))
        left, right = evaluate(self.name, moment), evaluate(self.value, moment)
        return left is not None and right is not None and bool(self.compare(left, right))

    def references(self) -> Iterator[Reference]:
        if _is_word(self.name):
            yield Reference(self.name)
            return
        for side in (self.name, self.value):
            yield from references(read_expression(side) if isinstance(side, str) else side)


def read_check(text: str) -> Check:
    match = _FORM.fullmatch(" ".join(text.split()))
    if match is None or re.match(r"[A-Za-z_]+\.", match[1]):
        raise InputError(
            f"“{text[:200]}” is not a check.",
            'Write a measure, a comparison and a value, such as "slope < 0", and list several '
            "checks in square brackets.",
        )
    name, sign, value = (part.strip() for part in match.groups())
    compare = COMPARISONS[sign]
    if not _is_word(name):
        read_expression(name)
        return Check(name, compare, read_value(value))
    if compare not in (operator.eq, operator.ne):
        raise InputError(f"{name} is a word, so {sign} does not apply.", "Use = or !=.")
    value = _YES_NO.get(value, value)
    if name != SHOWN and value not in MEASURES[name].words:
        raise InputError(f"{name} is never “{value}”.", suggestion(value, MEASURES[name].words))
    return Check(name, compare, value)


def read_value(text: str) -> float | str:
    """A number, or else arithmetic on measures, which stays as text."""
    with contextlib.suppress(InputError):
        return typed_number(text)
    read_expression(text)
    return text


def _is_word(name: str) -> bool:
    return name == SHOWN or (name in MEASURES and bool(MEASURES[name].words))
