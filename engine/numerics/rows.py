"""The rows that an objective sums over: all of them in blocks, or a few that stand for them all."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from engine.arrays import out_of_range
from engine.numerics.basis import spans
from engine.numerics.blocks import Block, Remade
from engine.numerics.coordinates import Coordinates
from engine.numerics.design import DesignMatrix
from engine.numerics.refinement import refine_least_squares
from engine.progress import checkpoint
from engine.types import Floats, Indices


class Rows:
    """Every row of a classifier's data, in blocks that fit the processor's cache."""

    remainder = 0.0  # the part of the summed loss that the blocks leave out; it is constant

    def __init__(self, design: DesignMatrix) -> None:
        self.design = design

    def blocks(self, system: Coordinates) -> Iterable[Block]:
        kept, blocks = self.design.kept, []
        if system.is_basis and isinstance(kept, Remade):
            return Remade(lambda: ((columns.T, y) for columns, y in kept))
        for columns, y in kept:
            checkpoint()
            blocks.append(((columns if system.is_basis else system.to_scores.T @ columns).T, y))
        return blocks

    @cached_property
    def counts(self) -> list[Floats] | None:
        """For each block, how many points its rows stand for. None if each is one."""
        design, counts = self.design, self.design.counts
        return None if counts is None else [counts[at] for at in spans(design.rows, design.size)]

    @cached_property
    def _last_points(self) -> Floats | None:
        return None if self.design.counts is None else np.cumsum(self.design.counts)

    def holding(self, points: Indices) -> Indices:
        """The rows in which these points of the written-out table are."""
        ends = self._last_points
        return points if ends is None else np.searchsorted(ends, points, side="right")


class ReducedRows(Rows):
    """For squared error: one row for each parameter, with the same XᵀX and Xᵀy as all the data.

    With XᵀX = RᵀR and z = R⁻ᵀXᵀy, ‖Xθ − y‖² is ‖Rθ − z‖² plus a constant. So the data are summed
    once, and after that a step costs the same for any number of rows.
    """

    counts = None

    def __init__(self, design: DesignMatrix) -> None:
        super().__init__(design)
        self._scale = scale = 2.0**design.y_power
        if not math.isfinite(
            (float(design.gram[-1, -1]) + design.y_centre**2) * scale * scale * 1e3
        ):
            raise out_of_range("The squared error")
        self.y_centre = design.y_centre * scale

    @cached_property
    def remainder(self) -> float:  # type: ignore[override]
        design = self.design
        coefficients = design.factor.solve(design.gram[: design.size, -1])
        coefficients[design.basis.terms :] += design.y_centre
        return refine_least_squares(design, coefficients).squares * self._scale * self._scale

    def blocks(self, system: Coordinates) -> list[Block]:
        design, root = self.design, self.design.factor.root
        z = design.gram[: design.size, -1].dot(design.factor.inverse) * self._scale
        if shift := self.y_centre - system.origin:  # the design's sums are of y less its centre
            z += shift * root[:, -1]
        return [(root if system.is_basis else root @ system.to_scores, z)]
