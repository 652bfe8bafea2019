"""Coordinates in which both the data and the penalty λ‖w‖² are well-conditioned.

The basis suits the data and the parameters suit the penalty, and for a polynomial far from zero
neither suits both. Eliminating the raw design matrix with full pivoting gives X = L D U, where L
and U are well-conditioned and all the bad scaling is in the diagonal D. In the coordinates Uw the
data see L D and the penalty sees U⁻¹, so scaling each coordinate puts everything right.
"""

from collections.abc import Callable
from decimal import Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import out_of_range
from engine.numerics import exact
from engine.numerics.coordinates import Coordinates, basis_coordinates
from engine.numerics.design import DesignMatrix
from engine.numerics.exact import cancelled_digits
from engine.progress import checkpoint
from engine.types import Floats

FEW_TERMS = 70  # up to this many, elimination in decimals is quick
_SIMPLE = 4096  # a simple share is a whole number of these parts of a power of two


def _raw_root(
    data: DesignMatrix, root: Floats, array: Callable[[Floats], NDArray[Any]]
) -> NDArray[Any]:
    """Turn columns for the basis into those for the terms of x / 2ᵏ, as floats or decimals."""
    basis = data.basis
    raw, centres = array(root), array(np.array(basis.centres))
    # A redundant column is rebuilt from the others, or its rounding would pass for information.
    for column, combination in data.factor.redundant.items():
        checkpoint()
        others = [term for term in np.flatnonzero(combination) if term != column]
        raw[:, column] = raw[:, others] @ array(
            _snapped(-combination[others] / combination[column])
        )
    if basis.anchored:
        raw = np.column_stack([raw, raw[:, basis.anchor]])
        raw[:, basis.anchor] *= 0
    for lower, term, feature in reversed(basis.schedule):
        checkpoint()
        raw[:, term] += centres[feature] * raw[:, lower]
    return raw[:, : data.size]


def simply_redundant(data: DesignMatrix) -> bool:
    """Whether every redundant term is made of the others in shares that are known exactly."""
    shares = [each / each[column] for column, each in data.factor.redundant.items()]
    return not (np.frexp(_snapped(np.array(shares)))[0] * _SIMPLE % 1).any()


def _snapped(shares: Floats) -> Floats:
    """Take the rounding off simple shares, so that a copy of a column is exactly a copy."""
    fractions, powers = np.frexp(shares)
    simple = np.ldexp(np.round(fractions * _SIMPLE) / _SIMPLE, powers)
    return np.where(np.abs(shares - simple) <= 1e-11 * np.abs(shares), simple, shares)


def ridge_coordinates(data: DesignMatrix) -> Coordinates:
    basis, size, terms = data.basis, data.size, data.basis.terms
    easy = basis.degree == 1 and not data.factor.redundant and data.factor.error < 1e-12
    if easy and not basis.anchored and min(basis.powers, default=0) > -100 and data.ridge < 1e100:
        return basis_coordinates(data)  # the penalty is diagonal here, and cannot overflow
    with localcontext(exact.PRECISION) as context:
        context.prec = 26 + cancelled_digits(basis)
        if data.factor.redundant:  # what is left of a huge copy must stay below the smallest term
            context.prec += 20 + int(np.ptp(basis.term_powers)) // 3
        # Many features are too slow in decimals, and at degree 1 they cancel little.
        fine = basis.degree > 1 or size <= FEW_TERMS
        number, array = (Decimal, exact.decimals) if fine else (float, np.array)
        units = np.array([number(2) ** power for power in basis.term_powers.tolist()])
        penalised = array(np.append(data.penalty_scales, 1.0)[:size])
        units = units / penalised
        raw = _raw_root(data, data.factor.root, array) * (units / number(data.n**0.5))
        upper, inverse, pivots = _eliminated(raw, array(np.eye(size)), data)
        floor, one = number(float(data.ridge) ** 0.5), number(1)
        scales = np.array([max(pivot, floor) or one for pivot in pivots[:terms]] + [one])[:size]
        parameters = inverse / scales
        to_basis = np.empty((size, size))
        for first in range(0, size, 8):
            checkpoint()
            some = slice(first, first + 8)
            to_basis[:, some] = basis.centred(parameters[:, some] * units[:, None], number)
        from_parameters = (upper * scales[:, None] * penalised).astype(np.float64)
        to_parameters = (parameters / penalised[:, None]).astype(np.float64)
    from_basis = np.zeros((size, size))
    if basis.intercept:  # this coordinate is the mean score, which the basis gives accurately
        from_parameters[-1], from_basis[-1] = 0.0, data.gram[:size, -2] / data.n
    if not np.isfinite(to_basis).all():
        raise out_of_range("The terms")
    seen = np.array([bool(pivot) for pivot in pivots])
    return Coordinates(to_basis, to_parameters, from_basis, from_parameters, seen)


def _eliminated(
    matrix: NDArray[Any], identity: NDArray[Any], data: DesignMatrix
) -> tuple[NDArray[Any], NDArray[Any], list[Any]]:
    """U, U⁻¹ and the size of each column's pivot, which is 0 where the data leave it nothing."""
    upper, inverse = identity.copy(), identity.copy()
    pivots = [0 * identity[0, 0]] * data.size
    columns = list(range(data.size))
    while len(matrix):
        checkpoint()
        # The intercept goes first, so that it can absorb the rest without being penalised.
        # The factor's rows are then projected, not eliminated, which centres the other columns.
        if data.basis.intercept and len(columns) == data.size:
            ones = matrix[:, -1]
            row, at, shares = int(np.abs(ones).argmax()), -1, ones @ matrix / (ones @ ones)
        else:
            row, at = divmod(int(np.abs(matrix).argmax()), len(columns))
            if not matrix[row, at]:
                break
            shares = matrix[row] / matrix[row, at]
        column = columns[at]
        pivots[column], upper[column, columns] = abs(matrix[row, at]), shares
        del columns[at]
        shares = np.delete(shares, at)
        used = np.flatnonzero(inverse[:, column])
        inverse[used[:, None], columns] -= np.outer(inverse[used, column], shares)
        checkpoint()
        rest = np.delete(matrix, row, axis=0)
        matrix = np.delete(rest, at, axis=1) - np.outer(rest[:, at], shares)
    return upper, inverse, pivots
