"""Iterative refinement, which recovers the digits that rounding costs a solution."""

import math
from collections.abc import Callable
from decimal import Decimal, localcontext
from typing import NamedTuple

import numpy as np

from engine.arrays import out_of_range
from engine.numerics import exact
from engine.numerics.design import DesignMatrix
from engine.numerics.factorisation import EPSILON, column_norms
from engine.types import Floats

_ALWAYS_REFINED = 4096  # up to this many values, refining takes no time worth saving
_MOST_REFINEMENTS = 10


class LeastSquares(NamedTuple):
    """In the design's scale for y."""

    basis_coefficients: Floats
    uncentred: Floats
    squares: float  # the sum of the squared residuals


def refine_least_squares(data: DesignMatrix, solution: Floats) -> LeastSquares:
    """Iterative refinement of a solution in the basis, if it needs any."""
    explained = data.gram[: data.size, -1].dot(data.factor.inverse)
    squares = float(data.gram[-1, -1] - explained.dot(explained))
    coefficients = data.basis.uncentred(solution)
    if data.rows * data.size > _ALWAYS_REFINED and _accurate(data, coefficients, squares):
        return LeastSquares(solution, coefficients, squares)
    return LeastSquares(*_iterate(data, solution))


def check_range(data: DesignMatrix, coefficients: Floats, parameters: Floats) -> None:
    """Refuse an answer that overflowed or underflowed on its way into the data's units."""
    sizes = [abs(coefficient) for coefficient in coefficients.tolist()]
    negligible = math.inf if data.ridge else 1e-15 * max(sizes)  # ridge may shrink to nothing
    for size, parameter in zip(sizes, parameters.tolist(), strict=True):
        if not math.isfinite(parameter) or (abs(parameter) < 2.3e-308 and size > negligible):
            raise out_of_range("The coefficients")


def _accurate(data: DesignMatrix, coefficients: Floats, squares: float) -> bool:
    """Whether the coefficients have 13 digits already, and the sum of squares about 8.

    For a coefficient that is lost in the scatter of the data, 10 digits will do.
    """
    factor, total = data.factor, float(data.gram[-1, -1])
    if factor.error > 1e-11 or factor.redundant or not squares > 1e8 * factor.error * total:
        return False
    sizes, spread = np.abs(coefficients), data.basis.uncentred(factor.inverse)
    scatter = np.sqrt(squares * np.vecdot(spread, spread))
    allowed = 1e-13 * np.maximum(sizes, np.minimum(scatter, 1e3 * sizes))
    if (factor.error * (total / squares) ** 0.5 * scatter < allowed).all():  # even at the worst
        return True
    # Each sum in XᵀX and Xᵀy is off by about ε times the lengths of its two columns.
    norms = np.sqrt(data.gram.diagonal()[: data.size])
    terms = np.linalg.norm(norms * factor.solve(data.gram[: data.size, -1])) + total**0.5
    errors = 2 * EPSILON * terms * np.linalg.norm(spread @ factor.inverse.T * norms, axis=1)
    return bool((errors < allowed).all())


def _iterate(data: DesignMatrix, first: Floats) -> tuple[Floats, Floats, float]:
    """Solve the same equations again for the residual, which is computed with 32 digits."""
    basis, factor = data.basis, data.factor
    with localcontext(exact.PRECISION):
        solution = exact.decimals(first)
        size = float(np.linalg.norm(factor.root @ first)) + float(data.gram[-1, -1]) ** 0.5
        # How far each coefficient can move when the fitted values move by a length of 1.
        reach = column_norms(basis.uncentred(factor.inverse).T)
        for _ in range(_MOST_REFINEMENTS):
            moments, squares = exact.residual_sums(data, solution)
            explained = moments.astype(np.float64) @ factor.inverse
            solution = solution + exact.decimals(factor.inverse @ explained)
            coefficients = basis.uncentred(solution, Decimal).astype(np.float64)
            moved = float(explained @ explained) ** 0.5
            left = 16 * factor.error * moved
            if left < 1e-28 * size or (left * reach <= 1e-16 * np.abs(coefficients)).all():
                break
    # What is below even this precision is zero: the intercept of y = 2x is 0, not 1e-31.
    floor = 1e-28 * size
    coefficients[np.abs(coefficients) < floor * reach] = 0.0
    squares -= moved**2
    if squares < max(floor**2, 1e-12 * moved**2):
        squares = 0.0
    return solution.astype(np.float64), coefficients, squares


def refine_by_newton(
    theta: Floats, hessian: Floats, gradient: Callable[[Floats], Floats]
) -> Floats:
    """Newton steps that each give a tiny coordinate 16 more digits, for a well-conditioned Hessian.

    They use elimination, which unlike a `Factor` keeps large coordinates' rounding to themselves.
    """
    norms = np.sqrt(hessian.diagonal())
    inverse = np.linalg.inv(hessian / norms / norms[:, None])
    for _ in range(20):  # enough to cross the range of float64
        step = inverse @ (gradient(theta) / norms) / norms
        theta = theta - step
        if (np.abs(step) <= 1e-9 * np.abs(theta)).all():
            break
    return theta
