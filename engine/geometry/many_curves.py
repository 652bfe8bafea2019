"""Where many fits lie on a two-dimensional plot, worked out for them all at once."""

from dataclasses import dataclass

import numpy as np

from engine.geometry.contours import Path
from engine.geometry.section import Section
from engine.models.predictor import Predictor, PredictorPath
from engine.numerics.factorisation import quiet
from engine.types import Floats, Indices, Mask, Span

_VERTICES = 81
_REACH = 30  # heights of the view; a painter would stall on values that are farther out
_CHORD = 0.07  # a chord is off its curve by an eighth of the square of this share of the height
_GRID = 40, 28
_FITS_AT_ONCE = 100


@dataclass(frozen=True, eq=False, slots=True)
class ManyPaths:
    """NaN lifts the pen. The fits come in order."""

    x: Floats
    y: Floats
    fits: Indices  # which fit each vertex belongs to

    def between(self, first: int, stop: int) -> "ManyPaths":
        some = slice(*np.searchsorted(self.fits, [first, stop]))
        return ManyPaths(self.x[some], self.y[some], self.fits[some])

    @property
    def path(self) -> Path:
        return self.x, self.y

    @quiet
    def nearest(self, x: float, y: float, unit: tuple[float, float]) -> tuple[float, int]:
        """The distance to the nearest fit, in these units across and up, and which fit that is."""
        across, up = (self.x - x) / unit[0], (self.y - y) / unit[1]
        run, rise = np.diff(across), np.diff(up)
        along = np.clip(-(across[:-1] * run + up[:-1] * rise) / (run**2 + rise**2), 0, 1)
        squares = (across[:-1] + along * run) ** 2 + (up[:-1] + along * rise) ** 2
        if np.isnan(squares).all():
            return np.inf, 0
        at = int(np.nanargmin(squares))
        return float(squares[at]) ** 0.5, int(self.fits[at])


NO_PATHS = ManyPaths(np.empty(0), np.empty(0), np.empty(0, dtype=np.intp))


def _is_straight(fits: PredictorPath, section: Section) -> bool:
    zero = np.zeros(fits.basis.size)
    return section.is_straight(Predictor(fits.model, zero, fits.basis, zero))


def _coefficients(fits: PredictorPath) -> Floats:
    return np.where(np.isnan(fits.parameters[:, :1]), np.nan, fits.basis_coefficients)


@quiet
def fitted_curves(fits: PredictorPath, section: Section, view: tuple[Span, Span]) -> ManyPaths:
    """Each fit's prediction along the horizontal axis. NaN parameters give no curve."""
    is_line = _is_straight(fits, section) and not (fits.model.classifies or section.undone)
    # A line has a few vertices, so that pulling in its far ends does not bend the part in sight.
    xs = section.along(view[0], 5 if is_line else _VERTICES + 16 * fits.basis.degree)
    scores = _coefficients(fits) @ fits.basis.expand(section.features(xs))
    ys = section.heights(fits.model.predict(scores))
    (bottom, top), gap = view[1], np.full((len(ys), 1), np.nan)
    ys = np.clip(ys, bottom - _REACH * (top - bottom), top + _REACH * (top - bottom))
    xs, ys = np.append(xs, np.nan), np.hstack([ys, gap])
    which, at = np.nonzero(_needed(ys, top - bottom))
    return ManyPaths(xs[at], ys[which, at], which)


def _needed(ys: Floats, height: float) -> Mask:
    """The vertices of each row without which its curve would look different."""
    bends = np.sqrt(np.abs(np.diff(ys, 2)) / height)
    beside_gap = np.isnan(bends)
    bends[beside_gap] = 0.0
    chords = (np.cumsum(bends, axis=1) / _CHORD).astype(np.intp)
    keep = np.ones(ys.shape, dtype=np.bool_)
    keep[:, 2:-1] = chords[:, 1:] != chords[:, :-1]
    keep[:, 1:-2] |= bends[:, 1:] > _CHORD / 2  # and the one before a sharp bend
    keep[:, 1:-1] |= beside_gap
    return keep


@quiet
def level_curves(
    fits: PredictorPath, section: Section, view: tuple[Span, Span], level: float
) -> ManyPaths:
    """Where each fit's score takes this level, over a plane."""
    columns, rows = (2, 2) if _is_straight(fits, section) else _GRID
    xs, ys = np.linspace(*view[0], columns), np.linspace(*view[1], rows)
    terms = fits.basis.expand(section.features(xs[None, :], ys[:, None]))
    size, parts = _FITS_AT_ONCE * _GRID[0] * _GRID[1] // (columns * rows), [NO_PATHS]
    coefficients = _coefficients(fits)
    for first in range(0, len(coefficients), size):
        heights = coefficients[first : first + size] @ terms - level
        parts.append(_zero_contours(xs, ys, heights, first))
    x, y = np.concatenate([part.path for part in parts], axis=1)
    return ManyPaths(x, y, np.concatenate([part.fits for part in parts]))


def _zero_contours(xs: Floats, ys: Floats, heights: Floats, first: int) -> ManyPaths:
    """Marching squares: join the places at which the height crosses 0 on each cell's edges."""
    width, heights = len(xs), heights.ravel()
    corners = np.array([0, 1, width + 1, width, 0])  # once around a cell, from its first corner
    below, last = heights < 0, len(heights) - width - 1
    crossed = np.zeros(last, dtype=np.bool_)
    for corner in corners[1:-1]:
        crossed |= below[:last] != below[corner : last + corner]
    cells = np.flatnonzero(crossed)
    cells = cells[np.tile(_has_cell(len(ys), width), len(heights) // (len(ys) * width))[cells]]
    signs = below[cells[:, None] + corners]
    crossing = np.flatnonzero(signs[:, :-1] != signs[:, 1:])
    cells, edges = cells[crossing >> 2], crossing & 3
    start, end = cells + corners[edges], cells + corners[edges + 1]
    share = heights[start] / (heights[start] - heights[end])  # NaN where a corner has no height
    fits = start // (len(ys) * width)
    start, end = start - fits * len(ys) * width, end - fits * len(ys) * width
    strokes = np.full((2, len(cells) // 2, 3), np.nan)
    for stroke, places in zip(strokes, (np.tile(xs, len(ys)), ys.repeat(width)), strict=True):
        stroke[:, :2] = (places[start] + share * (places[end] - places[start])).reshape(-1, 2)
    return ManyPaths(strokes[0].ravel(), strokes[1].ravel(), (first + fits[::2]).repeat(3))


def _has_cell(rows: int, columns: int) -> Mask:
    """Which points of a grid are the first corner of a cell."""
    return np.logical_and.outer(
        np.arange(rows) < rows - 1, np.arange(columns) < columns - 1
    ).ravel()
