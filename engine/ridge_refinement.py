"""Ridge's equations, (XᵀX + nλI) θ = Xᵀy, solved as they stand in as many digits as they need.

The penalty bounds their condition number, so that precision is known beforehand. It gives its
digits even to a coefficient that has been shrunk to almost nothing.
"""

import math
from decimal import Context, Decimal, localcontext

import numpy as np

from engine import exact
from engine.basis import spans
from engine.design import Design
from engine.factor import EPSILON, gram_factor, triangle
from engine.frames import Frame
from engine.losses import sigmoid
from engine.predictor import Predictor
from engine.problem import Problem
from engine.progress import checkpoint
from engine.ridge import FEW_TERMS, cancelled_digits, polished, raw_root, simply_redundant
from engine.settings import Model
from engine.terms import products
from engine.types import Floats

# Rows × parameters² up to which the sums are taken in decimals, by how much float64 can lose.
_EASY, _HARD, _NEARLY_SINGULAR = 1000, 10_000, 500_000


def refined_linear(data: Design, frame: Frame, best: Predictor, plain: Floats) -> Predictor:
    """`plain` is the least-squares weights, which with R stand in for a large table."""
    small = _small(data, frame)
    if frame.is_basis and not small:
        return best
    if data.size > FEW_TERMS and not _short_of_digits(data, frame, best):
        return best
    with localcontext(_precision(data)):
        if small:
            rows, y = _terms(data), exact.decimals(data.y)
        else:
            rows = _raw(data, data.factor.root)
            y = exact.decimals(data.factor.root) @ exact.decimals(plain)
        return _solved(data, rows, rows, y @ rows) or best


def refined_logistic(problem: Problem, theta: Floats) -> Predictor:
    """One more Newton step, written as weighted least squares."""
    data, frame = problem.data, problem.frame
    best = problem.predictor(_least_penalty(problem, theta))
    small = not frame.is_basis and _small(data, frame)
    if not small and not _short_of_digits(data, frame, best):
        return best
    if data.size > FEW_TERMS and data.basis.degree == 1:
        hessian = problem.hessian(theta)
        if gram_factor(hessian):
            theta = polished(theta, hessian, problem.gradient)
        return problem.predictor(_least_penalty(problem, theta))
    weights = frame.to_scores @ theta
    margins = weights @ data.signed
    wrong = sigmoid(-margins)
    bends = sigmoid(margins) * wrong / 2
    with localcontext(_precision(data)):
        if small:
            rows, pulls = _terms(data), (2 * data.y - 1) * (bends * margins + wrong / 2)
            weighted = rows * exact.decimals(bends)[:, None]
            return _solved(data, rows, weighted, exact.decimals(pulls) @ rows) or best
        blocks = (data.signed[:, at] * bends[at] ** 0.5 for at in spans(data.rows, data.size))
        root = triangle(blocks, data.size)
        rows, pull = _raw(data, root), _raw(data, (data.signed @ wrong / 2)[None])[0]
        moments = exact.decimals(root) @ exact.decimals(weights) @ rows + pull
        return _solved(data, rows, rows, moments) or best


def unsettled(data: Design, frame: Frame, rough: Floats, best: Predictor) -> bool:
    """Whether rounding in how redundant terms depend on the rest may have swayed the answer.

    In a huge term that rounding is itself large, and the penalty takes it for a cheap way to fit.
    `rough` is the weights before they were refined.
    """
    if not data.factor.redundant:
        return False
    if _small(data, frame):  # only the margins that logistic refinement began from can be wrong
        moved = np.linalg.norm(data.factor.root @ (best.weights - rough)) / data.rows**0.5
        return data.model is Model.LOGISTIC and not moved < 1e-4
    if (data.basis.degree == 1 and not data.basis.anchored) or simply_redundant(data):
        return False
    largest = np.abs(data.X).max() ** data.basis.degree
    return bool(EPSILON * largest > 1e-6 * data.ridge**0.5)


def _short_of_digits(data: Design, frame: Frame, best: Predictor) -> bool:
    """Whether rounding in the frame's coordinates could leave a coefficient under 9 digits."""
    if data.size > FEW_TERMS and data.basis.degree == 1 and data.model is Model.LINEAR:
        return False  # too many for decimals, and with no powers to cancel
    largest = np.abs(frame.locate(best.parameters, best.weights)).max()
    rounding = EPSILON * largest * np.abs(frame.to_parameters).sum(axis=1)
    return not (rounding <= 1e-9 * np.abs(best.parameters)).all()


def _raw(data: Design, columns: Floats) -> exact.Decimals:
    raw: exact.Decimals = raw_root(data, columns, exact.decimals) * _units(data)
    return raw


def _least_penalty(problem: Problem, theta: Floats) -> Floats:
    """Along a direction that changes no score, the penalty alone says where to stop."""
    seen = problem.frame.seen
    if seen is None or seen.all():
        return theta
    theta, free = np.where(seen, theta, 0.0), problem.penalty_root[:, ~seen]
    theta[~seen] = -np.linalg.solve(free.T @ free, problem.penalty_root @ theta @ free)
    return theta


def _small(data: Design, frame: Frame) -> bool:
    singular = data.factor.redundant or data.factor.error > 1e-8
    most = _NEARLY_SINGULAR if singular and data.basis.degree > 1 else _HARD
    return data.size <= FEW_TERMS and data.rows * data.size**2 <= (
        _EASY if frame.is_basis else most
    )


def _precision(data: Design) -> Context:
    largest = data.basis.degree * math.log10(np.abs(data.X).max(initial=1.0))
    condition = max(0, math.ceil(2 * largest - math.log10(data.ridge)))
    return Context(prec=40 + condition + cancelled_digits(data.basis), traps=[])


def _units(data: Design) -> exact.Decimals:
    return np.array([Decimal(2) ** power for power in data.basis.term_powers.tolist()])


def _terms(data: Design) -> exact.Decimals:
    basis, rows = data.basis, np.full((data.rows, data.size), Decimal(1))
    rows[:, : basis.features] = exact.decimals(data.X)
    for level, lower, feature in products(basis.features, basis.degree):
        rows[:, level] = rows[:, lower] * rows[:, feature]
    return rows


def _solved(
    data: Design, rows: exact.Decimals, weighted: exact.Decimals, moments: exact.Decimals
) -> Predictor | None:
    """By Gaussian elimination, which needs no pivoting on a positive definite matrix."""
    basis, penalised = data.basis, np.arange(data.basis.terms)
    system = np.empty((data.size, data.size + 1), dtype=object)
    for at in range(data.size):
        checkpoint()
        system[at, at:-1] = system[at:, at] = rows[:, at] @ weighted[:, at:]
    system[:, -1] = moments
    system[penalised, penalised] += data.rows * Decimal(float(data.ridge))
    for at in range(data.size):
        checkpoint()
        system[at, at:] /= system[at, at]
        system[at + 1 :, at:] -= np.outer(system[at + 1 :, at], system[at, at:])
    theta = system[:, -1]
    for at in reversed(range(data.size)):
        theta[:at] -= system[:at, at] * theta[at]
    weights = basis.centred(theta * _units(data), Decimal).astype(np.float64)
    if not np.isfinite(weights).all():
        return None
    return Predictor(data.model, theta.astype(np.float64), basis, weights)
