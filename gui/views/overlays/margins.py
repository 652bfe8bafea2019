"""Which side of the boundary each point is on, and how far from it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from engine.geometry.contours import NO_PATH, Path, joined
from engine.geometry.curves import feet_on_boundary, level_lines, segments, within_reach
from engine.models.logistic import sigmoid
from engine.models.predictor import threshold_score
from engine.numerals import number
from engine.statistics.loss_value import RECOUNT_ROWS, mistakes
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Shown
from gui.board.thinning import evenly
from gui.views.overlays.label_placement import spot_outside
from gui.views.overlays.overlay import Overlay
from gui.views.overlays.points import counted_sizes
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots, marker_size
from gui.views.plotting.items import DOTTED, Line, Strokes
from gui.views.plotting.label import Label
from gui.views.plotting.view import View
from gui.widgets.feature import Group

MAX_RINGS = 300
MAX_PERPENDICULARS = 250
LEVELS = (-1.0, "−1", DOTTED), (1.0, "+1", Qt.PenStyle.DashDotLine)


class Mistakes(Overlay):
    key, title, group, z = "mistakes", "Ring the mistakes", Group.MAIN, 40
    hint = "A point is misclassified when it lies on the other class's side of the boundary."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.rings = self.add(Dots("o", 1, None, self.theme.pen(self.theme.palette.text, 1.6)))
        self._count = ""

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.classifies

    def draw(self, frame: Frame) -> list[LegendEntry]:
        marks, assessment = frame.points.fitted, frame.assessment
        wrong = np.empty(0, dtype=np.intp)
        if assessment is not None and assessment.wrong is not None and not frame.board.roles.trials:
            wrong = np.flatnonzero(assessment.wrong)
            wrong = wrong[evenly(len(wrong), MAX_RINGS)]
        if self.memo.changed("rings", marks, wrong.tobytes()):
            size = round(marker_size(self.theme, len(frame.points.drawn)) * 1.6) + 3
            drawn = frame.points.drawn.rows
            if len(wrong) and (sizes := counted_sizes(self.theme, frame.board, drawn)) is not None:
                around = 1.2 * sizes[np.searchsorted(drawn, marks.rows[wrong])] + 7
                self.rings.set_sized(marks.x[wrong], marks.y[wrong], around)
            else:
                self.rings.set(marks.x[wrong], marks.y[wrong], size)
        if assessment is None:
            return []
        if frame.board.roles.trials:  # most rows hold both outcomes, so none is ringed
            return [LegendEntry(self._text(frame))]
        return [LegendEntry(self._text(frame), self.theme.palette.text, symbol="o", hollow=True)]

    def _text(self, frame: Frame) -> str:
        """The count is over every row, so on a large table it waits until things are still."""
        solution, predictor = frame.solution, frame.step_predictor
        if solution is None or predictor is None or predictor.is_zero:
            return "misclassified"
        sample, threshold = solution.sample, frame.board.threshold
        restless = self.session.playback.moving or self.session.gesture or frame.updating
        if len(sample.y) > RECOUNT_ROWS and restless:
            return "misclassified"
        if self.memo.changed("count", solution, frame.step, frame.timeline.by_hand, threshold):
            wrong = mistakes(predictor, sample, threshold)
            self._count = f"{wrong:,} of {sample.n:,} misclassified"
        return self._count


class Perpendiculars(Overlay):
    key, title, group = Shown.PERPENDICULARS, "Distances to the boundary", Group.MAIN
    hint = "A point's distance to the boundary is its margin divided by the length of the weights."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.strokes = self.add(Strokes(self.theme, self.theme.palette.line))

    @classmethod
    def applies(cls, board: Board) -> bool:
        return (
            board.classifies and board.degree == 1 and board.is_plain and not board.roles.off_axis
        )

    def draw(self, frame: Frame) -> list[LegendEntry]:
        marks, section, ranges = frame.points.fitted, frame.points.section, self.view.ranges
        marks = marks[evenly(len(marks), MAX_PERPENDICULARS)]
        level = threshold_score(frame.board.threshold)
        feet = feet_on_boundary(frame.predictor, marks.X, level) if frame.predictor else None
        if feet is None:
            self.strokes.set()
        else:
            x = within_reach(feet[:, section.across], ranges[0])
            y = marks.y if section.up is None else within_reach(feet[:, section.up], ranges[1])
            self.strokes.set(*segments(marks.x, marks.y, x, y))
        across, up = self.view.pixel
        skewed = frame.board.is_plane and abs(across / up - 1) > 0.02
        text = "distance (perpendicular in the data's units)" if skewed else "distance"
        return [LegendEntry(text, self.theme.palette.line)] if frame.assessment else []


class MarginLines(Overlay):
    key, title, group, z = "margin-lines", "Lines at score ±1", Group.MAIN, 45
    hint = "Where the score is −1 and +1: the closer these lines, the steeper the sigmoid."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.lines, self.labels, self._keys = [], [], []
        for (score, name, style), colour in zip(LEVELS, self.theme.palette.classes, strict=True):
            self.lines.append(self.add(Line(self.theme.pen(colour, 2.2, style))))
            self.labels.append(self.add(Label(self.theme)))
            probability = number(float(sigmoid(score)))
            self._keys.append(LegendEntry(f"score {name}: p = {probability}", colour, style))
        self._metrics = QFontMetricsF(self.theme.font(0.93))

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.classifies and (
            board.is_plane or board.roles.across not in board.coding.levels
        )

    def draw(self, frame: Frame) -> list[LegendEntry]:
        predictor, ranges = frame.predictor, self.view.ranges
        surroundings = frame.points, ranges, self.view.pixel, frame.board.threshold
        if self.memo.changed("lines", predictor, *surroundings):
            for (score, name, _), line, label in zip(LEVELS, self.lines, self.labels, strict=True):
                path = NO_PATH
                if predictor is not None:
                    sections = frame.points.sections
                    path = joined(
                        level_lines(predictor, each, ranges, [score]) for each in sections
                    )
                line.set(*path)
                self._label(frame, label, NO_PATH if frame.points.lines else path, score, name)
        return self._keys if predictor else []

    def _label(self, frame: Frame, label: Label, path: Path, score: float, name: str) -> None:
        """Where even the bare number has no room, the legend is left to name the line."""
        predictor, section, marks = frame.predictor, frame.points.section, frame.points.drawn
        levels = score, threshold_score(frame.board.threshold)
        for text in (f"score {name}", name):
            size = np.array([self._metrics.horizontalAdvance(text), self._metrics.height()])
            half = (size / 2 + self.theme.px(7)) * self.view.pixel
            spot = predictor and spot_outside(
                predictor, section, self.view.ranges, path, levels, half, (marks.x, marks.y)
            )
            if spot:
                label.set(text, *spot, (0.5, 0.5))
                return
        label.set()
