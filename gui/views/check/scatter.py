"""Rows of the table at places on a plot, and the markers that show them."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.errors import InputError
from engine.geometry.spans import is_drawable, span_of
from engine.types import Floats, Indices, Span
from gui.board.board import Board
from gui.board.checked_rows import Use
from gui.board.groups import group_numbers, groups
from gui.board.thinning import evenly, thin
from gui.views.overlays.points import counted_sizes, left_out_dots
from gui.views.plotting.dots import GROUP_SYMBOLS, Dots, coloured_dots
from gui.views.plotting.view import View

FEW_MARKERS, MOST_MARKERS = 60, 500
TOO_LARGE = "These numbers are too large to draw.", "Go to an earlier step, or change the units."


@dataclass(frozen=True, eq=False)
class Scatter:
    rows: Indices
    x: Floats
    y: Floats
    use: Indices  # a `Use` for each
    drawn: Indices  # the entries that get a marker
    ranges: tuple[Span, Span]

    @classmethod
    def of(
        cls, rows: Indices, x: Floats, y: Floats, use: Indices, ranges: tuple[Span, Span]
    ) -> Self:
        """In a crowd, an even share of the points shows its shape, and the outliers are added."""
        drawn = np.arange(len(rows))
        if len(rows) > MOST_MARKERS:
            half, crosses = MOST_MARKERS // 2, np.flatnonzero(use == Use.LEFT_OUT)
            outline = thin(x, y, None, ranges, half, count=0).rows
            chosen = evenly(len(rows), half), outline, crosses[evenly(len(crosses), half)]
            drawn = np.unique(np.concatenate(chosen))
        return cls(rows, x, y, use, drawn, ranges)


NO_SCATTER = Scatter.of(
    np.empty(0, np.intp), np.empty(0), np.empty(0), np.empty(0, np.intp), ((0, 1), (0, 1))
)


def steady_span(values: Floats) -> Span:
    """A range around the values, in round amounts so that it seldom moves during a drag."""
    span = span_of(values, 0.04) if np.isfinite(values).all() else None
    if span is None or not is_drawable(span):
        raise InputError(*TOO_LARGE)
    step = 2.0 ** (math.floor(math.log2(span[1] - span[0])) - 3)
    return math.floor(span[0] / step) * step, math.ceil(span[1] / step) * step


def span_about_zero(values: Floats, least: float = 0.0) -> Span:
    reach = max(float(np.abs(values).max(initial=0.0)), least)
    return steady_span(np.array([-1.06, 1.06]) * reach)


class Markers:
    """As on the data plot: by group or else by class, hollow if held out, crosses if left out."""

    def __init__(self, view: View) -> None:
        self.view, self.theme, self.largest = view, view.theme, 11
        self.crosses = view.add(left_out_dots(view.theme), 6)
        self.dots: dict[tuple[str, str, bool, bool], Dots] = {}

    def size(self, count: int) -> int:
        return self.theme.px(self.largest if count <= FEW_MARKERS else 8 if count <= 200 else 6)

    def set(self, board: Board, scatter: Scatter) -> None:
        some = scatter.drawn
        rows, x, y, use = scatter.rows[some], scatter.x[some], scatter.y[some], scatter.use[some]
        kinds, colours = self._kinds(board, rows)
        chosen = {self.crosses: use == Use.LEFT_OUT}
        for kind in np.unique(kinds).tolist():
            looks = GROUP_SYMBOLS[max(kind, 0)], colours[kind]
            for hollow, own in ((False, Use.FITTED), (True, Use.HELD_OUT)):
                if (which := (kinds == kind) & (use == own)).any():
                    chosen[self._dots(*looks, hollow, len(rows) > FEW_MARKERS)] = which
        size, sizes = self.size(len(rows)), counted_sizes(self.theme, board, rows)
        for dots in (self.crosses, *self.dots.values()):
            if dots not in chosen:
                dots.set()
            elif sizes is None or dots is self.crosses:
                dots.set(x[chosen[dots]], y[chosen[dots]], size + 4 * (dots is self.crosses))
            else:
                smaller = np.maximum(sizes[chosen[dots]] / 2, self.theme.px(6))
                dots.set_sized(x[chosen[dots]], y[chosen[dots]], smaller)

    def _kinds(self, board: Board, rows: Indices) -> tuple[Indices, tuple[str, ...]]:
        """Each row's place among the colours. The last is for a row with no group or class."""
        palette, kinds = self.theme.palette, group_numbers(board, rows)
        if kinds is None and board.has_classes and not board.roles.trials:
            kinds = board.table[board.roles.target].values[rows]
        kinds = np.full(len(rows), -1.0) if kinds is None else np.nan_to_num(kinds, nan=-1)
        colours = palette.groups if groups(board) else palette.classes
        return kinds.astype(np.intp), (*colours, palette.point)

    def _dots(self, symbol: str, colour: str, hollow: bool, crowded: bool) -> Dots:
        if (key := (symbol, colour, hollow, crowded)) not in self.dots:
            dots = coloured_dots(self.theme, symbol, colour, 1, hollow)
            if crowded and not hollow:  # in a tight row, the pale outlines would cover the colour
                dots.setPen(None)
            self.dots[key] = self.view.add(dots, 5)
        return self.dots[key]
