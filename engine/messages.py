"""Each outcome in a plain sentence or two, with what to try."""

from collections.abc import Sequence

import numpy as np

from engine.doubts import Doubt
from engine.factor import column_norms
from engine.numerals import count, number, significant
from engine.separation import Separation, splitting_feature
from engine.settings import Model
from engine.solvers.loop import Ending, Run
from engine.solvers.pacing import batch_rows, steps_needed
from engine.task import Task
from engine.terms import term_names

NO_DATA = "There are no points to fit. Add some."
ONE_CLASS = "Every point is in the same class. Add a point of the other class."
CLOSED_FORM = "Solved in one go by the normal equations. Gradient descent and Newton have steps."

_MOST_NAMED = 6


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def _within(low: float, high: float) -> str:
    """The middle of a gap, in the fewest digits that keep it inside."""
    middle = low / 2 + high / 2
    for digits in range(1, 17):
        rounded = float(f"{middle:.{digits}g}")
        if low < rounded < high or rounded == middle:
            return significant(rounded, digits)
    return significant(middle, 17)


def rank_deficient(task: Task, names: Sequence[str], separated: bool) -> str:
    data, basis = task.data, task.data.basis
    terms = term_names(names, basis.degree)
    if data.rows < data.size:
        return (
            f"{count(data.rows, 'point')} cannot settle {data.size} parameters, so many fits are "
            f"equally good. Add at least {count(data.size - data.rows, 'more point')}"
            f"{' or lower the degree' if basis.degree > 1 else ''}."
        )
    column, combination = next(iter(task.redundant.items()))
    partners = [term for term in np.flatnonzero(combination[: basis.terms]) if term != column]
    shown = "the classes are also separable" if separated else "this is one of many equal fits"
    others = [terms[term] for term in task.redundant if term != column]
    also = f" (so {'is' if len(others) == 1 else 'are'} {_listed(others)})" if others else ""
    if not partners and column < basis.features:
        return (
            f"All values of {terms[column]} are equal, so its slope is undefined{also} and {shown}."
            f" Add a point with a different {terms[column]}, or leave that column out."
        )
    sources = _listed([terms[term] for term in partners] or ["the intercept"])
    remedy = "Lower the degree" if column >= basis.features else "Leave one of them out"
    return (
        f"{terms[column]} can be worked out from {sources}, so its coefficient is undefined{also} "
        f"and {shown}. {remedy} or add a ridge penalty."
    )


def doubtful(task: Task, names: Sequence[str], doubt: Doubt) -> str:
    lower = " or lower the degree" if task.data.basis.degree > 1 else ""
    if doubt.outlier:
        feature, value = doubt.outlier
        return (
            f"{names[feature]} = {number(value)} is so far from the other values that rounding "
            f"blurs the terms, and this fit cannot be trusted. Correct or remove that point{lower}."
        )
    remedy = "Leave out any column that repeats others"
    if task.optimum and task.optimum.doubtful:
        cause = "Some terms repeat others and are so large"
        remedy += ", use units that bring the values nearer 1"
    elif task.data.hidden_rank:
        cause = "Some terms repeat others, and with no intercept the features are so far from zero"
        remedy += ", add an intercept"
    else:
        cause, remedy = "The terms are so nearly alike on these points", "Spread the points out"
    return f"{cause} that rounding spoils this fit. {remedy}{lower or ' or use fewer features'}."


def separated(task: Task, names: Sequence[str], separation: Separation) -> str:
    if single := splitting_feature(task.data, separation.complete):
        name, value = names[single[0]], _within(*single[1:])
        # Among several features, the drawn boundary need not be the one that this names.
        near = "about" if separation.complete else f"{name} ="
        alone = f"({name} alone separates them, at {near} {value})"
        where = f"at {name} = {value}" if len(names) == 1 else alone
    else:
        where = _direction(task, names, separation)
    if separation.complete:
        return (
            f"The classes are separable {where}, so the weights would grow for ever. "
            "One point on the wrong side settles them, and so does a ridge penalty."
        )
    return (
        f"The classes are separable {where}, but for points on the boundary itself "
        "(quasi-separation), so the weights would grow for ever. "
        "One point on the wrong side settles them, and so does a ridge penalty."
    )


def _direction(task: Task, names: Sequence[str], separation: Separation) -> str:
    basis = task.data.basis
    terms = term_names(names, basis.degree)
    # Judge which terms matter on a common scale, then give their weights in the data's units.
    shares = np.abs(basis.uncentred(separation.weights)[: basis.terms])
    used = np.flatnonzero(shares >= 1e-9 * shares.max())
    weights = basis.parameters(separation.weights)[used]
    weights = weights / column_norms(weights)
    if len(used) == 1:
        return f"by {terms[used[0]]}"
    if len(used) > 4 or not np.isfinite(weights).all():
        curved = basis.degree > 1
        return (
            f"by a curve in {_listed(names)}"
            if curved
            else f"by {_listed(np.take(terms, used).tolist())}"
        )
    parts = [f"{number(weight)} {terms[term]}" for term, weight in zip(used, weights, strict=True)]
    return (
        "along "
        + parts[0]
        + "".join(f" − {part[1:]}" if part.startswith("−") else f" + {part}" for part in parts[1:])
    )


def ended(task: Task, run: Run) -> str:
    steps = count(len(run.losses) - 1, "step")
    if run.ending is Ending.ARRIVED:
        return f"Converged: reached the optimum in {steps}."
    if run.method.rate is not None:
        if run.ending is Ending.DIVERGED:
            return _descent_diverged(task, run.method.rate)
        return f"Stopped after {steps}{_descent_short(task, run, run.method.rate)}"
    if run.ending is Ending.DIVERGED:
        return "Diverged: full Newton steps overshoot further each time. Turn on backtracking."
    if run.ending is Ending.OUT_OF_STEPS and task.optimum is not None:
        remedy = "Allow more steps" if task.settings.backtracking else "Turn on backtracking"
        return f"Stopped after {steps}, short of the optimum. {remedy}."
    return (
        f"Stalled after {steps}: rounding hides the way down. "
        "Start nearer zero, use fewer terms or add a ridge penalty."
    )


def _descent_diverged(task: Task, rate: float) -> str:
    linear, limit = task.data.model is Model.LINEAR, task.rate_limit
    effect = "each step overshoots further" if linear else "the steps oscillate"
    if limit is None:
        return f"Diverged: {effect}. Scale the features."
    if rate < limit * (1 - 1e-9):
        return (
            f"Diverged: the rate {number(rate)} is below the limit of {number(limit)} for all "
            "the rows, but too high for batches this small. Lower it or use larger batches."
        )
    return (
        f"Diverged: the rate {number(rate)} is not below the "
        f"{'stability limit' if linear else 'safe limit'} of {number(limit)}, so {effect}. "
        "Lower the rate."
    )


def _descent_short(task: Task, run: Run, rate: float) -> str:
    """Why descent did not arrive, to follow "Stopped after n steps"."""
    needed = steps_needed(task, rate)
    if batch_rows(task) and needed < 3 * len(run.losses):
        return (
            ": each mini-batch pulls its own way, so descent hovers near the optimum and does not "
            "settle. Use larger batches or a lower rate to come closer."
        )
    if task.squared_sigmoid:
        if task.optimum is None:
            return (
                ": here squared error keeps falling as the sigmoid steepens, and has no optimum "
                "to reach. Use the log loss."
            )
        if run.ending is Ending.STALLED or _on_plateau(task, run):
            return (
                " on a plateau: squared error on a sigmoid goes flat where the fit is confidently "
                "wrong. Start nearer zero or use the log loss."
            )
    condition, limit = task.condition, task.rate_limit
    valley = f" (the condition number is {number(condition)})" if condition else ""
    if task.settings.max_steps is not None and needed < 1e4:
        return f", short of the optimum{valley}. Allow more steps."
    if limit and rate < limit / 20 and (condition or 1) < limit / rate:
        cause, remedy = "the rate is low", f"Raise it towards {number(limit / 2)}"
    elif limit and task.local_curvatures[0] * limit * (condition or 1) ** 0.5 < 0.02:
        cause, remedy = "the loss is almost flat on the way there", "Use Newton"
    else:
        cause = "the valley is too narrow for descent"
        remedy = f"{'Add momentum' if task.settings.scale else 'Scale the features'} or use Newton"
    return f", short of the optimum: {cause}{valley}. {remedy}."


def _on_plateau(task: Task, run: Run) -> bool:
    """Whether the run is far above the optimum and yet all but level."""
    assert task.optimum is not None
    fallen = run.losses[len(run.losses) // 2] - run.losses[-1]
    return bool(fallen < 0.01 * (run.losses[-1] - task.optimum.loss))
