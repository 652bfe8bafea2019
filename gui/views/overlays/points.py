"""The points themselves."""

import numpy as np
from numpy.typing import NDArray

from engine.geometry.spans import span_of
from engine.types import Floats, Indices, Span
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.thinning import coincident
from gui.text.narration import cell_text
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import (
    CLASS_SYMBOLS,
    Dots,
    Picture,
    cached,
    channels,
    class_dots,
    marker_size,
)
from gui.views.plotting.tags import Tags
from gui.views.plotting.view import View
from gui.widgets.theme import mix

HEIGHT_BANDS = 5
CACHE_ABOVE = 300  # fewer markers are quicker to paint than a plot-sized cache
MOST_COUNTS, COUNTED_UP_TO = 12, 200  # more labels, or among more points, would be clutter


def height_span(board: Board, heights: Floats) -> Span:
    """The targets that a regression plane's colours run between."""
    return span_of(heights, margin=0) or board.view[1]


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
        self.heights = [
            self.add(Dots("o", 1, self._band_colour(band), theme.pen(colours.text)))
            for band in range(HEIGHT_BANDS)
        ]
        # Below, since the likelihood's numbers go above.
        self.counts = view.add(Tags(theme, below=True), self.z - 1)
        self._keys: list[LegendEntry] = []

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, points = frame.board, frame.points
        if self.memo.changed("points", points, board.class_names, board.has_classes):
            self._place(frame)
            self._count_coincident(frame)
            self.density.set(self._density_image(points.density), points.extent)
        return self._keys

    def _place(self, frame: Frame) -> None:
        board, marks, colours = frame.board, frame.points.drawn, self.theme.palette
        complete, size = marks.complete, marker_size(self.theme, len(marks))
        fitted, tested = complete & ~marks.held_out, complete & marks.held_out
        chosen, keys = {self.incomplete: ~complete}, []
        if board.has_classes:
            for index, name in enumerate(board.class_titles):
                chosen[self.classes[index]] = fitted & (marks.target == index)
                chosen[self.test_classes[index]] = tested & (marks.target == index)
                keys.append(LegendEntry(name, colours.classes[index], symbol=CLASS_SYMBOLS[index]))
        elif board.is_plane:
            low, high = height_span(board, frame.points.fitted.target)
            bands = np.clip(
                HEIGHT_BANDS * (marks.target - low) // (high - low), 0, HEIGHT_BANDS - 1
            )
            chosen |= {dots: fitted & (bands == band) for band, dots in enumerate(self.heights)}
            chosen[self.test_plain] = tested
            for value, colour in zip((low, high), colours.classes, strict=True):
                text = cell_text(board, board.roles.target, value)
                keys.append(LegendEntry(f"{board.roles.target} = {text}", colour, symbol="o"))
        else:
            chosen |= {self.plain: fitted, self.test_plain: tested}
        for dots in self.items.childItems():
            which = chosen.get(dots, np.zeros(len(marks), dtype=bool))
            x, y = marks.x[which], marks.y[which]
            # Only the class of a dragged point need be drawn again.
            if self.memo.changed(str(id(dots)), x.tobytes(), y.tobytes(), size):
                dots.set(x, y, size + 2 * (dots.opts["symbol"] != "o"))
                cached(dots, len(x) > CACHE_ABOVE)
        if tested.any():
            keys.append(LegendEntry("hollow: held out", colours.point, symbol="o", hollow=True))
        if not complete.all():
            keys.append(LegendEntry("not in the fit yet", colours.muted, symbol="d", hollow=True))
        if frame.points.density is not None:
            keys.append(LegendEntry(f"{len(board.table):,} points, thinned for drawing"))
        self._keys = keys if len(marks) else []

    def _count_coincident(self, frame: Frame) -> None:
        marks = frame.points.drawn
        few = frame.points.density is None and len(marks) <= COUNTED_UP_TO
        piles = coincident(marks.x, marks.y) if few else []
        piles = piles if len(piles) <= MOST_COUNTS else []
        piles.sort(key=lambda pile: -pile[2])
        self.counts.set([(f"×{count}", x, y) for x, y, count in piles])

    def _band_colour(self, band: int) -> str:
        lean = 2 * band / (HEIGHT_BANDS - 1) - 1
        return mix(self.theme.palette.paper, self.theme.palette.classes[lean > 0], abs(lean))

    def _density_image(self, counts: Indices | None) -> NDArray[np.uint8] | None:
        """The mix of classes gives the hue, and the number of points the strength."""
        if counts is None or not counts.any():
            return None
        colours = self.theme.palette
        inks = np.array([channels(colour) for colour in (*colours.classes, colours.point)])
        total = counts.sum(axis=0)
        image = np.empty((*total.shape, 4), dtype=np.uint8)
        image[..., :3] = np.tensordot(counts, inks, axes=(0, 0)) / np.maximum(total, 1)[..., None]
        image[..., 3] = 200 * (total > 1) * np.sqrt(total / total.max())
        return image
