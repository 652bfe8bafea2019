"""The well-conditioned basis in which every fit is computed and evaluated.

Each feature is divided by a power of two, which is exact, and moved to a value from the middle of
the data before its powers are taken: u = x / 2ᵏ − centre. The coefficients of these terms are the
*basis coefficients*; those in the data's own units are *parameters*. The intercept is last in both.

A model without an intercept must stay zero at the origin, so there the first factor of each term
is not moved: its terms are x, x·u, x·u² and so on. With several features far from zero, those
terms are almost copies of each other, so the basis is *anchored* instead. It takes the terms of u
and the constant, and subtracts from each the share of one term, the anchor, that makes it zero at
the origin. The anchor is the top power of one feature, and the constant takes its place in the
order.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.numerics.monomials import monomials, products, shift_schedule, term_count
from engine.progress import checkpoint
from engine.types import Floats

_BLOCK_ROWS = 10_000  # past this, BLAS wakes its threads for a dot product and takes longer
_BLOCK_CELLS = 65_536


def spans(rows: int, width: int) -> Iterator[slice]:
    """Blocks of rows that fit the processor's cache, with `width` numbers in each row."""
    length = max(256, min(_BLOCK_ROWS, _BLOCK_CELLS // max(width, 1)))
    for start in range(0, rows, length):
        checkpoint()
        yield slice(start, min(start + length, rows))


@dataclass(frozen=True, eq=False)
class Basis:
    degree: int
    intercept: bool
    powers: tuple[int, ...]  # k for each feature
    centres: tuple[float, ...]
    anchor_feature: int | None = None
    features: int = field(init=False)
    terms: int = field(init=False)
    size: int = field(init=False)  # the terms and the intercept
    shrink: Floats = field(init=False)  # 2⁻ᵏ, as a column
    offset: Floats = field(init=False)  # the centres, as a column

    def __post_init__(self) -> None:
        features = len(self.powers)
        terms = term_count(features, self.degree)
        shrink, offset = np.array([[2.0**-power for power in self.powers], self.centres])[..., None]
        size = terms + self.intercept
        vars(self).update(features=features, terms=terms, size=size, shrink=shrink, offset=offset)

    def fill(self, X: Floats, out: Floats) -> None:
        """Write the terms of these rows into the first rows of `out`, one term to a row."""
        linear = out[: self.features]
        np.multiply(X.T, self.shrink, out=linear, order="C")
        if self.fully_moved or self.degree > 1:
            moved = np.subtract(linear, self.offset, out=linear if self.fully_moved else None)
            for run, lower, feature in products(self.features, self.degree):
                np.multiply(out[lower], moved[feature], out=out[run])
        if self.anchored:
            anchor = out[self.anchor].copy()
            out[self.anchor] = 1.0
            out[: self.terms] -= np.outer(self.shares(), anchor)

    def expand(self, X: Floats) -> Floats:
        """The transposed design matrix of these rows: shape (size, rows)."""
        out = np.empty((self.size, len(X)))
        self.fill(X, out)
        out[self.terms :] = 1.0
        return out

    @cached_property
    def term_powers(self) -> NDArray[np.intc]:
        """The power of two by which each term has been divided."""
        higher = monomials(self.features, self.degree)[self.features :]
        totals = [sum(self.powers[feature] for feature in factors) for factors in higher]
        return np.array([*self.powers, *totals] + [0] * self.intercept, dtype=np.intc)

    @property
    def anchored(self) -> bool:
        return self.anchor_feature is not None

    @property
    def fully_moved(self) -> bool:
        return self.intercept or self.anchored

    @cached_property
    def anchor(self) -> int:
        return monomials(self.features, self.degree).index((self.anchor_feature,) * self.degree)

    def shares(self, number: Callable[[float], Any] = float) -> NDArray[Any]:
        """Each term's value at the origin over the anchor's, as floats or decimals."""
        origin = [number(-centre) for centre in self.centres]
        terms = list(monomials(self.features, self.degree))
        far, terms[self.anchor] = origin[terms[self.anchor][0]], ()
        return np.array(
            [
                math.prod(origin[at] / far for at in term) * far ** (len(term) - self.degree)
                for term in terms
            ]
        )

    @property
    def schedule(self) -> tuple[tuple[int, int, int], ...]:
        """In an anchored basis it counts the constant as one more term, after the rest."""
        return shift_schedule(self.features, self.degree, self.fully_moved)

    def _moved(self, coefficients: NDArray[Any], by: list[Any]) -> NDArray[Any]:
        """The coefficients of p(u + by), given those of p(u)."""
        result = coefficients.copy()
        for lower, term, feature in self.schedule:
            result[lower] += by[feature] * result[term]
        return result

    def uncentred(self, values: NDArray[Any], number: Callable[[float], Any] = float) -> Floats:
        """Coefficients of the terms of x / 2ᵏ, which cannot overflow as parameters can.

        `values` are basis coefficients along axis 0, of the type `number`: floats or decimals.
        """
        if self.anchored:
            values = np.concatenate([values, values[[self.anchor]]])
            values[self.anchor] = -self.shares(number) @ values[:-1]
        return self._moved(values, [number(-centre) for centre in self.centres])[: self.size]

    def centred(self, coefficients: NDArray[Any], number: Callable[[float], Any] = float) -> Floats:
        if self.anchored:
            coefficients = np.concatenate([coefficients, np.zeros_like(coefficients[:1])])
        values = self._moved(coefficients, [number(centre) for centre in self.centres])
        if self.anchored:
            values[self.anchor] = values[-1]
        return values[: self.size]

    def parameters(self, values: Floats) -> Floats:
        """Convert a vector of basis coefficients, or each column of a matrix."""
        return np.ldexp(self.uncentred(values).T, -self.term_powers).T

    def from_parameters(self, parameters: Floats) -> Floats:
        return self.centred(np.ldexp(parameters.T, self.term_powers).T)
