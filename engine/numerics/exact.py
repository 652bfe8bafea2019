"""Arithmetic beyond float64, for the few sums in which rounding would cost digits.

Arrays with a value for each row are pairs (high, low) of float64, which carry about 32 digits.
The short vectors with a value for each term are arrays of `Decimal`.
"""

import math
from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.numerics.basis import Basis, spans
from engine.numerics.design import DesignMatrix
from engine.numerics.monomials import products
from engine.progress import checkpoint
from engine.types import Floats

Decimals = NDArray[Any]
Pair = tuple[Floats, Floats]

PRECISION = Context(prec=80, traps=[])


def decimals(values: Floats) -> Decimals:
    exactly = [Decimal(value) for value in values.ravel().tolist()]
    return np.array(exactly, dtype=object).reshape(values.shape)


def _pair(values: Decimals) -> Pair:
    high = values.astype(np.float64)
    return high, (values - decimals(high)).astype(np.float64)


def _add(a: Floats, b: Floats) -> Pair:
    """Knuth's sum: the rounded result and what rounding dropped."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _halves(a: Floats) -> Pair:
    spread = a * (2.0**27 + 1)
    top = spread - (spread - a)
    return top, a - top


def _multiply(a: Pair, b: Pair) -> Pair:
    """Dekker's product: halves of 26 bits multiply without rounding."""
    product = a[0] * b[0]
    (a_top, a_rest), (b_top, b_rest) = _halves(a[0]), _halves(b[0])
    dropped = ((a_top * b_top - product) + a_top * b_rest + a_rest * b_top) + a_rest * b_rest
    return product, dropped + (a[0] * b[1] + a[1] * b[0])


def _sum(values: Pair, axis: int) -> Pair:
    """Round every value to one coarse grid, on which they add exactly, and add the rest apart."""
    high, low = values
    grid = np.abs(high).max(axis=axis, keepdims=True) * (4.0 * high.shape[axis])
    coarse = (high + grid) - grid
    return _add(coarse.sum(axis=axis), ((high - coarse) + low).sum(axis=axis))


def _block(design: DesignMatrix, span: slice) -> Pair:
    """A block of the design, with what rounding dropped from it."""
    basis = design.basis
    high, low = np.zeros((2, basis.terms + 2, span.stop - span.start))
    linear = slice(basis.features)
    high[linear] = design.X[span].T * basis.shrink
    top, rest = _add(high[linear], -basis.offset)
    if basis.fully_moved:
        high[linear], low[linear] = top, rest
    for level, lower, feature in products(basis.features, basis.degree):
        high[level], low[level] = _multiply(
            (high[lower], low[lower]), (top[feature], rest[feature])
        )
    if basis.anchored:
        anchor, terms = (high[basis.anchor].copy(), low[basis.anchor].copy()), slice(basis.terms)
        high[basis.anchor], low[basis.anchor] = 1.0, 0.0
        taken = _multiply(_pair(-basis.shares(Decimal)[:, None]), anchor)
        total, dropped = _add(high[terms], taken[0])
        high[terms], low[terms] = _add(total, low[terms] + dropped + taken[1])
    high[-2] = 1.0
    high[-1] = design.y[span] * 2.0**-design.y_power
    return high, low


def residual_sums(design: DesignMatrix, weights: Decimals) -> tuple[Decimals, float]:
    """Xᵀr and rᵀr for r = y − Xθ, with y in the design's scale but not shifted."""
    size, width = design.size, design.basis.terms + 2
    top, rest = np.zeros((2, width, 1))
    top[:size, 0], rest[:size, 0] = _pair(-weights)
    top[-1] = 1.0
    moments, squares = np.full(size, Decimal(0)), 0.0
    for span in spans(design.rows, 8 * width):
        checkpoint()
        high, low = _block(design, span)
        residual = _sum(_multiply((high, low), (top, rest)), axis=0)
        counts = None if design.counts is None else design.counts[span]
        repeated = residual if counts is None else _multiply(residual, (counts, 0 * counts))
        sums = _sum(_multiply((high[:size], low[:size]), repeated), axis=1)
        moments += decimals(sums[0]) + decimals(sums[1])
        squares += float(residual[0] @ repeated[0])
    return moments, squares


def cancelled_digits(basis: Basis) -> int:
    """Uncentring cancels about degree × log₁₀(centre) digits, on the way out and again back."""
    return math.ceil(2 * basis.degree * math.log10(2 + max(map(abs, basis.centres), default=0.0)))


def recentred(basis: Basis, coefficients: Floats, centres: tuple[float, ...]) -> Floats:
    """From coefficients in the basis, those of the terms of x − `centres` and of a constant."""
    about = Basis(basis.degree, True, (0,) * basis.features, centres)
    with localcontext(Context(prec=40 + cancelled_digits(about) + cancelled_digits(basis))):
        units = np.array([Decimal(2) ** power for power in basis.term_powers.tolist()])
        raw = basis.uncentred(decimals(coefficients), Decimal) / units
        constant = np.array([Decimal(0)] * (not basis.intercept), dtype=object)
        return about.centred(np.concatenate([raw, constant]), Decimal).astype(np.float64)
