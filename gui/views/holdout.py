"""The error on the points that were fitted, and on others that were kept back, by degree."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np
from PySide6.QtCore import QRectF

from engine.comparisons.holdout import (
    DegreeErrors,
    Errors,
    errors_by_degree,
    knn_errors,
    predictor_errors,
)
from engine.data.generators import MAX_SEED
from engine.geometry.curves import within_reach
from engine.models.penalties import penalties_of
from engine.numerals import number
from engine.types import Floats, Mask, Monitor, Span
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Offer, Shown
from gui.board.solution import Solution
from gui.session.cost import is_quick
from gui.session.deferred import Deferred, Result
from gui.session.session import Session
from gui.views.overlays.neighbours import Neighbours
from gui.views.plotting.axis import Ticks, round_ticks
from gui.views.plotting.captions import LegendEntry, Prompt
from gui.views.plotting.items import DASHED, DOTTED, Dots, Label, Line
from gui.views.plotting.view import Gesture, Pointer, View
from gui.widgets.controls import Bind, Button, Control, Spec
from gui.widgets.feature import Group
from gui.widgets.slider import Scale, Slider
from gui.widgets.theme import Theme

HEADROOM = 1.5  # times the errors of degree 1; worse ones run off the top


def _degree_ticks(span: Span, room: float) -> Ticks:
    return [(d, str(d)) for d in range(1, int(span[1]) + 1)][:: 1 if 3 * room > span[1] else 3]


def _percent_ticks(span: Span, room: float) -> Ticks:
    return [(share, f"{number(100 * share)}%") for share, _ in round_ticks(span, room)]


def _error_text(board: Board, train: float, test: float) -> str:
    texts = [
        f"{number(100 * error)}%" if board.classifies else number(error) for error in (train, test)
    ]
    return "train {}, test {}".format(*texts)


def _can_fall_short(board: Board) -> bool:
    """Whether the fit on show may be other than the optimum, which is what the curves are of."""
    return board.has_steps or board.shows(Shown.BY_HAND)


def _on_split(
    solution: Solution, work: Callable[[Floats, Floats, Mask, Monitor], Result]
) -> Callable[[Monitor], Result]:
    """Hand `work` every complete row, and which of them are held out."""

    def joined(monitor: Monitor) -> Result:
        parts = [part.written_out() for part in (solution.sample, solution.test) if part]
        X, y = np.concatenate([p.X for p in parts]), np.concatenate([p.y for p in parts])
        return work(X, y, np.arange(len(y)) >= solution.sample.n, monitor)

    return joined


def _designs(solution: Solution) -> Iterator[Floats] | None:
    """The rows of `_on_split` at each degree, where the terms hold the powers themselves."""
    board = solution.board
    if board.is_plain:
        return None
    parts = (part.written_out().rows for part in (solution.sample, solution.test) if part)
    rows = np.concatenate(list(parts))
    cells = {name: board.table[name].values[rows] for name in board.roles.features}
    codings = (board.with_degree(d).coding for d in range(1, board.highest_degree + 1))
    return (coding.encode(cells) for coding in takewhile(lambda c: not c.problem, codings))


class HoldoutView(View):
    key, title, group = Shown.HOLDOUT, "Train and test split", Group.COMPARE
    hint = (
        "Keep some points out of the fit, to test it on: "
        "a fit that does far better on its training points than on those is overfitting."
    )

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.x_axis.ticker = _degree_ticks
        self.present = self.add(Line(theme.pen(theme.faded(colours.accent, 0.22), 18)), -60)
        self.neighbours = self.add(Line(theme.pen(colours.comparison[0], 2.5, DOTTED)), 1)
        self.train = self.add(Line(theme.pen(colours.muted, 2, DASHED)), 2)
        self.test = self.add(Line(theme.pen(colours.warning, 2.5), jagged=True), 3)
        self.train_dots = self.add(Dots("o", theme.px(7), colours.muted, None), 4)
        self.test_dots = self.add(
            Dots("o", theme.px(9), colours.paper, theme.pen(colours.warning, 2)), 5
        )
        self.train_now = self.add(Dots("d", theme.px(13), colours.text, None), 6)
        self.test_now = self.add(Dots("d", theme.px(18), None, theme.pen(colours.warning, 2)), 7)
        self.label, self.prompt = self.add(Label(theme, boxed=True), 20), Prompt(theme, 0.93)
        self.scene().addItem(self.prompt)
        self.own: Deferred[Errors] = Deferred(session, self)
        self.knn: Deferred[Errors] = Deferred(session, self)
        self.sweep: Deferred[DegreeErrors] = Deferred(session, self)
        self._works = self.own, self.knn, self.sweep
        self._task: object = None
        self._postponed = False
        for deferred in self._works:
            deferred.arrived.connect(self.refresh)

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        share = Bind(lambda b: 100 * b.test_share, lambda b, v: replace(b, test_share=v / 100))
        held = Spec(
            cls.key, "Held out (%)", "The share of the points that is kept back for testing."
        )
        again = Spec(cls.key, "New split", "Keep back a different choice of points.")
        return [
            Slider(session, held, share, Scale(10, 90, 16, limits=(1, 99))),
            Button(session, again, lambda b: replace(b, split_seed=(b.split_seed + 1) % MAX_SEED)),
        ]

    def draw(self, frame: Frame) -> None:
        board, colours = frame.board, self.theme.palette
        self._request(frame)
        sweep, knn, degree = self.sweep.result, self.knn.result, board.degree
        keys = [LegendEntry("train", colours.muted, DASHED), LegendEntry("test", colours.warning)]
        if Neighbours.is_on(board):
            keys.append(LegendEntry("KNN test", colours.comparison[0], DOTTED))
        if _can_fall_short(board):
            keys.append(LegendEntry("now", colours.text, symbol="d"))
        self.set_keys(keys)
        if self.memo.changed("curves", sweep, knn, degree, self._task):
            self._plot(board, sweep, knn)
        own = self.own.result if _can_fall_short(board) else None
        if self.memo.changed("now", own, degree, self.ranges):
            for dots, error in zip(
                (self.train_now, self.test_now),
                (own.train, own.test) if own else (None, None),
                strict=True,
            ):
                # An error that is off the scale waits, half hidden, at the top edge.
                dots.set(*(() if error is None else (degree, np.fmin(error, self.ranges[1][1]))))
        self._caption(frame)

    def description(self, frame: Frame) -> str:
        return f"{super().description(frame)}. {self.prompt.text}".strip()

    def press(self, at: Pointer) -> Gesture:
        self.label.set()
        self._set_degree(round(at.x))
        return Gesture(lambda to: self._set_degree(round(to.x)))

    def nudge(self, dx: int, dy: int) -> None:
        self._set_degree(self.session.board.degree + dx + dy)

    def hover(self, at: Pointer | None) -> None:
        sweep = self.sweep.result
        if at is None or sweep is None or (degree := round(at.x)) not in sweep.degrees:
            self.label.set()
            return
        errors = _error_text(self.session.board, sweep.train[degree - 1], sweep.test[degree - 1])
        self.label.beside(
            f"degree {degree}, at its optimum\n{errors}", degree, at.y, self.theme.px(12)
        )

    def _set_degree(self, degree: int) -> None:
        board = self.session.board
        if board.offers(Offer.DEGREE):
            degree = min(max(degree, 1), board.highest_degree)
            self.session.apply(board.with_degree(degree), "Degree")

    def _request(self, frame: Frame) -> None:
        board, solution, predictor = frame.board, frame.solution, frame.step_predictor
        task = board.roles.features, board.roles.response, board.classifies
        self._postponed = False
        if task != self._task or (solution is None and not frame.updating):
            self._task = task
            for deferred in self._works:
                deferred.clear()
        if not Neighbours.is_on(board):
            self.knn.clear()
        if solution is None or solution.test is None or predictor is None:
            self.own.clear()
        if solution is None or solution.test is None:
            return
        settings, k, cut = solution.board.settings, board.display.neighbours, board.threshold
        rows = solution.board.question.data, solution.board.split, cut
        if predictor is not None:
            own = _on_split(solution, lambda X, y, t, _: predictor_errors(predictor, X, y, t, cut))
            self.own.request((frame.timeline, frame.step, cut), own, is_quick(frame))
        if Neighbours.is_on(board):
            knn = _on_split(
                solution,
                lambda X, y, t, m: knn_errors(X, y, t, k, board.classifies, cut, m, board.has_ties),
            )
            self.knn.request((rows, k), knn)
        sweep = _on_split(
            solution,
            lambda X, y, t, m: errors_by_degree(X, y, t, settings, m, cut, _designs(solution)),
        )
        inputs = rows, settings.intercept, penalties_of(settings)
        # Ten iterative fits would compete with a drag even from another thread.
        if self.session.gesture is None or (not board.classifies and is_quick(frame)):
            self.sweep.request(inputs, sweep)
        self._postponed = inputs != self.sweep.inputs

    def _plot(self, board: Board, sweep: DegreeErrors | None, knn: Errors | None) -> None:
        across = 0.5, board.highest_degree + 0.5
        top = 0.0
        if sweep:
            worst = np.fmax(sweep.train, sweep.test)
            top = worst.max() if board.classifies else min(worst.max(), HEADROOM * worst[0])
        top = float(np.nan_to_num(max(top, knn.test if knn else 0.0)))
        top = min(top, 1e300) if top > 1e-300 else 1.0
        up = -0.08 * top, 1.12 * top
        self.y_axis.ticker = _percent_ticks if board.classifies else round_ticks
        title = "optimum of each degree" + " (click to set)" * self.is_live
        self.set_axes((across, up), title, "error")
        self.present.set([board.degree] * 2, up)
        self.neighbours.set(*((across, within_reach(np.full(2, knn.test), up)) if knn else ()))
        for item in (self.train, self.train_dots):
            item.set(*((sweep.degrees, within_reach(sweep.train, up)) if sweep else ()))
        for item in (self.test, self.test_dots):
            item.set(*((sweep.degrees, within_reach(sweep.test, up)) if sweep else ()))
        self.label.set()

    def _caption(self, frame: Frame) -> None:
        board, muted = frame.board, self.theme.palette.muted
        own, knn, sweep = self.own.result, self.knn.result, self.sweep.result
        name = "Misclassified" if board.classifies else "Mean squared error"
        now = " now" * _can_fall_short(board)
        errors = f"{now}: {_error_text(board, own.train, own.test)}" if own else ""
        colour = muted if self.own.busy or frame.updating else None
        self.heading.set(name + errors, colour, shorter="Error" + errors)
        busy = self._postponed or self.sweep.busy or self.knn.busy or frame.updating
        text = "updating…" if busy else ""
        if knn:
            text = f"KNN: {_error_text(board, knn.train, knn.test)}   {text}".strip()
        elif sweep and self.knn.problem:
            text = "KNN: k is more than the training points"
        elif sweep and not busy:
            text = f"lowest test error: degree {sweep.degrees[np.argmin(sweep.test)]}"
        self.subheading.set(text)
        excuse = self.sweep.problem or ("" if sweep or busy else "There is no split to judge.")
        self.prompt.set(excuse, QRectF(self.rect()).adjusted(self.theme.px(24), 0, 0, 0))
