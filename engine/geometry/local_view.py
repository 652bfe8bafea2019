"""What a solver sees from where it stands: the way down, and Newton's quadratic."""

from dataclasses import dataclass

import numpy as np

from engine.geometry.contours import NO_PATH, Path
from engine.geometry.loss_slice import LossSlice
from engine.models.predictor import Predictor
from engine.numerics.factorisation import quiet
from engine.solvers.line_search import DAMPING
from engine.types import Floats, Span

RING_SHARES = (1.0, 0.5)
_ANGLES = np.linspace(0, 2 * np.pi, 73)


@dataclass(frozen=True, eq=False)
class Jump:
    """One Newton step."""

    outlines: list[Path]  # contours of the local quadratic, or its parabola
    leap: Path  # from the step to the quadratic's lowest point
    rejected: Path  # the trials that backtracking refused


def estimated_cost(loss_slice: LossSlice) -> int:
    """About how many multiplications `downhill` and `jump` take."""
    size = len(loss_slice.centre)
    rows = loss_slice.setup.design.rows if not loss_slice.setup.point_loss.is_quadratic else size
    return rows * size**2


@quiet
def downhill(loss_slice: LossSlice, predictor: Predictor) -> Floats:
    """−∇L along the horizontal and the vertical axis. At the lasso's corner, the steepest way."""
    objective = loss_slice.objective
    theta = objective.coordinates(predictor)
    slopes = -objective.gradient(theta)
    slopes -= np.clip(slopes, -objective.thresholds, objective.thresholds) * (theta == 0)
    return np.append(slopes[list(loss_slice.axes)], 0.0)[:2]


@quiet
def corner_slopes(loss_slice: LossSlice, view: tuple[Span, Span]) -> Floats:
    """The size of ∇L along each axis, at whichever corner of the view it is greatest."""
    corners = loss_slice.thetas(np.repeat(view[0], 2), np.tile(view[1], 2))
    slopes = [downhill(loss_slice, loss_slice.objective.predictor(theta)) for theta in corners]
    return np.asarray(np.abs(slopes).max(axis=0))


@quiet
def jump(loss_slice: LossSlice, index: int, across: Span) -> Jump | None:
    """The Newton step that leaves step `index`; None at the end of the run."""
    fit, axes = loss_slice.fit, list(loss_slice.axes)
    if index + 1 >= len(fit.steps) or not (step := fit.steps[index]).fraction:
        return None
    here, there = loss_slice.path(fit, np.array([index, index + 1]))
    target = here + (there - here) / step.fraction
    trials = [loss_slice.objective.coordinates(trial) for trial in step.rejected]
    rejected = loss_slice.place(np.array(trials)) if trials else NO_PATH
    if loss_slice.is_curve:
        local = loss_slice.objective.quadratic(here)
        xs = np.append(np.linspace(*across, 61), [here[0], target[0]])
        moves = xs - here[0]
        ys = local.loss + moves * (local.gradient[0] + moves * local.hessian.matrix[0, 0] / 2)
        ys *= loss_slice.factor
        return Jump([(xs[:-2], ys[:-2])], (xs[-2:], ys[-2:]), rejected)
    rings = _rings(_inverse_hessian(loss_slice, step.predictor), here[axes], target[axes])
    return Jump(rings, loss_slice.place(np.array([here, target])), rejected)


def _inverse_hessian(loss_slice: LossSlice, predictor: Predictor) -> Floats:
    """Its block on the axes, which is the shape of the quadratic's shadow on them."""
    exact = loss_slice.setup.conditioned
    theta = exact.coordinates(predictor)
    factor = exact.quadratic(theta).hessian.plus(DAMPING**0.5 * exact.bound_root).factor
    rows = loss_slice.objective.system.map_from(exact.system)[list(loss_slice.axes)]
    return np.asarray(rows @ np.array([factor.solve(row) for row in rows]).T)


def _rings(spread: Floats, through: Floats, centre: Floats) -> list[Path]:
    """Ellipses of this shape about `centre`, the outermost through the given place."""
    widths = np.sqrt(spread.diagonal())
    lean = np.clip(spread[0, 1] / widths[0] / widths[1], -1 + 1e-15, 1 - 1e-15)
    root = widths[:, None] * np.array([[1, 0], [lean, np.sqrt(1 - lean**2)]])
    if not (np.isfinite(root).all() and root.diagonal().all()):
        return []
    a, b = np.linalg.solve(root, through - centre)
    cos, sin = np.cos(_ANGLES), np.sin(_ANGLES)
    x, y = root @ np.array([a * cos - b * sin, a * sin + b * cos])
    return [(centre[0] + share * x, centre[1] + share * y) for share in RING_SHARES]
