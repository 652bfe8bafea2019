"""The loss over two parameters, with the solver's path across it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor

from engine import Fit, Predictor, Status
from engine.geometry.contours import NO_PATH, Path
from engine.geometry.local_view import estimated_cost
from engine.geometry.loss_contours import BAND_COUNT, FLAT, loss_contours, profile
from engine.geometry.loss_slice import MOST_ROWS, LossSlice
from engine.geometry.run_path import drawn_in, framing, route
from engine.models.penalties import penalty_choice
from engine.numerals import number
from engine.solvers.solver import SOLVERS, loss_of
from gui.board.board import Board
from gui.board.display import UNZOOMED
from gui.board.frame import Frame
from gui.board.keys import Shown
from gui.board.zoom import part_of, zoomed_part
from gui.session.session import Session
from gui.views.landscape_axes import landscape_axes, pair_controls, parameter_titles
from gui.views.landscape_marks import Arrow, NewtonMarks
from gui.views.landscape_words import has_arrow, heading, keys, may_start, notes
from gui.views.penalty import region
from gui.views.plotting.captions import Prompt
from gui.views.plotting.dots import Dots
from gui.views.plotting.fills import Fills
from gui.views.plotting.items import Line, cached
from gui.views.plotting.label import Label
from gui.views.plotting.run_line import NO_RUN, RunLine
from gui.views.plotting.view import Gesture, Pointer, View
from gui.widgets.controls import Control
from gui.widgets.feature import Group
from gui.widgets.theme import Theme

GESTURE_ROWS = 300
PAUSE_MS = 200
MOST_WIDENING = 12  # of one axis, to keep both to one scale
COST_IN_MOTION, COST_AT_REST = 2_000_000, 40_000_000
KEY_PIXELS = 10
ROOMY = 300  # a lower view keeps its legend to one line


class _Framing(NamedTuple):
    """What the ranges were last chosen for."""

    axes: object = None
    subject: object = None
    start: object = None


class LandscapeView(View):
    key, title, group, share = Shown.LANDSCAPE, "Loss landscape", Group.VIEWS, 3
    hint = (
        "A map of the loss over the parameters, deepest in colour where it is lowest: "
        "click to choose the start, scroll to zoom, and right-click to zoom back."
    )

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.contours = self.add(Fills(theme.pen(theme.faded(colours.accent, 0.55))), -60)
        rim = theme.pen(colours.paper)
        self.curve = self.add(Line(theme.pen(colours.accent, 2.5)))
        self.optimum = self.add(Dots("star", theme.px(18), colours.text, rim), 13.8)
        self.start = self.add(Dots("s", theme.px(15), None, theme.pen(colours.text, 1.5)), 9)
        self.rival, self.run = RunLine(self, is_rival=True), RunLine(self)
        self.arrow, self.newton = Arrow(self), NewtonMarks(self)
        self.region = region.RegionMarks(self)
        self.readout = self.add(Label(theme, boxed=True), 110)
        self.prompt = Prompt(theme, 1.0)
        self.scene().addItem(self.prompt)
        self.pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self.pause.timeout.connect(self.refresh)
        self.loss_slice: LossSlice | None = None
        self._whole = self._wanted = self.ranges  # before and after the zoom; not to one scale
        self._framed = _Framing()
        self._placing = self._to_scale = False
        strengths = 0.02 + 0.3 * np.linspace(1, 0, BAND_COUNT) ** 1.4
        self._tints = [QColor(theme.faded(colours.accent, share)) for share in strengths]
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        cached(self.contours)

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        return [*pair_controls(session), region.switch(session)]

    def draw(self, frame: Frame) -> None:
        board, fit, solution = frame.board, frame.fit, frame.solution
        self.box.setVisible(fit is not None)
        if fit is None or solution is None:
            self._draw_nothing(frame)
            return
        self.prompt.hide()
        # An edit is shown at once on rough contours, which are refined when the edits pause.
        edited = self.memo.changed("table", solution.board.table) and self.loss_slice is not None
        if edited and board.classifies and fit.rows > GESTURE_ROWS:
            self.pause.start()
        rough = self.session.gesture is not None or self.pause.isActive()
        axes, splits = landscape_axes(board), region.is_wanted(board)
        wanted, old = (fit, axes, GESTURE_ROWS if rough else MOST_ROWS, splits), self.loss_slice
        if old is None or wanted != (old.fit, old.axes, old.most_rows, old.splits):
            self.loss_slice = LossSlice(*wanted)  # not in the memo, since it outlasts a resize
        loss_slice, rival = self.loss_slice, frame.timeline.rival
        assert loss_slice is not None
        rival = rival if rival and loss_slice.shares_terms(rival) else None
        if self.memo.changed("setting", loss_slice, board, frame.timeline):
            if not self._placing:
                roomy = self.height() >= self.theme.px(ROOMY)
                listed = keys(board, loss_slice, rival, self.theme, roomy, self.is_live)
                if loss_slice.is_split:
                    listed = listed[: 2 * bool(rival)] + self.region.keys(loss_slice)
                self.set_keys(listed, keep_room=rough)
            self._frame(board, solution.board, loss_slice, rival)
            self._wanted = part_of(self._whole, board.display.landscape_zoom)
            self._fix_axes(board, loss_slice)
            self._draw_contours(solution.board, loss_slice, rough)
            self._draw_runs(board, loss_slice, rival)
            self.region.draw(loss_slice)
            if loss_slice.is_split:
                self.heading.set(region.heading(loss_slice))
                self.subheading.set(region.notes(loss_slice, self._to_scale))
            else:
                self.heading.set(heading(loss_slice))
                self.subheading.set(notes(board, loss_slice, self._to_scale))
        self._follow(frame, loss_slice)

    def press(self, at: Pointer) -> Gesture | None:
        loss_slice = self.loss_slice
        if at.button == Qt.MouseButton.RightButton:
            self._framed = _Framing()
            self.memo.forget()
            self.session.apply(self.session.board.with_display(landscape_zoom=UNZOOMED))
        elif loss_slice and may_start(self.session.board):

            def move(to: Pointer) -> None:
                across, up = self.ranges
                self._set_start(loss_slice.start_at(np.clip(to.x, *across), np.clip(to.y, *up)))

            self._placing = True
            self.readout.set()
            move(at)
            return Gesture(move, lambda: setattr(self, "_placing", False))
        return None

    def nudge(self, dx: int, dy: int) -> None:
        board = self.session.board
        if self.loss_slice and may_start(board):
            across, up = np.multiply((dx, dy), self.pixel) * KEY_PIXELS
            self._set_start(self.loss_slice.moved(board.start, across, up), merge=self.key)

    def zoom(self, at: Pointer, factor: float) -> None:
        board = self.session.board
        zoom = zoomed_part(self._whole, board.display.landscape_zoom, factor, (at.x, at.y))
        self.session.apply(board.with_display(landscape_zoom=zoom))

    def hover(self, at: Pointer | None) -> None:
        loss_slice = self.loss_slice
        if at is None or loss_slice is None or estimated_cost(loss_slice) > COST_AT_REST:
            self.readout.set()
            return
        (theta,), factor = loss_slice.thetas(at.x, at.y), loss_slice.factor
        text = f"loss {number(factor * loss_slice.drawn.loss(theta))}"
        if loss_slice.is_split:
            text += f"\npenalty {number(factor * loss_slice.objective.penalty(theta))}"
        self.readout.beside(text, at.x, at.y, self.theme.px(10))

    def _set_start(self, start: tuple[float, ...] | None, merge: object = None) -> None:
        """The closed form has no start, so there the place becomes a fit by hand."""
        board = self.session.board
        if start is not None and len(start) == board.parameter_count:
            board = board if board.has_steps else board.showing(Shown.BY_HAND)
            self.session.apply(board.with_settings(start=start), "Set the start", merge)

    def _draw_nothing(self, frame: Frame) -> None:
        self.loss_slice = None
        self.memo.forget()
        self.heading.set("")
        self.subheading.set("")
        self.set_keys([])
        self.x_axis.hide()
        self.y_axis.hide()
        text = "Solving…" if frame.updating else "The landscape appears once there is a fit."
        self.prompt.set(text, self.sceneRect())

    def _frame(self, board: Board, solved: Board, loss_slice: LossSlice, rival: Fit | None) -> None:
        """Choose new ranges, but not under the hand, and not for a start that is in sight."""
        settings, start = solved.settings, loss_slice.objective.coordinates(board.start)
        shape = settings.scale, settings.degree, settings.intercept, settings.model
        axes = loss_slice.axes, loss_slice.is_split, shape
        subject = solved.question.data, replace(settings, start=None), solved.pinned, solved.split
        old_axes, old_subject, old_start = self._framed
        if axes != old_axes:
            stale = True
        elif self.session.gesture is not None:
            if self._placing or self._in_sight(loss_slice.place(loss_slice.centre)):
                return
            stale = subject != old_subject
        else:
            lost = board.settings.start != old_start and not self._in_sight(loss_slice.place(start))
            stale = lost or subject != old_subject
        self._framed = _Framing(axes, subject, board.settings.start)
        if stale:
            self._whole = framing(loss_slice, start, rival)

    def _in_sight(self, place: Path) -> bool:
        return all(low <= at[0] <= high for at, (low, high) in zip(place, self.ranges, strict=True))

    def _fix_axes(self, board: Board, loss_slice: LossSlice) -> None:
        names = parameter_titles(board, loss_slice.fit.settings.scale)
        titles = [*(names[axis] for axis in loss_slice.axes), "loss"][:2]
        room = self.width(), self.height(), self.legend.rect.height()
        if self._placing or not self.memo.changed("view", self._wanted, titles, room):
            return
        self.x_axis.show()
        self.y_axis.show()
        across, up = titles
        if loss_slice.is_curve:
            self.set_axes(self._wanted, across, up)
        else:
            self._to_scale = self.set_axes_to_scale(self._wanted, across, up, MOST_WIDENING)

    def _draw_contours(self, solved: Board, loss_slice: LossSlice, rough: bool) -> None:
        settings = solved.settings
        loss = solved.question.data, solved.split, penalty_choice(settings), loss_of(settings)
        state = (
            loss,
            settings.loss_scale,
            self._framed.axes,
            loss_slice.centre.tobytes(),
            self.ranges,
        )
        # A gesture that leaves the loss as it is, such as turning the rate, keeps it fine.
        is_new = not self._placing and self.memo.changed("contours", state)
        if is_new or (not rough and self.memo.changed("fine", state)):
            self.memo.changed("fine", None if rough else state)
            view = self.ranges
            shape = FLAT if loss_slice.is_curve else loss_contours(loss_slice, view, coarse=rough)
            self.contours.set(view, zip(shape.bands, self._tints, strict=False), shape.lines)
            self.region.touch(shape.touching)
            curve = drawn_in(profile(loss_slice, view[0]), view) if loss_slice.is_curve else NO_PATH
            self.curve.set(*curve)

    def _draw_runs(self, board: Board, loss_slice: LossSlice, rival: Fit | None) -> None:
        fit, theme, view = loss_slice.fit, self.theme, self.ranges
        solver = fit.settings.solver
        self.run.plot(route(loss_slice, fit, view), theme.solver_colour(solver))
        colour = theme.rival_colour(rival.settings.solver, solver) if rival else "black"
        self.rival.plot(route(loss_slice, rival, view) if rival else NO_RUN, colour)
        self.optimum.set(*self._place(loss_slice, fit.optimum))
        has_start = board.has_steps or board.shows(Shown.BY_HAND)
        self.start.set(*self._place(loss_slice, board.start if has_start else None))

    def _follow(self, frame: Frame, loss_slice: LossSlice) -> None:
        moving = self.session.playback.moving or self.session.gesture is not None
        affordable = estimated_cost(loss_slice) <= (COST_IN_MOTION if moving else COST_AT_REST)
        affordable &= not loss_slice.is_split  # their slopes are not those of these contours
        head = self._place(loss_slice, frame.predictor)
        self.run.follow(None if frame.predictor is None else frame.position, head)
        racing = frame.rival_predictor if len(self.rival.steps) else None
        self.rival.follow(frame.position, self._place(loss_slice, racing))
        # At the optimum the gradient is zero, or rounding noise, and points nowhere.
        arrived = (
            loss_slice.fit.status is Status.CONVERGED
            and frame.fit_step == len(loss_slice.fit.steps) - 1
        )
        is_drawn = affordable and not arrived and has_arrow(frame.board)
        self.arrow.draw(loss_slice, frame.predictor if is_drawn else None, head)
        jumps = affordable and SOLVERS[loss_slice.fit.settings.solver].uses_hessian
        if self.memo.changed("newton", jumps, loss_slice, frame.step, self.ranges):
            self.newton.draw(loss_slice if jumps else None, frame.step)

    def _place(self, loss_slice: LossSlice, predictor: Predictor | None) -> Path:
        if predictor is None:
            return NO_PATH
        return drawn_in(loss_slice.place(loss_slice.objective.coordinates(predictor)), self.ranges)
