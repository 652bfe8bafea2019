"""A weight for each term, as the lasso needs, with the basis to evaluate them in."""

from decimal import Decimal
from typing import Any

import numpy as np

from engine.numerics import exact
from engine.numerics.active_set import Values, active_set_path, is_well_conditioned
from engine.numerics.basis import Basis
from engine.types import Floats

_CLEAR = 1e-13  # of the terms that add up to a slope


class TermWeights:
    """The weights of the terms of x / 2ᵏ, and last the intercept of the basis.

    They are floats or, where the terms are so alike that their weights cancel, decimals.
    """

    def __init__(self, basis: Basis, scales: Floats, in_decimals: bool = False) -> None:
        """`scales` are the design's `penalty_scales`."""
        self.basis, self.scales, self.in_decimals = basis, scales, in_decimals
        self._number: Any = Decimal if in_decimals else float
        identity = self.array(np.eye(basis.size))
        self.to_basis = basis.centred(identity, self._number)
        self._constants = self.to_basis[-1, :-1].copy()  # each term's part in the intercept
        self.to_basis[basis.terms :] = identity[basis.terms :]
        # The penalised weight for a weight of 1 here. The cap keeps its square finite.
        self.sizes = np.zeros(basis.size)
        self.sizes[: basis.terms] = np.ldexp(scales, -basis.term_powers[: basis.terms])
        self.sizes = np.minimum(self.sizes, 1e140)

    def array(self, values: Floats) -> Values:
        return exact.decimals(values) if self.in_decimals else values

    def with_ridge(self, hessian: Floats, ridge: float) -> tuple[Values, Values]:
        """`unit_diagonal` of a Hessian in the basis plus ridge's, by these weights, in floats."""
        to_basis = self.to_basis.astype(np.float64)
        return unit_diagonal(to_basis.T @ hessian @ to_basis + np.diag(2 * ridge * self.sizes**2))

    @property
    def may_cancel(self) -> bool:
        """Whether these are floats, for terms that are more alike than those of the basis."""
        return not self.in_decimals and (self.basis.degree > 1 or self.basis.anchored)

    def are_clear(self, weights: Floats, hessian: Floats, ridge: float, lasso: float) -> bool:
        """Whether in floats the lasso's slope at these weights stands out from rounding."""
        H, norms = self.with_ridge(hessian, ridge)
        least = lasso * (self.sizes / norms)[: self.basis.terms].min()
        return bool(least > _CLEAR * (np.abs(weights) @ norms).max()) or is_well_conditioned(H)

    def minima(
        self,
        hessian: Floats,
        gradient: Floats,
        at: Values,
        strengths: Floats,
        penalty: tuple[Floats, Floats],
    ) -> Values:
        """The lowest point of a quadratic plus the lasso, for each λ from the largest down.

        The loss has this gradient and Hessian, in the basis, at the weights `at`. `penalty` has
        a smooth penalty's two derivatives there, by each penalised weight.
        """
        slopes, curvatures = self.array(penalty[0] * self.sizes), penalty[1] * self.sizes**2
        H = self.to_basis.T @ self.array(hessian) @ self.to_basis + np.diag(self.array(curvatures))
        b = H @ at - self.array(gradient) @ self.to_basis - slopes
        return self.lowest(H, b, at, strengths)

    def lowest(
        self, H: Values, b: Values, start: Values, strengths: Floats, is_definite: bool = False
    ) -> Values:
        """The minimum of ½ wᵀHw − bᵀw plus the lasso, for each λ from the largest down."""
        H, norms = unit_diagonal(H)
        is_definite = is_definite or is_well_conditioned(H.astype(np.float64))
        sizes, start = self.array(self.sizes) / norms, start * norms
        found = active_set_path(H, b / norms, sizes, self.array(strengths), start, is_definite)
        return found / norms

    def penalised(self, weights: Values) -> Floats:
        return np.asarray(weights.astype(np.float64) * self.sizes)

    def coefficients(self, weights: Values) -> Floats:
        """The basis coefficients, for one vector of weights or for one in each row."""
        return np.asarray((weights @ self.to_basis.T).astype(np.float64))

    def uncentred(self, weights: Values, origin: float) -> Floats:
        """As `Basis.uncentred`, with every 0 kept. `origin` is added to the intercept."""
        basis, found = self.basis, weights.astype(np.float64)
        if basis.intercept:
            moved = weights[..., -1] - weights[..., :-1] @ self._constants + self._number(origin)
            found[..., -1] = moved
        return found + 0.0  # which turns −0 into 0


def unit_diagonal(H: Values) -> tuple[Values, Values]:
    diagonal = H.diagonal().astype(np.float64)
    norms = np.sqrt(np.where(diagonal > 0, diagonal, 1.0))
    scales = exact.decimals(norms) if H.dtype == object else norms
    return H / scales / scales[:, None], scales
