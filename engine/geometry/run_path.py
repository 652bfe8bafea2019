"""A run's path over a slice of the loss, and a view that holds it."""

import numpy as np

from engine.geometry.contours import Path
from engine.geometry.loss_contours import profile
from engine.geometry.loss_slice import LossSlice
from engine.geometry.penalty_region import penalty_outline
from engine.geometry.spans import span_of
from engine.numerics.factorisation import quiet
from engine.result import Fit
from engine.types import Floats, Indices, Span

EVERY_STEP_UP_TO = 100
LATER_STEPS = 80
FARTHEST = 12  # views from the middle; a painter stalls on lines that are miles long
_MOST_RADII = 8  # of a penalty's region, from the fit towards the lowest loss


def some_steps(count: int, first: int = EVERY_STEP_UP_TO, later: int = LATER_STEPS) -> Indices:
    """Every one of the first steps, and then ever fewer, up to the last."""
    if count <= first + later:
        return np.arange(count)
    tail = np.geomspace(first + 1, count, later).round().astype(np.intp) - 1
    return np.concatenate([np.arange(first), np.unique(tail)])


def route(
    loss_slice: LossSlice, run: Fit, view: tuple[Span, Span]
) -> tuple[Floats, Floats, Floats]:
    """Steps that are far enough apart to see, with where each is across and up."""
    steps = some_steps(len(run.steps))
    x, y = drawn_in(loss_slice.place(loss_slice.path(run, steps)), view)
    moves = np.hypot(np.diff(x) / np.ptp(view[0]), np.diff(y) / np.ptp(view[1]))
    keep = np.append(True, np.diff(np.floor(np.cumsum(moves) * 150), prepend=0.0) > 0)
    keep[-1] = True
    return steps[keep].astype(float), x[keep], y[keep]


@quiet
def drawn_in(path: Path, view: tuple[Span, Span]) -> Path:
    """Bring far places nearer, along their own bearing from the view."""
    low, high = np.array(view).T[..., None]
    middle, size = (low + high) / 2, high - low
    away = (np.array(path) - middle) / size
    if np.abs(away).max(initial=0) <= FARTHEST:
        return path
    away = np.clip(np.nan_to_num(away), -1e300, 1e300)
    excess = np.abs(away).max(axis=0) / FARTHEST
    x, y = np.where(excess > 1, middle + size * away / excess, np.nan_to_num(path))
    return x, y


@quiet
def framing(loss_slice: LossSlice, start: Floats, rival: Fit | None) -> tuple[Span, Span]:
    """Ranges that hold the start, the optimum, and as much of the runs as does not fly off."""
    axes, centre = list(loss_slice.axes), loss_slice.centre
    reach = np.zeros(len(centre))
    reach[axes] = _least_rise(loss_slice) ** 0.5 / loss_slice.steepness
    core = [start[None], np.array([centre - reach, centre + reach])]
    if loss_slice.fit.optimum is not None:
        core.append((centre + 0.4 * (centre - start))[None])
    if loss_slice.is_split and (region := _round_region(loss_slice)) is not None:
        core = [start[None], region]
    wild = [np.empty((0, len(centre)))]
    for run in filter(None, (loss_slice.fit, rival)):
        steps = some_steps(len(run.steps))
        thetas, tame = loss_slice.path(run, steps), run.steps.losses[steps] <= run.steps.losses[0]
        core.append(thetas[tame])
        wild.append(thetas[~tame][:4])
    for search in list(loss_slice.fit.steps.searches.values())[:4]:
        wild.append(np.array([loss_slice.objective.coordinates(p) for p in search.rejected[-3:]]))
    held, extra = np.concatenate(core)[:, axes], np.concatenate(wild)[:, axes]
    near = (np.abs(extra - centre[axes]) <= 2.5 * np.ptp(held, axis=0)).all(axis=1)
    spans = [_span(values) for values in np.concatenate([held, extra[near]]).T]
    if loss_slice.is_curve:
        spans.append(_span(profile(loss_slice, spans[0])[1]))
    return spans[0], spans[1]


def _round_region(loss_slice: LossSlice) -> Floats | None:
    """θ round a penalty's region and, as far as leaves that in sight, round the lowest loss."""
    outline, fitted = (
        np.array(penalty_outline(loss_slice)).T,
        loss_slice.centre[list(loss_slice.axes)],
    )
    lowest = 2 * fitted if loss_slice.lowest is None else loss_slice.lowest
    away, radii = lowest - fitted, np.abs(outline).max(axis=0)
    if radii.all():
        away = away / max(1.0, np.abs(away / radii).max() / _MOST_RADII)
    places = np.array([*outline, fitted + 1.4 * away, fitted - 0.3 * away])
    margin = np.ptp(places * loss_slice.steepness, axis=0).max() / loss_slice.steepness / 8
    places = np.array([*places, fitted + away + margin, fitted + away - margin])
    return loss_slice.thetas(*places.T) if np.isfinite(places).all() and margin.all() else None


def _span(values: Floats) -> Span:
    low, high = span_of(np.clip(values, -1e140, 1e140), 0.1) or (-1.0, 1.0)
    return (low, high) if high - low > 1e-140 else (-1e-140, 1e-140)


def _least_rise(loss_slice: LossSlice) -> float:
    """Twice the loss that the view must climb above the optimum, to show the valley's shape."""
    if loss_slice.setup.model.classifies:
        return (
            0.3 if loss_slice.setup.point_loss.is_convex else 6.0
        )  # far enough out to meet the plateau
    return 0.3 * loss_slice.objective.loss(np.zeros(len(loss_slice.centre))) or 1.0
