"""Coordinate descent's part of the exported script."""

import numpy as np

from engine.solvers.line_search import DAMPING
from engine.solvers.solver import Script, Solver

_THRESHOLDS = """\
thresholds = LASSO * abs(W).sum(axis=0)  # the lasso's slope along each parameter
"""
_LOOP = """\
for step in range({steps}):
    j = step % len(theta)
    slope, curvature = gradient(theta, X, y)[j], hessian(theta)[j, j] or {least:g}
{step}"""
_MOVE = """\
    z = curvature * theta[j] - slope
    {new}[j] = {top} / curvature"""
_SOFT_THRESHOLD = "(z - np.clip(z, -thresholds[j], thresholds[j]))"
_SEARCH = """\
    new = theta.copy()
    while True:
{move}
        if not loss(new) > loss(theta) * (1 + 1e-14):
            break
        curvature *= 2  # the step overshot, so try a shorter one
    theta = new"""
_LAST_STEP = """

# That is slow here, so the last step solves for all the weights together, by Newton's method.
# It uses the signs that Fitboard's active-set method found. Given them, the lasso is linear.
signs = np.array({signs})
used = (signs != 0) | (thresholds == 0)


def signed_loss(theta):
    return loss(theta) + thresholds @ (signs * theta - abs(theta))


theta = np.zeros(len(theta))
for _ in range(50):
    slope, move = gradient(theta, X, y) + thresholds * signs, np.zeros(len(theta))
    move[used] = np.linalg.solve(hessian(theta)[np.ix_(used, used)], slope[used])
    while signed_loss(theta - move) > signed_loss(theta) + 1e-12 * loss(theta):
        move /= 2
    theta = theta - move"""


def script(solver: Solver) -> Script:
    setup, is_quadratic = solver.setup, solver.objective.smooth.is_quadratic
    top = _SOFT_THRESHOLD if setup.has_corners else "z"
    step = _MOVE.format(new="theta" if is_quadratic else "new", top=top)
    step += "  # soft-thresholding" * setup.has_corners
    if not is_quadratic:
        step = _SEARCH.format(move="    " + step.replace("\n", "\n    "))
    steps = "STEPS" if solver.handed_over is None else "STEPS - 1"
    source = _THRESHOLDS * setup.has_corners + _LOOP.format(steps=steps, least=DAMPING, step=step)
    if solver.handed_over is not None and setup.optimum:
        signs = np.sign(setup.optimum.predictor.parameters).astype(int)
        signs[setup.design.basis.terms :] = 0
        source += _LAST_STEP.format(signs=signs.tolist())
    return Script({}, source)
