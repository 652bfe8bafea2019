"""The prediction over the whole plane, as colour."""

import numpy as np

from gui.board.board import Board
from gui.board.frame import Frame
from gui.views.overlays.overlay import Overlay
from gui.views.overlays.points import height_span
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import Picture, channels
from gui.views.plotting.view import View

CELLS = (120, 84)
STRENGTH = 0.3


class Shading(Overlay):
    key, z = "shading", -100

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.picture = self.add(Picture())
        paper = channels(self.theme.palette.paper)
        low, high = (channels(colour) - paper for colour in self.theme.palette.classes)
        lean = np.linspace(-STRENGTH, STRENGTH, 256)[:, None]
        self.colours = (paper + np.where(lean < 0, -lean * low, lean * high)).astype(np.uint8)

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.is_plane

    def draw(self, frame: Frame) -> list[LegendEntry]:
        predictor, ranges, points = frame.predictor, self.view.ranges, frame.points
        if not self.memo.changed("shading", predictor, ranges, points):
            return []
        if predictor is None:
            self.picture.set(None, ranges)
            return []
        # Each pixel of the image takes the value at its centre.
        xs, ys = (np.linspace(*s, 2 * n + 1)[1::2] for s, n in zip(ranges, CELLS, strict=True))
        scores = points.section.scores(predictor, xs, ys)
        if frame.board.classifies:
            shares = predictor.model.predict(scores)
        else:
            shares = np.interp(scores, height_span(frame.board, points.fitted.target), (0, 1))
        self.picture.set(
            self.colours.take((np.nan_to_num(shares, nan=0.5) * 255).astype(int), 0), ranges
        )
        return []
