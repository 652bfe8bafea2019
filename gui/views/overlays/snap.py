"""The grid to which points snap."""

import math

import numpy as np

from engine.geometry.curves import segments
from gui.board.board import Board
from gui.board.edits import numeric_axes
from gui.board.frame import Frame
from gui.board.keys import Offer, Shown
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import Line
from gui.views.plotting.view import View
from gui.widgets.feature import Group

LEAST_GAP = 11  # pixels


def grid_decimals(view: View) -> tuple[int, int]:
    """The grid's spacing on each axis is the finest power of ten that can be aimed at."""
    across, up = (-math.ceil(math.log10(unit * view.theme.px(LEAST_GAP))) for unit in view.pixel)
    return across, up


class SnapGrid(Overlay):
    key, title, group, z = Shown.SNAP, "Snap points to the grid", Group.TRY, -49
    hint = "Place and move points at round numbers, which are easy to work with by hand."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.lines = self.add(Line(self.theme.pen(self.theme.palette.grid), pairs=True))
        self.lines.antialias = False

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.offers(Offer.POINTS)

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, ranges, decimals = frame.board, self.view.ranges, grid_decimals(self.view)
        snaps = [name in numeric_axes(board) for name in (board.roles.across, board.roles.vertical)]
        if self.memo.changed("grid", ranges, decimals, snaps):
            xs, ys = (
                np.arange(np.ceil(low * 10.0**places), high * 10.0**places)[: 999 * on]
                / 10.0**places
                for (low, high), places, on in zip(ranges, decimals, snaps, strict=True)
            )
            (left, right), (bottom, top) = ranges
            self.lines.set(
                *np.hstack([segments(xs, bottom, xs, top), segments(left, ys, right, ys)])
            )
        return []
