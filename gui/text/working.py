"""A solver's working, turned into equations in either notation."""

from dataclasses import replace
from functools import partial

import numpy as np

from engine import Fit, Predictor
from engine.numerals import number
from engine.solvers.working import Fraction, Line, Numbers, Part, Tex, Working
from engine.types import Floats
from gui.board.notation import Notation
from gui.text.equation import Extents, raw_polynomial
from gui.text.pieces import GAP, Equation, Piece, Plain, Ratio, Symbols, matrix


def step_equations(fit: Fit, index: int, notation: Notation, extents: Extents) -> list[Equation]:
    """`index` is a step, or a part of a direct solver's working."""
    lines = fit.working(index, notation.signed, partial(_as_parameters, fit, extents))
    return [_equation(line, notation) for line in lines]


@np.errstate(all="ignore")
def guess_equations(
    fit: Fit, guess: Predictor, notation: Notation, extents: Extents
) -> list[Equation]:
    """The loss and the gradient at parameters that the user chose."""
    assert fit.setup is not None
    objective, theta = fit.setup.unscaled, guess.parameters
    rounded = partial(_as_parameters, fit, extents)
    work = Working(fit.setup, objective, fit.steps, 0, notation.signed, rounded)
    lines = (
        work.parameters("Your parameters", "@", theta),
        work.loss(objective.loss(theta), theta),
        work.gradient_at(theta, work.factor * objective.gradient(theta)),
    )
    return [_equation(line, notation) for line in lines]


def _as_parameters(fit: Fit, extents: Extents, parameters: Floats) -> Numbers:
    polynomial = raw_polynomial(replace(fit.at(0), parameters=parameters.copy()), extents)
    return Numbers(polynomial.coefficients, polynomial.digits)


def _equation(line: Line, notation: Notation) -> Equation:
    pieces = tuple(_piece(part, notation) for part in line.parts)
    return Equation(line.caption.replace("@", notation.symbol), line.hint, pieces, line.current)


def _piece(part: Part, notation: Notation) -> Piece:
    if isinstance(part, Tex):
        return Symbols(part.template.replace("@", f"{{{notation.latex}}}").replace("'", r"^{\top}"))
    if isinstance(part, Fraction):
        return Ratio(str(part.top), str(part.bottom))
    if not isinstance(part, Numbers):
        return GAP if part == " " else Plain(part)
    if not np.ndim(part.values):
        return Plain(number(float(part.values), least=int(np.max(part.digits))))
    return replace(matrix(np.asarray(part.values), part.digits, part.rows), inverted=part.inverted)
