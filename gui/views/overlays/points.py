"""The points themselves."""

import numpy as np
from numpy.typing import NDArray

from engine.data.formula.sampling import conditions_text
from engine.geometry.spans import is_drawable, span_of
from engine.numerals import number
from engine.types import Floats, Indices, Span
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.groups import group_names, group_numbers, groups
from gui.board.thinning import coincident
from gui.text.readouts import cell_text, target_text
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import (
    CLASS_SYMBOLS,
    GROUP_SYMBOLS,
    Dots,
    class_dots,
    coloured_dots,
    marker_size,
)
from gui.views.plotting.items import Picture, cached, channels
from gui.views.plotting.tags import Tags
from gui.views.plotting.view import View
from gui.widgets.theme import Theme, mix

HEIGHT_BANDS = 5
LARGEST_MARKER = 40
_EXTRA_SIZE = {"o": 0, "s": -1}  # pixels, so that every shape looks as large as a disc
CACHE_ABOVE = 300  # fewer markers are quicker to paint than a plot-sized cache
MOST_COUNTS, COUNTED_UP_TO = 12, 200  # more labels, or among more points, would be clutter


def height_span(board: Board, heights: Floats, margin: float = 0) -> Span:
    """The targets that a regression plane's colours run between."""
    span = span_of(heights, margin)
    return span if span and is_drawable(span) else board.view[1]


def counted_sizes(theme: Theme, board: Board, rows: Indices) -> Floats | None:
    """A marker's area goes with its count, down to the smallest that can be seen."""
    if board.roles.weights is None:
        return None
    counts = np.fmax(board.table[board.roles.weights].values[rows], 1.0)
    largest = min(LARGEST_MARKER, 12 * counts.max(initial=1.0) ** 0.5)
    largest = largest if len(rows) <= COUNTED_UP_TO else largest / 2
    sizes: Floats = np.maximum(largest * np.sqrt(counts / counts.max(initial=1.0)), 6)
    return sizes * theme.scale


def left_out_dots(theme: Theme) -> Dots:
    return Dots("x", 1, theme.palette.muted, theme.pen(theme.palette.paper))


def _height_text(board: Board, value: float) -> str:
    roles = board.roles
    if roles.trials or roles.target_transform:
        return f"{'share' if roles.trials else target_text(board)} = {number(value)}"
    return f"{board.name_of(roles.target)} = {cell_text(board, roles.target, value)}"


class PointMarkers(Overlay):
    key, z = "points", 30

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme, colours = self.theme, self.theme.palette
        self.density = view.add(Picture(), z=-40)
        self.plain = self.add(Dots("o", 1, colours.point, theme.pen(colours.paper)))
        self.classes = [self.add(class_dots(theme, index, 1)) for index in (0, 1)]
        self.test_classes = [self.add(class_dots(theme, i, 1, hollow=True)) for i in (0, 1)]
        self.test_plain = self.add(Dots("o", 1, None, theme.pen(colours.point, 1.5)))
        self.incomplete = self.add(Dots("d", 1, None, theme.pen(colours.muted, 1.5)))
        self.left_out = self.add(left_out_dots(theme))
        self.heights = [
            self.add(Dots("o", 1, self._band_colour(band), theme.pen(colours.text)))
            for band in range(HEIGHT_BANDS)
        ]
        # Below, since the likelihood's numbers go above.
        self.counts = view.add(Tags(theme, below=True), self.z - 1)
        self._groups: dict[tuple[int, bool], Dots] = {}  # by group, and by whether held out
        self._keys: list[LegendEntry] = []

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, points = frame.board, frame.points
        if self.memo.changed("points", points, board.class_names, board.has_classes):
            self._place(frame)
            self._count_coincident(frame)
            self.density.set(
                self._density_image(points.density, bool(groups(board))), points.extent
            )
        return self._keys

    def _place(self, frame: Frame) -> None:
        board, marks, colours = frame.board, frame.points.drawn, self.theme.palette
        complete, size = marks.complete, marker_size(self.theme, len(marks))
        fitted, tested = marks.is_fitted, complete & marks.held_out
        waiting = ~complete & ~marks.left_out
        chosen, keys = {self.incomplete: waiting, self.left_out: marks.left_out}, []
        if (numbers := group_numbers(board, marks.rows)) is not None:
            loose = np.isnan(numbers)
            keys.append(LegendEntry(f"{board.roles.group}:"))
            chosen |= {self.plain: fitted & loose, self.test_plain: tested & loose}
            for index, name in enumerate(group_names(board)):
                if (own := numbers == index).any():
                    chosen[self._group_dots(index, hollow=False)] = fitted & own
                    chosen[self._group_dots(index, hollow=True)] = tested & own
                    keys.append(
                        LegendEntry(name, colours.groups[index], symbol=GROUP_SYMBOLS[index])
                    )
        elif board.roles.trials and not board.is_plane:
            chosen[self.plain] = fitted
        elif board.has_classes and not board.roles.trials:
            for index, name in enumerate(board.class_titles):
                chosen[self.classes[index]] = fitted & (marks.target == index)
                chosen[self.test_classes[index]] = tested & (marks.target == index)
                keys.append(LegendEntry(name, colours.classes[index], symbol=CLASS_SYMBOLS[index]))
        elif board.is_plane:
            low, high = height_span(board, frame.points.fitted.target)
            shares = (np.clip(marks.target, low, high) - low) / (high - low)
            bands = np.minimum(np.floor(HEIGHT_BANDS * shares), HEIGHT_BANDS - 1)
            chosen |= {dots: fitted & (bands == band) for band, dots in enumerate(self.heights)}
            chosen[self.test_plain] = tested
            for value, colour in zip((low, high), colours.classes, strict=True):
                keys.append(LegendEntry(_height_text(board, value), colour, symbol="o"))
        else:
            chosen |= {self.plain: fitted, self.test_plain: tested}
        sizes = counted_sizes(self.theme, board, marks.rows)
        for dots in self.items.childItems():
            which = chosen.get(dots, np.zeros(len(marks), dtype=bool))
            x, y = marks.x[which], marks.y[which]
            # Only the class of a dragged point need be drawn again.
            own_size = size if sizes is None else sizes[which].tobytes()
            if self.memo.changed(str(id(dots)), x.tobytes(), y.tobytes(), own_size):
                if sizes is None or not len(x):
                    dots.set(x, y, size + _EXTRA_SIZE.get(dots.symbol, 2))
                else:
                    dots.set_sized(x, y, sizes[which])
                cached(dots, len(x) > CACHE_ABOVE)
        if board.roles.weights:
            keys.append(LegendEntry(f"area: {board.roles.weights}"))
        if board.roles.where:
            keys.append(LegendEntry(f"rows with {conditions_text(board.table, board.roles)}"))
        if tested.any():
            keys.append(LegendEntry("hollow: held out", colours.point, symbol="o", hollow=True))
        if marks.left_out.any():
            keys.append(LegendEntry("left out", colours.muted, symbol="x"))
        if waiting.any():
            keys.append(LegendEntry("not in the fit yet", colours.muted, symbol="d", hollow=True))
        if frame.points.density is not None:
            keys.append(LegendEntry(f"{len(board.table):,} points, thinned for drawing"))
        self._keys = keys if len(marks) else []

    def _group_dots(self, index: int, hollow: bool) -> Dots:
        if (index, hollow) not in self._groups:
            looks = GROUP_SYMBOLS[index], self.theme.palette.groups[index]
            self._groups[index, hollow] = self.add(coloured_dots(self.theme, *looks, 1, hollow))
        return self._groups[index, hollow]

    def _count_coincident(self, frame: Frame) -> None:
        marks = frame.points.drawn
        few = (
            frame.points.density is None
            and len(marks) <= COUNTED_UP_TO
            and not frame.board.roles.weights
        )
        piles = coincident(marks.x, marks.y) if few else []
        piles = piles if len(piles) <= MOST_COUNTS else []
        piles.sort(key=lambda pile: -pile[2])
        self.counts.set([(f"×{count}", x, y) for x, y, count in piles])

    def _band_colour(self, band: int) -> str:
        lean = 2 * band / (HEIGHT_BANDS - 1) - 1
        return mix(self.theme.palette.paper, self.theme.palette.classes[lean > 0], abs(lean))

    def _density_image(self, counts: Indices | None, grouped: bool) -> NDArray[np.uint8] | None:
        """The mix of classes gives the hue, and the number of points the strength."""
        if counts is None or not counts.any():
            return None
        colours = self.theme.palette
        own = (colours.groups if grouped else colours.classes)[: len(counts) - 1]
        inks = np.array([channels(colour) for colour in (*own, colours.point)])
        total = counts.sum(axis=0)
        image = np.empty((*total.shape, 4), dtype=np.uint8)
        image[..., :3] = np.tensordot(counts, inks, axes=(0, 0)) / np.maximum(total, 1)[..., None]
        image[..., 3] = 200 * (total > 1) * np.sqrt(total / total.max())
        return image
