"""The cross-validated error against the degree, λ or k, built up fold by fold."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.comparisons.measures import MEASURES
from engine.geometry.contours import joined
from engine.geometry.curves import segments
from engine.numerals import count
from engine.statistics.cross_validation import standard_error
from engine.types import Floats, Indices
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.hyperparameters import Candidate, varied
from gui.board.judges import fold_judge, folds_of, measure_of, points_judged
from gui.board.options.choose import CROSS_VALIDATION, MOST_FOLDS, MOST_SEEDS
from gui.board.series import FOLDS
from gui.board.solution import Solution
from gui.board.sweep import Outcome, judged
from gui.session.deferred import Deferred
from gui.session.interaction import Interaction
from gui.session.session import Session
from gui.views.choose.sweep_view import SweepView, choose_option
from gui.views.overlays.choose.folds import may_refit_folds
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import DOTTED, Line
from gui.widgets.controls import Button, Control, DropDownList, Item, Spec
from gui.widgets.slider import Scale, Slider
from gui.widgets.theme import Theme

MOST_FOLD_LINES = 20
CAP = 0.012  # half the width of the end of an error bar, as a share of the plot's


class _Present(NamedTuple):
    """For the board's own value, which may lie between those of the sweep."""

    value: float
    outcome: Outcome
    rows: Indices  # of the table
    folds: Indices  # the fold of each


def _judge_one(board: Board, solution: Solution, candidate: Candidate) -> _Present:
    folds, (outcome,) = folds_of(board, solution), judged(candidate, fold_judge(board, solution))
    numbers = np.repeat(np.arange(len(folds)), np.diff(folds.bounds))
    return _Present(varied(board).value(board), outcome, solution.sample.rows[folds.rows], numbers)


def _with_new_folds(board: Board) -> Board:
    options = board.display.choose
    return board.with_display(choose=replace(options, seed=(options.seed + 1) % MOST_SEEDS))


def _spread(errors: Floats) -> Floats:
    """The standard error of each row's mean. One fold has none."""
    return standard_error(errors.T) if errors.shape[-1] > 1 else np.zeros(errors.shape[:-1])


class CrossValidationView(SweepView):
    key, title = CROSS_VALIDATION, "Cross-validation"
    hint = (
        "Hold out each fold of the points in turn, and test on it. "
        "The mean error, shown ± one standard error, estimates the error on new points."
    )

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        colours = theme.palette
        self.each = self.add(Line(theme.pen(theme.faded(colours.muted, 0.4))), 0)
        self.fold = self.add(Line(theme.pen(colours.warning, 2), jagged=True), 1)
        self.level = self.add(Line(theme.pen(colours.success, 1.5, DOTTED)), 2)
        self.bars = self.add(Line(theme.pen(colours.text, 1.2), pairs=True), 3)
        self.mean = self.add(Line(theme.pen(colours.text, 2.2), jagged=True), 4)
        self.dots = self.add(Dots("o", theme.px(7), colours.text, None), 5)
        pen = theme.pen(colours.text, 1.5)
        self.separable = self.add(Dots("o", theme.px(8), colours.paper, pen), 6)
        self.best = self.add(Dots("o", theme.px(16), None, theme.pen(colours.success, 2.5)), 7)
        self.own: Deferred[_Present] = Deferred(session, self)
        self.own.arrived.connect(self.refresh)
        self._reached = 0

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        folds = Spec(cls.key, "Folds", "How many parts the points are dealt into.")
        error = Spec(
            cls.key, "Error", "How a fold's predictions are judged.", lambda b: b.classifies
        )
        measures = [Item(each.key, each.title, each.hint) for each in MEASURES.values()]
        scale = Scale(2, 20, 18, whole=True, limits=(2, MOST_FOLDS))
        return [
            *super().controls(session),
            DropDownList(session, error, choose_option("error"), lambda _: measures),
            Slider(session, folds, choose_option("folds"), scale),
            Button(session, Spec(cls.key, "New folds", "Deal the points again."), _with_new_folds),
        ]

    def draw(self, frame: Frame) -> None:
        board = frame.board
        self.is_share, self._reached = measure_of(board).is_share, frame.reached(FOLDS)
        self._request(frame)
        shown = self.found, self._reached, self.varied.value(board), board.display.controls
        if self.memo.changed("curves", shown, self.varied.key, self.values, self.is_share):
            self._plot(board)
        self._caption(frame)
        error = frame.solution.error if frame.solution else ""
        self.explain(error or "There is no fit to test yet. Add points, or load data.")

    def read_out(self, outcome: Outcome) -> str:
        note = f"\n{count(outcome.separable, 'separable fit')}" * bool(outcome.separable)
        return (self._mean_text(outcome) or "no fold yet") + note

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        """The line of the fold that is being played, or of the one that holds a point."""
        super().highlight(frame, interaction)
        sweep, own = self.found, self.own.result
        fold = self._reached - 1 if frame.timeline.series is FOLDS and self._reached else None
        if interaction.hover is not None and own and sweep and not self.is_behind:
            holding = np.unique(own.folds[own.rows == interaction.hover])
            if len(holding) == 1:  # a row with a count can be in several
                fold = int(holding[0])
                text = f"This point is in fold {fold + 1:,}."
                self.label.beside(text, self.ranges[0][1], self.ranges[1][1], self.theme.px(2))
        if self.memo.changed("fold", sweep, fold, self.ranges):
            self.fold.set(
                *(self.curve(sweep.errors[:, fold]) if sweep and fold is not None else ())
            )

    def _request(self, frame: Frame) -> None:
        board, solution = frame.board, frame.solution
        if self.follow(board, measure_of(board), board.display.choose.folds):
            self.own.clear()
        if solution is None or solution.error or not len(solution.sample.y):
            if not frame.updating:
                self.sweep.clear()
                self.own.clear()
            return
        options, present = board.display.choose, self.varied.present(board)
        points = points_judged(solution)
        inputs = points, options.folds, options.seed, measure_of(board), board.threshold
        self.request(frame, inputs, lambda: fold_judge(board, solution))
        if may_refit_folds(self.session, frame):
            self.own.request((inputs, present), lambda _: _judge_one(board, solution, present))

    def _plot(self, board: Board) -> None:
        sweep, colours, top = self.found, self.theme.palette, 0.0
        if sweep:
            top = self.top_for(sweep.errors.mean(axis=1) + _spread(sweep.errors))
        keys = [LegendEntry("mean", colours.text), *self.missing_keys()]
        if self.session.frame.timeline.series is FOLDS and self._reached > 0:
            keys.insert(1, LegendEntry(f"fold {self._reached:,}", colours.warning))
        if sweep and any(each.separable for each in sweep.found):
            keys.append(LegendEntry("separable", colours.text, symbol="o", hollow=True))
        self.set_keys(keys if sweep else [])
        self.set_frame(board, top, measure_of(board).name)
        for item in (self.each, self.level, self.bars, self.mean, self.dots, self.separable):
            item.set()
        self.best.set()
        if sweep is None or not self._reached:
            return
        errors, x = sweep.errors[:, : self._reached], sweep.positions
        mean, spread, cap = errors.mean(axis=1), _spread(errors), CAP * len(self.values)
        self.each.set(*joined(map(self.curve, errors.T[-MOST_FOLD_LINES:])))
        self.mean.set(*self.curve(mean))
        hollow = np.array([each.separable > 0 for each in sweep.found])
        self.dots.set(x[~hollow], self.heights(mean)[~hollow])
        self.separable.set(x[hollow], self.heights(mean)[hollow])
        if self._reached > 1:
            seen = mean <= self.ranges[1][1]
            low, high = self.heights(mean - spread)[seen], self.heights(mean + spread)[seen]
            ends = (segments(x[seen] - cap, end, x[seen] + cap, end) for end in (low, high))
            self.bars.set(*np.hstack([segments(x[seen], low, x[seen], high), *ends]))
        if self._reached == sweep.errors.shape[1]:
            best = self.lowest(mean)
            self.best.set(x[best], self.heights(mean)[best])
            self.level.set(self.ranges[0], self.heights(np.full(2, (mean + spread)[best])))

    def _mean_text(self, outcome: Outcome) -> str:
        if outcome.errors is None or not self._reached:
            return ""
        errors = outcome.errors[: self._reached]
        spread = f" ± {self.error_text(float(_spread(errors)))}" * (len(errors) > 1)
        return self.error_text(float(errors.mean())) + spread

    def _caption(self, frame: Frame) -> None:
        board, sweep, own = frame.board, self.found, self.own.result
        total = board.display.choose.folds
        is_old = self.own.busy or frame.updating or not may_refit_folds(self.session, frame)
        colour = self.theme.palette.muted if is_old else None
        if sweep and own and own.outcome.problem:
            self.heading.set(own.outcome.problem, colour)
        elif sweep and own and (error := self._mean_text(own.outcome)):
            self.heading.set(f"{self.varied.text(own.value)}: {error}", colour)
        else:
            self.heading.set("")
        if self.is_behind or sweep is None:
            self.subheading.set("updating…" * self.is_behind)
        elif self._reached < total:
            self.subheading.set(f"after {self._reached:,} of {total:,} folds")
        else:
            mean = sweep.errors.mean(axis=1)
            best = self.lowest(mean)
            close = mean <= (mean + _spread(sweep.errors))[best] * (1 + 1e-9)
            simplest = self.simplest(np.flatnonzero(close).tolist())
            lowest = f"lowest: {self.value_text(best)}"
            within = f"; {self.value_text(simplest)} is within one standard error"
            self.subheading.set(lowest + within * (simplest != best), shorter=lowest)
