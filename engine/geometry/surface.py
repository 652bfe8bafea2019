"""A fit to two features as a surface in a box. Places are shares of the box, from 0 to 1."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.geometry.contours import Path, bands, contour_lines
from engine.geometry.section import Section
from engine.models.predictor import Predictor
from engine.numerics.factorisation import quiet
from engine.types import Floats, Mask, Span

BAND_COUNT = 10
WIRES = 7  # along each axis, with the two edges
WIRE_SAMPLES = 121
_FAR = 1e12
_SIGHT_SAMPLES = np.array([0.03, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0])[:, None]

Curve = tuple[Floats, Floats, Floats]  # NaN lifts the pen


@dataclass(frozen=True)
class Box:
    spans: tuple[Span, Span, Span]

    @quiet
    def shares(self, axis: int, values: Floats) -> Floats:
        low, high = self.spans[axis]
        return (values - low) / (high - low)

    def values(self, axis: int, shares: Floats) -> Floats:
        low, high = self.spans[axis]
        return low + shares * (high - low)


@dataclass(frozen=True, eq=False)
class Surface:
    predictor: Predictor
    section: Section
    box: Box

    @property
    def is_sigmoid(self) -> bool:
        return self.predictor.model.classifies

    def heights(self, x: Floats, y: Floats) -> Floats:
        scores = self._scores(x, y)
        return self.predictor.model.predict(scores)

    def sides(self, sight: Floats) -> list[list[Curve]]:
        """The bands of the surface's underside and then of its top, where both are in sight.

        The two run opposite ways round on screen, and in one outline would cancel to a hole.
        """
        shares, _, scores = self._grid
        if self.section.is_straight(self.predictor):
            return [self._bands(scores)]
        up, across = np.gradient(self.predictor.model.predict(scores), shares[1])
        under = across * sight[0] + up * sight[1] > sight[2]
        # The underside also takes the cells in which the surface turns over.
        near = sliding_window_view(np.pad(under, 1), (3, 3)).any(axis=(2, 3))
        return [self._bands(np.ma.array(scores, mask=left_out)) for left_out in (~near, under)]

    def _bands(self, scores: Floats) -> list[Curve]:
        """Outlines of the surface between evenly spaced heights, the lowest first."""
        levels = np.linspace(0, 1, BAND_COUNT + 1)
        if self.is_sigmoid:
            odds = np.log(levels[1:-1] / (1 - levels[1:-1]))
            levels = np.concatenate([[-2 * _FAR], odds, [2 * _FAR]])
        outlines = bands(*self._grid[:2], scores, levels.tolist())
        x, y = np.hstack(outlines)
        scores = self._between_nodes(np.nan_to_num(x), np.nan_to_num(y))
        places = np.array([x, y, self.predictor.model.predict(scores)])
        ends = np.cumsum([len(outline[0]) for outline in outlines])
        return [(a, b, c) for a, b, c in np.split(places, ends[:-1], axis=1)]

    @cached_property
    def wires(self) -> Curve:
        """Lines across the surface in both directions, as far as they stay in the box."""
        lift = np.append(np.linspace(0, 1, WIRE_SAMPLES), np.nan)
        along, fixed = (each.ravel() for each in np.meshgrid(lift, np.linspace(0, 1, WIRES)))
        x, y = np.append(along, fixed), np.append(fixed, along)
        z = self.heights(x, y)
        inside = (z >= 0) & (z <= 1)
        # A wire that leaves the box ends on its floor or its lid, not at its last vertex inside.
        for index in np.flatnonzero(inside[:-1] != inside[1:]).tolist():
            last, out = (index, index + 1) if inside[index] else (index + 1, index)
            if not np.isnan(x[out] + y[out]) and not 0 <= z[out] <= 1:
                end = float(z[out] > 1)
                share = (end - z[last]) / (z[out] - z[last])
                x[out], y[out] = (v[last] + share * (v[out] - v[last]) for v in (x, y))
                z[out] = end
        z[(z < 0) | (z > 1) | np.isnan(x + y)] = np.nan
        keep = _corners(z)
        return x[keep], y[keep], z[keep]

    def diagonal(self, corner: tuple[int, int]) -> Curve:
        """The surface from above one corner of the floor to above the opposite one."""
        x, y = (np.linspace(end, 1 - end, 4 * WIRE_SAMPLES) for end in corner)
        keep = _corners(z := self.heights(x, y))
        return x[keep], y[keep], z[keep]

    def boundary(self, score: float) -> Path:
        return contour_lines(*self._grid, [score])

    def hides(self, x: Floats, y: Floats, z: Floats, sight: Floats) -> Mask:
        """Which places have the surface between them and the eye."""
        with np.errstate(divide="ignore", invalid="ignore"):
            exits = [((way > 0) - at) / way for at, way in zip((x, y), sight, strict=False) if way]
        walk = np.min(exits, axis=0, initial=3.0) * _SIGHT_SAMPLES
        xs, ys = (np.vstack([at, at + walk * way]) for at, way in zip((x, y), sight, strict=False))
        over = np.vstack([z, z + walk * sight[2]]) - self.heights(xs, ys)
        return np.asarray((over[1:] * over[0] < 0).any(axis=0))

    def _between_nodes(self, x: Floats, y: Floats) -> Floats:
        """Scores as the outlines were traced from them, so that neighbouring bands meet."""
        shares, _, scores = self._grid
        cells = len(shares) - 1
        column, row = (np.minimum((at * cells).astype(int), cells - 1) for at in (x, y))
        across, up = x * cells - column, y * cells - row
        low, high = (
            (1 - across) * scores[each, column] + across * scores[each, column + 1]
            for each in (row, row + 1)
        )
        return np.asarray((1 - up) * low + up * high)

    @cached_property
    def _grid(self) -> tuple[Floats, Floats, Floats]:
        curved = not self.section.is_straight(self.predictor)
        shares = np.linspace(0, 1, 41 if curved else 33 if self.is_sigmoid else 2)
        return shares, shares, self._scores(*np.meshgrid(shares, shares))

    @quiet
    def _scores(self, x: Floats, y: Floats) -> Floats:
        """The log-odds under a sigmoid, and else the height."""
        rows = self.section.features(self.box.values(0, x), self.box.values(1, y))
        scores = self.predictor.score(rows).reshape(x.shape)
        scores = scores if self.is_sigmoid else self.box.shares(2, scores)
        return np.clip(np.nan_to_num(scores), -_FAR, _FAR)


def _corners(heights: Floats) -> Mask:
    """The few of these evenly spaced vertices that give the same line, and the ends of its gaps."""
    curvature = np.nan_to_num(np.sqrt(np.abs(np.diff(heights, 2))), nan=1.0)
    turns = np.diff(np.floor(np.cumsum(curvature) / 0.08), prepend=0.0) > 0
    gaps = np.isnan(heights)
    return np.concatenate([[True], turns & ~(gaps[:-2] & gaps[1:-1]), [True]])
