"""Drawing any method's predictions on the data plot, from its values at a grid of places."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.geometry.contours import Path, contour_lines
from engine.geometry.curves import VALUE_LINES, within_reach
from engine.types import Floats, Span
from gui.board.frame import Frame
from gui.views.overlays.points import height_span

Paths = Mapping[int | None, Path]  # by group


def contour_levels(frame: Frame, threshold: float) -> list[float]:
    """The predictions at which a plane has lines. Over one feature there are none."""
    board = frame.board
    if not board.is_plane:
        return []
    if board.classifies:
        return [threshold]
    return [*np.linspace(*height_span(board, frame.points.fitted.target), VALUE_LINES).tolist()]


class Grid:
    """Places along each group's line or, for a plane, over the whole plot."""

    def __init__(
        self, frame: Frame, view: tuple[Span, Span], along: int, cells: tuple[int, int]
    ) -> None:
        points, self._up = frame.points, view[1]
        self._sections = {None: points.section} if frame.board.is_plane else points.by_group
        if frame.board.is_plane:
            self._xs, self._ys = np.linspace(*view[0], cells[0]), np.linspace(*view[1], cells[1])
        else:
            self._xs, self._ys = points.section.along(view[0], along), np.zeros(1)
        self._places = self._xs[None, :], self._ys[:, None]
        rows = np.concatenate([each.features(*self._places) for each in self._sections.values()])
        self._known = np.isfinite(rows).all(axis=1)
        self.X = rows[self._known]  # the rows of the design, at the places that have one

    @property
    def features(self) -> Floats:
        """The features in their own units: a row for each, and a column for each row of X."""
        values = [each.values(*self._places) for each in self._sections.values()]
        return np.hstack(values)[:, self._known]

    def paths(self, predictions: Floats, levels: Sequence[float]) -> Paths:
        """Given a prediction for each row of X: curves, or on a plane the contours at `levels`."""
        flat = np.full(len(self._known), np.nan)
        flat[self._known] = predictions
        values = flat.reshape(-1, len(self._xs))
        if levels:
            return {None: contour_lines(self._xs, self._ys, values, levels)}
        paths = {}
        for (group, section), row in zip(self._sections.items(), values, strict=True):
            heights = section.heights(row)
            heights = np.where(np.isnan(heights), np.nan, within_reach(heights, self._up))
            paths[group] = _corners(self._xs, heights)
        return paths


def _corners(x: Floats, y: Floats) -> Path:
    """Leave out the vertices inside level stretches."""
    changes = y[1:] != y[:-1]
    keep = np.concatenate([[True], changes[1:] | changes[:-1], [True]])
    return x[keep], y[keep]
