"""The arithmetic of one step of coordinate descent. j is the parameter that it moves."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.numerals import DIGITS, number
from engine.solvers.working import Line, Numbers, Part, Tex, Working
from engine.solvers.working_digits import digits_to_add
from engine.types import Floats


def one_step(work: Working, j: int, new: Floats, slope: float, curvature: float) -> Iterator[Line]:
    smooth, old, value = _without_lasso(work), float(work.theta[j]), float(work.cleaned(new)[j])
    if abs(slope) < 1e-13 * curvature * abs(old):
        slope = 0.0  # all that is left of it is rounding
    g, h, t = (work.factor * each for each in (slope, curvature, work.objective.thresholds[j]))
    z = h * old - g
    digits = digits_to_add(np.asarray(h * value), np.asarray(h * old), np.asarray(g)) + 1
    but = ", without the lasso" * work.setup.has_corners
    penalty = np.asarray(smooth.objective.penalty_gradient(work.theta)[j])
    top, n = work.setup.point_loss.gradient_factor, work.objective.n
    yield Line(
        f"The slope along @[{j}]{but}",
        "This step moves one parameter, number j, so it needs only that entry of the gradient.",
        (
            Tex(rf"g=\left[{smooth.formulas.first.replace('#', 'n')}\right]_j"),
            *smooth.scaled_sum(top, n, np.asarray(g), penalty, digits),
        ),
    )
    hint = "The Hessian's diagonal entry for this parameter."
    times = curvature / (smooth.objective.partial_derivatives(work.theta, j)[1] or curvature)
    caption, formula = (
        f"The curvature along @[{j}]",
        rf"\left[{smooth.formulas.second}\right]_{{jj}}",
    )
    if times > 1.5:
        caption += f", times t = {times:,.0f} so that the step does not overshoot"
        formula = r"t\," + formula
    yield Line(caption, hint, (Tex(f"h={formula}"), "=", Numbers(h, digits)))
    yield Line(
        "Without the lasso, the lowest point is at z / h" if t else "The lowest point is at z / h",
        "The loss along this parameter is taken as the parabola with slope g and curvature h.",
        (
            *(Tex("z=h@_j-g"), "=", Numbers(h, digits), "·", Numbers(old, digits)),
            *("−" if g >= 0 else "+", Numbers(abs(g), digits), "=", Numbers(z, digits)),
        ),
    )
    if t:
        yield _soft_threshold(z, t, h * value, digits)
    caption = f"From step {work.index:,} to step {work.index + 1:,}: the new @[{j}]"
    yield Line(
        caption
        if work.index < len(work.steps) - 1
        else f"The run ends here; one more step would give this @[{j}]",
        "The other parameters stay as they are. The next step moves the next one.",
        (
            *(
                Tex(rf"@_j={'S' if t else 'z'}\cdot\frac{{1}}{{h}}"),
                "=",
                Numbers(h * value, digits),
            ),
            *("·", Numbers(1 / h, digits), "=", Numbers(value, DIGITS)),
        ),
    )


def _soft_threshold(z: float, threshold: float, result: float, digits: int) -> Line:
    hint = "T is the lasso's slope along this parameter: its λ, in the units of this step."
    if not result:
        return Line(
            f"Soft-thresholding: z is within T = {number(threshold)} of 0, so the weight is 0",
            hint,
            (Tex(r"|z|\leq T"), " ", Tex("S"), "=", Numbers(0.0)),
        )
    sign: Part = "−" if z > 0 else "+"
    return Line(
        "Soft-thresholding: z moves towards 0 by the threshold T",
        hint,
        (
            *(Tex("S=z-T" if z > 0 else "S=z+T"), "=", Numbers(z, digits), sign),
            *(Numbers(threshold, digits), "=", Numbers(result, digits)),
        ),
    )


def last_step(work: Working) -> Iterator[Line]:
    """The step that the active-set method took, and the test that shows that it is the optimum."""
    best, smooth = work.next_theta, work.objective.smooth
    yield work.result(
        "Coordinate descent is slow here, so the last step solves for all the weights together",
        "The active-set method finds which weights are not 0, and solves equations for those.",
        r"@^{*}",
        best,
    )
    thresholds, gradient = work.objective.thresholds, smooth.gradient(best)
    rounding = 1e-11 * np.abs(smooth.hessian(best)) @ np.abs(best)
    gradient[(thresholds == 0) & (np.abs(gradient) <= rounding)] = 0.0
    yield Line(
        "There each slope g balances its threshold T, or is smaller and its weight is 0",
        "g is the gradient without the lasso, and T is the lasso's slope along each parameter.",
        (
            *(Tex("g"), "=", Numbers(work.factor * gradient), " "),
            *(Tex("T"), "=", Numbers(work.factor * thresholds)),
        ),
    )


def _without_lasso(work: Working) -> Working:
    smooth = work.objective.smooth
    return replace(work, setup=replace(work.setup, penalties=smooth.penalties), objective=smooth)
