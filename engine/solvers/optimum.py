"""From an exact solver's answer to the optimum, with the digits that rounding cost it."""

import numpy as np

from engine.models.predictor import Predictor
from engine.numerics.factorisation import solve
from engine.numerics.refinement import check_range, refine_by_newton, refine_least_squares
from engine.solvers.setup import FitSetup, Optimum
from engine.types import Floats


def refined_optimum(setup: FitSetup, theta: Floats, loss: float | None = None) -> Optimum:
    """`theta` is in the coordinates of `setup.conditioned`. `loss` is that of the run to it."""
    objective, design = setup.conditioned, setup.design
    if setup.is_quadratic and not setup.penalties:
        if loss is not None:  # a step from a far start leaves rounding of the start's size
            theta = theta - solve(objective.quadratic(theta).hessian, objective.gradient(theta))
        return _least_squares(setup, theta)
    hessian = (objective.latest[1] if objective.latest else objective.quadratic(theta)).hessian
    if setup.penalties and not hessian.factor.ill_conditioned:
        theta = refine_by_newton(theta, hessian.matrix, objective.gradient)
    best = objective.predictor(theta)
    check_range(design, design.basis.uncentred(best.basis_coefficients), best.parameters)
    loss = objective.loss(theta) if loss is None or setup.is_quadratic else loss
    return Optimum(best, loss, loss**0.5, None if setup.is_quadratic else hessian)


def _least_squares(setup: FitSetup, theta: Floats) -> Optimum:
    design, scale = setup.design, 2.0**setup.design.y_power
    solution = setup.system.to_basis.dot(theta / scale)
    solution[design.basis.terms :] += design.y_centre
    solution, uncentred, squares = refine_least_squares(design, solution)
    setup.rows.remainder = squares * scale * scale  # which saves it a refinement of its own
    parameters = np.ldexp(uncentred, design.y_power - design.basis.term_powers)
    check_range(design, uncentred, parameters)
    best, mean = (
        Predictor(setup.model, parameters, design.basis, solution * scale),
        squares / design.n,
    )
    return Optimum(best, mean * scale * scale, mean**0.5 * scale, None)
