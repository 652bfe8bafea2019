"""How the coefficients, and the loss on held-out folds, change with a penalty's strength."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine import arrays
from engine.errors import InputError
from engine.fitting import solve
from engine.models.model import MODELS
from engine.models.penalties import PENALTIES, Penalty
from engine.models.predictor import PredictorPath
from engine.models.terms import term_names
from engine.numerics.basis import spans
from engine.numerics.design import DesignMatrix
from engine.numerics.factorisation import quiet
from engine.progress import checkpoint, monitored
from engine.settings import Settings
from engine.solvers.solver import default_solver
from engine.statistics.cross_validation import cross_validate, standard_error
from engine.statistics.folds import Folds, make_folds
from engine.statistics.path_fits import PathFitter
from engine.statistics.path_strengths import checked_strengths, default_strengths
from engine.types import Floats, Monitor
from engine.validation import check_settings


@dataclass(frozen=True, eq=False, slots=True)
class PenaltyPath:
    """Each array has a row for each strength, in the order in which they were given."""

    penalty: str
    strengths: Floats = field(repr=False)
    parameters: Floats = field(repr=False)  # in the data's units, the intercept last
    terms: tuple[str, ...]
    scales: Floats = field(repr=False)  # what each coefficient is multiplied by in the penalty
    fold_losses: Floats | None = field(repr=False)  # each fold's mean loss, without the penalty

    @property
    def mean_losses(self) -> Floats | None:
        return None if self.fold_losses is None else self.fold_losses.mean(axis=1)

    @property
    def standard_errors(self) -> Floats | None:
        """Of `mean_losses`."""
        return None if self.fold_losses is None else standard_error(self.fold_losses.T)

    @property
    def best_strength(self) -> float | None:
        """The one with the least mean loss on the folds."""
        means = self.mean_losses
        return None if means is None else float(self.strengths[means == means.min()].max())


@quiet
def penalty_path(
    X: ArrayLike,
    y: ArrayLike,
    penalty: str = "lasso",
    strengths: ArrayLike | None = None,
    folds: int | ArrayLike | None = None,
    *,
    seed: int = 0,
    counts: ArrayLike | None = None,
    names: Sequence[str] | None = None,
    monitor: Monitor | None = None,
    **settings: Any,
) -> PenaltyPath:
    """Fit the model once for each strength of a penalty.

    Parameters
    ----------
    X, y, names, monitor : As for `fit`.
    penalty : "lasso" or "ridge".
    strengths : The values of λ, in any order. The default is 100 of them, falling from one that
        flattens the fit to one that hardly changes it.
    folds : To cross-validate each strength: how many folds, or each row's fold number.
    seed : Chooses how the points are dealt into folds.
    counts : How many points each row stands for. Points are then dealt, and not whole rows.
    settings : Keywords of `fit`, such as `model`, `degree`, `standardise` and the other penalty.
        Each fit goes to its optimum, whatever the solver, and is standardised by its own points.

    Raises InputError for input that cannot be used.
    """
    kind, rows = PENALTIES[penalty], arrays.feature_rows(X)
    given = {key: value for key, value in settings.items() if value is not None}
    chosen = _exact(Settings().with_values(**given), kind, *rows.shape)
    model = MODELS[chosen.model]
    target = arrays.targets(y, len(rows), model.classifies)
    arrays.require_unrounded(X, rows, "X")
    names = arrays.feature_names(names, rows.shape[1])
    repeats = None if counts is None else arrays.counts(counts, len(rows))
    used = slice(None) if repeats is None else repeats > 0
    data = rows[used], target[used], None if repeats is None else repeats[used]
    if not len(data[1]):
        raise InputError("There are no points to fit.", "Add some.")
    if model.classifies and np.ptp(data[1]) == 0:
        raise InputError("Every point is in the same class.", "Add a point of the other class.")
    dealt = None if folds is None else make_folds(folds, len(rows), counts, seed)
    with monitored(monitor):
        design = PathFitter(chosen, kind, np.ones(1)).design(*data)
        wanted = default_strengths(design, model, kind) if strengths is None else strengths
        wanted = checked_strengths(wanted)
        distinct, order = np.unique(-wanted, return_inverse=True)
        parameters, losses = [], []
        if len(positive := -distinct[distinct < 0]):
            fitter, share = PathFitter(chosen, kind, positive), 1 / (1 + len(dealt or ()))
            path = fitter.from_sums(design, design.gram) or fitter.from_rows(design, (0, share))
            parameters.append(path.parameters)
            if dealt:
                losses.append(np.column_stack([*_fold_losses(fitter, design, rows, target, dealt)]))
        if distinct[-1] == 0:
            parameters.append(_unpenalised(rows, target, chosen, names, repeats)[None])
            if dealt and folds is not None:
                more = {**given, kind.strength.key: 0.0, "solver": chosen.solver}
                found = cross_validate(X, y, folds, seed=seed, counts=counts, names=names, **more)
                losses.append(found.fold_losses[None])
    if not all(np.isfinite(each).all() for each in (*parameters, *losses)):
        raise arrays.out_of_range("A coefficient or a loss")
    return PenaltyPath(
        penalty,
        wanted,
        np.concatenate(parameters)[order],
        term_names(names, chosen.degree),
        design.penalty_scales,
        np.concatenate(losses)[order] if losses else None,
    )


def _exact(settings: Settings, penalty: type[Penalty], rows: int, features: int) -> Settings:
    """Checked, without this penalty, and with a solver that goes to the optimum."""
    settings = settings.with_values(**{penalty.strength.key: 0.0})
    check_settings(replace(settings, solver="coordinate"), rows, features)
    solver = default_solver(settings).key
    return replace(settings, solver=solver, start=None, max_steps=None, backtracking=True)


def _unpenalised(
    X: Floats, y: Floats, settings: Settings, names: Sequence[str], counts: Floats | None
) -> Floats:
    fit = solve(X, y, settings, names, counts=counts)
    if fit.optimum is None:
        raise InputError(
            f"At λ = 0 there is no fit. {fit.message}", "Leave 0 out of the strengths."
        )
    return fit.optimum.parameters


def _fold_losses(
    fitter: PathFitter, design: DesignMatrix, X: Floats, y: Floats, folds: Folds
) -> Iterator[Floats]:
    """For least squares, the sums of the other folds are those of all the rows less its own."""
    for fold in range(len(folds)):
        done = (fold + 1) / (len(folds) + 1), (fold + 2) / (len(folds) + 1)
        checkpoint(done[0])
        held, counts = folds.held_out(fold)
        test, path = (X.take(held, axis=0), y[held], counts), None
        if fitter.is_direct:
            own = design.gram_of_rows(*test)
            rest = design.gram - own
            if (rest.diagonal() > 1e-4 * own.diagonal()).all():  # or subtraction lost their digits
                path = fitter.from_sums(design, rest)
            if path and (losses := _losses_from_sums(path, design, own)) is not None:
                yield losses
                continue
        if path is None:
            kept, repeats = folds.training(fold)
            if design.classes and np.ptp(y[kept]) == 0:
                raise InputError(
                    f"Without {folds.name(fold)}, only one class is left to fit.",
                    "Add points of the rarer class, or deal other folds.",
                )
            path = fitter.from_rows(fitter.design(X[kept], y[kept], repeats), done)
        yield _losses(path, *test)


def _losses_from_sums(path: PredictorPath, design: DesignMatrix, gram: Floats) -> Floats | None:
    """Mean squared errors. None where they are so small that the sums cancel."""
    weights = np.full((len(path.parameters), len(gram)), -1.0)
    weights[:, :-1] = np.ldexp(path.basis_coefficients, -design.y_power)
    weights[:, -2] -= design.y_centre
    squares = np.vecdot(weights @ gram, weights)
    sizes = (np.abs(weights) @ np.sqrt(gram.diagonal()) + abs(design.y_centre) * 1e-3) ** 2
    if not (squares > 1e-7 * sizes).all():
        return None
    return np.asarray(np.ldexp(squares / gram[-2, -2], 2 * design.y_power))


def _losses(path: PredictorPath, X: Floats, y: Floats, counts: Floats | None) -> Floats:
    counts = np.ones(len(y)) if counts is None else counts
    targets, totals = 2 * y - 1 if path.model.classifies else y, np.zeros(len(path.parameters))
    for span in spans(len(y), len(totals)):
        scores = path.basis_coefficients @ path.basis.expand(X[span])
        totals += path.model.losses[0](scores, targets[span]).value() @ counts[span]
    return np.asarray(totals / counts.sum())
