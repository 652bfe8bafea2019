"""The classifier that least squares makes from labels of −1 and +1."""

from PySide6.QtCore import Qt

from engine import Predictor
from engine.comparisons.least_squares_classifier import least_squares_classifier
from engine.data.table import Sample
from engine.geometry.contours import NO_PATH, joined
from engine.geometry.curves import fitted_curve, level_lines
from engine.types import Monitor
from gui.board.board import Board
from gui.board.frame import Frame
from gui.session.cost import is_quick
from gui.views.overlays.comparison import Comparison, mistakes_text
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import Line
from gui.views.plotting.view import View

STYLE = Qt.PenStyle.DashDotLine


class LeastSquaresBoundary(Comparison[tuple[Predictor, str]]):
    key, title, name = "least-squares", "Least-squares classifier", "Least squares on ±1"
    hint = (
        "Fit labels of −1 and +1 by least squares and take the sign: "
        "far points drag it off, even those that it gets right."
    )

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.colour = self.theme.palette.comparison[1]
        self.line = self.add(Line(self.theme.pen(self.colour, 2.5, STYLE)))
        # With classes of one size this is LDA's boundary too, and it must show from under that.
        self.boundary = self.add(Line(self.theme.pen(self.colour, 4, STYLE)))

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.classifies

    def draw(self, frame: Frame) -> list[LegendEntry]:
        board, sections, ranges = frame.board, frame.points.sections, self.view.ranges
        terms = board.settings.degree, board.settings.intercept

        def work(sample: Sample, monitor: Monitor) -> tuple[Predictor, str]:
            predictor = least_squares_classifier(sample.X, sample.y, *terms, monitor)
            return predictor, mistakes_text(predictor, sample, 0.5)

        found = self.worked_out(frame, work, terms, is_quick(frame))
        if self.memo.changed("lines", found, sections, ranges):
            line = boundary = NO_PATH
            if found and not found[0].is_zero:
                boundary = joined(level_lines(found[0], each, ranges, [0.0]) for each in sections)
            if found and not board.is_plane:
                # The classes stand at heights 0 and 1, so −1 and +1 are drawn there.
                x, score = joined(fitted_curve(found[0], each, ranges) for each in sections)
                line = x, (score + 1) / 2
            self.line.set(*line)
            self.boundary.set(*boundary)
        if found is None:
            return self.excuse()
        return [LegendEntry(f"least squares on ±1: {found[1]}", self.colour, STYLE)]
