"""Newton's method on many samples at once. Every array has one row for each sample.

It is for problems that are close to a known one, in coordinates where that one's Hessian is near
the identity. A sample that turns out to be hard is left for the careful solver.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from engine.models.model import Loss
from engine.numerics.factorisation import quiet
from engine.progress import checkpoint
from engine.types import Floats, Mask

_MOST_STEPS = 25
_SMALL_STEP = 1e-5  # the error that is left after it is about its square
_WORST_CONDITION = 1e6
_MOST_PRODUCTS = 4_000_000
_FIRST_SEPARATION_TEST = 4  # most samples have converged by this step


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray(np.einsum("...ij,...j->...i", matrices, vectors))


@dataclass(frozen=True, eq=False)
class Terms:
    """A design matrix that the samples share, or a stack with one for each."""

    Z: Floats

    @cached_property
    def _products(self) -> Floats | None:
        """Each row's zzᵀ. One matrix product then gives every sample's Hessian."""
        if self.Z.ndim > 2 or self.Z.size * self.Z.shape[1] > _MOST_PRODUCTS:
            return None
        return (self.Z[:, :, None] * self.Z[:, None, :]).reshape(len(self.Z), -1)

    def scores(self, theta: Floats) -> Floats:
        return theta @ self.Z.T if self.Z.ndim == 2 else _times(self.Z, theta)

    def sums(self, weights: Floats) -> Floats:
        """Zᵀw."""
        return weights @ self.Z if self.Z.ndim == 2 else (weights[:, None] @ self.Z)[:, 0]

    def grams(self, weights: Floats) -> Floats:
        """Zᵀ diag(w) Z."""
        if self._products is None:
            return np.asarray((self.Z.mT * weights[:, None]) @ self.Z)
        return (weights @ self._products).reshape(len(weights), self.Z.shape[1], -1)


@dataclass(frozen=True, eq=False)
class Batch:
    """The objectives of the samples. An array with only one row is shared by them all."""

    loss: type[Loss]
    terms: Terms
    offset: Floats  # the scores at θ = 0
    y: Floats
    shares: Floats  # of each row in its sample; they add up to 1
    # A quadratic penalty's gradient at θ = 0, and its Hessian.
    penalty: tuple[Floats, Floats] | None = None

    def only(self, which: Mask) -> Self:
        def some(values: Floats) -> Floats:
            return values[which] if len(values) == len(which) else values

        return replace(
            self,
            terms=self.terms if self.terms.Z.ndim == 2 else Terms(some(self.terms.Z)),
            offset=some(self.offset),
            y=some(self.y),
            shares=some(self.shares),
            penalty=self.penalty and (some(self.penalty[0]), some(self.penalty[1])),
        )

    def scores(self, theta: Floats) -> Floats:
        return self.offset + self.terms.scores(theta)

    def derivatives(self, theta: Floats, scores: Floats) -> tuple[Floats, Floats]:
        """Each sample's gradient and Hessian."""
        points = self.loss(scores, self.y)
        gradient = self.terms.sums(self.shares * points.derivative())
        hessian = self.terms.grams(self.shares * points.curvature())
        if self.penalty is None:
            return gradient, hessian
        slope, curvature = self.penalty
        return gradient + slope + _times(curvature, theta), hessian + curvature


class Solved(NamedTuple):
    theta: Floats  # NaN where the sample was given up
    separated: Mask  # where θ is no optimum, but a boundary that splits the classes


@quiet
def inverse_roots(matrices: Floats) -> Floats:
    """L⁻¹ for each Cholesky factorisation H = LLᵀ; NaN where H is too near to singular."""
    H = matrices.transpose(1, 2, 0).copy()  # with the samples last, each operation is long
    root = np.zeros(H.shape)
    for at in range(len(H)):
        known = root[:at, :at]
        row = np.einsum("ijk,jk->ik", known, H[at, :at])  # of L
        root[at, at] = 1 / np.sqrt(H[at, at] - np.einsum("ik,ik->k", row, row))
        root[at, :at] = np.einsum("ik,ijk->jk", row, known) * -root[at, at]
    condition = H.trace() * np.einsum("ijk,ijk->k", root, root) / len(H)
    root[..., ~(condition < _WORST_CONDITION)] = np.nan
    return root.transpose(2, 0, 1)


def inverses(matrices: Floats) -> Floats:
    """Of symmetric positive definite matrices; NaN where that is not accurate."""
    roots = inverse_roots(matrices)
    return roots.mT @ roots


def minimise(batch: Batch, count: int, start: Floats, may_separate: bool) -> Solved:
    """Take full Newton steps from `start`. Samples leave the batch as they end."""
    solved = Solved(np.full((count, len(start)), np.nan), np.zeros(count, dtype=np.bool_))
    left, theta = np.arange(count), start[None]
    for index in range(_MOST_STEPS):
        checkpoint()
        scores = batch.scores(theta)
        gradient, hessian = batch.derivatives(theta, scores)
        root = inverse_roots(hessian)
        step = _times(root.mT, _times(root, gradient))
        before, theta = theta, theta - step
        if batch.loss.is_quadratic:
            solved.theta[:] = theta
            break
        lengths = np.sqrt(np.vecdot(step, step))
        arrived, going = lengths < _SMALL_STEP, lengths >= _SMALL_STEP  # NaN is neither
        solved.theta[left[arrived]] = theta[arrived]
        if may_separate and index >= _FIRST_SEPARATION_TEST:
            split = ((batch.y * scores > _SMALL_STEP) | (batch.shares == 0)).all(axis=1)
            solved.separated[left[split]], solved.theta[left[split]] = True, before[split]
            going &= ~split
        if not going.any():
            break
        if not going.all():
            left, theta, batch = left[going], theta[going], batch.only(going)
    return solved
