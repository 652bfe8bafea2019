"""The slips that several kinds of problem share."""

import math
from fractions import Fraction

from gui.board.practice.marking import Slip
from gui.text.practice.conventions import Conventions

BASE_TEN = "This uses log₁₀. Here log is the natural logarithm: the ln key on a calculator."
POWER_OF_TEN = "This is a power of 10. Use a power of e: the eˣ key on a calculator."
LOG_OF_ONE_PLUS_E = Slip(
    math.log(1 + math.e), "This is log(1 + e). But e⁰ is 1, so the loss at margin 0 is log(1 + 1)."
)


def base_ten(natural: float) -> Slip:
    return Slip(natural / math.log(10), BASE_TEN)


def wrong_factors(style: Conventions, total: float, top: int, rows: int, name: str) -> list[Slip]:
    """For a sum whose mean has top / rows in front: each other usual factor."""
    right, wanted = Fraction(*style.scale.fraction(top, rows)), style.fraction_text(top)
    usual = {"1": Fraction(1), "1/n": Fraction(1, rows)}
    usual |= {"2": Fraction(2), "2/n": Fraction(2, rows)} if top == 2 else {}
    usual |= {"1/(2n)": Fraction(1, 2 * rows)} if top == 1 else {}
    remedy = f"Here {name} has {wanted} in front of the sum, and n = {rows}."
    if right == 1:
        remedy = f"Here {name} is the sum itself."

    def words(used: str) -> str:
        if used == "1":
            return f"This is the sum alone: the {wanted} is missing. {remedy}"
        return f"This has {used} in front of the sum. {remedy}"

    return [Slip(total * float(each), words(used)) for used, each in usual.items() if each != right]


def swapped(style: Conventions, other: float) -> Slip:
    """For one of a pair of numbers, of which one belongs to each parameter of a line."""
    return Slip(
        other,
        f"The two are swapped. {style.name(0)} multiplies x, and {style.name(1)} is the intercept.",
    )
