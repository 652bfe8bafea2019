"""What a solver sees from where it stands: the way down, and Newton's quadratic."""

from dataclasses import dataclass

import numpy as np

from engine import Model, Predictor
from engine.geometry import NO_PATH, Path
from engine.landscape.ground import Ground
from engine.problem import quiet
from engine.types import Floats, Span

RING_SHARES = (1.0, 0.5)
_ANGLES = np.linspace(0, 2 * np.pi, 73)


@dataclass(frozen=True, eq=False)
class Jump:
    """One Newton step."""

    outlines: list[Path]  # contours of the local quadratic, or its parabola
    leap: Path  # from the step to the quadratic's lowest point
    rejected: Path  # the trials that backtracking refused


def effort(ground: Ground) -> int:
    """About how many multiplications `downhill` and `jump` take."""
    size = len(ground.centre)
    rows = ground.fit.rows if ground.fit.settings.model is Model.LOGISTIC else size
    return rows * size**2


@quiet
def downhill(ground: Ground, predictor: Predictor) -> Floats:
    """−∇L along the horizontal and the vertical axis."""
    slopes = -ground.problem.gradient(ground.problem.coordinates(predictor))[list(ground.axes)]
    return np.append(slopes, 0.0)[:2]


@quiet
def corner_slopes(ground: Ground, view: tuple[Span, Span]) -> Floats:
    """The size of ∇L along each axis, at whichever corner of the view it is greatest."""
    corners = ground.thetas(np.repeat(view[0], 2), np.tile(view[1], 2))
    slopes = [downhill(ground, ground.problem.predictor(theta)) for theta in corners]
    return np.asarray(np.abs(slopes).max(axis=0))


@quiet
def jump(ground: Ground, index: int, across: Span) -> Jump | None:
    """The Newton step that leaves step `index`; None at the end of the run."""
    fit, axes = ground.fit, list(ground.axes)
    if index + 1 >= len(fit.steps) or not (step := fit.steps[index]).fraction:
        return None
    here, there = ground.path(fit, np.array([index, index + 1]))
    target = here + (there - here) / step.fraction
    trials = [ground.problem.coordinates(trial) for trial in step.rejected]
    rejected = ground.place(np.array(trials)) if trials else NO_PATH
    if ground.is_curve:
        local = ground.problem.quadratic(here)
        xs = np.append(np.linspace(*across, 61), [here[0], target[0]])
        moves = xs - here[0]
        ys = local.loss + moves * (local.gradient[0] + moves * local.hessian[0, 0] / 2)
        return Jump([(xs[:-2], ys[:-2])], (xs[-2:], ys[-2:]), rejected)
    rings = _rings(_inverse_hessian(ground, step.predictor), here[axes], target[axes])
    return Jump(rings, ground.place(np.array([here, target])), rejected)


def _inverse_hessian(ground: Ground, predictor: Predictor) -> Floats:
    """Its block on the axes, which is the shape of the quadratic's shadow on them."""
    exact = ground.task.conditioned
    theta = exact.coordinates(predictor)
    factor = exact.hessian_factor(theta, exact.hessian(theta), 1e-12)
    rows = ground.problem.frame.map_from(exact.frame)[list(ground.axes)]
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
