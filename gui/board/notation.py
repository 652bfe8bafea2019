"""The two notations."""

from enum import StrEnum

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Notation(StrEnum):
    """θ with labels 0 and 1, or β with labels −1 and +1. Only the wording differs."""

    THETA = "theta"
    BETA = "beta"

    @property
    def symbol(self) -> str:
        return "θ" if self is Notation.THETA else "β"

    @property
    def labels(self) -> tuple[str, str]:
        return ("0", "1") if self is Notation.THETA else ("−1", "+1")

    def parameter(self, index: int) -> str:
        return self.symbol + str(index + 1).translate(_SUBSCRIPTS)
