"""The handles that set a fit by hand: where they are on the plot, and what a drag does."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

import numpy as np

from engine.geometry.section import Section
from engine.models.predictor import Predictor, log_odds
from engine.numerics.monomials import monomials
from engine.types import Floats, Span

_EDGE = 0.04  # of the view: a handle that would leave it waits this far inside
_LEAST_DOUBT = 0.005  # a dragged probability stops this short of 0 and 1
_MOST_CANCELLATION = 1e11
_LEAST_IN_SIGHT = 0.15  # of the view: a shorter piece of line has no room for its handles


class Grip(Enum):
    BEND = auto()  # the curve follows this handle, and stays on the others
    MOVE = auto()
    TURN = auto()
    STEEPEN = auto()


@dataclass(frozen=True, eq=False)
class Handle:
    grip: Grip
    x: float
    y: float
    _rule: Callable[[float, float], Floats]

    @np.errstate(all="ignore")
    def dragged(self, x: float, y: float) -> Floats | None:
        """The parameters with the handle at (x, y); None where no fit passes through there."""
        parameters = self._rule(x, y)
        return parameters if np.isfinite(parameters).all() else None


@np.errstate(all="ignore")
def handles(
    predictor: Predictor, section: Section, view: tuple[Span, Span], aspect: float, level: float
) -> list[Handle]:
    """`aspect` is the plot's width over its height, and `level` the score on the boundary.

    A regression plane, a curved boundary and a fit that bends only on these axes have no handles.
    """
    if section.columns is None or section.undone:
        return []
    basis = predictor.basis
    straight = predictor.model.classifies and basis.degree == 1
    found = []
    if section.up is None and straight and basis.intercept:
        found = _on_sigmoid(predictor, section, view[0], level)
    elif section.up is None:
        found = _on_curve(predictor, section, view)
    elif straight and (basis.intercept or basis.features == 2):
        found = _on_boundary(predictor, section, view, aspect, level)
    return [handle for handle in found if np.isfinite([handle.x, handle.y]).all()]


def _columns(section: Section) -> tuple[int, ...]:
    assert section.columns is not None
    return section.columns


def _inside(values: Floats | float, span: Span) -> Floats:
    room = _EDGE * (span[1] - span[0])
    return np.asarray(np.clip(values, span[0] + room, span[1] - room))


def _on_curve(predictor: Predictor, section: Section, view: tuple[Span, Span]) -> list[Handle]:
    """One handle for each power of the feature, so that the curve can pass through them all."""
    basis, (left, right) = predictor.basis, view[0]
    centre, half, degree = (left + right) / 2, (right - left) / 2, basis.degree
    if np.float64(abs(centre) / half) ** degree > _MOST_CANCELLATION:
        return []
    # Chebyshev's spacing keeps a polynomial from swinging wildly between the handles.
    xs = centre - 0.92 * half * np.cos(np.pi * (np.arange(degree + 1) + 0.5) / (degree + 1))
    if degree == 1 and not predictor.model.classifies:
        xs = _slid_into_sight(predictor, section, view, xs)
    powers = np.arange(not basis.intercept, degree + 1)
    if not basis.intercept:
        xs = np.delete(xs, np.abs(xs).argmin())
    terms = [*monomials(basis.features, degree), ()]
    places = [terms.index(_columns(section)[:1] * power) for power in powers]
    classifies, unit = predictor.model.classifies, np.abs(xs).max()
    scores = predictor.score(section.features(xs))
    ys = _inside(predictor.model.predict(scores), view[1])

    def through(heights: Floats) -> Floats:
        change = (log_odds(heights, _LEAST_DOUBT) if classifies else heights) - scores
        parameters = predictor.parameters.copy()
        parameters[places] += np.linalg.solve((xs[:, None] / unit) ** powers, change) / unit**powers
        return parameters

    def bent(index: int, x: float, y: float) -> Floats:
        return through(np.where(np.arange(len(xs)) == index, y, ys))

    found = [Handle(Grip.BEND, xs[at], ys[at], partial(bent, at)) for at in range(len(xs))]
    if degree == 1 and basis.intercept:
        found.append(
            Handle(Grip.MOVE, xs.mean(), ys.mean(), lambda x, y: through(ys + y - ys.mean()))
        )
    return found


def _slid_into_sight(
    predictor: Predictor, section: Section, view: tuple[Span, Span], xs: Floats
) -> Floats:
    """Move a line's two handles along it, to the part of it that is in view, if there is one."""
    slope, (width, height) = predictor.parameters[_columns(section)[0]], np.ptp(view, axis=1)
    edges = _inside(np.array(view[1]), view[1]) - predictor.score(section.features(xs[0]))
    left, right = _inside(np.sort(xs[0] + edges / slope), view[0])
    run = right - left
    if not (run > 1e-4 * width and run / width + run * abs(slope) / height > _LEAST_IN_SIGHT):
        return xs
    return np.asarray(np.clip(xs, [left, right - run / 4], [left + run / 4, right]))


def _straight(
    predictor: Predictor, section: Section, weights: Floats, point: Floats, level: float
) -> Floats:
    """The parameters with these weights on the plot's axes, and the score `level` at `point`."""
    parameters = predictor.parameters.copy()
    parameters[list(_columns(section))] = weights
    if predictor.basis.intercept:
        parameters[-1] = level - section.features(*point)[0] @ parameters[:-1]
    return parameters


def _on_sigmoid(predictor: Predictor, section: Section, span: Span, level: float) -> list[Handle]:
    centre, width = (span[0] + span[1]) / 2, span[1] - span[0]
    slope = predictor.parameters[_columns(section)[0]]
    above = predictor.score(section.features(centre))[0] - level
    middle = float(_inside(centre - above / slope, span)) if slope else centre
    reach = min(2 / abs(slope), width / 4)
    shoulder = middle + (reach if middle + reach < _inside(span[1], span) else -reach)

    def moved(x: float, y: float) -> Floats:
        # A flat sigmoid has no boundary to move, so it is given a gentle slope.
        return _straight(predictor, section, np.array(slope or 8 / width), np.array([x]), level)

    def steepened(x: float, y: float) -> Floats:
        run = np.copysign(max(abs(x - middle), width / 500), x - middle)
        weights = (log_odds(y, _LEAST_DOUBT) - level) / run
        return _straight(predictor, section, weights, np.array([middle]), level)

    height = float(predictor.model.predict(np.array(level + slope * (shoulder - middle))))
    return [
        Handle(Grip.MOVE, middle, float(predictor.model.predict(np.array(level))), moved),
        Handle(Grip.STEEPEN, shoulder, height, steepened),
    ]


def _on_boundary(
    predictor: Predictor, section: Section, view: tuple[Span, Span], aspect: float, level: float
) -> list[Handle]:
    """Worked in lengths as they look on screen, from the plot's centre; its shorter side is 1."""
    low, high = np.array(view).T
    sides = np.array([aspect, 1.0]) / min(aspect, 1.0)
    centre, unit = (low + high) / 2, (high - low) / sides
    weights = predictor.parameters[list(_columns(section))] * unit
    steepness = np.hypot(*weights)
    if steepness:
        normal = weights / steepness
        foot = -normal * (predictor.score(section.features(*centre))[0] - level) / steepness
    else:  # there is no boundary yet, so the handles offer an upright one
        normal, steepness, foot = np.array([1.0, 0.0]), 6.0, np.zeros(2)
    along, pivoted = np.array([-normal[1], normal[0]]), not predictor.basis.intercept
    limit = sides * (0.5 - _EDGE)
    # Where the nearest point of the boundary is off the plot, a corner may still show some of it.
    foot += along * ((np.clip(foot, -limit, limit) - foot) @ along)
    pivot = -centre / unit if pivoted else np.clip(foot, -limit, limit)
    arm = float(np.clip(1 / steepness, 0.12, 0.4))

    def fit(weights: Floats, through: Floats) -> Floats:
        return _straight(predictor, section, weights / unit, centre + through * unit, level)

    def turned(start: Floats, to: Floats) -> Floats:
        before, after = np.sign((start - pivot) @ along) or 1.0, to - pivot
        return fit(steepness * before * np.array([after[1], -after[0]]) / np.hypot(*after), pivot)

    def steepened(start: Floats, to: Floats) -> Floats:
        distance = (to - foot) @ normal
        return fit(
            normal * steepness * arm / np.copysign(max(abs(distance), 0.01), distance), pivot
        )

    def handle(grip: Grip, wanted: Floats, rule: Callable[[Floats, Floats], Floats]) -> Handle:
        start = np.clip(wanted, -limit, limit)
        x, y = centre + start * unit
        return Handle(grip, x, y, lambda x, y: rule(start, (np.array([x, y]) - centre) / unit))

    def end(direction: Floats) -> Floats:
        room = np.nanmin(np.abs((np.copysign(limit, direction) - foot) / direction))
        return np.asarray(foot + direction * min(0.33, room))

    found = [
        handle(Grip.TURN, end(along), turned),
        handle(Grip.TURN, end(-along), turned),
        handle(Grip.STEEPEN, foot + arm * normal, steepened),
    ]
    move = handle(Grip.MOVE, foot, lambda start, to: fit(steepness * normal, to))
    return found if pivoted else [move, *found]
