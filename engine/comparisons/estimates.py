"""Three ways to estimate a learner's error on new points."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.comparisons.learners import Learner
from engine.comparisons.measures import Measure
from engine.data.population import Population
from engine.data.table import Sample
from engine.errors import InputError
from engine.models.predictor import Predictor
from engine.numerics.basis import spans
from engine.numerics.factorisation import quiet
from engine.statistics.folds import Folds
from engine.types import Floats

_MOST_PAIRS, _FEWEST_PAIRS, _POINTS = 100, 10, 1_000_000  # fewer samples, if they are large
_BATCH_ROWS = 100_000
_TEST_POINTS, _DRAWN_FOR_EACH = 500, 100


class Estimate(NamedTuple):
    errors: Floats  # a row for each of the learner's variants; NaN where it has no fit
    separable: int = 0  # how many fits had no optimum, and are where the solver stopped
    failed: int = 0  # how many samples had no fit at all, and are left out


def split_errors(
    learner: Learner, train: Sample, test: Sample, measure: Measure, threshold: float = 0.5
) -> Estimate:
    """The mean error on the training points, and on the test points."""
    _require_split(train, test)
    scores = learner.scores(train, np.concatenate([train.X, test.X]))
    means = []
    for part, errors in zip((train, test), np.hsplit(scores.values, [len(train.y)]), strict=True):
        for span in spans(len(part.y), len(errors)):  # errors replace the scores, to save memory
            some = scores._replace(values=errors[:, span])
            errors[:, span] = learner.errors(some, part.y[span], measure, threshold)
        means.append(np.average(errors, axis=1, weights=part.counts))
    return Estimate(np.transpose(means), scores.separable)


@quiet
def predictor_errors(
    predictor: Predictor, train: Sample, test: Sample, measure: Measure, threshold: float = 0.5
) -> Floats:
    """As `split_errors`, for a fit that is already made."""
    _require_split(train, test)
    errors = [
        part.total(measure.of(predictor.model, predictor.score(part.X), part.y, threshold)) / part.n
        for part in (train, test)
    ]
    return np.array(errors)


def _require_split(train: Sample, test: Sample) -> None:
    if not (len(train.y) or len(test.y)):
        raise InputError("There are no points to split.", "Add some.")
    if not (len(train.y) and len(test.y)):
        raise InputError(
            "A split needs points to train on and others to test on.", "Add a few more points."
        )


def fold_errors(
    learner: Learner,
    sample: Sample,
    folds: Folds,
    measure: Measure,
    threshold: float = 0.5,
    names: Sequence[str] | None = None,
) -> Estimate:
    """The mean error on each fold, of what was learnt from the others."""
    scores = learner.fold_scores(sample, folds, names)
    errors = learner.errors(scores, sample.y[folds.rows], measure, threshold)
    return Estimate(folds.means(errors), scores.separable)


def sample_count(population: Population) -> int:
    return 2 * min(max(_POINTS // population.recipe.size, _FEWEST_PAIRS), _MOST_PAIRS)


def paired_samples(
    population: Population, terms: Callable[[Floats], Floats]
) -> Iterator[tuple[Floats, Floats]]:
    """`sample_count` samples in batches, as `Population.pairs` draws them."""
    pairs, size = sample_count(population) // 2, max(1, _BATCH_ROWS // population.recipe.size)
    for first in range(0, pairs, size):
        X, y = population.pairs(min(size, pairs - first), first)
        yield terms(X.reshape(y.size, -1)).reshape(*y.shape, -1), y


@quiet
def bias_variance(
    learner: Learner, population: Population, terms: Callable[[Floats], Floats]
) -> Estimate:
    """The noise, bias² and variance, which add up to the expected squared error on a new point.

    Each is a mean over the population's x. `terms` makes the learner's columns from its features.
    """
    X, noise = _test_points(population)
    truth, separable = population.mean(X), 0
    # Sums over the samples with a fit, of e = prediction − truth.
    total = squares = pair_squares = fits = fit_squares = np.zeros(1)
    for scores in learner.sample_scores(paired_samples(population, terms), terms(X)):
        gaps = (learner.model.predict(scores.values) - truth).reshape(
            len(scores.values), -1, 2, len(X)
        )
        has_fit = ~np.isnan(gaps[..., 0])
        gaps[~has_fit] = 0.0
        pairs, in_pair = gaps.sum(axis=2), has_fit.sum(axis=2)
        total, squares = total + pairs.sum(axis=1), squares + (gaps**2).sum(axis=(1, 2, 3))
        pair_squares = pair_squares + (pairs**2).sum(axis=(1, 2))
        fits, fit_squares = fits + in_pair.sum(axis=1), fit_squares + (in_pair**2).sum(axis=1)
        separable += scores.separable
    if not (fits**2 > fit_squares).any():
        raise InputError("Too few of the samples have a fit.", "Use more points, or fewer terms.")
    # The square of the mean e would count some variance as bias. The mean product of e from
    # two independent samples does not.
    bias = ((total**2).sum(axis=1) - pair_squares) / (fits**2 - fit_squares) / len(X)
    error = squares / fits / len(X)
    bias = np.clip(bias, 0.0, error)
    parts = np.column_stack([np.full_like(bias, noise), bias, error - bias])
    parts[parts < 1e-20 * np.mean(truth**2)] = 0.0  # only rounding
    return Estimate(parts, separable, sample_count(population) - int(fits.max()))


@lru_cache(maxsize=2)
def _test_points(population: Population) -> tuple[Floats, float]:
    """Points that are spread evenly through the first feature's distribution, and the noise."""
    X = population.test_points(_TEST_POINTS * _DRAWN_FOR_EACH)
    order = np.argsort(X[:, 0])[_DRAWN_FOR_EACH // 2 :: _DRAWN_FOR_EACH]
    return X[order], float(population.noise(X).mean())
