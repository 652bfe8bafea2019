"""The floor, the far walls and the labelled axes of the view in 3D."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from engine.geometry.projection import Camera
from engine.geometry.surface import Box
from engine.types import Floats, Span
from gui.session.guard import guarded
from gui.text.bidi import left_to_right
from gui.views.plotting.axis import Ticker, Ticks, round_ticks
from gui.views.plotting.captions import Caption
from gui.widgets.theme import Theme

# From shares of the box to the scene's pixels, as rows of x and y.
Placer = Callable[[ArrayLike, ArrayLike, ArrayLike], Floats]


@guarded
class Axes3D(Caption):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.setZValue(-200)
        self.font = theme.font(0.93)
        self.metrics = QFontMetricsF(self.font)
        self.words: list[tuple[QRectF, str, str]] = []  # with their colours
        self._floor = self._rules = self._edges = QPainterPath()

    def set(
        self,
        camera: Camera,
        box: Box,
        at: Placer,
        titles: Sequence[str],
        tickers: Sequence[Ticker],
    ) -> None:
        near = np.array([*camera.near_corner, 0.0])
        far = np.array([1 - near[0], 1 - near[1], 0.0])
        rules, edges, self.words = [], [], []
        for axis in (2, 0, 1):
            corner = np.array([*camera.left_corner, 0.0]) if axis == 2 else near
            ends = _varied(corner, axis, np.array([0.0, 1.0]))
            first, last = at(*ends).T
            length, line = float(np.hypot(*(last - first))), self.metrics.height()
            room = max(2.0, length / line / (2 if axis == 2 else 3))
            ticks = tickers[axis](box.spans[axis], room)
            shares = box.shares(axis, np.array([value for value, _ in ticks]))
            edges.append(ends)
            rules += [_rule(near, far, axis, share) for share in shares]
            if length > 1.5 * line:
                outwards = np.array([-1.0, 0.0]) if axis == 2 else _downwards(last - first)
                spots = at(*_varied(corner, axis, shares)).T
                self._label(spots, [text for _, text in ticks], outwards)
                self._title(titles[axis], axis, (first, last), outwards)
        rules += [_rule(near, far, axis, end) for axis in range(3) for end in (0.0, 1.0)]
        self._floor = pg.arrayToQPath(*at([0, 1, 1, 0], [0, 0, 1, 1], 0))
        self._rules, self._edges = (
            pg.arrayToQPath(*at(*np.hstack(list(_lifted(lines)))), connect="finite")
            for lines in (rules, edges)
        )
        self.update()

    def set_edge_on(
        self, camera: Camera, at: Placer, distances: Span | None, titles: tuple[str, str]
    ) -> None:
        """A level view is a flat plot: probability up, and `distances` from corner to corner."""
        left = np.array([*camera.left_corner, 0.0])
        (x0, y0), (x1, y1) = at(*left)[:, 0], at(*(1 - left))[:, 0]
        origin, right, top = np.array([[x0, y0], [x1, y0], [x0, y1]])
        heights: Ticks = [(0.0, "0"), (0.5, "0.5"), (1.0, "1")]
        across: Ticks = []
        if distances:
            low, high = distances
            ticks = round_ticks(distances, (x1 - x0) / self.metrics.height() / 2.5)
            # 0 goes first, so that it is never the label that gives way.
            across = [
                ((value - low) / (high - low), text)
                for value, text in sorted(ticks, key=lambda tick: abs(tick[0]))
            ]
        rules, self.words = [], []
        for axis, marks, end, other, way in (
            (0, across, right, top, np.array([0.0, 1.0])),
            (2, heights, top, right, np.array([-1.0, 0.0])),
        ):
            spots = origin + np.outer([share for share, _ in marks], end - origin)
            rules += [np.array([spot, spot + other - origin]) for spot in spots]
            self._label(spots, [text for _, text in marks], way)
            self._title(titles[axis > 0], axis, (origin, end), way)
        self._floor = QPainterPath()
        self._rules = pg.arrayToQPath(*np.vstack(rules).T, connect="pairs")
        self._edges = pg.arrayToQPath(*np.array([top, origin, right]).T)
        self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        theme, colours = self.theme, self.theme.palette
        painter.fillPath(self._floor, QColor(colours.panel))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(self._rules, theme.pen(theme.faded(colours.line, 0.35)))
        painter.strokePath(self._edges, theme.pen(colours.line))
        painter.setFont(self.font)
        for rect, text, colour in self.words:
            painter.setPen(QColor(colour))
            painter.drawText(
                rect, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, left_to_right(text)
            )

    def _label(self, spots: Floats, texts: list[str], outwards: Floats) -> None:
        for spot, text in zip(spots, texts, strict=True):
            rect = self._beside(spot, outwards, text, self.theme.px(4))
            if self.rect.contains(rect) and self._is_free(rect):
                self.words.append((rect, text, self.theme.palette.muted))

    def _title(self, title: str, axis: int, ends: tuple[Floats, Floats], outwards: Floats) -> None:
        """As near to its axis as the ticks and the edge of the view allow."""
        line, room = self.metrics.height(), self.rect
        longest = max(0.7 * room.width(), abs(ends[1][0] - ends[0][0]))
        text = self.metrics.elidedText(title, Qt.TextElideMode.ElideRight, longest)
        spot = ends[1] if axis == 2 else (ends[0] + ends[1]) / 2
        way = np.array([-0.6, -0.8]) if axis == 2 else outwards
        for gap in np.arange(0.5 if axis == 2 else 1.2, 4, 0.3) * line:
            rect = self._beside(spot, way, text, gap)
            rect.moveLeft(max(room.left(), min(rect.left(), room.right() - rect.width())))
            rect.moveTop(max(room.top(), min(rect.top(), room.bottom() - rect.height())))
            if self._is_free(rect):
                break
        self.words = [word for word in self.words if not word[0].intersects(rect)]
        self.words.append((rect, text, self.theme.palette.text))

    def _beside(self, spot: Floats, way: Floats, text: str, gap: float) -> QRectF:
        size = np.array([self.metrics.horizontalAdvance(text) + 4, self.metrics.height() - 2])
        rect = QRectF(0, 0, *size)
        rect.moveCenter(QPointF(*(spot + way * gap + np.clip(1.6 * way, -1, 1) * size / 2)))
        return rect

    def _is_free(self, rect: QRectF) -> bool:
        return not any(rect.intersects(taken) for taken, _, _ in self.words)


def _varied(corner: Floats, axis: int, shares: Floats) -> Floats:
    places = np.repeat(corner[:, None], len(shares), axis=1)
    places[axis] = shares
    return places


def _rule(near: Floats, far: Floats, axis: int, share: float) -> Floats:
    """A grid line: over the floor and up a wall or, for a height, along both walls."""
    if axis == 2:
        return np.array([[near[0], far[0], far[0]], [far[1], far[1], near[1]], [share] * 3])
    places = np.array([near, far, far + np.array([0, 0, 1])]).T
    places[axis] = share
    return places


def _lifted(lines: list[Floats]) -> Iterator[Floats]:
    for line in lines:
        yield line
        yield np.full((3, 1), np.nan)


def _downwards(edge: Floats) -> Floats:
    """At right angles to an edge of the floor, away from the box."""
    normal = np.array([-edge[1], edge[0]]) / np.hypot(*edge)
    return np.asarray(normal if normal[1] > 0 else -normal)
