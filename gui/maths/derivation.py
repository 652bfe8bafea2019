"""The working of a solver as equations, in either notation."""

from dataclasses import replace

import numpy as np

from engine import Fit, Model, Predictor
from engine.equation import Extents, Polynomial, raw_polynomial
from engine.numerals import DIGITS, entered, number
from engine.tally import loss_name, squares_a_sigmoid
from engine.types import Floats
from engine.wording import Notation
from engine.working import (
    Mean,
    Move,
    StepWorking,
    closed_working,
    digits_to_add,
    digits_to_multiply,
    digits_to_solve,
    guess_working,
    is_singular,
    step_working,
)
from gui.maths.pieces import (
    EQUALS,
    GAP,
    MINUS,
    MOST_SHOWN,
    PLUS,
    TIMES,
    Equation,
    Piece,
    Plain,
    Ratio,
    Symbols,
    matrix,
    shown,
)
from gui.state.timeline import Stage

DATA_ROWS = 4
# In these, @ is the parameter vector, ' a transpose, and # the number of rows summed over.
_MARGIN = "y_i x_i'@"
_SQUARES = (r"\frac{1}{n}\|y-X@\|^2", r"\frac{2}{#}X'(X@-y)", r"\frac{2}{n}X'X")
_LOG_LOSS = {
    Notation.THETA: (
        r"-\frac{1}{n}\sum(y_i\log p_i+(1-y_i)\log(1-p_i))",
        r"\frac{1}{#}X'(p-y)",
        r"\frac{1}{n}X'\mathrm{diag}(p(1-p))X",
    ),
    Notation.BETA: (
        rf"\frac{{1}}{{n}}\sum\log(1+\exp({{-}}{_MARGIN}))",
        rf"\frac{{1}}{{#}}\sum{{-}}y_i x_i\,\sigma({{-}}{_MARGIN})",
        r"\frac{1}{n}\sum p_i(1-p_i)\,x_i x_i'",
    ),
}
_SQUARED_SIGMOID = {
    Notation.THETA: (r"\frac{1}{n}\|y-p\|^2", r"\frac{2}{#}\sum(p_i-y_i)\,p_i(1-p_i)\,x_i", ""),
    Notation.BETA: (
        rf"\frac{{1}}{{n}}\sum\sigma({{-}}{_MARGIN})^2",
        rf"\frac{{2}}{{#}}\sum{{-}}y_i x_i\,\sigma({{-}}{_MARGIN})^2\,\sigma({_MARGIN})",
        "",
    ),
}


class Derivation:
    def __init__(self, fit: Fit, notation: Notation, extents: Extents) -> None:
        self.extents = extents
        self.fit, self.settings, self.notation = fit, fit.settings, notation
        self.forms = _LOG_LOSS[notation]
        if fit.settings.model is Model.LINEAR:
            self.forms = _SQUARES
        elif squares_a_sigmoid(fit.settings):
            self.forms = _SQUARED_SIGMOID[notation]

    def of_stage(self, stage: Stage) -> list[Equation]:
        """The closed form, as far as this stage."""
        rows = shown(self.fit.rows, DATA_ROWS)
        work = closed_working(self.fit, np.array([row or 0 for row in rows]))
        kept = [None if row is None else at for at, row in enumerate(rows)]
        digits, ridge = _solving_digits(work.system, work.solution), self.settings.ridge
        digits += max(self._polynomial(work.solution).digits) - DIGITS
        if is_singular(self.fit):  # it is then checked by multiplying out, not by solving
            digits = digits_to_multiply(work.system, work.solution, work.moments)
        system, moments = matrix(work.system, digits), matrix(work.moments, digits)
        ones = ", and last a column of ones for the intercept" * self.settings.intercept
        design = Equation(
            "1. The design matrix",
            f"X has a row for each point and a column for each term{ones}.",
            (
                self._tex("X"),
                EQUALS,
                matrix(work.design, digits + 2, kept),
                GAP,
                self._tex("y"),
                EQUALS,
                matrix(work.y, digits + 2, kept),
            ),
        )
        left, written = self._with_ridge("X'X", r"n\lambda D"), "(XᵀX + nλD)" if ridge else "XᵀX"
        sums = Equation(
            f"2. The normal equations, {written}{self.notation.symbol} = Xᵀy",
            "A zero gradient gives these equations, whose entries are sums over the points.",
            (
                self._tex("X'X"),
                EQUALS,
                matrix(work.gram, digits),
                GAP,
                self._tex("X'y"),
                EQUALS,
                moments,
            ),
        )
        if is_singular(self.fit):
            solution = Equation(
                "3. XᵀX has no inverse: this is one solution of many",
                "A column of X is a combination of the others, so many answers fit equally well.",
                (
                    self._tex("X'X@"),
                    EQUALS,
                    system,
                    matrix(work.solution, digits + 1),
                    EQUALS,
                    moments,
                ),
            )
        else:
            inverse = self._tex(f"@=({left})^{{-1}}X'y")
            solution = Equation(
                "3. The solution",
                "The inverse is how the answer is written; it is found without inverting anything.",
                (
                    inverse,
                    EQUALS,
                    replace(system, inverted=True),
                    moments,
                    EQUALS,
                    self._as_in_the_equation(work.solution),
                ),
            )
        overlap = self._tex("X'r" + r"=n\lambda D@" * bool(ridge))
        residuals = Equation(
            "4. Ridge keeps the residuals from being orthogonal"
            if ridge
            else "4. The residuals are orthogonal to the columns",
            "Xᵀr is each column's dot product with the residuals; 0 means a right angle.",
            (
                self._tex("r=y-X@"),
                EQUALS,
                matrix(work.residuals, DIGITS, rows=kept),
                GAP,
                overlap,
                EQUALS,
                matrix(work.overlap, DIGITS),
            ),
        )
        stages = [Stage.DESIGN, Stage.NORMAL_EQUATIONS, Stage.SOLUTION, Stage.RESIDUALS]
        *done, current = [design, sums, solution, residuals][: stages.index(stage) + 1]
        loss = [self._loss(work.loss)] if stage is Stage.RESIDUALS else []
        return [*done, replace(current, current=True), *loss]

    def of_guess(self, guess: Predictor) -> list[Equation]:
        work = guess_working(self.fit, guess)
        own = self._parameters("Your parameters", "@", work)
        return [own, self._loss(work.loss), self._gradient(work.gradient, DIGITS)]

    def of_step(self, step: int) -> list[Equation]:
        work = step_working(self.fit, step)
        move, digits = work.move, DIGITS
        if work.hessian is not None and move:
            digits = _solving_digits(work.hessian, move.direction)
        elif move and move.velocity is not None:
            digits = digits_to_add(move.direction, work.gradient.value)
        elif move:
            digits = digits_to_add(move.after, move.before)
        equations = [self._gradient(work.gradient, digits)]
        if work.hessian is not None:
            formula = self._tex(self._with_ridge(f"H={self.forms[2]}", r"2\lambda D"))
            hint = "The second derivatives of the mean loss: how it curves in each direction."
            pieces = formula, EQUALS, matrix(work.hessian, digits)
            equations.append(Equation("The Hessian", hint, pieces))
        if move:
            equations += (
                self._descent(work, move, digits)
                if work.hessian is None
                else self._newton(work, move)
            )
        equations.append(self._loss(work.loss))
        if self.settings.scale:
            caption = f"Step {work.step:,} in the data's own units"
            equations.append(self._parameters(caption, r"@_{\text{data}}", work))
        return equations

    def _tex(self, template: str, rows: str = "n") -> Symbols:
        filled = template.replace("@", f"{{\\{self.notation.value}}}").replace("#", rows)
        return Symbols(filled.replace("'", r"^{\top}"))

    def _polynomial(self, parameters: Floats) -> Polynomial:
        return raw_polynomial(replace(self.fit.at(0), parameters=parameters.copy()), self.extents)

    def _as_in_the_equation(self, parameters: Floats) -> Piece:
        polynomial = self._polynomial(parameters)
        return matrix(polynomial.coefficients, polynomial.digits)

    def _with_ridge(self, template: str, penalty: str) -> str:
        return f"{template}+{penalty}" if self.settings.ridge else template

    def _parameters(self, caption: str, symbol: str, work: StepWorking) -> Equation:
        hint = "The parameters as the equation above the plot gives them."
        return Equation(
            caption, hint, (self._tex(symbol), EQUALS, self._as_in_the_equation(work.parameters))
        )

    def _loss(self, loss: Mean) -> Equation:
        total = f"the sum is {number(float(loss.total))}"
        if self.forms is _LOG_LOSS[Notation.THETA]:
            total = f"the log-likelihood is {number(-float(loss.total))}"
        formula = self._tex(self._with_ridge(f"L={self.forms[0]}", r"\lambda\|w\|^2"))
        hint = "The loss L is a mean over the n points; the lectures write the sum."
        return Equation(
            f"The {loss_name(self.settings)}; {total}", hint, (formula, *_sum(loss, DIGITS))
        )

    def _gradient(self, gradient: Mean, digits: int) -> Equation:
        batched = gradient.rows < self.fit.rows
        template = self._with_ridge(rf"\nabla L={self.forms[1]}", r"2\lambda D@")
        caption = f"The gradient, from this step's batch of m = {gradient.rows:,} points"
        return Equation(
            caption if batched else "The gradient",
            "The slope of the mean loss along each parameter: a sum, over the number of points.",
            (self._tex(template, "m" if batched else "n"), *_sum(gradient, digits)),
        )

    def _update(self, work: StepWorking, move: Move, template: str, remark: str = "") -> Equation:
        digits = digits_to_add(move.after, move.before)
        before, after = (
            [DIGITS] * len(theta) if self.settings.scale else self._polynomial(theta).digits
            for theta in (move.before, move.after)
        )
        digits = max(digits, *after)
        whole = work.hessian is not None and move.length == 1
        length = () if whole else (Plain(number(move.length, least=digits + 1)),)
        caption = f"From step {work.step:,} to step {work.step + 1:,}{remark}"
        return Equation(
            caption
            if work.step < len(self.fit.steps) - 1
            else "The run ends here; one more step would give",
            "The new parameters are the old ones, moved against the slope of the loss.",
            (
                self._tex(template),
                EQUALS,
                matrix(move.before, np.maximum(digits, before).tolist()),
                MINUS,
                *length,
                matrix(move.direction, digits),
                EQUALS,
                matrix(move.after, after),
            ),
        )

    def _descent(self, work: StepWorking, move: Move, digits: int) -> list[Equation]:
        if move.velocity is None:
            return [self._update(work, move, r"@-\eta\nabla L")]
        # β is taken where it names the parameters.
        share = r"\beta" if self.notation is Notation.THETA else r"\mu"
        momentum = Equation(
            "The direction, with momentum",
            "Momentum adds a share of the last step's direction to the gradient.",
            (
                self._tex(rf"v=\nabla L+{share} v_{{\text{{last}}}}"),
                EQUALS,
                matrix(work.gradient.value, digits),
                PLUS,
                Plain(entered(self.settings.momentum)),
                matrix(move.velocity, digits),
                EQUALS,
                matrix(move.direction, DIGITS),
            ),
        )
        return [momentum, self._update(work, move, r"@-\eta v")]

    def _newton(self, work: StepWorking, move: Move) -> list[Equation]:
        singular = is_singular(self.fit)
        step = Equation(
            "H has no inverse: one solution of Hd = ∇L" if singular else "Newton's step",
            "The jump to the lowest point of the bowl that has this gradient and this Hessian.",
            (
                self._tex("d" if singular else r"d=H^{-1}\nabla L"),
                EQUALS,
                matrix(move.direction, DIGITS),
            ),
        )
        if move.length == 1:
            return [step, self._update(work, move, "@-d")]
        remark = f": backtracking keeps t = 1/{1 / move.length:,.0f} of the step"
        return [step, self._update(work, move, r"@-t\,d", remark)]


def _solving_digits(system: Floats, solution: Floats) -> int:
    """Nobody can check a system whose middle is left out, so that needs no extra digits."""
    return digits_to_solve(system, solution) if len(system) <= MOST_SHOWN else DIGITS


def _sum(mean: Mean, digits: int) -> tuple[Piece, ...]:
    """= (factor / n) × total + penalty = value."""

    def written(values: Floats, digits: int) -> Piece:
        return matrix(values, digits) if values.ndim else Plain(number(float(values), least=digits))

    parts = digits + digits_to_add(mean.value, mean.value, mean.penalty) - DIGITS
    penalty = () if mean.penalty is None else (PLUS, written(mean.penalty, parts))
    share = (Ratio(str(mean.factor), str(mean.rows)), *(() if mean.value.ndim else (TIMES,)))
    return (
        EQUALS,
        *share,
        written(mean.total, parts),
        *penalty,
        EQUALS,
        written(mean.value, digits),
    )
