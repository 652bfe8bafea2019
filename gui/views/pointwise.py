"""Each point on the curve that turns its margin, or its residual, into its loss."""

import math

import numpy as np

from engine import Assessment, Predictor, Status
from engine.geometry.contours import NO_PATH
from engine.geometry.curves import clipped
from engine.numerals import number
from engine.solvers.solver import loss_of
from engine.types import Floats, Mask, Span
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.groups import group_numbers, groups
from gui.board.points import Marks, marks_of
from gui.board.thinning import distinct_positions
from gui.board.zoom import rounded_up
from gui.session.interaction import Interaction
from gui.session.session import Session
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import GROUP_SYMBOLS, Dots, class_dots, coloured_dots
from gui.views.plotting.highlight import Highlight
from gui.views.plotting.items import DASHED, DOTTED, Line, cached
from gui.views.plotting.label import Label
from gui.views.plotting.view import Pointer, View
from gui.widgets.feature import Feature, Group
from gui.widgets.theme import Theme

SLOTS = 110
WIDEST_MARGIN = 12.0
MOST_JUMPS, LEAST_JUMP = 3, 1.9  # of the residuals' range during a run
NATURAL = " (natural log)"
RESIDUAL_WORDS = "The residual r is the miss: value − prediction.", "r = value − prediction"
MARGIN_WORDS = "The margin z is positive on the correct side.", "z > 0 on the correct side"


def _abscissa(assessment: Assessment) -> Floats:
    return assessment.residual if assessment.margin is None else assessment.margin


@np.errstate(all="ignore")
def _loss(board: Board, x: Floats) -> Floats:
    """What the solver lowers, at each margin or residual."""
    return loss_of(board.settings).curve(x)


def _extent(frame: Frame, *predictors: Predictor | None) -> Span:
    """The range of their residuals or margins, widened to include 0."""
    low = high = 0.0
    for each in filter(None, predictors):
        if found := frame.assess(each, frame.points.fitted):
            values = _abscissa(found)
            low, high = np.fmin.reduce(values, initial=low), np.fmax.reduce(values, initial=high)
    return float(low), float(high)


def _reach(frame: Frame, *predictors: Predictor | None) -> float:
    """The size of their largest residual."""
    low, high = _extent(frame, *predictors)
    return max(-low, high)


class OtherLosses(Feature):
    key, title, group = "other-losses", "Squared and 0–1 losses", Group.COMPARE
    hint = "Squared error on a sigmoid goes flat on confident mistakes; log loss keeps rising."

    @classmethod
    def applies(cls, board: Board) -> bool:
        return board.classifies and board.shows(PointwiseView.key)


class PointwiseView(View):
    key, title, group = "margins", "Each point's loss", Group.MAIN
    hint = "How much each point adds to the loss. A bad miss adds much more than a near one."

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.zero = self.add(Line(theme.pen(colours.line)))
        self.curve = self.add(Line(theme.pen(colours.muted, 2)), 1)
        self.other = self.add(Line(theme.pen(colours.comparison[0], 2.5, DASHED)), 1)
        self.counting = self.add(Line(theme.pen(colours.comparison[1], 2.5, DOTTED)), 1)
        cached(self.curve)
        self.sides = [self.add(Label(theme), 2) for _ in range(2)]
        self.plain = self.add(Dots("o", 1, colours.point, theme.pen(colours.paper)), 5)
        self.classes = [self.add(class_dots(theme, index, 1), 5) for index in (0, 1)]
        self.groups: list[Dots] = []
        self.mark = Highlight(self)
        self._x, self._y = NO_PATH
        self._span: Span = (-4.0, 4.0)
        self._spans = [self._span]  # the narrowest first

    def draw(self, frame: Frame) -> None:
        board, assessment, marks = frame.board, frame.assessment, frame.points.fitted
        classifies, others = board.classifies, OtherLosses.is_on(board)
        loss, halved = loss_of(board.settings), board.threshold == 0.5
        if self.memo.changed("spans", frame.timeline, marks, classifies):
            self._spans = self._spans_for(frame)
        if self.memo.changed("span", frame.timeline, marks, classifies, frame.step):
            self._span = self._span_now(frame)
        if self.memo.changed("curves", self._span, classifies, others, loss, halved):
            self._draw_curves(board)
        self._x, self._y = self._on_curve(board, assessment)
        size = self.theme.px(12 if len(marks) <= 60 else 9)
        plotted = marks if len(self._x) else marks[np.arange(0)]
        for dots, which in self._kinds(board, plotted).items():
            some = np.flatnonzero(which)
            if len(some):
                some = some[distinct_positions(self._x[some], self._span, SLOTS)]
            dots.set(self._x[some], self._y[some], size)
        formula = f"loss = {loss.curve_formula}"
        pinned = assessment is not None and bool((self._x != _abscissa(assessment)).any())
        remark = NATURAL * loss.is_log_likelihood + "; far points are at the edge" * pinned
        self.heading.set(formula + remark, shorter=formula)
        full, shorter = MARGIN_WORDS if classifies else RESIDUAL_WORDS
        self.subheading.set(full, shorter=shorter)

    def _kinds(self, board: Board, marks: Marks) -> dict[Dots, Mask]:
        """The markers are those of the data plot: by group if it has groups, or else by class."""
        none, numbers = np.full(len(marks), np.nan), group_numbers(board, marks.rows)
        classes = marks.target if numbers is None and board.has_classes else none
        numbers = none if numbers is None else numbers
        for index in range(len(self.groups), len(groups(board))):
            looks = GROUP_SYMBOLS[index], self.theme.palette.groups[index]
            self.groups.append(self.add(coloured_dots(self.theme, *looks, 1, False), 5))
        return {
            self.plain: np.isnan(classes) & np.isnan(numbers),
            **{dots: classes == index for index, dots in enumerate(self.classes)},
            **{dots: numbers == index for index, dots in enumerate(self.groups)},
        }

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        if interaction.hover is None:
            self.mark.hide()
            return
        mark = marks_of(frame.board, np.array([interaction.hover]))
        mark = mark[mark.complete & (frame.board.roles.trials is None)]  # such a row is two points
        moving = real = frame.assess(frame.predictor, mark)
        if frame.step_predictor is not frame.predictor:
            real = frame.assess(frame.step_predictor, mark)
        if moving is None or real is None:
            self.mark.hide()
            return
        x, y = self._on_curve(frame.board, moving)
        name, at = "z" if frame.board.classifies else "r", _abscissa(real)
        loss = real.loss if real.margin is None else _loss(frame.board, at)
        self.mark.show(x[0], y[0], f"{name} {number(at[0])}\nloss {number(loss[0])}")

    def hover(self, at: Pointer | None) -> None:
        self.session.flush()
        index = self.nearest(at, self._x, self._y)
        rows = self.session.frame.points.fitted.rows
        self.session.interact(hover=None if index is None else int(rows[index]))

    def _on_curve(self, board: Board, assessment: Assessment | None) -> tuple[Floats, Floats]:
        if assessment is None:
            return NO_PATH
        x = clipped(_abscissa(assessment), self._span)
        return x, _loss(board, x)

    def _spans_for(self, frame: Frame) -> list[Span]:
        """One range for a whole run of margins; for residuals, a few from its end to its start."""
        fit, guess, targets = frame.fit, frame.timeline.by_hand, frame.points.fitted.target
        last = fit.at(len(fit.steps) - 1) if fit else None
        best = last if fit is None or fit.status is Status.CONVERGED else fit.optimum or last
        first = fit.at(0) if fit and frame.board.has_steps else None
        if frame.board.classifies:
            low, high = _extent(frame, guess, best, first)
            low, high = (2.0 * math.ceil(min(max(x, 4), WIDEST_MARGIN) / 2) for x in (-low, high))
            return [(-low, high)]
        # Rounding errors in a perfect fit must not be blown up to fill the axis.
        least = max(float(np.ptp(1e-3 * targets)) if len(targets) else 0.0, _reach(frame, best))
        # Round amounts, so that the axis seldom moves during a drag.
        wide = rounded_up(max(least, _reach(frame, guess, first)) or 1.0)
        narrow = least if last is best else max(least, _reach(frame, last))
        narrow = min(wide, rounded_up(narrow or 1.0)) if fit else wide
        jumps = min(MOST_JUMPS, int(math.log(wide / narrow, LEAST_JUMP)))
        reaches = [wide * (narrow / wide) ** (jump / jumps) for jump in range(jumps, 0, -1)]
        return [(-reach, reach) for reach in (*reaches, wide)]

    def _span_now(self, frame: Frame) -> Span:
        """Room for the worst step still to come, so that a bouncing run does not shake the axis."""
        fit, step, spans = frame.fit, frame.fit_step, self._spans
        if fit is None or step is None or len(spans) == 1:
            return spans[-1]
        worst = fit.at(step + int(np.argmax(fit.steps.losses[step:])))
        needed = _reach(frame, worst)
        return next((span for span in spans if span[1] >= needed), spans[-1])

    def _draw_curves(self, board: Board) -> None:
        (low, high), colours = self._span, self.theme.palette
        classifies, others = board.classifies, OtherLosses.is_on(board)
        own, x = loss_of(board.settings), np.linspace(low, high, 61)
        rival = next((each for each in board.model.losses if each is not own), own)
        y, other = _loss(board, x), rival.curve(x) if others else x
        top, room = float(y.max()), 0.04 * (high - low)
        if not own.is_convex:  # its plateau would run through the word "wrong"
            top = float(other.max()) if others else 1.6
        keys = [
            LegendEntry(own.key.replace("-", " "), colours.muted),
            LegendEntry(rival.key.replace("-", " "), colours.comparison[0], DASHED),
            LegendEntry("0–1", colours.comparison[1], DOTTED),
        ]
        self.set_keys(keys if others else [])
        x_title = "margin z" if classifies else "residual r"
        self.set_axes(((low - room, high + room), (-0.1 * top, 1.1 * top)), x_title, "loss")
        self.curve.set(x, y)
        self.zero.set([0, 0], self.ranges[1])
        self.other.set(*((x, other) if others else NO_PATH))
        self.counting.set(*(([low, 0, 0, high], [1, 1, 0, 0]) if others else NO_PATH))
        # A margin's sign takes no notice of the threshold, which the rings on the data plot do.
        words = "wrong", "right"
        if board.threshold != 0.5:
            words = "wrong at\np = ½", "right at p = ½"
        for side, (label, text) in enumerate(zip(self.sides, words, strict=True)):
            gap = (2 * side - 1) * 3 * self.pixel[0]
            label.set(text if classifies else "", gap, 1.1 * top, (1 - side, 0))
