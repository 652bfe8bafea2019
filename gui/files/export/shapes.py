"""The shapes that a figure can have, and where its views go. It needs no Qt."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

# Widths and heights in pixels, at the usual size of text.
MAIN_VIEW, SIDE_VIEW = (520, 380), (310, 236)  # the least in which each is readable
LEAST_AREA = 960 * 540  # of a figure, so that text is as large in every shape
FOOTER = 28


@dataclass(frozen=True)
class Shape:
    key: str
    title: str
    ratio: float  # of the width to the height

    def height_for(self, width: int) -> int:
        return round(width / self.ratio)


WIDE = Shape("16:9", "16:9", 16 / 9)
SHAPES = {
    shape.key: shape for shape in (WIDE, Shape("4:3", "4:3", 4 / 3), Shape("square", "Square", 1))
}


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class Layout:
    """The first view is the largest. The others are in columns beside it, and in rows below."""

    columns: tuple[int, ...]  # how many views each holds
    rows: tuple[int, ...]

    @classmethod
    @cache
    def of(cls, views: int, shape: Shape) -> "Layout":
        """Of those that leave the text about the largest, the one that stretches views least."""
        layouts = [
            cls(columns, rows)
            for beside in reversed(range(views))
            for columns in _even_splits(beside)
            for rows in _even_splits(views - 1 - beside)
        ]
        widest = 1.05 * min(layout.natural_width(shape) for layout in layouts)
        best = (layout for layout in layouts if layout.natural_width(shape) <= widest)
        return min(best, key=lambda layout: layout._stretch(shape))

    def natural_width(self, shape: Shape) -> int:
        """The width at which the figure is laid out, before it is enlarged or reduced."""
        return round(max(self._least_width(shape), math.sqrt(LEAST_AREA * shape.ratio)))

    def boxes(self, width: int, height: int) -> Iterator[Box]:
        """Spare room is shared in proportion."""
        right = round(width * MAIN_VIEW[0] / self._top_width)
        bottom = round(height * self._top_height / self._height)
        yield Box(0, 0, right, bottom)
        for views, across in zip(self.columns, _cut(right, width, len(self.columns)), strict=True):
            yield from (Box(across[0], a, across[1], b) for a, b in _cut(0, bottom, views))
        for views, down in zip(self.rows, _cut(bottom, height, len(self.rows)), strict=True):
            yield from (Box(a, down[0], b, down[1]) for a, b in _cut(0, width, views))

    @property
    def _top_width(self) -> int:
        return MAIN_VIEW[0] + len(self.columns) * SIDE_VIEW[0]

    @property
    def _top_height(self) -> int:
        return max(MAIN_VIEW[1], max(self.columns, default=0) * SIDE_VIEW[1])

    @property
    def _height(self) -> int:
        return self._top_height + len(self.rows) * SIDE_VIEW[1]

    def _stretch(self, shape: Shape) -> float:
        """How far the views are from the main view's usual proportions, weighted by area."""
        usual, boxes = MAIN_VIEW[0] / MAIN_VIEW[1], self.boxes(1000, shape.height_for(1000))
        sizes = ((box.right - box.left, box.bottom - box.top) for box in boxes)
        return sum(across * down * math.log(across / down / usual) ** 2 for across, down in sizes)

    def _least_width(self, shape: Shape) -> float:
        below = max(self.rows, default=0) * SIDE_VIEW[0]
        return max(self._top_width, below, (self._height + FOOTER) * shape.ratio)


def _even_splits(views: int) -> list[tuple[int, ...]]:
    """Each way to put them in groups of nearly one size, the fewest groups first."""
    splits = [
        tuple((views + at) // groups for at in range(groups)) for groups in range(1, views + 1)
    ]
    return splits or [()]


def _cut(start: int, end: int, pieces: int) -> Iterator[tuple[int, int]]:
    return pairwise(start + (end - start) * at // max(1, pieces) for at in range(pieces + 1))
