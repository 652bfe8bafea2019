"""What the playhead moves along: a solver's steps, or the parts of a direct solver's working."""

from dataclasses import dataclass, replace
from functools import cached_property

from engine import Fit, Predictor
from gui.board.board import Board
from gui.board.keys import Shown
from gui.board.pacing import READING_SECONDS, Pace
from gui.board.series import Series, played
from gui.board.solution import Solution

YOUR_FIT = "your fit"


@dataclass(frozen=True, eq=False)
class Timeline:
    solution: Solution | None = None
    parts: tuple[str, ...] = ()  # empty unless the solver is a direct one
    by_hand: Predictor | None = None  # the start, while the user is setting it
    solved_at: int = 0  # the first position that shows the solver's fit
    series: Series | None = None  # if the playhead counts this, the run stays at its end
    series_length: int = 0
    is_hidden: bool = False  # there is a fit, but it is kept back so that a class can guess

    @cached_property
    def hidden(self) -> "Timeline":
        """With the points and any fit by hand, but nothing that a solver found."""
        if self.solution is None or self.fit is None:
            return self
        solution = replace(self.solution, fit=None, rival=None)
        return replace(self, solution=solution, series=None, is_hidden=True)

    @property
    def fit(self) -> Fit | None:
        """The fit, if there is anything of it to draw."""
        fit = self.solution.fit if self.solution else None
        return fit if fit and fit.rows > 1 and len(fit.steps) else None

    @property
    def rival(self) -> Fit | None:
        rival = self.solution.rival if self.solution and self.fit else None
        return rival if rival and len(rival.steps) else None

    @cached_property
    def last(self) -> int:
        if self.fit is None:
            return 0
        own = len(self.parts) or len(self.fit.steps)
        return max(own, len(self.rival.steps) if self.rival else 0) - 1

    @cached_property
    def pace(self) -> Pace:
        return Pace(self.last, READING_SECONDS) if self.last < len(self.parts) else Pace(self.last)

    @cached_property
    def played(self) -> Pace:
        """What the playhead moves along."""
        return Pace(self.series_length) if self.series and self.fit else self.pace

    def part(self, step: int) -> str | None:
        return self.parts[min(step, len(self.parts) - 1)] if self.parts and self.fit else None

    def fit_step(self, step: int) -> int | None:
        """The index into `fit.steps` at this point of the timeline, if it has one."""
        if self.fit is None or step < self.solved_at:
            return None
        return min(step, len(self.fit.steps) - 1)

    def predictor(self, position: float) -> Predictor | None:
        if self.fit is None or self.fit_step(int(position)) is None:
            return self.by_hand
        if self.by_hand is not None and position == 0:
            return self.by_hand
        return at(self.fit, position)


def at(fit: Fit, position: float) -> Predictor:
    """A run that is shorter than the timeline waits at its last step."""
    return fit.at(min(position, len(fit.steps) - 1))


def timeline_of(board: Board, solution: Solution | None) -> Timeline:
    by_hand = board.start if board.shows(Shown.BY_HAND) else None
    solution = solution if solution and solution.suits(board) else None
    series = played(board)
    length = series.length(board) if series else 0
    if board.has_steps:
        return Timeline(solution, (), by_hand, 0, series, length)
    parts, solved = board.solver.parts, board.solver.parts[board.solver.solution_part]
    parts = (YOUR_FIT,) * bool(by_hand) + (parts if has_parts(board) else (solved,))
    return Timeline(solution, parts, by_hand, parts.index(solved), series, length)


def has_parts(board: Board) -> bool:
    return board.display.all_parts or board.display.tab == Shown.WORKING
