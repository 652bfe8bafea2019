"""The numbers that a problem asks for, and the marking of what was typed for them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations
from typing import NamedTuple

from engine.errors import InputError
from gui.board.practice.typed import Typed, read_answer

PLACES = 2  # that an answer needs; three significant digits also do
_NOISE = 1e-9


class Slip(NamedTuple):
    """The number that a usual mistake gives, and a sentence or two that name the mistake."""

    value: float
    words: str


class Rule(NamedTuple):
    """How an answer comes from earlier ones, so that an error that is carried on is known."""

    keys: tuple[str, ...]
    apply: Callable[..., float]


@dataclass(frozen=True)
class Part:
    """One number that is asked for."""

    key: str  # the same in every notation
    title: str
    value: float
    hint: str  # how to get it, for a wrong answer that is no known slip
    slips: Sequence[Slip] = ()
    rule: Rule | None = None
    is_share: bool = False  # whether people also give it as a percentage

    @property
    def is_clear(self) -> bool:
        """Whether no typed number could be taken for two of the answer and its slips."""
        values = [self.value, *(slip.value for slip in self.slips)]
        return all(map(math.isfinite, values)) and all(
            abs(a - b) > tolerance(a) + tolerance(b) + _NOISE for a, b in combinations(values, 2)
        )


class Verdict(Enum):
    RIGHT = auto()
    WRONG = auto()
    RETYPE = auto()  # unreadable or rounded too far, which is not held against the student
    EMPTY = auto()


class Mark(NamedTuple):
    verdict: Verdict
    words: str = ""


def tolerance(value: float) -> float:
    """Enough for an answer whose own parts were rounded to two places."""
    return max(10.0**-PLACES, 0.005 * abs(value))


def has_places(value: float, places: int) -> bool:
    return abs(value - round(value, places)) < _NOISE


def matches(typed: Typed, value: float) -> bool:
    """A short value must be exact, or rounded to three digits. A long one must be near."""
    if not has_places(value, PLACES):
        return abs(typed.value - value) <= tolerance(value)
    is_long_enough = abs(typed.value) * 10 ** (typed.places or 0) >= 100
    return abs(typed.value - value) < _NOISE or (is_long_enough and _is_rounded(typed, value))


def marks(parts: Sequence[Part], texts: Mapping[str, str]) -> dict[str, Mark]:
    """By each part's key."""
    found: dict[str, Mark] = {}
    values: dict[str, float] = {}
    for part in parts:
        if not (text := texts.get(part.key, "")).strip():
            found[part.key] = Mark(Verdict.EMPTY, part.hint)
            continue
        try:
            typed = read_answer(text)
        except InputError as error:
            found[part.key] = Mark(Verdict.RETYPE, str(error))
            continue
        sources = part.rule.keys if part.rule else ()
        earlier = [found[key].verdict for key in sources if key in values]
        found[part.key] = _mark(
            part, typed, _follows(part, typed, values), Verdict.WRONG in earlier
        )
        values[part.key] = typed.value
    return found


def _mark(part: Part, typed: Typed, follows: bool, from_wrong: bool) -> Mark:
    if matches(typed, part.value):
        return Mark(Verdict.RIGHT)
    if follows and from_wrong:
        return Mark(Verdict.WRONG, "This step is right, but it uses a wrong number from above.")
    slip = next((each for each in part.slips if matches(typed, each.value)), None)
    is_coarse = bool(typed.places or abs(typed.value) >= 10) and _is_rounded(typed, part.value)
    if slip and not (is_coarse and abs(typed.value - slip.value) > _NOISE):
        return Mark(Verdict.WRONG, slip.words)
    if is_coarse:
        return Mark(Verdict.RETYPE, "This is close, but rounded too far. Give two decimal places.")
    if follows:  # from right answers that were rounded
        if abs(typed.value - part.value) <= 3 * tolerance(part.value):
            return Mark(Verdict.RIGHT)
        return Mark(Verdict.RETYPE, "This step is right, but it needs more digits from above.")
    if part.is_share and matches(Typed(typed.value / 100, (typed.places or 0) + 2), part.value):
        return Mark(Verdict.RETYPE, "If this is a percentage, type % after it.")
    if matches(Typed(-typed.value, typed.places), part.value):
        return Mark(Verdict.WRONG, f"The size is right, but the sign is not. {part.hint}")
    return Mark(Verdict.WRONG, part.hint)


def _is_rounded(typed: Typed, value: float) -> bool:
    places = typed.places
    return places is not None and abs(typed.value - value) <= 0.5 * 10.0**-places + _NOISE


def _follows(part: Part, typed: Typed, values: Mapping[str, float]) -> bool:
    if part.rule is None or not values.keys() >= set(part.rule.keys):
        return False
    try:
        value = part.rule.apply(*(values[key] for key in part.rule.keys))
    except (ArithmeticError, ValueError):  # such as the log of negative odds
        return False
    return math.isfinite(value) and matches(typed, value)
