"""For each fold, the fit to all the other folds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine import arrays
from engine.errors import InputError
from engine.fitting import solve
from engine.models.penalties import penalties_of
from engine.models.predictor import Predictor
from engine.numerals import count
from engine.numerics.factorisation import quiet
from engine.progress import checkpoint
from engine.result import Fit, Status
from engine.settings import Settings
from engine.statistics.fold_sums import fits_from_sums
from engine.statistics.folds import Folds
from engine.statistics.refits import Refitter, for_the_optimum
from engine.types import Floats, Mask


class FoldFits(NamedTuple):
    predictors: list[Predictor]
    scores: Floats  # of each entry of `Folds.rows`, by the fit that was made without it
    separable: Mask  # where there is no optimum, so that the fit is where the solver stopped


@quiet
def fit_folds(
    X: Floats, y: Floats, folds: Folds, settings: Settings, names: Sequence[str] | None = None
) -> FoldFits:
    """Classes are 0 and 1. Raises InputError if the other folds cannot predict some fold."""
    names = arrays.feature_names(names, X.shape[1])
    counts = None if folds.counts is None else np.bincount(folds.rows, folds.counts, len(y))
    settings = for_the_optimum(settings)
    whole = solve(X, y, settings, counts=counts)
    if whole.status is Status.ONE_CLASS:
        raise InputError(
            "Cross-validation needs points of both classes.", "Add some of the other class."
        )
    fits = FoldFits([], np.empty(len(folds.rows)), np.zeros(len(folds), dtype=np.bool_))
    if whole.setup and (found := fits_from_sums(whole.setup, X, y, folds)):
        model, basis = whole.setup.model, whole.steps.basis
        predictors = [Predictor(model, basis.parameters(each), basis, each) for each in found[0]]
        return FoldFits(predictors, found[1], fits.separable)
    for fold, predictor in enumerate(_refitted(Refitter(X, y, settings, counts), folds)):
        checkpoint(fold / len(folds))
        if predictor is None:
            rows, own = folds.training(fold)
            fit = solve(X[rows], y[rows], settings, names, counts=own)
            _require_determined(fit, whole, folds.name(fold))
            predictor, fits.separable[fold] = best_of(fit), fit.separated
        fits.predictors.append(predictor)
        fits.scores[folds.span(fold)] = predictor.score(X[folds.held_out(fold)[0]])
    return fits


def best_of(fit: Fit) -> Predictor:
    """The optimum or, where there is none, the solver's last step."""
    return fit.optimum or fit.at(len(fit.steps))


def is_undetermined(fit: Fit) -> bool:
    """A penalty gives a term that the points say nothing about the weight 0."""
    return fit.status is Status.RANK_DEFICIENT and not penalties_of(fit.settings)


def _refitted(refitter: Refitter, folds: Folds) -> Iterator[Predictor | None]:
    """Each fit is a refit in which the fold's own points count for nothing."""
    rows = len(refitter.y)
    size = refitter.batch_size(rows)
    for first in range(0, len(folds), size):
        weights = np.empty((min(size, len(folds) - first), rows))
        weights[:] = 1.0 if refitter.counts is None else refitter.counts
        for fold, own in enumerate(weights, first):
            held, counts = folds.held_out(fold)
            own[held] -= 1.0 if counts is None else counts
        refits = refitter.refit(counts=weights)
        yield from map(refits.predictor, range(len(refits)))


def _require_determined(fit: Fit, whole: Fit, fold: str) -> None:
    """Terms that are redundant in the whole data do no harm, since they change no prediction."""
    if fit.status is Status.ONE_CLASS:
        raise InputError(
            f"Without {fold}, only one class is left to fit.",
            "Add points of the rarer class, or deal other folds.",
        )
    if not is_undetermined(fit) or fit.rank >= whole.rank:
        return
    if fit.rows < (size := fit.steps.basis.size):
        raise InputError(
            f"Without {fold}, the fit has only {count(fit.rows, 'point')} for {size:,} parameters.",
            "Add points or a penalty, or use fewer terms.",
        )
    assert fit.setup and whole.setup, "both have rows"
    lost = set(fit.setup.design.factor.redundant) - set(whole.setup.design.factor.redundant)
    term = [*fit.terms, "the intercept"][min(lost, default=-1)]
    raise InputError(
        f"Without {fold}, the other points do not determine the coefficient of {term}. "
        "This happens when one fold holds all the points of a level, or of a value.",
        "Leave out rare levels, use fewer terms, or add a penalty.",
    )
