"""Proof that a boundary splits the classes, so that the likelihood has no maximum."""

from dataclasses import dataclass

import numpy as np

from engine.basis import spans
from engine.design import Design
from engine.factor import column_norms, projection, rank_factor, triangle
from engine.progress import checkpoint
from engine.types import Floats, Mask

SEPARATED_LOSS = 0.01  # a summed loss that gives every point at least 99% for its own label


@dataclass(frozen=True, eq=False, slots=True)
class Separation:
    """Weights under which no margin is negative. If it is complete, none is zero either."""

    weights: Floats
    complete: bool


def quasi_separation(data: Design, weights: Floats, step: Floats) -> Separation | None:
    """Look for a separating direction where Newton's method keeps moving on a flat loss.

    Points that the step no longer moves must lie on the boundary. The step, or else the weights,
    is corrected to put them exactly there, and counts only if no other point is then wrong.
    """
    settled = (step @ data.signed < 0.01) & (weights @ data.signed < 15)
    for guess in (step, weights):
        direction = _separating(data, guess, settled)
        if direction is not None:
            return Separation(direction, complete=False)
    return None


def _separating(data: Design, guess: Floats, boundary: Mask) -> Floats | None:
    # Each round puts the points that came out wrong on the boundary too, and loses a dimension.
    for _ in range(data.size):
        free = _through(data, boundary)
        if not free.size:
            return None
        direction = projection(free, guess)
        margins, doubt = _margins(data, direction)
        wrong = (margins < -doubt) & ~boundary
        if not wrong.any():
            return direction if (margins > 1e3 * doubt)[~boundary].any() else None
        boundary = boundary | wrong
    return None


def _through(data: Design, points: Mask) -> Floats:
    """Columns that span the weights whose boundary goes through all these points."""
    upper = np.zeros((0, data.size))
    for span in spans(data.rows, data.size):
        checkpoint()
        upper = triangle([upper.T, data.signed[:, span][:, points[span]]], data.size)
    noise = data.noise(column_norms(upper))
    return np.array(list(rank_factor(upper, noise, data.basis.intercept).redundant.values())).T


def _margins(data: Design, weights: Floats) -> tuple[Floats, Floats]:
    """Each margin, and how much of it could be rounding."""
    sizes = np.abs(weights)
    doubt = np.empty(data.rows)
    for span in spans(data.rows, data.size):
        checkpoint()
        doubt[span] = 1e-12 * sizes @ np.abs(data.signed[:, span])
    return weights @ data.signed, doubt + sizes @ data.noise(np.ones(data.size))


def splitting_feature(data: Design, complete: bool) -> tuple[int, float, float] | None:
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
