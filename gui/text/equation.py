"""A fit as an equation, in enough digits that typing it into a calculator gives the curve."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.models.predictor import Predictor
from engine.models.terms import term_names
from engine.numerals import digits_for, number, significant
from engine.numerics.monomials import monomials
from engine.types import Floats, Span
from gui.board.board import Board
from gui.board.notation import Notation

CALCULATOR_DIGITS = 10
_LOG_ODDS_SPREAD = 4.0  # the sigmoid's steepest slope is ¼, so this moves p by at most 1
_ROUNDING = 1e-14
_UNITS = re.compile(r" \([^()]*\)(?![^\[]*\])")  # but not in the name of a level


@dataclass(frozen=True)
class Extents:
    """The ranges of the data, which decide how many digits each parameter needs."""

    features: tuple[Span, ...]
    target_spread: float


def extents_of(board: Board) -> Extents:
    return Extents(board.coding.extents(board.table), board.roles.response.of(board.table).spread)


@dataclass(frozen=True, eq=False)
class Polynomial:
    """Coefficients of the terms of x − `centres`, with the constant last if there is one."""

    coefficients: Floats
    spreads: Floats  # of each coefficient, for `number`
    centres: tuple[float, ...]
    degree: int

    @property
    def digits(self) -> list[int]:
        return list(map(digits_for, self.coefficients.tolist(), self.spreads.tolist()))

    def terms(self, names: Sequence[str]) -> tuple[str, ...]:
        return term_names(list(map(_about, names, self.centres)), self.degree)

    def text(self, names: Sequence[str], notation: Notation = Notation.THETA) -> str:
        terms = self.terms(names)
        numbers = map(number, self.coefficients.tolist(), self.spreads.tolist())
        parts = [" ".join(pair).strip() for pair in zip(numbers, (*terms, ""), strict=False)]
        return added([parts[at] for at in notation.order(len(parts), len(parts) > len(terms))])


def added(parts: Sequence[str]) -> str:
    """A sum, in which a part that starts with a minus sign is subtracted."""
    first, *rest = parts
    return " ".join([first, *(f"− {p[1:]}" if p[0] == "−" else f"+ {p}" for p in rest)])


def raw_polynomial(predictor: Predictor, extents: Extents) -> Polynomial:
    """The parameters themselves."""
    return _polynomial(predictor, predictor.parameters, extents, (0.0,) * len(extents.features))


def usable_polynomial(predictor: Predictor, extents: Extents) -> Polynomial:
    """The parameters or, where they need more digits than a calculator has, a centred form."""
    raw = raw_polynomial(predictor, extents)
    if max(raw.digits) <= CALCULATOR_DIGITS:
        return raw
    centres = tuple(map(_round_centre, extents.features))
    if not any(centres):
        return raw
    return _polynomial(predictor, predictor.coefficients_about(centres), extents, centres)


def equations(
    predictor: Predictor,
    names: Sequence[str],
    extents: Extents,
    outcome: str,
    brief: str = "ŷ",
    notation: Notation = Notation.THETA,
) -> list[str]:
    """In full, and more briefly for where that does not fit. `outcome` is what is predicted."""
    score, bare = _scores(predictor, tuple(names), extents, notation)
    if predictor.model.classifies:
        return [f"P({outcome}) = σ({score})", f"p = σ({bare})"]
    return [f"{'ŷ' if outcome == 'y' else f'predicted {outcome}'} = {score}", f"{brief} = {bare}"]


@lru_cache(maxsize=1)  # every redraw asks again
def _scores(
    predictor: Predictor, names: tuple[str, ...], extents: Extents, notation: Notation
) -> tuple[str, str]:
    """With the units of the features, and without."""
    polynomial = usable_polynomial(predictor, extents)
    score, unitless = polynomial.text(names, notation), [_UNITS.sub("", name) for name in names]
    # Sometimes only their units tell the columns apart.
    differ = unitless != list(names) and len(set(unitless)) == len(names)
    return score, polynomial.text(unitless, notation) if differ else score


@np.errstate(all="ignore")
def _polynomial(
    predictor: Predictor, coefficients: Floats, extents: Extents, centres: tuple[float, ...]
) -> Polynomial:
    degree, count = predictor.basis.degree, len(coefficients)
    pairs = zip(extents.features, centres, strict=True)
    far = [max(abs(low - centre), abs(high - centre)) for (low, high), centre in pairs]
    terms = [math.prod(far[at] for at in term) for term in monomials(len(far), degree)]
    largest = np.array([*terms, 1.0][:count])
    spread = _LOG_ODDS_SPREAD if predictor.model.classifies else extents.target_spread
    # A term that is lost in the rounding of the largest is the arithmetic's, not the data's.
    sizes = np.abs(coefficients) * largest
    lost = (sizes > 0) & (sizes < min(_ROUNDING * sizes.max(), 1e-6 * spread or math.inf))
    # Rounding then moves each term by at most 0.5% of the spread, divided among the terms.
    spreads = 10 * spread / count / largest
    return Polynomial(np.where(lost, 0.0, coefficients), spreads, centres, degree)


def _round_centre(extent: Span) -> float:
    """The roundest number near the middle; 0 for a feature that lies around zero."""
    low, high = extent
    if low <= 0 <= high or low == high:
        return 0.0
    return round(low / 2 + high / 2, -math.floor(math.log10(high - low)))


def _about(name: str, centre: float) -> str:
    if not centre:
        return name
    return f"({name} {'−' if centre > 0 else '+'} {significant(abs(centre), 15)})"
