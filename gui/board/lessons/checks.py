"""A task's conditions, such as "slope < 0": a measure, a comparison and a value."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine.data.typed import typed_number
from engine.errors import InputError
from gui.board.lessons.measures import MEASURES, Moment, measure, suggestion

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
_FORM = re.compile(rf"(\w+) ?({'|'.join(COMPARISONS)}) ?(\S+)")
_YES_NO = {"true": "yes", "false": "no"}


@dataclass(frozen=True)
class Check:
    name: str
    compare: Callable[[Any, Any], bool]
    value: float | str  # a number, a word or, beside a numeric measure, another's name

    def holds(self, moment: Moment) -> bool:
        """Never, while either side is undefined."""
        if self.name == SHOWN:
            board = moment.frame.board
            return self.compare(self.value in (*board.display.shown, board.display.tab), True)
        left, right = measure(self.name, moment), self.value
        if isinstance(right, str) and not MEASURES[self.name].words:
            other = measure(right, moment)
            return left is not None and other is not None and bool(self.compare(left, other))
        return left is not None and bool(self.compare(left, right))


def read_check(text: str) -> Check:
    match = _FORM.fullmatch(" ".join(text.split()))
    if match is None:
        raise InputError(
            f"“{text}” is not a check.",
            'Write a measure, a comparison and a value, such as "slope < 0", and list several '
            "checks in square brackets.",
        )
    name, sign, value = match.groups()
    if name != SHOWN and name not in MEASURES:
        raise InputError(f"There is no measure called “{name}”.", suggestion(name, [*MEASURES]))
    compare = COMPARISONS[sign]
    if name != SHOWN and not MEASURES[name].words:
        return Check(name, compare, _number_or_measure(value))
    if compare not in (operator.eq, operator.ne):
        raise InputError(f"{name} is a word, so {sign} does not apply.", "Use = or !=.")
    value = _YES_NO.get(value, value)
    if name != SHOWN and value not in MEASURES[name].words:
        raise InputError(f"{name} is never “{value}”.", suggestion(value, MEASURES[name].words))
    return Check(name, compare, value)


def _number_or_measure(text: str) -> float | str:
    if not text[0].isalpha():
        return typed_number(text)
    numeric = [name for name, each in MEASURES.items() if not each.words]
    if text not in numeric:
        raise InputError(f"“{text}” is not a number or a measure.", suggestion(text, numeric))
    return text
