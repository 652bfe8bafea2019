"""The one path from arrays to a `Fit`: check, find the optimum, run the solver, explain."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine import inputs, messages
from engine.basis import Basis
from engine.design import Design
from engine.doubts import doubt
from engine.frames import basis_frame
from engine.optimum import Optimum
from engine.predictor import Predictor
from engine.progress import monitored
from engine.refinement import check_range
from engine.result import Fit
from engine.ridge import ridge_frame
from engine.ridge_refinement import refined_logistic, unsettled
from engine.settings import Model, Objective, Settings, Solver, default_solver
from engine.solvers.closed_form import least_squares
from engine.solvers.loop import Ending, Method, Run, run
from engine.solvers.newton import Newton
from engine.status import Status
from engine.steps import Steps
from engine.task import Task
from engine.types import Monitor

_SEARCH: dict[str, Any] = {
    "solver": Solver.NEWTON,
    "backtracking": True,
    "start": None,
    "max_steps": None,
}
_STATUSES = {Ending.ARRIVED: Status.CONVERGED, Ending.DIVERGED: Status.DIVERGED}


def fit(
    X: ArrayLike,
    y: ArrayLike,
    *,
    model: Model | str = Model.LINEAR,
    solver: Solver | str | None = None,
    degree: int = 1,
    intercept: bool = True,
    ridge: float = 0.0,
    scale: bool = True,
    rate: float | None = None,
    momentum: float = 0.0,
    batch_size: int | None = None,
    seed: int = 0,
    objective: Objective | str = Objective.LOG_LOSS,
    backtracking: bool = True,
    start: ArrayLike | None = None,
    max_steps: int | None = None,
    names: Sequence[str] | None = None,
    monitor: Monitor | None = None,
) -> Fit:
    """Fit y to X, which has shape (rows, features). The keywords are the fields of `Settings`."""
    model = inputs.choice(Model, model)
    settings = Settings(
        model=model,
        solver=default_solver(model) if solver is None else inputs.choice(Solver, solver),
        degree=degree,
        intercept=intercept,
        ridge=ridge,
        scale=scale,
        rate=rate,
        momentum=momentum,
        batch_size=batch_size,
        seed=seed,
        objective=inputs.choice(Objective, objective),
        backtracking=backtracking,
        start=None if start is None else tuple(inputs.numbers(start, "The start").ravel().tolist()),
        max_steps=max_steps,
    )
    return solve(X, y, settings, names, monitor)


@np.errstate(all="ignore")  # overflow is expected on the way, and tested for where it matters
def solve(
    X: ArrayLike,
    y: ArrayLike,
    settings: Settings,
    names: Sequence[str] | None = None,
    monitor: Monitor | None = None,
) -> Fit:
    """`monitor` is called often with the fraction done, and may raise to stop the work."""
    rows = inputs.feature_rows(X)
    count, features = rows.shape
    settings = inputs.checked_settings(settings, count, features)
    target = inputs.targets(y, count, settings.model)
    inputs.require_unrounded(X, rows, "X")
    if settings.model is Model.LINEAR:
        inputs.require_unrounded(y, target, "y")
    names = inputs.feature_names(names, features)
    if not count:
        basis = Basis(settings.degree, settings.intercept, (0,) * features, (0.0,) * features)
        return Fit(settings, Status.NO_DATA, messages.NO_DATA, names, _no_steps(settings, basis))
    # NumPy copies short rows through this buffer when it broadcasts, which is slower than not.
    np.setbufsize(256)  # undone on leaving `errstate`
    with monitored(monitor):
        data = Design(rows, target, settings, may_anchor=True)
        solved = _linear if settings.model is Model.LINEAR else _logistic
        return _vouched(solved(data, settings, names))


def _vouched(fit: Fit) -> Fit:
    """Terms that rounding cannot keep apart are as good as redundant, and the status says so."""
    judged = fit.status in (Status.CONVERGED, Status.RANK_DEFICIENT)
    if judged and fit.task and (found := doubt(fit.task)):
        message = messages.doubtful(fit.task, fit.names, found)
        return replace(fit, status=Status.RANK_DEFICIENT, message=message)
    return fit


def _no_steps(settings: Settings, basis: Basis) -> Steps:
    nothing = np.empty((0, basis.size))
    return Steps(settings.model, basis, nothing, nothing, np.empty(0), None)


def _linear(data: Design, settings: Settings, names: Sequence[str]) -> Fit:
    frame = ridge_frame(data) if data.ridge else None
    optimum = least_squares(data, frame)
    task = Task(data, settings, optimum, frame)
    if settings.solver is not Solver.CLOSED_FORM:
        return _stepped(task, names, run(Method.chosen(task)))
    best = optimum.predictor
    losses, gaps = np.array([optimum.loss]), np.zeros(1)
    steps = Steps(data.model, data.basis, best.parameters[None], best.weights[None], losses, gaps)
    if task.redundant:
        message = messages.rank_deficient(task, names, separated=False)
        return Fit(settings, Status.RANK_DEFICIENT, message, names, steps, task)
    return Fit(settings, Status.CONVERGED, messages.CLOSED_FORM, names, steps, task)


def _logistic(data: Design, settings: Settings, names: Sequence[str]) -> Fit:
    task = Task(data, settings, None, (ridge_frame if data.ridge else basis_frame)(data))
    if abs(data.gram[-2, -1]) == data.rows:
        steps = _no_steps(settings, data.basis)
        return Fit(settings, Status.ONE_CLASS, messages.ONE_CLASS, names, steps, task)

    # Newton's method with backtracking finds the optimum, or the proof that there is none.
    plain = all(getattr(settings, name) == value for name, value in _SEARCH.items())
    newton = Newton(task if plain else replace(task, settings=replace(settings, **_SEARCH)))
    search = run(newton, share=float(plain))
    task = Task(data, settings, _optimum(newton, search), task.known_frame)
    if task.squared_sigmoid and task.optimum is not None:
        task = replace(task, optimum=_squared_optimum(task, task.optimum.predictor))
    chosen = search if plain else run(Method.chosen(task))
    if not (task.optimum or newton.referee.separation) and isinstance(chosen.method, Newton):
        task = replace(task, optimum=_optimum(chosen.method, chosen))  # another start may do better
    if task.squared_sigmoid and task.optimum and chosen.losses[-1] < task.optimum.loss * 0.999999:
        # That loss has many valleys, and descent has found a deeper one.
        end = Predictor(data.model, chosen.parameters[-1], data.basis, chosen.weights[-1])
        task = replace(task, optimum=_squared_optimum(task, end))
        chosen = run(Method.chosen(task))

    if (separation := newton.referee.separation) is None:
        return _stepped(task, names, chosen)
    if task.redundant:
        status, message = Status.RANK_DEFICIENT, messages.rank_deficient(task, names, True)
    else:
        status = Status.SEPARABLE if separation.complete else Status.QUASI_SEPARABLE
        message = messages.separated(task, names, separation)
    return Fit(
        settings, status, message, names, _steps(task, chosen), task, chosen.method.rate, True
    )


def _optimum(newton: Newton, search: Run) -> Optimum | None:
    if search.ending is not Ending.ARRIVED:
        return None
    data = newton.task.data
    predictor = Predictor(data.model, search.parameters[-1], data.basis, search.weights[-1])
    doubtful = False
    if data.ridge and not newton.task.squared_sigmoid:
        predictor = refined_logistic(newton.problem, search.theta)
        frame = newton.problem.frame
        doubtful = unsettled(data, frame, frame.to_scores @ search.theta, predictor)
    check_range(data, data.basis.uncentred(predictor.weights), predictor.parameters)
    loss = float(search.losses[-1])
    return Optimum(predictor, loss, loss**0.5, newton.factor.root, doubtful)


def _squared_optimum(task: Task, near: Predictor) -> Optimum | None:
    """The bottom of the valley of squared error in which `near` lies, if it has one."""
    start = tuple(near.parameters.tolist())
    settings = replace(task.settings, backtracking=True, start=start, max_steps=60)
    newton = Newton(replace(task, settings=settings))
    return _optimum(newton, run(newton, share=0.0))


def _steps(task: Task, solved: Run) -> Steps:
    optimum = task.optimum
    parameters, weights, losses = solved.parameters, solved.weights, solved.losses
    if optimum and solved.ending is Ending.ARRIVED and isinstance(solved.method, Newton):
        # Newton lands on the optimum to within rounding, so it gets the refined digits.
        parameters[-1], weights[-1] = optimum.predictor.parameters, optimum.predictor.weights
        losses[-1] = min(optimum.loss, losses[-2])
    gaps = task.gaps(parameters, weights, losses)
    searches = {at: search for at, search in solved.method.searches.items() if at < len(losses) - 1}
    return Steps(task.data.model, task.data.basis, parameters, weights, losses, gaps, searches)


def _stepped(task: Task, names: Sequence[str], solved: Run) -> Fit:
    if task.redundant:
        status, message = Status.RANK_DEFICIENT, messages.rank_deficient(task, names, False)
    else:
        status = _STATUSES.get(solved.ending, Status.STEP_LIMIT)
        message = messages.ended(task, solved)
    return Fit(
        task.settings, status, message, names, _steps(task, solved), task, solved.method.rate
    )
