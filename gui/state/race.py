"""Starting a race, and its results in words."""

from dataclasses import dataclass, replace

import numpy as np

from engine import Fit, Objective, Settings, Solver, Status
from engine.numerals import count, number
from engine.race import same_loss, same_optimum, scored
from engine.tally import loss_name
from gui.state.board import Board
from gui.state.frame import Frame
from gui.state.narration import run_names


@dataclass(frozen=True)
class Result:
    name: str
    steps: int
    loss: str  # by the present run's measure
    ending: str  # how it fell short, if it did

    @property
    def text(self) -> str:
        steps = count(self.steps, "step")
        if not self.loss:
            return f"{self.name}: {self.ending} in {steps}"
        return f"{self.name}: {steps}, loss {self.loss}" + (self.ending and f", {self.ending}")


def descent_against_newton(board: Board) -> Board:
    """Both lower the same loss, from the same start."""
    board = board.with_settings(solver=Solver.GD, objective=Objective.LOG_LOSS)
    return replace(board, pinned=replace(board.settings, solver=Solver.NEWTON))


def is_descent_against_newton(board: Board) -> bool:
    own, other = board.settings, board.pinned
    if other is None or not same_optimum(own, other):
        return False
    return (own.solver, other.solver) == (Solver.GD, Solver.NEWTON)


def pinned(board: Board) -> Board:
    return replace(board, pinned=board.settings)


def unpinned(board: Board) -> Board:
    return replace(board, pinned=None)


def results(frame: Frame) -> list[Result]:
    """The present run's and then its rival's, or none outside a race."""
    fit, rival, solution = frame.fit, frame.timeline.rival, frame.solution
    if fit is None or rival is None or solution is None:
        return []
    names = run_names(solution.board)
    return [_result(name, run, fit.settings) for name, run in zip(names, (fit, rival), strict=True)]


def _result(name: str, run: Fit, judge: Settings) -> Result:
    if run.status is Status.DIVERGED:
        return Result(name, run.step_count, "", "diverged")
    loss = number(scored(run, np.array([-1]), judge)[0])
    stopped = run.separated or run.status is Status.STEP_LIMIT
    return Result(name, run.step_count, loss, "stopped" if stopped else "")


def measure_note(frame: Frame) -> str:
    """Said when the rival lowers another loss than the one that it is scored by."""
    fit, rival = frame.fit, frame.timeline.rival
    if fit is None or rival is None or same_loss(fit.settings, rival.settings):
        return ""
    own, other = _measure(fit.settings), _measure(rival.settings)
    return f"Both are scored by {own}, though the dashed run lowers {other}."


def _measure(settings: Settings) -> str:
    return loss_name(settings) + (
        f" with λ = {number(settings.ridge)}" if settings.ridge else " alone"
    )


def pinned_note(frame: Frame) -> str:
    """What sets a pinned run apart from a run of the same solver."""
    fit, rival = frame.fit, frame.timeline.rival
    if fit is None or rival is None or fit.settings.solver is not rival.settings.solver:
        return ""
    own = _traits(fit)
    differences = [text for name, text in _traits(rival).items() if text != own[name]]
    if fit.settings.start != rival.settings.start and fit.settings.solver is not Solver.CLOSED_FORM:
        differences.append("another start")
    if not differences:
        return "Now change a setting, and compare."
    return f"The pinned run has {', '.join(differences)}."


def _traits(run: Fit) -> dict[str, str]:
    settings = run.settings
    traits = {
        "degree": f"degree {settings.degree}",
        "intercept": "an intercept" if settings.intercept else "no intercept",
        "ridge": f"λ = {number(settings.ridge)}",
    }
    if settings.solver is Solver.NEWTON:
        traits["backtracking"] = "backtracking" if settings.backtracking else "no backtracking"
    if settings.solver is Solver.GD:
        size = settings.batch_size
        traits |= {
            "rate": f"η = {number(run.rate or 0.0)}",
            "scale": "scaled features" if settings.scale else "unscaled features",
            "momentum": f"momentum {number(settings.momentum)}",
            "batches": f"batches of {size:,} (seed {settings.seed})" if size else "no batches",
            "loss": loss_name(settings),
        }
    return traits
