"""The loss chart of a solver that takes no steps: the loss against the first weight."""

import math

import numpy as np

from engine import Fit
from engine.comparisons.race import scored
from engine.geometry.contours import NO_PATH
from engine.geometry.loss_profile import LossProfile, loss_profile
from engine.geometry.run_path import drawn_in, some_steps
from engine.numerals import number, shortened
from engine.statistics.loss_value import loss_factor
from engine.types import Floats, Span
from gui.board.frame import Frame
from gui.board.guess import guess_loss, with_guess
from gui.board.zoom import rounded_up
from gui.session.cost import QUICK_TERMS
from gui.session.deferred import Deferred
from gui.text.losses import loss_explained, loss_heading
from gui.views.plotting.axis import Ticks, round_ticks
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import DASHED, DOTTED, Line
from gui.views.plotting.label import Label
from gui.views.plotting.run_line import NO_RUN, RunLine
from gui.views.plotting.view import Gesture, Pointer, View

LONGEST_NAME = 12
WIDE = 350  # a narrower view has a shorter title on its axis
EMPTY: tuple[Span, Span] = ((-1.0, 1.0), (-0.1, 1.0))


def loss_ticks(span: Span, room: float) -> Ticks:
    return round_ticks((0.0, span[1]), room)


class LossBySlope:
    """The other parameters are refitted for each slope, so no fit lies below the curve."""

    def __init__(self, view: View, rival: RunLine) -> None:
        self.view, self.rival = view, rival
        theme, colours = view.theme, view.theme.palette
        self.curve = view.add(Line(theme.pen(colours.muted, 2.5)), 2)
        self.level = view.add(Line(theme.pen(colours.text, 1.5, DASHED)), 3)
        self.excess = view.add(Line(theme.pen(colours.accent, 1.5, DOTTED)), 3)
        self.best = view.add(Dots("o", theme.px(14), "black", theme.pen(colours.paper)), 16)
        self.own = view.add(Dots("d", theme.px(16), None, theme.pen(colours.accent, 2)), 15)
        self.pointed = view.add(Dots("o", theme.px(9), colours.text, None), 17)
        self.best_label, self.own_label = view.add(Label(theme), 5), view.add(Label(theme), 5)
        self.readout = view.add(Label(theme, boxed=True), 110)
        self.work: Deferred[LossProfile] = Deferred(view.session, view)
        self.work.arrived.connect(view.refresh)
        self._dragging = False
        self._name = "slope"

    def clear(self) -> None:
        self.work.clear()
        for marks in (self.curve, self.level, self.excess, self.best, self.own, self.pointed):
            marks.set(*NO_PATH)
        for label in (self.best_label, self.own_label, self.readout):
            label.set()

    def draw(self, frame: Frame, rival_colour: str, explained: bool) -> None:
        view, fit, board = self.view, frame.fit, frame.board
        self._name, x_title = _names(frame, roomy=view.width() >= view.theme.px(WIDE))
        if fit is None:
            self.clear()
        else:
            self.work.request(fit, lambda _: loss_profile(fit), len(fit.terms) <= QUICK_TERMS)
        view.x_axis.ticker, view.y_axis.ticker = round_ticks, loss_ticks
        view.subheading.set(loss_explained(board.settings) * explained)
        if fit is None or (profile := self.work.result) is None:
            view.heading.set("How badly does the fit miss?")
            view.set_axes(EMPTY, x_title, "loss")
            self.rival.plot(NO_RUN, rival_colour)
            self.rival.follow(None)
            return
        if view.memo.changed("profile", profile, frame.timeline, x_title, view.legend.keys):
            self._plot(frame, fit, profile, x_title, rival_colour)
        self.rival.follow(frame.position if frame.timeline.rival else None)
        self._show_stage(frame, profile)

    def _plot(
        self, frame: Frame, fit: Fit, profile: LossProfile, x_title: str, rival_colour: str
    ) -> None:
        view, theme, rival = self.view, self.view.theme, frame.timeline.rival
        own, (steps, x, y) = _by_hand(frame), _rival_path(fit, rival)
        tame = y <= y[:1]  # a run that blows up leaves the chart
        places = np.append(own[0], x[tame]), np.append(own[1], y[tame])
        view.set_axes(view.ranges, x_title, "loss")  # which settles the plot's height
        ranges = view.ranges if self._dragging else self._ranges(profile, *places)
        view.set_axes(ranges, x_title, "loss")
        across = np.linspace(*ranges[0], 81)
        self.curve.set(*drawn_in((across, profile.losses(across)), ranges))
        if view.memo.changed("best colour", fit.settings.solver):
            self.best.setBrush(theme.solver_colour(fit.settings.solver))
        self.rival.plot((steps, *drawn_in((x, y), ranges)), rival_colour)
        self.hover(None)
        self.own.set(*own)
        self.excess.set(np.repeat(own[0], 2), np.append(own[1], profile.losses(own[0])))
        self.own_label.set()
        if len(own[0]):
            self.own_label.beside("your fit", own[0][0], own[1][0], theme.px(5))

    def _ranges(self, profile: LossProfile, x: Floats, y: Floats) -> tuple[Span, Span]:
        """From a slope of 0 to beyond the best, in round amounts so that the axes seldom move."""
        best, view = float(profile.best[0]), self.view
        doubling = 0.0 if profile.is_level else profile.width * math.sqrt(profile.lowest)
        reach = max(abs(best), doubling, np.abs(x - best).max(initial=0.0)) or 1.0
        reach = _rounded(1.1 * reach)
        centre = round(8 * best / reach) * reach / 8
        top = _rounded(max(float(profile.losses(best + reach)), 1.1 * y.max(initial=0.0)) or 1.0)
        # Nothing goes below the lowest loss, so that is where its label is safe.
        share = min(0.4, view.theme.px(30) / max(view.box.height(), 1))
        lowest = math.floor(32 * profile.lowest / top) * top / 32  # rounded, so the axis holds
        bottom = min(-0.03 * top, (lowest - share * top) / (1 - share))
        return (centre - reach, centre + reach), (bottom, top * (1.3 if profile.is_level else 1))

    def _show_stage(self, frame: Frame, profile: LossProfile) -> None:
        """First the question, then the level place that the equations ask for, then the fit."""
        view, best, lowest = self.view, float(profile.best[0]), profile.lowest
        is_solved = frame.fit_step is not None
        is_asked = frame.step == frame.timeline.solved_at - 1
        half = 0.3 * (view.ranges[0][1] - view.ranges[0][0])
        level = ([best - half, best + half], [lowest] * 2) if is_asked else NO_PATH
        self.level.set(*level)
        self.best.set(*((best, lowest) if is_solved else NO_PATH))
        text = (
            f"best {self._name} {number(best)}" * is_solved or "level at the lowest loss" * is_asked
        )
        if profile.is_level:
            text = f"every {self._name} is as good"
        self.best_label.set(text, best, lowest - view.theme.px(7) * view.pixel[1], (0.5, 0))
        if (loss := frame.loss_value) is None:
            view.heading.set(f"Which {self._name} has the lowest loss?")
        else:
            full, shorter = loss_heading(loss, is_users=not is_solved)
            view.heading.set(full, shorter=shorter)

    def hover(self, at: Pointer | None) -> None:
        profile = self.work.result
        if at is None or profile is None or profile.losses(at.x) > self.view.ranges[1][1]:
            self.pointed.set()
            self.readout.set()
            return
        first = self._tidy(at.x)
        loss = float(profile.losses(first))
        self.pointed.set(first, loss)
        text = f"{self._name} {number(first)}\nloss {number(loss)}"
        self.readout.beside(text, first, loss, self.view.theme.px(8))

    def press(self, at: Pointer) -> Gesture | None:
        """While the user fits by hand, a press takes the best fit that has this slope."""
        session, profile = self.view.session, self.work.result
        if profile is None or session.timeline.by_hand is None:
            return None

        def move(to: Pointer) -> None:
            first = self._tidy(float(np.clip(to.x, *self.view.ranges[0])))
            session.apply(with_guess(session.board, profile.parameters(first)), "Fit by hand")

        def finish() -> None:
            self._dragging = False

        self._dragging = True
        self.hover(None)
        move(at)
        return Gesture(move, finish)

    def _tidy(self, x: float) -> float:
        """The roundest number within about a pixel."""
        return round(x, -math.floor(math.log10(2 * self.view.pixel[0])))


def _rounded(size: float) -> float:
    """As `rounded_up`, also for the far sizes that a slope or a loss can have."""
    power = math.floor(math.log2(min(max(size, 1e-280), 1e290)))
    return math.ldexp(rounded_up(min(max(math.ldexp(size, -power), 1.0), 2.0)), power)


def _names(frame: Frame, roomy: bool) -> tuple[str, str]:
    """What the first parameter is called, and the title of its axis."""
    board, terms = frame.board, frame.terms
    if not terms:
        return "height", "height of the line"
    if len(terms) == 1 and not board.coding.levels:
        height = ", with the line at its best height" if roomy else ", at the best height"
        return "slope", "slope" + height * board.settings.intercept
    others = ", rest refitted" * (board.parameter_count > 1)
    return "weight", f"weight of {shortened(terms[0], LONGEST_NAME)}{others}"


def _by_hand(frame: Frame) -> tuple[Floats, Floats]:
    guess, found = frame.timeline.by_hand, guess_loss(frame)
    if guess is None or found is None or not found.objective < 1e280:
        return NO_PATH
    return guess.parameters[:1], np.array([found.factor * found.objective])


def _rival_path(fit: Fit, rival: Fit | None) -> tuple[Floats, Floats, Floats]:
    if rival is None:
        return NO_RUN
    steps = some_steps(len(rival.steps), 40, 120)
    losses = loss_factor(fit) * np.minimum(scored(rival, steps, fit.settings), 1e280)
    return steps.astype(float), rival.steps.parameters[steps, 0], losses
