"""R² as a picture: the squares about the mean shrink to the squares about the fit."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QVariantAnimation

from engine import InputError, Predictor
from engine.geometry.contours import NO_PATH, Path
from engine.geometry.curves import segments
from engine.numerals import number, shortened, spread_about_one
from engine.statistics.explained import baseline_score, row_losses
from engine.types import Floats, Span
from gui.board.board import Board
from gui.board.checked_rows import rows_of
from gui.board.edits import positions
from gui.board.frame import Frame
from gui.board.keys import Shown
from gui.board.points import section_of
from gui.board.solution import Solution
from gui.board.thinning import evenly
from gui.session.guard import guarded
from gui.session.session import Session
from gui.text.readouts import axis_title
from gui.views.check.options import check_option
from gui.views.check.point_view import PointView, Task, predictor_of
from gui.views.check.scatter import TOO_LARGE, Scatter, steady_span
from gui.views.check.track import Track
from gui.views.plotting.items import DASHED, Boxes, Line
from gui.views.plotting.label import Label
from gui.views.plotting.view import Gesture, Pointer
from gui.widgets.controls import Control, Spec
from gui.widgets.slider import Scale, Slider
from gui.widgets.theme import Theme, translucent

MOST_SQUARES, CURVE_PLACES, PLAY_MS, NUDGE = 40, 80, 2400, 0.05
SIDE_PER_ROOT_LOG_LOSS = 0.3  # of the height from 0 to 1; larger squares would hide each other
TOWARDS_FIT = check_option("towards_fit")


@dataclass(frozen=True, eq=False)
class Squares:
    scatter: Scatter
    predictions: Floats  # of the moving line
    losses: Floats
    curve: Path
    baseline: float  # the prediction with no terms
    totals: tuple[float, float]  # of the losses about the baseline, and about the moving line
    towards_fit: float
    against: str


@np.errstate(all="ignore")
def _squares(solution: Solution, board: Board, predictor: Predictor) -> Squares:
    rows, share = rows_of(solution.sample), board.display.check.towards_fit
    score, start = predictor.score(rows.X), baseline_score(predictor, rows.y, rows.counts)

    def moved(scores: Floats) -> Floats:
        return (1 - share) * start + share * scores

    losses = row_losses(predictor, moved(score), rows.y)
    total = float(rows.counts @ row_losses(predictor, np.full(len(score), start), rows.y))
    left = float(rows.counts @ losses)
    if not np.isfinite(total + left):
        raise InputError(*TOO_LARGE)
    if not total:
        raise InputError("Every point has the same y, so R² is undefined.", "Move a point.")
    left = 0.0 if left < 1e-28 * total else total if abs(left / total - 1) < 1e-15 else left
    # With several features, the one axis along which the fit is a curve is its own score.
    is_simple = len(board.roles.features) == 1 and not board.coding.levels
    x = positions(board, rows.rows)[0] if is_simple else score
    across, section = steady_span(x), section_of(board)
    xs = np.linspace(x.min(), x.max(), CURVE_PLACES)
    along = predictor.score(section.features(xs)) if is_simple else xs
    predict = predictor.model.predict
    baseline = float(predict(np.array(start)))
    up = steady_span(np.append(rows.y, (0.0, 1.0) if board.classifies else baseline))
    scatter = Scatter(rows.rows, x, rows.y, rows.use, evenly(len(x), MOST_SQUARES), (across, up))
    against = axis_title(board, board.roles.across)
    against = against if is_simple else "score" if board.classifies else "fitted value"
    curve = xs, predict(moved(along))
    return Squares(
        scatter, predict(moved(score)), losses, curve, baseline, (total, left), share, against
    )


def _onto(values: Floats | float, span: Span, pixels: Span) -> Floats:
    share = np.clip((np.asarray(values) - span[0]) / (span[1] - span[0]), -0.02, 1.02)
    return np.asarray(pixels[0] + share * (pixels[1] - pixels[0]))


@guarded
class RSquaredView(PointView[Squares]):
    """Its units are pixels, so that squares are square. Beside the points are the two totals."""

    key, title, has_axes = "r-squared", "R² as squares", False
    hint = (
        "Move the line from the mean to the fit: R² is the share of the squares' area that goes. "
        "For a classifier, a square's area is its point's log loss."
    )

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        edge = theme.pen(translucent(colours.accent, 0.7))
        self.boxes = self.add(Boxes(edge, translucent(colours.accent, 0.12)), 1)
        self.stalks = self.add(Line(edge, pairs=True), 1)
        self.baseline = self.add(Line(theme.pen(colours.muted, 1.5, DASHED)), 2)
        self.curve = self.add(Line(theme.pen(colours.text, 2.5)), 3)
        outline = theme.pen(colours.muted, 1.5, DASHED)
        self.total = self.add(Boxes(outline, translucent(colours.muted, 0.08)), 2)
        self.left = self.add(Boxes(edge, translucent(colours.accent, 0.35)), 1)
        self.labels = [self.add(Label(theme, 0.86), 4) for _ in range(4)]
        self.labels[1].setColor(colours.accent)
        self.markers.largest = 8  # so that they do not cover small squares
        self.track = Track(self)
        self.animation = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=PLAY_MS)
        self.animation.setEasingCurve(QEasingCurve.Type.InOutSine)
        self.animation.valueChanged.connect(self._move)

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        hint = "At 0 the line is the mean of y, and at 1 it is the fit."
        return [Slider(session, Spec("", "From mean to fit", hint), TOWARDS_FIT, Scale(0, 1))]

    def task(self, frame: Frame, solution: Solution) -> Task[Squares]:
        board = replace(solution.board, display=frame.board.display)
        predictor = predictor_of(frame, numbers=True)
        options = board.display.check.towards_fit, board.shows(Shown.ORIGINAL_AXES)
        return (frame.timeline, frame.step, options), lambda: _squares(solution, board, predictor)

    def plot(self, frame: Frame, result: Squares) -> Scatter:
        board, px = frame.board, self.theme.px
        self.set_axes(self.ranges)
        width, height = self.box.width(), self.box.height()
        self.set_axes(((0, width), (0, height)))
        start = "mean" if board.classifies or board.settings.intercept else "zero"
        self.track.set(width, result.towards_fit, (start, "fit"))
        floor = self.track.height + px(20)  # with a line for the words under the pictures
        side = max(1.0, min(0.3 * width, height - floor - px(20)))
        self._draw_totals(board, result, width - side - 2, floor, side)
        shown, rows = len(result.scatter.drawn), len(result.scatter.rows)
        room = max(int((width - px(110)) / px(7)), 4)  # in letters
        self.labels[2].set(f"{shortened(result.against, room)} →", 0, floor, (0, 0))
        self.labels[3].set(f"{shown} of {rows:,} rows" * (shown < rows), 0, height, (0, 0))
        panel = (px(4), max(px(5), width - side - px(14))), (floor, max(floor + 1, height - px(2)))
        return self._draw_points(board, result, panel)

    def read_out(self, frame: Frame, result: Squares) -> str:
        board, (total, left) = frame.board, result.totals
        gain = 1 - left / total
        if result.towards_fit < 1:
            return f"{number(round(100 * gain, 1))}% of the area is gone"
        value = number(gain, spread_about_one(gain))
        if board.classifies:
            return f"Pseudo-R² = {value}; area is log loss"
        if not board.settings.intercept:
            return f"R² (uncentred) = {value}"
        return f"R² = 1 − RSS/TSS = {value}"

    def point_text(self, result: Squares, entry: int) -> str:
        name = "log loss" if self.session.board.classifies else "squared error"
        return f"{name} {number(result.losses[entry])}"

    def press(self, at: Pointer) -> Gesture | None:
        if self.result is None or at.y > self.track.height:
            return super().press(at)
        was_playing = self.animation.state() is QVariantAnimation.State.Running
        self.animation.stop()
        if not self.track.is_on_button(at):
            self._move(self.track.share(at))
            return Gesture(lambda to: self._move(self.track.share(to)))
        if not was_playing:
            self._move(0.0)
            self.animation.start()
        return None

    def nudge(self, dx: int, dy: int) -> None:
        self.animation.stop()
        self._move(round(TOWARDS_FIT.get(self.session.board) + NUDGE * (dx + dy), 2))

    def hideEvent(self, event: QEvent) -> None:
        self.animation.stop()
        super().hideEvent(event)

    def _move(self, share: float) -> None:
        self.session.apply(TOWARDS_FIT.set(self.session.board, min(max(share, 0.0), 1.0)))

    def _draw_points(self, board: Board, result: Squares, panel: tuple[Span, Span]) -> Scatter:
        scatter, (across, up) = result.scatter, result.scatter.ranges
        placed = replace(
            scatter, x=_onto(scatter.x, across, panel[0]), y=_onto(scatter.y, up, panel[1])
        )
        some = scatter.drawn
        x, y, line = placed.x[some], placed.y[some], _onto(result.predictions[some], up, panel[1])
        side = np.sqrt(result.losses[some]) * ((panel[1][1] - panel[1][0]) / (up[1] - up[0]))
        side = np.minimum(side * (SIDE_PER_ROOT_LOG_LOSS if board.classifies else 1), 1e4)
        # Each square opens towards the middle, so that it stays in the picture.
        lefts = np.where(x < sum(panel[0]) / 2, x, x - side)
        self.boxes.set(lefts, np.where(line > y, y, y - side), side, side)
        self.stalks.set(*(segments(x, y, x, line) if board.classifies else NO_PATH))
        self.baseline.set(panel[0], np.repeat(_onto(result.baseline, up, panel[1]), 2))
        self.curve.set(
            _onto(result.curve[0], across, panel[0]), _onto(result.curve[1], up, panel[1])
        )
        return placed

    def _draw_totals(
        self, board: Board, result: Squares, left: float, bottom: float, side: float
    ) -> None:
        """Two squares from one corner, whose areas are as the two sums."""
        sides = side * np.sqrt(np.array(result.totals) / max(result.totals))
        for boxes, own in zip((self.total, self.left), sides, strict=True):
            boxes.set(*np.array([[left], [bottom], [own], [own]]))
        names = ("mean:", "curve:") if board.classifies else ("TSS", "RSS")
        texts = [f"{name} {number(sum_)}" for name, sum_ in zip(names, result.totals, strict=True)]
        self.labels[0].set(texts[0], left + side, bottom + side + 1, (1, 1))
        self.labels[1].set(texts[1], left + side, bottom - 1, (1, 0))
