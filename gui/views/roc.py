"""What the threshold does: a dot on the ROC curve, and the confusion matrix."""

import numpy as np
from PySide6.QtCore import QRectF

from engine.comparisons.roc import Roc, roc_curve
from engine.numerals import number, spread_about_one
from engine.types import Monitor, Span
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Shown
from gui.board.thinning import evenly
from gui.session.cost import is_quick
from gui.session.deferred import Deferred
from gui.session.session import Session
from gui.views.confusion import ConfusionMatrix
from gui.views.plotting.axis import Ticks
from gui.views.plotting.captions import Prompt
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import DASHED, Line
from gui.views.plotting.view import Gesture, Pointer, View
from gui.widgets.controls import Control, Spec, display
from gui.widgets.feature import Group
from gui.widgets.slider import Scale, Slider
from gui.widgets.theme import Theme

RATES: Span = (-0.07, 1.07)
MAX_VERTICES = 200
MAX_STOPS = 5_000  # vertices that a dragged dot may land on
NUDGE = 0.01
LEAST_PLOT_WIDTH = 72


def _rate_ticks(span: Span, room: float) -> Ticks:
    return [(0.0, "0"), (0.5, "0.5"), (1.0, "1")]


class RocView(View):
    key, title, group = Shown.THRESHOLD, "Threshold and ROC", Group.TRY
    hint = (
        "For every threshold, the ROC curve shows the share of positives that are found, against "
        "the share of negatives that are wrongly called positive."
    )

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.x_axis.ticker = self.y_axis.ticker = _rate_ticks
        self.add(Line(theme.pen(colours.line, 1.2, DASHED))).set([0, 1], [0, 1])
        self.curve = self.add(Line(theme.pen(colours.text), jagged=True), 5)
        self.dot = self.add(Dots("o", theme.px(16), colours.text, theme.pen(colours.paper, 2)), 9)
        self.matrix, self.prompt = ConfusionMatrix(theme), Prompt(theme, 0.93)
        self.scene().addItem(self.matrix)
        self.scene().addItem(self.prompt)
        self.deferred: Deferred[Roc] = Deferred(session, self)
        self.deferred.arrived.connect(self.refresh)

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.classifies

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        hint = "The probability from which a point is predicted to be of the positive class."
        scale = Scale(0.01, 0.99, 98, limits=(0, 1))
        return [Slider(session, Spec("", "Threshold", hint), display("threshold"), scale)]

    def draw(self, frame: Frame) -> None:
        board, roc = frame.board, self._roc(frame)
        colour = self.theme.solver_colour(board.settings.solver)
        if self.memo.changed("pen", colour):
            self.curve.setPen(self.theme.pen(colour, 2.5))
        self.set_axes((RATES, RATES), "false positive rate", "true pos. rate")
        if self.memo.changed("curve", roc):
            some = evenly(len(roc.true_positives) if roc else 0, MAX_VERTICES)
            self.curve.set(
                *((roc.false_positive_rates[some], roc.true_positive_rates[some]) if roc else ())
            )
        if self.memo.changed("dot", roc, board.threshold, board.class_names):
            self.dot.set(*(roc.point(board.threshold) if roc else ()))
            self.matrix.set(roc.confusion(board.threshold) if roc else None, board.class_names)
        self._caption(frame, roc)

    def description(self, frame: Frame) -> str:
        parts = super().description(frame), self.matrix.description(), self.prompt.text
        return ". ".join(filter(None, parts))

    def press(self, at: Pointer) -> Gesture:
        def move(to: Pointer) -> None:
            if roc := self.deferred.result:
                stops = evenly(len(roc.true_positives), MAX_STOPS)
                rates = roc.false_positive_rates[stops], roc.true_positive_rates[stops]
                self._set(roc.threshold_at(int(stops[np.argmin(self.distances(to, *rates))])))

        move(at)
        return Gesture(move)

    def nudge(self, dx: int, dy: int) -> None:
        """Up and to the right along the curve is a lower threshold."""
        threshold = round(self.session.board.threshold - NUDGE * (dx + dy), 2)
        self._set(min(max(threshold, 0.0), 1.0))

    def _set(self, threshold: float) -> None:
        self.session.apply(
            self.session.board.with_display(threshold=threshold), "Threshold", self.key
        )

    def _roc(self, frame: Frame) -> Roc | None:
        solution, predictor = frame.solution, frame.step_predictor
        if solution is None or predictor is None or not len(solution.sample.y):
            self.deferred.clear()
            return None

        def work(_: Monitor) -> Roc:
            sample = solution.sample.written_out()
            return roc_curve(predictor.score(sample.X), sample.y)

        self.deferred.request((frame.timeline, frame.step), work, is_quick(frame))
        return self.deferred.result

    def _caption(self, frame: Frame, roc: Roc | None) -> None:
        board, colours, counts = frame.board, self.theme.palette, self.matrix.counts
        stale = self.deferred.busy or frame.updating
        name = "Training area" if board.split else "Area"
        heading = f"{name} {number(roc.area, spread_about_one(roc.area))}" if roc else ""
        self.heading.set(
            heading + ("   updating…" if stale else ""), colours.muted if stale else None
        )
        text = f"threshold {number(board.threshold)}"
        if roc and counts:
            right = counts.true_negatives + counts.true_positives
            rows = right + counts.false_negatives + counts.false_positives
            text += f": {right:,} of {rows:,} right"
        self.subheading.set(text)
        excuse = self.deferred.problem or "An ROC curve needs a fit, and points of both classes."
        self.prompt.set("" if roc or stale else excuse, QRectF(self.rect()))

    def _lay_out(self) -> None:
        """Share the plot's room with the matrix: beside it, or below it in a tall view."""
        super()._lay_out()
        px, plot = self.theme.px, self.box.geometry()
        axis = self.x_axis.fixedHeight
        room = plot.adjusted(0, -px(4), px(6), axis - px(4))
        if plot.width() > (0.95 if plot.width() >= px(250) else 1.3) * plot.height():
            width = min(max(px(166), 0.42 * room.width()), 0.62 * room.width(), px(300))
            width = min(width, room.width() - px(12 + LEAST_PLOT_WIDTH))
            plot.setWidth(max(1, round(min(room.width() - width - px(12), 1.5 * plot.height()))))
            matrix = QRectF(0, 0, width, min(room.height(), width))
            matrix.moveCenter(room.adjusted(plot.width() + px(12), 0, 0, 0).center())
        else:
            height = min(0.47 * room.height(), px(200))
            plot.setHeight(max(1, round(min(plot.height() - height, 1.3 * plot.width()))))
            matrix = QRectF(
                px(26), plot.bottom() + axis + px(4), plot.right() - px(26), height - px(5)
            )
        self.matrix.place(matrix)
        self.box.setGeometry(plot)
        self.box.updateMatrix()
        width = self.y_axis.fixedWidth
        self.x_axis.setGeometry(plot.x(), plot.bottom(), plot.width(), axis)
        self.y_axis.setGeometry(plot.x() - width, plot.y(), width, plot.height())
