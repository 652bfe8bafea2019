"""Ways to get predictions from training points: a regression, or nearest neighbours.

Holding out, cross-validation and the bias–variance decomposition judge them all alike.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from engine.comparisons.measures import Measure
from engine.comparisons.neighbours import knn_predict_each, shared_targets, winning_share
from engine.data.table import Sample
from engine.errors import InputError
from engine.fitting import solve
from engine.models.model import MODELS, Model
from engine.models.penalties import PENALTIES, penalties_of, penalty_choice
from engine.numerics.basis import spans
from engine.numerics.factorisation import quiet
from engine.progress import checkpoint
from engine.result import Status
from engine.settings import Settings
from engine.solvers.solver import SOLVERS
from engine.statistics.fold_fits import best_of, fit_folds, is_undetermined
from engine.statistics.folds import Folds
from engine.statistics.path_fits import PathFitter
from engine.statistics.refits import Refitter, for_the_optimum
from engine.types import Floats

_REFERENCE_ROWS = 1_000


class Scores(NamedTuple):
    """The first axis of `values` has the learner's variants, and the last has the points."""

    values: Floats  # predictions or, for classes, their log-odds; NaN where there is no fit
    separable: int = 0  # how many of the fits had no optimum, and are where the solver stopped


class Learner(ABC):
    """It may have several variants, if they are quicker to work out together."""

    noun: ClassVar[str] = "fit"

    @property
    def variants(self) -> int:
        return 1

    @property
    def is_direct(self) -> bool:
        """Whether learning takes no steps and no search."""
        return False

    @property
    @abstractmethod
    def model(self) -> type[Model]: ...

    @abstractmethod
    def scores(self, train: Sample, X: Floats) -> Scores:
        """Of the rows of X. Raises InputError if the training points give no fit."""

    def fold_scores(self, sample: Sample, folds: Folds, names: Sequence[str] | None) -> Scores:
        """Of each entry of `folds.rows`, learnt from the other folds."""
        parts = []
        for fold in range(len(folds)):
            checkpoint(fold / len(folds))
            train = folds.without(fold, sample)
            parts.append(self.scores(train, sample.X[folds.held_out(fold)[0]]))
        return Scores(np.hstack([p.values for p in parts]), sum(p.separable for p in parts))

    def sample_scores(
        self, batches: Iterable[tuple[Floats, Floats]], X: Floats
    ) -> Iterator[Scores]:
        """Of the rows of X, learnt from each sample. A batch is a stack of X and a stack of y."""
        for Xs, ys in batches:
            values, separable = np.full((self.variants, len(ys), len(X)), np.nan), 0
            for at, rows in enumerate(Xs):
                with suppress(InputError):  # this sample has no fit
                    found = self.scores(Sample(rows, ys[at], np.arange(len(rows))), X)
                    values[:, at], separable = found.values, separable + found.separable
            yield Scores(values, separable)

    def threshold(self, variant: int, threshold: float) -> float:
        """The probability from which it predicts class 1."""
        return threshold

    @quiet
    def errors(self, scores: Scores, y: Floats, measure: Measure, threshold: float) -> Floats:
        """Each variant's error at each point."""
        if scores.separable and not measure.is_bounded:
            raise InputError(
                f"A boundary separates the training points, so there is no finite {measure.name}.",
                "Add a penalty, or choose another error.",
            )
        errors = [
            measure.of(self.model, values, y, self.threshold(variant, threshold))
            for variant, values in enumerate(scores.values)
        ]
        return np.where(np.isnan(scores.values), np.nan, errors)


@dataclass(frozen=True)
class Regression(Learner):
    settings: Settings

    @classmethod
    def optimum_of(cls, settings: Settings) -> Self:
        """With only the settings that decide the optimum, so that equal models compare equal."""
        penalties, standardise = penalty_choice(settings)
        own = Settings(settings.model, degree=settings.degree, intercept=settings.intercept)
        strengths = {penalty.strength.key: value for penalty, value in penalties.items()}
        own = own.with_values(standardise=standardise, **strengths)
        return cls(for_the_optimum(own))

    @property
    def is_direct(self) -> bool:
        return bool(SOLVERS[self.settings.solver].parts)

    @property
    def model(self) -> type[Model]:
        return MODELS[self.settings.model]

    def scores(self, train: Sample, X: Floats) -> Scores:
        fit = solve(train.X, train.y, self.settings, counts=train.counts)
        if fit.status is Status.ONE_CLASS:
            raise _one_class()
        if fit.status is Status.NO_DATA or is_undetermined(fit):
            raise _too_few()
        return Scores(best_of(fit).score(X)[None], fit.separated)

    def fold_scores(self, sample: Sample, folds: Folds, names: Sequence[str] | None) -> Scores:
        fits = fit_folds(sample.X, sample.y, folds, self.settings, names)
        return Scores(fits.scores[None], int(fits.separable.sum()))

    def sample_scores(
        self, batches: Iterable[tuple[Floats, Floats]], X: Floats
    ) -> Iterator[Scores]:
        for penalty, strength in penalties_of(self.settings).items():
            if penalty.corner:  # such samples cannot be solved together, and a path is quicker
                path = PenalisedRegression(self.settings, penalty.key, (strength,))
                yield from path.sample_scores(batches, X)
                return
        refitter = None
        for Xs, ys in batches:
            if refitter is None:
                # Several samples together are seldom separable, and so make a better reference.
                some = slice(max(1, _REFERENCE_ROWS // ys.shape[1]))
                refitter = Refitter(np.concatenate(Xs[some]), ys[some].ravel(), self.settings)
            if ys.shape[1] < refitter.basis.size and not penalties_of(self.settings):
                raise _too_few()
            fits = refitter.refit(Xs, ys)
            scores = fits.scores(X)
            yield Scores(scores[None], int(np.count_nonzero(fits.separated)))


@dataclass(frozen=True)
class PenalisedRegression(Learner):
    """A variant for each strength of a penalty, found along its path."""

    settings: Settings
    penalty: str
    strengths: tuple[float, ...]  # above 0, in rising order

    @property
    def model(self) -> type[Model]:
        return MODELS[self.settings.model]

    @property
    def variants(self) -> int:
        return len(self.strengths)

    @quiet
    def scores(self, train: Sample, X: Floats) -> Scores:
        if self.model.classifies and np.ptp(train.y) == 0:
            raise _one_class()
        fitter = PathFitter(self.settings, PENALTIES[self.penalty], np.array(self.strengths[::-1]))
        design = fitter.design(train.X, train.y, train.counts)
        path = fitter.from_sums(design, design.gram) or fitter.from_rows(design, (0, 0))
        values = np.empty((len(self.strengths), len(X)))
        for span in spans(len(X), path.basis.size):
            values[::-1, span] = path.basis_coefficients @ path.basis.expand(X[span])
        return Scores(values)


def _one_class() -> InputError:
    return InputError("The training points are all of one class.", "Add some of the other class.")


def _too_few() -> InputError:
    return InputError(
        "The training points are too few, or too alike, to fix every parameter.",
        "Add points or a penalty, or use fewer terms.",
    )


@dataclass(frozen=True)
class NearestNeighbours(Learner):
    noun = "KNN fit"
    ks: tuple[int, ...]  # a variant for each, in rising order
    model_key: str  # of the regression that it stands in for
    share: bool = False  # whether training points at one place vote with their mean

    @property
    def model(self) -> type[Model]:
        return MODELS[self.model_key]

    @property
    def variants(self) -> int:
        return len(self.ks)

    @quiet
    def scores(self, train: Sample, X: Floats) -> Scores:
        train = train.written_out()
        votes = shared_targets(train.X, train.y) if self.share else train.y
        possible = [k for k in self.ks if k <= len(votes)] or self.ks
        means = np.full((len(self.ks), len(X)), np.nan)
        means[: len(possible)] = knn_predict_each(train.X, votes, X, possible)
        return Scores(np.log(means) - np.log(1 - means) if self.model.classifies else means)

    def threshold(self, variant: int, threshold: float) -> float:
        return max(0.0, winning_share(self.ks[variant], threshold))
