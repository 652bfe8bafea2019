"""The exact optimum with the lasso, by the proximal Newton method.

Each step goes to the lowest point of the loss's local quadratic plus the lasso, which the
active-set method finds. Squared error takes one step, and one or two more recover lost digits.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from decimal import localcontext

import numpy as np

from engine.models.objective import Objective
from engine.models.penalties import (
    Strengths,
    bounding_ridge,
    corner_slope,
    smooth_part,
    total_penalty,
)
from engine.models.predictor import Predictor
from engine.numerics import exact
from engine.numerics.active_set import Unsettled, Values, is_well_conditioned
from engine.numerics.coordinates import full_basis_coordinates
from engine.numerics.factorisation import column_norms
from engine.numerics.refinement import check_range
from engine.numerics.ridge import FEW_TERMS
from engine.numerics.term_weights import TermWeights
from engine.solvers.setup import FitSetup, Optimum
from engine.types import Floats

_MOST_STEPS, _MOST_HALVINGS = 800, 60


class ProximalNewton:
    """Each search starts where the last one ended, which suits a path of penalties."""

    def __init__(self, setup: FitSetup) -> None:
        design = setup.design
        self.origin = setup.system.origin
        system = replace(full_basis_coordinates(design), origin=self.origin)
        self.loss = Objective(setup.model, setup.point_loss, {}, setup.rows, system)
        self._first = self.loss.quadratic(np.zeros(design.size))
        self.terms = TermWeights(design.basis, design.penalty_scales)
        self.weights: Values = np.zeros(design.size)

    def is_easy(self, penalties: Strengths) -> bool:
        """Whether floats are enough to solve for all the weights at once."""
        H, _ = self.terms.with_ridge(self._first.hessian.matrix, bounding_ridge(penalties))
        return is_well_conditioned(H)

    def minimise(self, penalties: Strengths) -> None:
        """Move `weights` to the optimum. Raises Unsettled."""
        self._with_enough_digits(penalties, lambda: self._iterate(penalties))

    def path(self, weakest: Strengths, strengths: Floats) -> Values:
        """For squared error, the optimum at each of these λ of the lasso. Raises Unsettled."""
        return self._with_enough_digits(weakest, lambda: self._minima(weakest, strengths))

    def _with_enough_digits(self, penalties: Strengths, search: Callable[[], Values]) -> Values:
        """In floats and then, if those are not enough, in decimals."""
        terms, lasso = self.terms, corner_slope(penalties)
        if lasso and terms.may_cancel:
            with suppress(Unsettled):
                found = search()
                hessian = self._first.hessian.matrix
                if terms.are_clear(found, hessian, bounding_ridge(penalties), lasso):
                    return found
            if terms.basis.size > FEW_TERMS:
                raise Unsettled
            self.terms = TermWeights(terms.basis, terms.scales, in_decimals=True)
            self.weights = self.terms.array(self.weights)
        with localcontext(exact.PRECISION):
            return search()

    def _iterate(self, penalties: Strengths) -> Values:
        last = np.inf
        for _ in range(_MOST_STEPS):
            (target,) = self._minima(penalties, np.array([corner_slope(penalties)]))
            here = self.loss.quadratic(self.terms.coefficients(self.weights))
            move = self.terms.coefficients(target - self.weights)
            # As a share of the loss, twice the fall that the curvature accounts for.
            change = abs(float(move @ here.hessian.matrix @ move))
            change /= self._total(penalties, self.weights) or 1.0
            self.weights = target if change < 1e-10 else self._towards(penalties, target)
            if change < 1e-19 or last / 4 < change < 1e-12:
                return self.weights
            last = change
        raise Unsettled

    def _minima(self, penalties: Strengths, strengths: Floats) -> Values:
        """Of the local quadratic, with each of these in place of the lasso's λ."""
        here = self.loss.quadratic(self.terms.coefficients(self.weights))
        derivatives = self._smooth_derivatives(penalties)
        hessian = here.hessian.matrix
        if not (np.isfinite(hessian).all() and np.isfinite(derivatives).all()):
            raise Unsettled
        return self.terms.minima(hessian, here.gradient, self.weights, strengths, derivatives)

    def _smooth_derivatives(self, penalties: Strengths) -> tuple[Floats, Floats]:
        w = self.terms.penalised(self.weights)
        slopes, curvatures = np.zeros((2, len(w)))
        for each, strength in smooth_part(penalties).items():
            slopes += strength * each.derivative(w)
            curvatures += strength * each.curvature(w)
        return slopes, curvatures

    def _total(self, penalties: Strengths, weights: Values) -> float:
        w = self.terms.penalised(weights)[: self.terms.basis.terms]
        loss = self.loss.quadratic(self.terms.coefficients(weights)).loss
        return loss + float(total_penalty(penalties, w))

    def _towards(self, penalties: Strengths, target: Values) -> Values:
        """Halve the step until it does not raise the loss."""
        limit = self._total(penalties, self.weights) * (1 + 1e-12)
        for _ in range(_MOST_HALVINGS):
            if self._total(penalties, target) <= limit:
                return target
            target = (self.weights + target) / 2
        raise Unsettled

    def optimum(self, setup: FitSetup) -> Optimum:
        design, terms = setup.design, self.terms
        with localcontext(exact.PRECISION):
            coefficients = terms.coefficients(self.weights)
            uncentred = terms.uncentred(self.weights, self.origin)
            loss = self._total(setup.penalties, self.weights)
        slopes = self.loss.quadratic(coefficients).gradient @ terms.to_basis.astype(np.float64)
        slopes = slopes / terms.sizes + self._smooth_derivatives(setup.penalties)[0]
        balance = np.clip(np.nan_to_num(-slopes / corner_slope(setup.penalties)), -1, 1)
        subgradient = np.where(uncentred, np.sign(uncentred), balance)[: design.basis.terms]
        coefficients[-1] += self.origin
        parameters = np.ldexp(uncentred, -design.basis.term_powers)
        check_range(design, uncentred, parameters)
        best = Predictor(setup.model, parameters, design.basis, coefficients)
        smooth, hessian = setup.conditioned.smooth, None
        if not smooth.is_quadratic:
            hessian = smooth.quadratic(smooth.coordinates(best)).hessian
        return Optimum(best, loss, loss**0.5, hessian, subgradient, _tie(setup, best, subgradient))


def lasso_optimum(setup: FitSetup) -> Optimum | None:
    """None where rounding hides it."""
    search = ProximalNewton(setup)
    try:
        search.minimise(setup.penalties)
    except Unsettled:
        return None
    return search.optimum(setup)


def _tie(setup: FitSetup, best: Predictor, subgradient: Floats) -> tuple[int, ...]:
    """A term at 0 that could take the place of others at no cost, and then those others."""
    design = setup.design
    if design.ridge or not design.factor.redundant:
        return ()
    columns, used = (
        design.factor.root @ design.centred_terms()[0],
        np.flatnonzero(best.coefficients),
    )
    columns /= np.maximum(column_norms(columns), 1e-300)
    for term in np.flatnonzero((np.abs(subgradient) > 1 - 1e-8) & (best.coefficients == 0)):
        shares = np.linalg.lstsq(columns[:, used], columns[:, term])[0]
        missed = np.linalg.norm(columns[:, used] @ shares - columns[:, term])
        if shares.any() and missed < 1e-9:
            return (int(term), *used[np.abs(shares) > 1e-6].tolist())
    return ()
