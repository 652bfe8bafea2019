"""The folds' fits, as moves from the fit to all the rows.

Without a fold, the gradient and the Hessian are the sums over all rows less the fold's own. For
least squares one Newton step then gives the fit. Otherwise a few more do, with the same Hessian.
"""

from typing import NamedTuple

import numpy as np

from engine.models.penalties import bounding_ridge
from engine.numerics.basis import spans
from engine.numerics.sums import weighted_gram
from engine.solvers.setup import FitSetup
from engine.statistics.batched_newton import inverses
from engine.statistics.folds import Folds
from engine.types import Floats

_LEAST_ROWS, _ROWS_PER_PARAMETER = 500, 10  # with fewer, the Hessian changes too much on the way
_MOST_CELLS = 100_000_000
_MOST_STEPS = 25
_SMALL_STEP = 1e-7  # in the scores; the error that is left is a small share of it
_LEAST_LEFT = 1e-4  # of a sum, after the fold's own is taken away; less has lost its digits


class _Block(NamedTuple):
    """Some rows of one fold."""

    fold: int
    columns: Floats
    y: Floats
    counts: Floats | None


def fits_from_sums(
    setup: FitSetup, X: Floats, y: Floats, folds: Folds
) -> tuple[Floats, Floats] | None:
    """Each fold's basis coefficients and the held-out scores, or None if this way does not suit."""
    design, loss, basis = setup.design, setup.point_loss, setup.design.basis
    if setup.optimum is None or not _suits(setup, folds):
        return None
    blocks = _blocks(setup, X, y, folds)
    best = setup.optimum.predictor.basis_coefficients
    own_gradients = np.zeros((len(folds), basis.size))
    own_hessians = np.zeros((len(folds), basis.size, basis.size))
    for fold, columns, targets, counts in blocks:
        points, weights = loss(best @ columns, targets), 1.0 if counts is None else counts
        own_gradients[fold] += columns @ (weights * points.derivative())
        own_hessians[fold] += weighted_gram(columns.T, weights * points.curvature())
    n = (design.n - folds.sizes)[:, None]
    gradients, penalty = _less_own(own_gradients) / n, _penalty_hessians(setup, blocks, len(folds))
    hessians = _less_own(own_hessians) / n[:, None] + penalty
    norms = np.sqrt(hessians.diagonal(0, 1, 2))
    if not (n * norms**2 > _LEAST_LEFT * own_hessians.diagonal(0, 1, 2)).all():
        return None
    scales = norms[:, None] * norms[:, :, None]
    inverse, theta = inverses(hessians / scales) / scales, np.tile(best, (len(folds), 1))
    for _ in range(_MOST_STEPS):
        gradients += np.vecdot(penalty, theta[:, None])
        steps = np.vecdot(inverse, gradients[:, None])
        theta -= steps
        if not np.isfinite(theta).all():
            return None
        if loss.is_quadratic or np.vecdot(steps, gradients).max() < _SMALL_STEP**2:
            return theta, np.concatenate([theta[block.fold] @ block.columns for block in blocks])
        gradients[:] = 0.0
        for fold, columns, targets, counts in blocks:
            slopes = loss(theta @ columns, targets).derivative()
            slopes[fold] = 0.0
            gradients += (slopes if counts is None else slopes * counts) @ columns.T / n
    return None


def _suits(setup: FitSetup, folds: Folds) -> bool:
    basis, rows = setup.design.basis, len(folds.rows)
    is_large = rows >= max(_LEAST_ROWS, _ROWS_PER_PARAMETER * basis.size)
    has_room = basis.size * (rows + 5 * len(folds) * basis.size) <= _MOST_CELLS
    is_smooth = setup.point_loss.is_convex and all(each.is_quadratic for each in setup.penalties)
    has_means = basis.intercept or not (setup.penalties and setup.settings.standardise)
    return (is_large or setup.is_quadratic) and is_smooth and has_means and has_room


def _blocks(setup: FitSetup, X: Floats, y: Floats, folds: Folds) -> list[_Block]:
    basis, targets, blocks = setup.design.basis, 2 * y - 1 if setup.model.classifies else y, []
    for fold in range(len(folds)):
        rows, counts = folds.held_out(fold)
        for span in spans(len(rows), basis.size + 3 * len(folds)):
            columns = basis.expand(X.take(rows[span], axis=0))
            own = None if counts is None else counts[span]
            blocks.append(_Block(fold, columns, targets[rows[span]], own))
    return blocks


def _less_own(sums: Floats) -> Floats:
    return np.asarray(sums.sum(axis=0) - sums)


def _penalty_hessians(setup: FitSetup, blocks: list[_Block], count: int) -> Floats:
    """In the basis. A standardised penalty takes its variances from the other folds alone."""
    basis, strength = setup.design.basis, bounding_ridge(setup.penalties)
    identity = np.eye(basis.size)
    if not strength:
        return 0 * identity
    if not setup.settings.standardise:
        to_weights = basis.parameters(identity)[: basis.terms]
        return np.asarray(2 * strength * to_weights.T @ to_weights)
    grams = np.zeros((count, basis.size, basis.size))
    for block in blocks:
        grams[block.fold] += weighted_gram(block.columns.T, block.counts)
    moments = _less_own(grams)
    moments /= moments[:, -1:, -1:].copy()
    covariances = moments - moments[:, -1:] * moments[:, :, -1:]
    terms, to_weights = basis.centred(identity)[:, :-1], basis.uncentred(identity)[:-1]
    variances = np.vecdot(terms.T @ covariances, terms.T)
    return np.asarray(2 * strength * (to_weights.T * variances[:, None]) @ to_weights)
