"""A solver's working, turned into equations in the chosen notation."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from engine import Fit, Predictor
from engine.numerals import number
from engine.solvers.working import Fraction, Line, LinearSystem, Numbers, Part, Tex, Working
from engine.solvers.working_digits import shown
from engine.types import Floats
from gui.board.frame import Frame
from gui.board.notation import Notation
from gui.board.timeline import YOUR_FIT
from gui.text.equation import Extents, extents_of, raw_polynomial
from gui.text.pieces import GAP, Equation, Piece, Plain, Ratio, Symbols, System, matrix

_ONE_PARAMETER = re.compile(r"@\[(\d+)\]")


def present_equations(frame: Frame, fit: Fit) -> list[Equation]:
    """Those of the step or the part that the playhead is on."""
    board, part = frame.board, frame.timeline.part(frame.step)
    notation, extents = board.display.notation, extents_of(board)
    if part == YOUR_FIT and frame.timeline.by_hand:
        return guess_equations(fit, frame.timeline.by_hand, notation, extents)
    index = board.solver.parts.index(part) if part else frame.fit_step or 0
    return step_equations(fit, index, notation, extents)


def step_equations(fit: Fit, index: int, notation: Notation, extents: Extents) -> list[Equation]:
    """`index` is a step, or a part of a direct solver's working."""
    lines = fit.working(index, notation.signed, partial(_as_parameters, fit, extents))
    return list(map(_Writer(fit, notation).equation, lines))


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
    return list(map(_Writer(fit, notation).equation, lines))


def _as_parameters(fit: Fit, extents: Extents, parameters: Floats) -> Numbers:
    polynomial = raw_polynomial(replace(fit.at(0), parameters=parameters.copy()), extents)
    return Numbers(polynomial.coefficients, polynomial.digits)


@dataclass(frozen=True)
class _Writer:
    """Names the parameters, and puts them in order, as the notation has them."""

    fit: Fit
    notation: Notation

    @property
    def _shape(self) -> tuple[int, bool]:
        return self.fit.steps.basis.size, self.fit.settings.intercept

    @cached_property
    def _order(self) -> list[int]:
        return self.notation.order(*self._shape)

    def _name(self, index: int) -> str:
        return self.notation.parameter(index, *self._shape)

    def equation(self, line: Line) -> Equation:
        caption = _ONE_PARAMETER.sub(lambda found: self._name(int(found[1])), line.caption)
        pieces = tuple(map(self._piece, line.parts))
        return Equation(caption.replace("@", self.notation.symbol), line.hint, pieces, line.current)

    def _piece(self, part: Part) -> Piece:
        if isinstance(part, Tex):
            return self._symbols(part.template)
        if isinstance(part, Fraction):
            return Ratio(str(part.top), str(part.bottom))
        if isinstance(part, LinearSystem):
            return self._system(part)
        if not isinstance(part, Numbers):
            return GAP if part == " " else Plain(part)
        if not np.ndim(part.values):
            return Plain(number(float(part.values), least=int(np.max(part.digits))))
        values = np.asarray(part.values)
        rows = part.rows or self._listed(len(values))
        columns = self._listed(values.shape[1]) if values.ndim > 1 else [0]
        return replace(matrix(values, part.digits, rows, columns), inverted=part.inverted)

    def _symbols(self, template: str) -> Symbols:
        def subscripted(found: re.Match[str]) -> str:
            return f"@_{{{self.notation.number(int(found[1]), *self._shape)}}}"

        latex = _ONE_PARAMETER.sub(subscripted, template).replace("@", f"{{{self.notation.latex}}}")
        return Symbols(latex.replace("'", r"^{\top}"))

    def _listed(self, count: int) -> list[int | None]:
        """The entries to write out, along an axis that has one for each parameter."""
        order = self._order if count == len(self._order) else range(count)
        return [None if at is None else order[at] for at in shown(count)]

    def _system(self, system: LinearSystem) -> System:
        listed, rows = self._listed(len(system.right)), []
        for row in listed:
            if row is None:
                rows.append(("", "") * (len(listed) - 1) + ("", "⋮", ""))
                continue
            cells: list[str] = []
            for column in listed:
                if column is None:
                    cells += ["+", "⋯"]
                    continue
                text = number(float(system.matrix[row, column]), least=system.digits)
                if cells:
                    cells.append("−" if text[0] == "−" else "+")
                cells.append(f"{text.lstrip('−') if cells else text} {self._name(column)}")
            rows.append((*cells, "=", number(float(system.right[row]), least=system.digits)))
        return System(tuple(rows))
