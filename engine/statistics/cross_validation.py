"""k-fold cross-validation: hold out each fold in turn, fit the rest, and measure the loss on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine import arrays
from engine.errors import InputError
from engine.models.model import MODELS
from engine.numerics.factorisation import quiet
from engine.progress import monitored
from engine.settings import Settings
from engine.solvers.solver import loss_of
from engine.statistics.fold_fits import fit_folds
from engine.statistics.folds import Folds, make_folds
from engine.statistics.resampling import standard_deviation
from engine.types import Floats, Indices, Monitor


def standard_error(fold_losses: Floats) -> Floats:
    """Of the mean over the folds, which lie along the first axis."""
    return np.asarray(standard_deviation(fold_losses) / np.sqrt(len(fold_losses)))


@dataclass(frozen=True, eq=False, slots=True)
class CrossValidation:
    fold_losses: Floats  # each fold's mean loss, without the penalty
    parameters: Floats = field(repr=False)  # a row for each fold: the fit that was made without it
    folds: Folds = field(repr=False)

    @property
    def mean(self) -> float:
        return float(self.fold_losses.mean())

    @property
    def standard_error(self) -> float:
        return float(standard_error(self.fold_losses))

    def rows(self, fold: int) -> Indices:
        """The rows of X that this fold holds out. The first fold is 0."""
        if not arrays.is_whole(fold, 0, len(self.folds) - 1):
            raise InputError(f"There is no fold {fold!r}.", f"Choose 0 to {len(self.folds) - 1:,}.")
        return self.folds.held_out(fold)[0]


@quiet
def cross_validate(
    X: ArrayLike,
    y: ArrayLike,
    folds: int | ArrayLike = 10,
    *,
    seed: int = 0,
    counts: ArrayLike | None = None,
    names: Sequence[str] | None = None,
    monitor: Monitor | None = None,
    **settings: Any,
) -> CrossValidation:
    """Estimate the loss that a model would have on new points.

    Parameters
    ----------
    X, y, names, monitor : As for `fit`.
    folds : How many folds to deal the points into at random, or each row's fold number.
    seed : Chooses how the points are dealt.
    counts : How many points each row stands for. Points are then dealt, and not whole rows.
    settings : Keywords of `fit`, such as `model`, `degree` and `ridge`. Each fit goes to its
        optimum, whatever the solver, and is standardised by its own points alone.

    Raises InputError for input that cannot be used, and where a fold cannot be predicted.
    """
    given = {key: value for key, value in settings.items() if value is not None}
    chosen, rows = Settings().with_values(seed=seed, **given), arrays.feature_rows(X)
    classes = MODELS[chosen.model].classifies
    target = arrays.targets(y, len(rows), classes)
    arrays.require_unrounded(X, rows, "X")
    dealt = make_folds(folds, len(rows), counts, seed)
    with monitored(monitor):
        fits = fit_folds(rows, target, dealt, chosen, names)
        if fits.separable.any():
            raise InputError(
                f"Without {dealt.name(int(fits.separable.argmax()))}, a boundary separates the "
                "classes, so there is no finite fit to test.",
                "Add a penalty, or use fewer terms.",
            )
        ordered = target[dealt.rows]
        points = loss_of(chosen)(fits.scores, 2 * ordered - 1 if classes else ordered)
    if not np.isfinite(losses := dealt.means(points.value())).all():
        raise arrays.out_of_range("A fold's loss")
    return CrossValidation(losses, np.array([each.parameters for each in fits.predictors]), dealt)
