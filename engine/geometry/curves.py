"""Where a fit lies on a two-dimensional plot."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from engine.geometry.contours import NO_PATH, Path, contour_lines
from engine.geometry.section import Section
from engine.models.predictor import Predictor
from engine.types import Floats, Span

VALUE_LINES = 7


def level_lines(
    predictor: Predictor, section: Section, view: tuple[Span, Span], levels: Sequence[float]
) -> Path:
    """Where the score takes each level. On one feature these are vertical lines."""
    if section.up is None and section.on_levels:
        return NO_PATH  # there is nothing between two levels
    if section.is_straight(predictor):
        return _straight_levels(predictor, section, view, levels)
    columns, rows = (400, 2) if section.up is None else (110, 80)
    xs, ys = np.linspace(*view[0], columns), np.linspace(*view[1], rows)
    return contour_lines(xs, ys, section.scores(predictor, xs, ys), levels)


def _straight_levels(
    predictor: Predictor, section: Section, view: tuple[Span, Span], levels: Sequence[float]
) -> Path:
    """A linear score takes each level on two of the view's edges, or on none."""
    (left, right), (bottom, top) = view
    xs, ys = [left, right, right, left, left], [bottom, bottom, top, top, bottom]
    corners = list(zip(xs, ys, predictor.score(section.features(xs, ys)).tolist(), strict=True))
    path: list[tuple[float, float]] = []
    for level in levels:
        path += [(np.nan, np.nan)] * bool(path)
        for (x0, y0, f0), (x1, y1, f1) in pairwise(corners):
            if (f0 < level) != (f1 < level):
                share = (level - f0) / (f1 - f0)
                path.append((x0 + share * (x1 - x0), y0 + share * (y1 - y0)))
    x, y = np.array(path).reshape(-1, 2).T
    return x, y


def value_lines(
    predictor: Predictor, section: Section, view: tuple[Span, Span], span: Span
) -> Path:
    """Contours of a regression surface, evenly spaced over `span`."""
    return level_lines(predictor, section, view, np.linspace(*span, VALUE_LINES).tolist())


def clipped(values: Floats, span: Span) -> Floats:
    """The values, held within the span. NaN counts as 0."""
    return np.minimum(np.maximum(np.where(np.isnan(values), 0.0, values), span[0]), span[1])


def within_reach(values: Floats, span: Span) -> Floats:
    """Pull in values that are miles off the plot, on which a painter would stall."""
    size = span[1] - span[0]
    return clipped(values, (span[0] - 30 * size, span[1] + 30 * size))


def fitted_curve(predictor: Predictor, section: Section, view: tuple[Span, Span]) -> Path:
    """The prediction along the horizontal axis, in as few vertices as still look exact."""
    if section.coding is None and predictor.basis.degree == 1 and not predictor.model.classifies:
        xs = np.array(view[0])  # a straight line needs only its ends
        ys = predictor.score(section.features(xs))
        if section.undone is None and (ys == within_reach(ys, view[1])).all():
            return xs, ys
    xs = section.along(view[0], 1025)
    ys = section.heights(predictor.predict(section.features(xs)))
    gaps, ys = np.isnan(ys), within_reach(ys, view[1])
    low, height = view[1][0], view[1][1] - view[1][0]
    # Vertices are spaced by the square root of curvature, which evens out the chords' error.
    curvature = np.sqrt(np.abs(np.diff(ys, 2)) / height)
    curvature[np.abs(ys[1:-1] - low) > 3 * height] *= 0.2
    starts_chord = np.diff(np.floor(np.cumsum(curvature) / 0.03), prepend=0.0) > 0
    keep = np.concatenate([[True], starts_chord, [True]])
    edges = gaps[1:] != gaps[:-1]
    keep = (keep & ~gaps) | np.append(edges, False) | np.append(False, edges)
    return xs[keep], np.where(gaps, np.nan, ys)[keep]


def feet_on_boundary(predictor: Predictor, X: Floats, level: float) -> Floats | None:
    """The nearest point to each row at which a linear score equals `level`."""
    length = float(np.hypot.reduce(np.abs(predictor.coefficients)))
    if length < 1e-150:
        return None
    distances = (predictor.score(X) - level) / length
    return np.asarray(X - np.outer(distances, predictor.coefficients / length))


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Path:
    """Separate strokes as one path of point pairs."""
    x, y = np.empty((2, np.broadcast(x0, y0, x1, y1).size, 2))
    x[:, 0], x[:, 1], y[:, 0], y[:, 1] = x0, x1, y0, y1
    return x.ravel(), y.ravel()
