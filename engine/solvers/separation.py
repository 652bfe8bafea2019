"""Proof that a boundary splits the classes, so that the likelihood has no maximum."""

from dataclasses import dataclass

import numpy as np

from engine.numerics.basis import spans
from engine.numerics.design import DesignMatrix
from engine.numerics.factorisation import blocked_qr, column_norms, projection, rank_factor
from engine.progress import checkpoint
from engine.types import Floats, Mask

SEPARATED_LOSS = 0.01  # a summed loss that gives every point at least 99% for its own label


@dataclass(frozen=True, eq=False, slots=True)
class Separation:
    """Basis coefficients under which no margin is negative; if complete, none is zero either."""

    direction: Floats
    complete: bool


def quasi_separation(data: DesignMatrix, theta: Floats, step: Floats) -> Separation | None:
    """Look for a separating direction where Newton's method keeps moving on a flat loss.

    Points that the step no longer moves must lie on the boundary. The step, or else θ,
    is corrected to put them exactly there, and counts only if no other point is then wrong.
    """
    settled = (data.margins(step) < 0.01) & (data.margins(theta) < 15)
    for guess in (step, theta):
        direction = _separating(data, guess, settled)
        if direction is not None:
            return Separation(direction, complete=False)
    return None


def _separating(data: DesignMatrix, guess: Floats, boundary: Mask) -> Floats | None:
    # Each round puts the points that came out wrong on the boundary too, and loses a dimension.
    for _ in range(data.size):
        free = _through(data, boundary)
        if not free.size:
            return None
        direction = projection(free, guess)
        margins, rounding = _margins(data, direction)
        wrong = (margins < -rounding) & ~boundary
        if not wrong.any():
            return direction if (margins > 1e3 * rounding)[~boundary].any() else None
        boundary = boundary | wrong
    return None


def _through(data: DesignMatrix, points: Mask) -> Floats:
    """Columns that span the coefficients whose boundary goes through all these points."""
    upper = np.zeros((0, data.size))
    for span, (columns, _) in zip(spans(data.rows, data.size), data.kept, strict=True):
        upper = blocked_qr([upper.T, columns[:, points[span]]], data.size)
    noise = data.noise(column_norms(upper))
    return np.array(list(rank_factor(upper, noise, data.basis.intercept).redundant.values())).T


def _margins(data: DesignMatrix, theta: Floats) -> tuple[Floats, Floats]:
    """Each margin, and how much of it could be rounding."""
    sizes = np.abs(theta)
    rounding = np.empty(data.rows)
    for span, (columns, _) in zip(spans(data.rows, data.size), data.kept, strict=True):
        rounding[span] = 1e-12 * sizes @ np.abs(columns)
    return data.margins(theta), rounding + sizes @ data.noise(np.ones(data.size))


def splitting_feature(data: DesignMatrix, complete: bool) -> tuple[int, float, float] | None:
    """A feature that splits the classes by itself, and the two ends of the gap between them."""
    if not data.basis.intercept:
        return None
    classes = np.flatnonzero(data.y == 0), np.flatnonzero(data.y)
    for feature, column in enumerate(data.X.T):
        checkpoint()
        ranges = [(values.min(), values.max()) for values in (column[rows] for rows in classes)]
        (lowest, below), (above, highest) = sorted(ranges)
        if below < above or (not complete and below == above and lowest < highest):
            return feature, float(below), float(above)
    return None
