"""Where many fits lie on a two-dimensional plot, worked out for them all at once."""

from dataclasses import dataclass

import numpy as np

from engine.geometry.contours import Path
from engine.geometry.curves import within_reach
from engine.geometry.section import Section
from engine.models.predictor import Predictor, PredictorPath
from engine.numerics.factorisation import quiet
from engine.types import Floats, Indices, Span

_VERTICES = 65
_GRID = 44, 32
_FITS_AT_ONCE = 50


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
    count = 5 if is_line else _VERTICES + 8 * fits.basis.degree
    xs = np.append(section.along(view[0], count), np.nan)
    scores = _coefficients(fits) @ fits.basis.expand(section.features(xs))
    ys = section.heights(fits.model.predict(scores))
    ys = np.where(np.isnan(ys) | np.isnan(xs), np.nan, within_reach(ys, view[1]))
    return ManyPaths(np.tile(xs, len(ys)), ys.ravel(), np.arange(len(ys)).repeat(len(xs)))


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
        parts.append(_zero_contours(xs, ys, heights.reshape(-1, rows, columns), first))
    x, y = np.concatenate([part.path for part in parts], axis=1)
    return ManyPaths(x, y, np.concatenate([part.fits for part in parts]))


def _zero_contours(xs: Floats, ys: Floats, heights: Floats, first: int) -> ManyPaths:
    """Marching squares: join the places at which the height crosses 0 on each cell's edges."""
    below = heights < 0
    corner = below[:, :-1, :-1]
    crossed = (corner != below[:, :-1, 1:]) | (corner != below[:, 1:, 1:])
    crossed |= corner != below[:, 1:, :-1]
    fit, row, column = np.unravel_index(np.flatnonzero(crossed), crossed.shape)
    rows, columns = np.add.outer(row, [0, 0, 1, 1, 0]), np.add.outer(column, [0, 1, 1, 0, 0])
    around = heights[fit[:, None], rows, columns]
    signs, is_whole = around < 0, np.isfinite(around).all(axis=1, keepdims=True)
    cell, edge = np.nonzero((signs[:, :-1] != signs[:, 1:]) & is_whole)
    share = around[cell, edge] / (around[cell, edge] - around[cell, edge + 1])
    strokes = np.full((2, len(cell) // 2, 3), np.nan)
    for stroke, places, which in zip(strokes, (xs, ys), (columns, rows), strict=True):
        start, end = places[which[cell, edge]], places[which[cell, edge + 1]]
        stroke[:, :2] = (start + share * (end - start)).reshape(-1, 2)
    return ManyPaths(strokes[0].ravel(), strokes[1].ravel(), (first + fit[cell[::2]]).repeat(3))
