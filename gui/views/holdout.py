"""The error on the points that were fitted, and on others that were kept back."""

from dataclasses import replace

import numpy as np

from engine.comparisons.estimates import predictor_errors
from engine.data.generators import MAX_SEED
from engine.types import Floats
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.hyperparameters import NEIGHBOURS, neighbours_of
from gui.board.judges import points_judged, split_judge, split_measure
from gui.board.keys import Shown
from gui.board.sweep import Outcome, judged
from gui.session.cost import is_quick
from gui.session.deferred import Deferred
from gui.session.session import Session
from gui.views.choose.sweep_view import SweepView
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import DASHED, DOTTED, Line
from gui.widgets.controls import Bind, Button, Control, Spec
from gui.widgets.slider import Scale, Slider
from gui.widgets.theme import Theme


def _can_fall_short(board: Board) -> bool:
    """Whether the fit on show may be other than the optimum, which is what the curves are of."""
    return board.has_steps or board.shows(Shown.BY_HAND)


class HoldoutView(SweepView):
    key, title, headroom = Shown.HOLDOUT, "Train and test split", 1.5
    hint = (
        "Keep some points out of the fit, to test it on: "
        "a fit that does far better on its training points than on those is overfitting."
    )

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.rival = self.add(Line(theme.pen(colours.comparison[0], 2.5, DOTTED)), 1)
        self.train = self.add(Line(theme.pen(colours.muted, 2, DASHED)), 2)
        self.test = self.add(Line(theme.pen(colours.warning, 2.5), jagged=True), 3)
        self.train_dots = self.add(Dots("o", theme.px(7), colours.muted, None), 4)
        self.test_dots = self.add(
            Dots("o", theme.px(9), colours.paper, theme.pen(colours.warning, 2)), 5
        )
        self.train_now = self.add(Dots("d", theme.px(13), colours.text, None), 6)
        self.test_now = self.add(Dots("d", theme.px(18), None, theme.pen(colours.warning, 2)), 7)
        self.own: Deferred[Floats] = Deferred(session, self)
        self.knn: Deferred[list[Outcome]] = Deferred(session, self)
        for deferred in (self.own, self.knn):
            deferred.arrived.connect(self.refresh)

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        share = Bind(lambda b: 100 * b.test_share, lambda b, v: replace(b, test_share=v / 100))
        held = Spec(
            cls.key, "Held out (%)", "The share of the points that is kept back for testing."
        )
        again = Spec(cls.key, "New split", "Keep back a different choice of points.")
        return [
            *super().controls(session),
            Slider(session, held, share, Scale(10, 90, 16, limits=(1, 99))),
            Button(session, again, lambda b: replace(b, split_seed=(b.split_seed + 1) % MAX_SEED)),
        ]

    def draw(self, frame: Frame) -> None:
        board, colours = frame.board, self.theme.palette
        self.is_share = split_measure(board).is_share
        self._request(frame)
        own, knn = self.own.result, self.knn.result[0] if self.knn.result else Outcome()
        # A level line shows the other method: KNN among regressions, or the regression among KNN.
        over_k = self.varied.key == NEIGHBOURS
        errors = own if over_k else knn.errors
        rival = None if errors is None else float(errors[1])
        is_marked = _can_fall_short(board) and not over_k
        keys = [LegendEntry("train", colours.muted, DASHED), LegendEntry("test", colours.warning)]
        if over_k or board.shows(NEIGHBOURS):
            name = "regression test" if over_k else "KNN test"
            keys.append(LegendEntry(name, colours.comparison[0], DOTTED))
        keys += [LegendEntry("now", colours.text, symbol="d")] * is_marked
        self.set_keys(keys + self.missing_keys() if self.found else [])
        shown = self.found, rival, self.varied.value(board), board.display.controls
        if self.memo.changed("curves", shown, self.varied.key, self.values, self.is_share):
            self._plot(board, rival)
        position = self.varied.position(board, self.varied.value(board))
        now = own.tolist() if own is not None and is_marked and position else (None, None)
        if self.memo.changed("now", now, position, self.ranges):
            for dots, error in zip((self.train_now, self.test_now), now, strict=True):
                # An error that is off the scale waits, half hidden, at the top edge.
                dots.set(*(() if error is None else (position, np.fmin(error, self.ranges[1][1]))))
        self._caption(frame, knn)
        self.explain("There is no split to judge.")

    def read_out(self, outcome: Outcome) -> str:
        return self._errors_text(outcome.errors) + "\nseparable" * bool(outcome.separable)

    def _errors_text(self, errors: Floats | None) -> str:
        assert errors is not None
        return "train {}, test {}".format(*map(self.error_text, errors))

    def _request(self, frame: Frame) -> None:
        board, solution, predictor = frame.board, frame.solution, frame.step_predictor
        if self.follow(board) or (solution is None and not frame.updating):
            for deferred in (self.own, self.knn, self.sweep):
                deferred.clear()
        has_knn = board.shows(NEIGHBOURS) or self.varied.key == NEIGHBOURS
        if not has_knn:
            self.knn.clear()
        if solution is None or solution.test is None or predictor is None:
            self.own.clear()
        if solution is None or (test := solution.test) is None:
            return
        cut, measure = board.threshold, split_measure(board)
        inputs = points_judged(solution), cut
        if predictor is not None:
            self.own.request(
                (frame.timeline, frame.step, cut),
                lambda _: predictor_errors(predictor, solution.sample, test, measure, cut),
                is_quick(frame),
            )
        if has_knn:
            knn = neighbours_of(board)
            self.knn.request((inputs, knn), lambda _: judged(knn, split_judge(board, solution)))
        self.request(frame, inputs, lambda: split_judge(board, solution))

    def _plot(self, board: Board, rival: float | None) -> None:
        sweep = self.found
        top = self.top_for(sweep.errors.max(axis=1)) if sweep else 0.0
        self.set_frame(board, float(np.nan_to_num(np.fmax(top, rival or 0.0))), "error")
        level = () if rival is None else (self.ranges[0], self.heights(np.full(2, rival)))
        self.rival.set(*level)
        for side, items in enumerate(((self.train, self.train_dots), (self.test, self.test_dots))):
            items[0].set(*(self.curve(sweep.errors[:, side]) if sweep else ()))
            items[1].set(*((sweep.positions, self.heights(sweep.errors[:, side])) if sweep else ()))

    def _caption(self, frame: Frame, knn: Outcome) -> None:
        board, own, sweep = frame.board, self.own.result, self.found
        now = " now" * _can_fall_short(board)
        if self.varied.key == NEIGHBOURS:  # the heading is of whatever the band marks
            own, now = knn.errors, f" at k = {board.display.neighbours:,}" * (not self.knn.busy)
            knn = replace(knn, errors=None)
        errors = "" if own is None else f"{now}: {self._errors_text(own)}"
        colour = self.theme.palette.muted if self.own.busy or frame.updating else None
        self.heading.set(split_measure(board).title + errors, colour, shorter="Error" + errors)
        busy = self.is_behind or self.knn.busy
        text = "updating…" if busy else ""
        if knn.errors is not None:
            text = f"KNN: {self._errors_text(knn.errors)}   {text}".strip()
        elif sweep and knn.problem:
            text = "KNN: k is more than the training points"
        elif sweep and not busy:
            text = f"lowest test error: {self.value_text(self.lowest(sweep.errors[:, 1]))}"
        self.subheading.set(text)
