"""What each row adds to the sums of a fit, as a student would set it out by hand."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from engine.models.predictor import Predictor
from engine.numerics.basis import spans
from engine.numerics.factorisation import quiet
from engine.numerics.monomials import monomials
from engine.solvers.normal_equations import plain_terms, without_rounding
from engine.solvers.setup import FitSetup
from engine.types import Floats, Indices

MOST_TERMS = 8


class Kind(Enum):
    COUNT = auto()
    TERM = auto()
    TARGET = auto()
    PRODUCT = auto()  # of two terms: an entry of XᵀX
    MOMENT = auto()  # a term times the target: an entry of Xᵀy
    SCORE = auto()
    PREDICTION = auto()
    RESIDUAL = auto()
    MARGIN = auto()
    LOSS = auto()
    SCALED = auto()  # a term in the solver's coordinates
    DRAWN = auto()  # how many of the row's points are in the step's mini-batch
    DERIVATIVE = auto()  # of the loss by the score, without the gradient's constant
    GRADIENT = auto()  # that times a term

    @property
    def is_data(self) -> bool:
        """Whether it is the same for every fit."""
        return self in (Kind.COUNT, Kind.TERM, Kind.TARGET, Kind.PRODUCT, Kind.MOMENT)


class Quantity(NamedTuple):
    kind: Kind
    terms: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class RowByRow:
    setup: FitSetup
    predictor: Predictor | None  # None before there is a fit
    signed: bool = False  # whether the labels are written as −1 and +1
    with_products: bool = False  # the terms of the normal equations
    with_gradient: bool = False
    scaled: bool = False  # whether the gradient is in the solver's scaled coordinates
    batch: Indices | None = None  # the rows of the gradient's sum, if not all

    @property
    def terms(self) -> range:
        """Those that are listed."""
        return range(min(self.setup.design.basis.terms, MOST_TERMS))

    def factors(self, terms: tuple[int, ...]) -> tuple[int, ...]:
        """The features that the product of these terms multiplies."""
        basis = self.setup.design.basis
        each = monomials(basis.features, basis.degree)
        return tuple(sorted(feature for term in terms for feature in each[term]))

    @cached_property
    def _products(self) -> list[tuple[int, ...]]:
        """Pairs of terms. In a polynomial, each power is listed only once."""
        pairs = {self.factors(pair): pair for pair in combinations_with_replacement(self.terms, 2)}
        degree = self.setup.design.basis.degree
        return [pair for factors, pair in pairs.items() if len(factors) > degree]

    @quiet
    def values(self, rows: slice) -> dict[Quantity, Floats]:
        """In the order in which they are worked out."""
        data, classifies = self.setup.design, self.setup.model.classifies
        X, y = data.X[rows], data.y[rows]
        terms = plain_terms(self.setup.start, X).T
        found = {} if data.counts is None else {Quantity(Kind.COUNT): data.counts[rows]}
        found |= {Quantity(Kind.TERM, (j,)): terms[j] for j in self.terms}
        found[Quantity(Kind.TARGET)] = 2 * y - 1 if classifies and self.signed else y
        if self.with_products:
            for j, k in self._products:
                found[Quantity(Kind.PRODUCT, (j, k))] = terms[j] * terms[k]
            found |= {Quantity(Kind.MOMENT, (j,)): terms[j] * y for j in self.terms}
        if self.predictor is None:
            return found
        score = self.predictor.score(X)
        if classifies:
            points = self.setup.point_loss(score, 2 * y - 1)
            found[Quantity(Kind.SCORE)] = score
            if self.signed:
                found[Quantity(Kind.MARGIN)] = score * (2 * y - 1)
            found[Quantity(Kind.PREDICTION)] = self.setup.model.predict(score)
        else:
            residual = without_rounding(y - score, self._target_size)
            points = self.setup.point_loss(-residual, 0.0)
            found[Quantity(Kind.PREDICTION)] = without_rounding(score, self._target_size)
            found[Quantity(Kind.RESIDUAL)] = residual
        found[Quantity(Kind.LOSS)] = points.value()
        if self.with_gradient:
            derivative = points.derivative() / self.setup.point_loss.gradient_factor
            found |= self._gradient_terms(rows, terms, derivative)
        return found

    def _gradient_terms(
        self, rows: slice, terms: Floats, derivative: Floats
    ) -> dict[Quantity, Floats]:
        data, found = self.setup.design, {}
        if self.scaled:
            terms = without_rounding(self.setup.objective.design(data.X[rows]).T, 1.0)
            found = {Quantity(Kind.SCALED, (j,)): terms[j] for j in self.terms}
        if self.batch is not None:
            found[Quantity(Kind.DRAWN)] = self._drawn[rows]
        found[Quantity(Kind.DERIVATIVE)] = derivative
        return found | {Quantity(Kind.GRADIENT, (j,)): derivative * terms[j] for j in self.terms}

    @cached_property
    def _drawn(self) -> Floats:
        assert self.batch is not None
        return np.bincount(self.batch, minlength=self.setup.design.rows).astype(np.float64)

    @cached_property
    def _target_size(self) -> float:
        return float(np.abs(self.setup.design.y).max())

    @cached_property
    @quiet
    def sums(self) -> dict[Quantity, float]:
        """Over the points: a row counts as often as its count, or as it is in the batch."""
        data, totals = self.setup.design, np.zeros((2, 1))
        for rows in spans(data.rows, data.size):
            values = self.values(rows)
            counts = values.get(Quantity(Kind.COUNT), 1.0)
            drawn = values.get(Quantity(Kind.DRAWN), counts)
            weights = {
                Kind.COUNT: 1.0,
                Kind.DRAWN: 1.0,
                Kind.DERIVATIVE: drawn,
                Kind.GRADIENT: drawn,
            }
            terms = np.array([each * weights.get(key.kind, counts) for key, each in values.items()])
            totals = totals + np.array([terms.sum(axis=1), np.abs(terms).sum(axis=1)])
        # Terms that cancel leave rounding, and more of it where they come from a solved fit.
        return {
            key: 0.0 if abs(total) < size * (1e-14 if key.kind.is_data else 1e-10) else total
            for key, (total, size) in zip(values, totals.T.tolist(), strict=True)
        }
