"""How far each point is from a linear fit."""

import numpy as np

from engine.geometry.contours import NO_PATH, Path
from engine.geometry.curves import segments, within_reach
from engine.types import Floats
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.thinning import evenly
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import Boxes, Strokes
from gui.views.plotting.view import View
from gui.widgets.feature import Group
from gui.widgets.theme import translucent

MAX_LINES = 400
MAX_SQUARES = 60


def _under_a_line(board: Board) -> bool:
    return not board.classifies and not board.is_plane


def _ends(frame: Frame, view: View, limit: int) -> tuple[Floats, Floats, Floats]:
    """For some of the points: x, y and the prediction."""
    marks, assessment = frame.points.fitted, frame.assessment
    if assessment is None:
        return (*NO_PATH, NO_PATH[0])
    some = evenly(len(marks), limit)
    heights = frame.points.section.heights(assessment.prediction[some])
    return marks.x[some], marks.y[some], within_reach(heights, view.ranges[1])


class ResidualLines(Overlay):
    key, title, group = "residuals", "Residuals as lines", Group.MAIN
    hint = "A residual is how far a point lies above or below the fit."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.strokes = self.add(Strokes(self.theme, self.theme.palette.line, upright=True))

    @classmethod
    def applies(cls, board: Board) -> bool:
        return _under_a_line(board)

    def draw(self, frame: Frame) -> list[LegendEntry]:
        x, y, fitted = _ends(frame, self.view, MAX_LINES)
        path: Path = segments(x, y, x, fitted)
        self.strokes.set(*path)
        is_off_line = len(frame.board.roles.off_axis) > bool(frame.points.lines)
        text = "residual, to the point's own prediction" if is_off_line else "residual"
        return [LegendEntry(text, self.theme.palette.line)] if len(x) else []


class ResidualSquares(Overlay):
    key, title, group, z = "squares", "Residuals as squares", Group.MAIN, 5
    hint = "Least squares makes the total area of these squares as small as it can be."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        colour = self.theme.palette.accent
        self.boxes = self.add(
            Boxes(self.theme.pen(translucent(colour, 0.7)), translucent(colour, 0.12))
        )

    @classmethod
    def applies(cls, board: Board) -> bool:
        return _under_a_line(board) and board.shows_fitted_target

    def draw(self, frame: Frame) -> list[LegendEntry]:
        x, y, fitted = _ends(frame, self.view, MAX_SQUARES)
        across, up = self.view.pixel
        # Square on the screen, whatever the axes' units.
        width = (y - fitted) * (across / up)
        self.boxes.set(np.minimum(x, x - width), np.minimum(y, fitted), abs(width), abs(y - fitted))
        some = f", for {len(x)} of the points" if len(x) < len(frame.points.fitted) else ""
        colour = self.theme.palette.accent
        return (
            [LegendEntry(f"squared residual{some}", colour, symbol="s", hollow=True)]
            if len(x)
            else []
        )
