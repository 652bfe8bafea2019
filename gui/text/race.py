"""The results of a race, in words."""

from dataclasses import dataclass

import numpy as np

from engine import Fit, Settings, Status
from engine.comparisons.race import same_loss, scored
from engine.models.loss_scale import scale_of
from engine.models.penalties import PENALTIES, penalties_of, penalty_choice
from engine.numerals import count, listed, number
from engine.settings import Option
from engine.solvers.options import BATCH_SIZE, OBJECTIVE, RATE
from engine.solvers.solver import SOLVERS
from engine.statistics.loss_value import loss_name
from gui.board.frame import Frame
from gui.text.narration import run_names


@dataclass(frozen=True)
class RunResult:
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


def results(frame: Frame) -> list[RunResult]:
    """The present run's and then its rival's, or none outside a race."""
    fit, rival, solution = frame.fit, frame.timeline.rival, frame.solution
    if fit is None or rival is None or solution is None:
        return []
    names = run_names(solution.board)
    return [_result(name, run, fit.settings) for name, run in zip(names, (fit, rival), strict=True)]


def _result(name: str, run: Fit, judge: Settings) -> RunResult:
    if run.status is Status.DIVERGED:
        return RunResult(name, run.step_count, "", "diverged")
    loss = number(scale_of(judge).factor(run.rows) * scored(run, np.array([-1]), judge)[0])
    stopped = run.separated or run.status is Status.STEP_LIMIT
    return RunResult(name, run.step_count, loss, "stopped" if stopped else "")


def measure_note(frame: Frame) -> str:
    """Said when the rival lowers another loss than the one that it is scored by."""
    fit, rival = frame.fit, frame.timeline.rival
    if fit is None or rival is None or same_loss(fit.settings, rival.settings):
        return ""
    own, other = _measure(fit.settings), _measure(rival.settings)
    return f"Both are scored by {own}, though the dashed run lowers {other}."


def _measure(settings: Settings) -> str:
    strengths = [_trait(each.strength, value) for each, value in penalties_of(settings).items()]
    name = loss_name(settings, scale_of(settings))
    standardised = " on standardised terms" * settings.standardise
    return name + (f" with {listed(strengths)}{standardised}" if strengths else " alone")


def pinned_note(frame: Frame) -> str:
    """What sets a pinned run apart from a run of the same solver."""
    fit, rival = frame.fit, frame.timeline.rival
    if fit is None or rival is None or fit.settings.solver != rival.settings.solver:
        return ""
    own = _traits(fit)
    differences = [text for name, text in _traits(rival).items() if text != own[name]]
    if fit.settings.start != rival.settings.start and not frame.timeline.parts:
        differences.append("another start")
    if not differences:
        return "Now change a setting, and compare."
    return f"The pinned run has {', '.join(differences)}."


def _traits(run: Fit) -> dict[str, str]:
    settings, solver, size = run.settings, SOLVERS[run.settings.solver], run.settings.batch_size
    options = [*(penalty.strength for penalty in PENALTIES.values()), *solver.options]
    traits = {
        "degree": f"degree {settings.degree}",
        "intercept": "an intercept" if settings.intercept else "no intercept",
    }
    special = {
        RATE: _trait(RATE, run.rate or 0.0),
        BATCH_SIZE: f"batches of {size:,} (seed {settings.seed})" if size else "no batches",
        OBJECTIVE: loss_name(settings, scale_of(settings)),
    }
    traits |= {o.key: special.get(o) or _trait(o, settings.value(o)) for o in options}
    is_standardised = penalty_choice(settings)[1]
    traits["standardise"] = f"{'a' if is_standardised else 'no'} standardised penalty"
    if not solver.is_exact:
        traits["scale"] = "scaled features" if settings.scale else "unscaled features"
    return traits


def _trait(option: Option, value: float) -> str:
    if isinstance(option.default, bool):
        return "no " * (not value) + option.title.lower()
    return f"{option.symbol + ' =' if option.symbol else option.title.lower()} {number(value)}"
