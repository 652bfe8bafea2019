"""The one path from arrays to a `Fit`: check, find the optimum, run the solver, explain."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine import arrays, messages
from engine.models.model import MODELS
from engine.models.penalties import bounding_ridge, penalties_of
from engine.models.predictor import Predictor
from engine.numerics.basis import Basis
from engine.numerics.design import DesignMatrix
from engine.progress import monitored
from engine.result import Fit, Status
from engine.settings import Settings
from engine.solvers import lasso_messages
from engine.solvers.loop import run
from engine.solvers.optimum import refined_optimum
from engine.solvers.precision_checks import precision_loss
from engine.solvers.proximal_newton import lasso_optimum
from engine.solvers.separation import Separation
from engine.solvers.setup import FitSetup, Optimum
from engine.solvers.solver import SOLVERS, Solver, default_solver, loss_of
from engine.solvers.steps import Ending, Run, Steps
from engine.solvers.stopping import StoppingRule
from engine.types import Monitor
from engine.validation import check_settings

_LOCAL_SEARCH_STEPS = 60


def fit(
    X: ArrayLike,
    y: ArrayLike,
    *,
    model: str = "linear",
    solver: str | None = None,
    degree: int = 1,
    intercept: bool = True,
    ridge: float = 0.0,
    lasso: float = 0.0,
    standardise: bool = False,
    scale: bool = True,
    rate: float | None = None,
    loss_scale: str = "mean",
    momentum: float = 0.0,
    batch_size: int | None = None,
    seed: int = 0,
    objective: str = "log-loss",
    backtracking: bool = True,
    start: ArrayLike | None = None,
    max_steps: int | None = None,
    extra: Mapping[str, float] | None = None,
    counts: ArrayLike | None = None,
    names: Sequence[str] | None = None,
    monitor: Monitor | None = None,
) -> Fit:
    """Fit y to X. A keyword that does not apply to the model or the solver has no effect.

    Parameters
    ----------
    X : The features, with shape (rows, features). A flat list is one feature.
    y : The target. For logistic regression any two values; the later when sorted is class 1.
    model : "linear" or "logistic".
    solver : "closed-form", "gd", "newton", "adam" or "coordinate". The default is the closed form
        where there is one, coordinate descent for the lasso, and else Newton's method.
    degree : The highest total power of the features, from 1 to 10.
    intercept : Whether there is a constant term. It is the last parameter.
    ridge : λ. Adds λ‖w‖² to the mean loss, with w in the data's units and without the intercept.
    lasso : λ. Adds λ‖w‖₁ in the same way, which sets some weights to exactly 0.
    standardise : Whether the penalties are on the weights of the standardised terms: each
        coefficient times its term's standard deviation. Results stay in the data's units.
    scale : Whether descent works on standardised terms. It changes the path, not the optimum.
    rate : The learning rate η. The default is safe, and slow enough to watch.
    loss_scale : The loss that η refers to: "mean", "half-mean" or "sum". λ, `steps.losses` and
        `best_loss` always refer to the mean.
    momentum : β in v ← βv + ∇L, θ ← θ − ηv. At least 0 and less than 1.
    batch_size : How many rows each step draws at random. The default is every row.
    seed : For drawing the batches.
    objective : What descent minimises under a sigmoid: "log-loss" or "squared".
    backtracking : Whether Newton's method halves a step until it lowers the loss.
    start : The parameters to start from, in the data's units. The default is zeros.
    max_steps : The most steps to take. The default depends on the solver and the data.
    extra : Values for the options of solvers and penalties that you have registered, by key.
    counts : How many points each row stands for. The fit is that of the table written out in full.
    names : The features' names, for `Fit.terms` and for messages.
    monitor : Called often with the fraction done. It may raise `Cancelled` to stop the work.

    Raises InputError for input that cannot be used. `Fit.status` says how the fit ended.
    """
    settings = Settings(
        model=model,
        solver=solver or "",
        degree=degree,
        intercept=intercept,
        ridge=ridge,
        lasso=lasso,
        standardise=standardise,
        scale=scale,
        rate=rate,
        loss_scale=loss_scale,
        momentum=momentum,
        batch_size=batch_size,
        seed=seed,
        objective=objective,
        backtracking=backtracking,
        start=None if start is None else tuple(arrays.numbers(start, "The start").ravel().tolist()),
        max_steps=max_steps,
        extra=dict(extra or {}),
    )
    if solver is None:
        settings = replace(settings, solver=default_solver(settings).key)
    return solve(X, y, settings, names, monitor, counts)


@np.errstate(all="ignore")  # overflow is expected on the way, and tested for where it matters
def solve(
    X: ArrayLike,
    y: ArrayLike,
    settings: Settings,
    names: Sequence[str] | None = None,
    monitor: Monitor | None = None,
    counts: ArrayLike | None = None,
) -> Fit:
    """As `fit`, with its keywords in a `Settings`."""
    rows = arrays.feature_rows(X)
    count, features = rows.shape
    check_settings(settings, count, features)
    model, penalties = MODELS[settings.model], penalties_of(settings)
    target = arrays.targets(y, count, model.classifies)
    arrays.require_unrounded(X, rows, "X")
    if not model.classifies:
        arrays.require_unrounded(y, target, "y")
    names = arrays.feature_names(names, features)
    given = repeats = None if counts is None else arrays.counts(counts, count)
    if repeats is not None:
        rows, target, repeats = (each[repeats > 0] for each in (rows, target, repeats))
    if not len(rows):
        basis = Basis(settings.degree, settings.intercept, (0,) * features, (0.0,) * features)
        return Fit(settings, Status.NO_DATA, messages.NO_DATA, names, _no_steps(settings, basis))

    # NumPy copies short rows through this buffer when it broadcasts, which is slower than not.
    np.setbufsize(256)  # undone on leaving `errstate`
    with monitored(monitor):
        classes, ridge = model.classifies, bounding_ridge(penalties)
        design = DesignMatrix(
            rows, target, settings, classes, ridge, may_anchor=True, counts=repeats
        )
        setup = FitSetup.of(design, settings, model, penalties)
        if model.classifies and abs(design.gram[-2, -1]) == design.n:
            steps = _no_steps(settings, design.basis)
            return Fit(settings, Status.ONE_CLASS, messages.ONE_CLASS, names, steps, setup)
        found = _with_precision_checked((_lasso if setup.has_corners else _fitted)(setup, names))
        return found if given is None else replace(found, counts=given)


def optimum_of(
    X: ArrayLike, y: ArrayLike, settings: Settings, counts: ArrayLike | None = None
) -> Predictor | None:
    """The maximum-likelihood fit with any penalty, without a run to watch. None if none exists."""
    solver = default_solver(settings)
    steps = None if solver.is_exact else 0
    settings = replace(settings, solver=solver.key, start=None, max_steps=steps, backtracking=True)
    return solve(X, y, settings, counts=counts).optimum


class _Outcome(NamedTuple):
    solver: Solver
    rule: StoppingRule
    run: Run
    optimum: Optimum | None  # where an exact solver arrived


def _fitted(setup: FitSetup, names: Sequence[str]) -> Fit:
    """An exact solver first finds the optimum, or proves that there is none. Then the chosen
    solver runs, unless that was it."""
    settings, chosen = setup.settings, SOLVERS[setup.settings.solver]
    exact = default_solver(settings)
    is_usual = settings.backtracking and settings.start is None and settings.max_steps is None
    is_chosen = exact is chosen and bool(is_usual or exact.parts)
    usual = setup if is_chosen else _starting_from(setup, None, None)
    outcome = _run(exact, usual, share=float(is_chosen))
    separation, optimum = outcome.rule.separation, outcome.optimum
    if not is_chosen:
        setup = replace(setup, point_loss=loss_of(settings))
        if optimum and not setup.point_loss.is_convex:
            optimum = _local_optimum(setup, optimum.predictor)
        outcome = _run(chosen, replace(setup, optimum=optimum))
        if not (optimum or separation):
            optimum = outcome.optimum  # another start may do better
        if (
            optimum
            and not setup.point_loss.is_convex
            and outcome.run.losses[-1] < optimum.loss * 0.999999
        ):
            # Such a loss has many valleys, and the solver has found a deeper one.
            optimum = _local_optimum(setup, _steps(setup, outcome).at(len(outcome.run.losses)))
            outcome = _run(chosen, replace(setup, optimum=optimum))
    setup = outcome.solver.setup
    if setup.optimum is not optimum:
        setup = outcome.solver.setup = outcome.rule.setup = replace(setup, optimum=optimum)
    status, message = _verdict(setup, names, outcome, separation)
    steps = _steps(setup, outcome)
    return Fit(settings, status, message, names, steps, setup, outcome.solver, bool(separation))


def _lasso(setup: FitSetup, names: Sequence[str]) -> Fit:
    """The active-set method finds the optimum, and then the chosen solver runs.

    No exact solver applies, so a run that is too slow to arrive ends with that method's answer.
    """
    settings, best = setup.settings, lasso_optimum(setup)
    setup = replace(setup, optimum=best)
    outcome = _run(SOLVERS[settings.solver], setup)
    status, message = _verdict(setup, names, outcome, None)
    if best and status is Status.STEP_LIMIT and settings.max_steps is None:
        outcome.solver.handed_over = len(outcome.run.losses) - 1
        status, message = Status.CONVERGED, lasso_messages.handed_over(outcome.run)
        theta = setup.objective.coordinates(best.predictor)
        ended = outcome.run.ending_at(theta, best.predictor, best.loss)
        outcome = outcome._replace(run=ended, optimum=best)
    if best and best.tie:
        status, message = Status.RANK_DEFICIENT, lasso_messages.tied(setup, names, best.tie)
    return Fit(settings, status, message, names, _steps(setup, outcome), setup, outcome.solver)


def _run(kind: type[Solver], setup: FitSetup, share: float = 1.0) -> _Outcome:
    solver = kind(setup)
    rule = solver.stopping_rule()
    if kind.parts:  # a direct solver's only step is its solution
        (theta,) = np.array(list(solver.steps(np.zeros(len(setup.system.from_basis)))))
        best = refined_optimum(setup, theta)
        found = best.predictor.parameters[None], best.predictor.basis_coefficients[None]
        steps = Run(*found, np.array([best.loss]), Ending.ARRIVED, theta[None, None])
        return _Outcome(solver, rule, steps, best)
    steps = run(solver, rule, share)
    if not (kind.is_exact and steps.ending is Ending.ARRIVED):
        return _Outcome(solver, rule, steps, None)
    best = refined_optimum(setup, steps.trace[-1, 0], float(steps.losses[-1]))
    steps.parameters[-1] = best.predictor.parameters
    steps.basis_coefficients[-1] = best.predictor.basis_coefficients
    steps.losses[-1] = min(best.loss, steps.losses[-2])
    return _Outcome(solver, rule, steps, best)


def _starting_from(setup: FitSetup, start: Predictor | None, max_steps: int | None) -> FitSetup:
    parameters = None if start is None else tuple(start.parameters.tolist())
    settings = replace(setup.settings, backtracking=True, start=parameters, max_steps=max_steps)
    return replace(setup, settings=settings)


def _local_optimum(setup: FitSetup, near: Predictor) -> Optimum | None:
    """The bottom of the valley in which `near` lies, if it has one."""
    search = _starting_from(setup, near, _LOCAL_SEARCH_STEPS)
    return _run(default_solver(setup.settings), search, share=0.0).optimum


def _verdict(
    setup: FitSetup, names: Sequence[str], outcome: _Outcome, separation: Separation | None
) -> tuple[Status, str]:
    ending = outcome.run.ending
    if setup.redundant:
        return Status.RANK_DEFICIENT, messages.rank_deficient(setup, names, bool(separation))
    if separation:
        status = Status.SEPARABLE if separation.complete else Status.QUASI_SEPARABLE
        return status, messages.separated(setup, names, separation)
    if ending is not Ending.ARRIVED:
        status = Status.DIVERGED if ending is Ending.DIVERGED else Status.STEP_LIMIT
        return status, outcome.rule.explain(outcome.run)
    if outcome.solver.parts:
        return Status.CONVERGED, messages.DIRECT
    return Status.CONVERGED, f"Converged: reached the optimum in {outcome.run.step_text}."


def _with_precision_checked(fit: Fit) -> Fit:
    """Terms that rounding cannot keep apart are as good as redundant, and the status says so."""
    judged = fit.status in (Status.CONVERGED, Status.RANK_DEFICIENT)
    if judged and fit.setup and (cause := precision_loss(fit.setup)):
        message = messages.imprecise(fit.setup, fit.names, cause)
        return replace(fit, status=Status.RANK_DEFICIENT, message=message)
    return fit


def _steps(setup: FitSetup, outcome: _Outcome) -> Steps:
    solver, _, found, _ = outcome
    path, last = (found.parameters, found.basis_coefficients, found.losses), len(found.losses) - 1
    gaps = np.zeros(1) if solver.parts else setup.gaps(*path)
    if gaps is not None and outcome.optimum:
        gaps[-1] = 0.0
    cut = {at: each for at, each in solver.line_searches.items() if each.rejected and at < last}
    basis = setup.design.basis
    return Steps(setup.model, path[0], basis, path[1], found.losses, gaps, cut, found.trace)


def _no_steps(settings: Settings, basis: Basis) -> Steps:
    nothing = np.empty((0, basis.size))
    return Steps(MODELS[settings.model], nothing, basis, nothing, np.empty(0), None)
