"""One moment of the session: all that a view needs to draw it."""

from dataclasses import dataclass
from functools import cached_property

from engine import Assessment, Fit, Predictor
from engine.models.terms import term_names
from engine.statistics.loss_value import LossValue, loss_of_guess, loss_value
from gui.board.board import Board
from gui.board.points import Marks, Points
from gui.board.series import Series
from gui.board.solution import Solution
from gui.board.timeline import Timeline, at


@dataclass(frozen=True, eq=False)
class Frame:
    """Pictures use `predictor`, which glides. Numbers use `step_predictor`, a real step."""

    board: Board
    points: Points
    timeline: Timeline
    playhead: float
    updating: bool  # the fit is that of an earlier board, or has not arrived

    @property
    def position(self) -> float:
        """In the solver's run."""
        return self.timeline.last if self.timeline.series else self.playhead

    def reached(self, series: Series) -> int:
        """How many of its items to show: all, unless the playhead counts them."""
        is_played = self.timeline.series is series and self.fit is not None
        return int(self.playhead) if is_played else series.length(self.board)

    @property
    def step(self) -> int:
        return int(self.position)

    @property
    def at_end(self) -> bool:
        return self.step >= self.timeline.last

    @property
    def solution(self) -> Solution | None:
        return self.timeline.solution

    @property
    def fit(self) -> Fit | None:
        return self.timeline.fit

    @property
    def fit_step(self) -> int | None:
        return self.timeline.fit_step(self.step)

    @cached_property
    def terms(self) -> tuple[str, ...]:
        return tuple(term_names(self.board.coding.symbols, self.board.settings.degree))

    @cached_property
    def predictor(self) -> Predictor | None:
        return self.timeline.predictor(self.position)

    @cached_property
    def step_predictor(self) -> Predictor | None:
        return self.predictor if self.position == self.step else self.timeline.predictor(self.step)

    @cached_property
    def rival_predictor(self) -> Predictor | None:
        rival = self.timeline.rival
        return at(rival, self.position) if rival else None

    @cached_property
    def assessment(self) -> Assessment | None:
        """How `predictor` does on `points.fitted`."""
        return self.assess(self.predictor, self.points.fitted)

    @cached_property
    def loss_value(self) -> LossValue | None:
        """The present step's loss over every fitted row."""
        solution, predictor = self.solution, self.step_predictor
        if solution is None or predictor is None or not len(solution.sample.y):
            return None
        sample, settings = solution.sample, solution.board.settings
        if self.fit is None or self.fit_step is None or predictor is self.timeline.by_hand:
            return loss_of_guess(predictor, sample, settings, solution.fit)
        objective = float(self.fit.steps.losses[self.fit_step])
        return loss_value(predictor, sample, settings, objective, self.fit)

    def assess(self, predictor: Predictor | None, marks: Marks) -> Assessment | None:
        if predictor is None or not len(marks):
            return None
        return predictor.assess(marks.X, marks.target, self.board.threshold)
