"""The rows of the design matrix that the places on a plot stand for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from engine.data.formula.coding import Coding
from engine.data.formula.variables import TRANSFORMS, Variable
from engine.models.predictor import Predictor
from engine.types import Floats, Span

BAR = 0.36  # half the width of a level's bar, as a share of the gap between levels


def level_gap(levels: ArrayLike) -> float:
    gaps = np.diff(np.sort(levels))
    return float(gaps.min()) if len(gaps) else 1.0


def nearest_level(levels: ArrayLike, values: ArrayLike) -> Floats:
    ordered = np.sort(levels).astype(np.float64)
    nearest = ordered[np.searchsorted((ordered[1:] + ordered[:-1]) / 2, values)]
    return np.where(np.isnan(values), np.nan, nearest)


@dataclass(frozen=True)
class Section:
    """A line or a plane through feature space: the features off the axes are held still."""

    held: tuple[float, ...]  # one for each feature; those on the axes are ignored
    across: int
    up: int | None
    # Where the terms are not simply the features: each feature as its axis shows it.
    coding: Coding | None = None
    scales: tuple[Variable, ...] = ()
    undone: Variable | None = None  # the fitted target, if the plot shows it untransformed

    def values(self, x: ArrayLike, y: ArrayLike = 0.0) -> Floats:
        """Each feature's values at these places, in its own units, one feature to a row."""
        across, up = np.empty((2, *np.broadcast(x, y).shape, 1))
        across[..., 0], up[..., 0] = x, y
        columns = np.array(self.held)[:, None].repeat(across.size, axis=1)
        columns[self.across] = self._values(self.across, across.ravel())
        if self.up is not None:
            columns[self.up] = self._values(self.up, up.ravel())
        return columns

    def features(self, x: ArrayLike, y: ArrayLike = 0.0) -> Floats:
        """NaN where there is no such row, as at x = −1 for log(x)."""
        columns = self.values(x, y)
        if self.coding is None:
            return columns.T
        return self.coding.encode({s.column: c for s, c in zip(self.scales, columns, strict=True)})

    def _values(self, feature: int, places: Floats) -> Floats:
        if self.coding is None:
            return places
        scale = self.scales[feature]
        if levels := self.coding.levels.get(scale.column):
            return nearest_level(levels, places)
        if transform := TRANSFORMS.get(scale.transform):
            return np.where(places < transform.least, np.nan, scale.invert(places))
        return places

    def heights(self, predictions: Floats) -> Floats:
        """Where predictions lie on the vertical axis."""
        return self.undone.invert(predictions) if self.undone else predictions

    @np.errstate(all="ignore")
    def scores(self, predictor: Predictor, xs: Floats, ys: Floats) -> Floats:
        """The score over a grid, a row for each y."""
        if self.is_straight(predictor):  # then one row and one column of the grid give the rest
            across = predictor.score(self.features(xs, ys[len(ys) // 2]))
            up = predictor.score(self.features(xs[len(xs) // 2], ys))
            return np.asarray(np.add.outer(up - up[len(ys) // 2], across))
        return predictor.score(self.features(xs[None, :], ys[:, None])).reshape(len(ys), len(xs))

    @property
    def on_levels(self) -> tuple[float, ...]:
        """The levels of the horizontal axis, if it is a category."""
        return self.coding.levels.get(self.scales[self.across].column, ()) if self.coding else ()

    def along(self, span: Span, count: int) -> Floats:
        """Places at which to draw a line. A category has a bar for each level, with NaN between."""
        if self.coding is None:
            return np.linspace(*span, count)
        if levels := self.on_levels:
            reach = BAR * level_gap(levels)
            return np.add.outer(sorted(levels), [-reach, reach, np.nan]).ravel()[:-1]
        places = np.linspace(*span, count)
        if self.columns is None and span[0] < 0 < span[1]:
            places[np.abs(places).argmin()] = 0.0  # so that 1/x lifts the pen, and √x begins there
        return places

    @cached_property
    def columns(self) -> tuple[int, ...] | None:
        """For each axis, the column of the design that equals it, if no other changes along it."""
        axes = (self.across,) if self.up is None else (self.across, self.up)
        if self.coding is None:
            return axes
        held = {scale.column: value for scale, value in zip(self.scales, self.held, strict=True)}
        shown = [self.scales[axis] for axis in axes]
        names, found = {scale.column for scale in shown}, {}
        for at, column in enumerate(self.coding.columns):
            varying = [each for each in column if each.variable.column in names]
            fixed = [each for each in column if each not in varying]
            if not varying or any(m.level not in (None, held[m.variable.column]) for m in fixed):
                continue
            first = varying[0]
            is_axis = len(varying) == 1 and first.level is None and first.variable in shown
            if not is_axis or first.variable in found or any(m.level is None for m in fixed):
                return None
            found[first.variable] = at
        return tuple(found[scale] for scale in shown) if len(found) == len(shown) else None

    def is_straight(self, predictor: Predictor) -> bool:
        """Whether the score is a straight line, or a flat plane, over the plot."""
        if predictor.basis.degree > 1 or self.coding is None:
            return predictor.basis.degree == 1
        cut_off = any(self.scales[at].transform == "sqrt" for at in {self.across, self.up or 0})
        return self.columns is not None and not cut_off
