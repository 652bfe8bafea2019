"""The points of one sample, drawn so that they are not taken for the data's."""

import numpy as np
import pyqtgraph as pg

from engine.types import Mask
from gui.board.samples import SamplePoints
from gui.views.plotting.dots import CLASS_SYMBOLS, Dots
from gui.widgets.theme import Theme, translucent

MOST_REPEATS = 5  # a point that is drawn more often gets no larger disc


class SampleMarkers(pg.ItemGroup):  # type: ignore[misc]
    """New points are small dots. Points of the data get a disc, which is larger for a repeat."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        colours, edge = theme.palette, theme.pen(theme.palette.rival)
        looks = list(zip(CLASS_SYMBOLS, colours.classes, strict=True))
        self.plain = Dots("o", 1, translucent(colours.rival, 0.8), None)
        self.discs = [
            Dots("o", 1, translucent(colours.rival, 0.35), None) for _ in range(MOST_REPEATS)
        ]
        self.classes = [Dots(symbol, 1, colour, edge) for symbol, colour in looks]
        self.relabelled = [Dots(symbol, 1, None, theme.pen(colour, 2)) for symbol, colour in looks]
        self._all = self.plain, *self.discs, *self.classes, *self.relabelled
        for dots in self._all:
            dots.setParentItem(self)

    def set(self, points: SamplePoints | None, size: float) -> None:
        """`size` is that of the data's markers."""
        chosen = self._chosen(points) if points else {}
        for dots in self._all:
            if points and dots in chosen:
                which, share = chosen[dots]
                dots.set(points.x[which], points.y[which], round(share * size))
            else:
                dots.set()

    def _chosen(self, points: SamplePoints) -> dict[Dots, tuple[Mask, float]]:
        if points.classes is not None:
            kinds, share = (self.classes, 0.6) if points.repeats is None else (self.relabelled, 1.7)
            return {dots: (points.classes == at, share) for at, dots in enumerate(kinds)}
        if points.repeats is None:
            return {self.plain: (np.ones(len(points.x), dtype=np.bool_), 0.5)}
        repeats = np.minimum(points.repeats, MOST_REPEATS)
        # The area that shows around the point goes with the number of repeats.
        return {d: (repeats == n, (1 + 1.2 * n) ** 0.5) for n, d in enumerate(self.discs, 1)}
