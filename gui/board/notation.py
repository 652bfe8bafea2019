"""The notations. They change only what is shown: the engine always keeps the intercept last."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Self

from engine.errors import InputError

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SYMBOLS = {"theta": "θ", "beta": "β"}


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


class Notation(StrEnum):
    """An `index` is a parameter's place in the engine's order, among `size` parameters."""

    # Its key in files, its letter, whether labels are −1 and +1, and whether β₀ comes first.
    THETA = "theta", "theta", False, False
    BETA = "beta", "beta", True, False
    BETA_ZERO = "beta0", "beta", False, True

    letter: str
    signed: bool
    intercept_first: bool

    def __new__(cls, key: str, letter: str = "", signed: bool = False, first: bool = False) -> Self:
        member = str.__new__(cls, key)
        member._value_ = key
        member.letter, member.signed, member.intercept_first = letter, signed, first
        return member

    @property
    def symbol(self) -> str:
        return _SYMBOLS[self.letter]

    @property
    def latex(self) -> str:
        return f"\\{self.letter}"

    @property
    def labels(self) -> tuple[str, str]:
        return ("−1", "+1") if self.signed else ("0", "1")

    @property
    def menu_title(self) -> str:
        place = f"{self.symbol}₀ first" if self.intercept_first else "the intercept last"
        return f"{self.symbol}, with {place} and labels {' and '.join(self.labels)}"

    def order(self, size: int, intercept: bool) -> list[int]:
        """The indices, in the order in which the parameters are shown."""
        return sorted(range(size), key=lambda index: self.number(index, size, intercept))

    def number(self, index: int, size: int, intercept: bool) -> int:
        """A parameter's subscript."""
        return 0 if self.intercept_first and intercept and index == size - 1 else index + 1

    def parameter(self, index: int, size: int, intercept: bool) -> str:
        """Such as θ₂ or β₀."""
        return self.symbol + subscript(self.number(index, size, intercept))


def completed(versions: Mapping[Notation, str]) -> dict[Notation, str]:
    """A text for every notation. One that has none takes that of another with the same labels."""
    by_labels = {notation.labels: text for notation, text in reversed(list(versions.items()))}
    for notation in Notation:
        if notation.labels not in by_labels:
            raise InputError(
                f"There is no version for {notation.value}.",
                "Give one for each of theta and beta, or one text for all.",
            )
    return {each: versions.get(each, by_labels[each.labels]) for each in Notation}
