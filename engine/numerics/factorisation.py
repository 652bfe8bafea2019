"""Factor XᵀX as RᵀR, by the quickest way that is safe, and find the columns that add nothing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from engine.progress import checkpoint
from engine.types import Floats

EPSILON = float(np.finfo(np.float64).eps)

# Forming XᵀX squares the condition number. Up to this, the square still leaves eight digits.
_SAFE_CONDITION = 1e7
# What rounding in the factorisation can leave of a column that depends on the others.
_ARITHMETIC_NOISE = 64 * EPSILON

quiet = np.errstate(all="ignore")  # far-out parameters give infinities, which callers test for


@dataclass(frozen=True, eq=False, slots=True)
class Factor:
    root: Floats  # R, of shape (rank, columns)
    inverse: Floats  # R⁻¹, of shape (columns, rank), with zeros in the rows of redundant columns
    error: float  # the relative error to expect from `solve`
    # Each redundant column, with the combination of columns that shows it by adding up to zero.
    redundant: dict[int, Floats]
    ill_conditioned: bool = (
        False  # whether the columns were too alike for XᵀX itself to be factored
    )

    @property
    def rank(self) -> int:
        return len(self.root)

    def solve(self, right: Floats) -> Floats:
        """A solution of XᵀX θ = right."""
        solution: Floats = self.inverse.dot(right.dot(self.inverse))
        return solution


@dataclass(frozen=True, eq=False)
class Gram:
    """A matrix AᵀA, such as a Hessian, with a way back to A in case it is ill-conditioned."""

    matrix: Floats
    blocks: Callable[[], Iterable[Floats]]  # of the rows of A, each transposed

    @cached_property
    def factor(self) -> Factor:
        size = len(self.matrix)
        return gram_factor(self.matrix) or rank_factor(
            blocked_qr(self.blocks(), size), np.zeros(size), intercept=False
        )

    def plus(self, rows: Floats) -> "Gram":
        """With these rows added to A."""
        return Gram(self.matrix + rows.T @ rows, lambda: chain(self.blocks(), [rows.T]))


def solve(matrix: Floats | Gram, right: Floats) -> Floats:
    """The θ for which matrix @ θ = right. The matrix is symmetric, and no inverse is formed."""
    if isinstance(matrix, Gram):
        return matrix.factor.solve(right)
    # Pivoting works best on an even diagonal.
    norms = np.sqrt(matrix.diagonal())
    return np.asarray(np.linalg.solve(matrix / (norms * norms[:, None]), right / norms) / norms)


def column_norms(matrix: Floats) -> Floats:
    """Free of the overflow and underflow that squaring would bring."""
    norms: Floats = np.hypot.reduce(matrix, axis=0, initial=0.0)
    return norms


def projection(columns: Floats, vector: Floats) -> Floats:
    """The combination of these columns that is nearest to the vector."""
    unit = columns / column_norms(columns)
    if not (np.isfinite(unit).all() and np.isfinite(vector).all()):
        return np.zeros(len(vector))  # LAPACK can loop for ever on such input
    nearest: Floats = unit @ np.linalg.lstsq(unit, vector)[0]
    return nearest


def gram_factor(gram: Floats, noise: Floats | None = None) -> Factor | None:
    """Factor XᵀX itself, or return None if that would be unsafe."""
    norms = np.sqrt(gram.diagonal())
    sizes = norms.tolist()
    if not (sizes and min(sizes) > 1e-140 and sum(sizes) < 1e140):
        return None
    column = norms[:, None]
    values, vectors = np.linalg.eigh(gram / (norms * column))
    least, most = float(values[0]), float(values[-1])
    if not least * _SAFE_CONDITION > most:
        return None
    if noise is not None and least < (2 * sum((noise / norms).tolist())) ** 2:
        return None
    scales = np.sqrt(values) * column
    return Factor((vectors * scales).T, vectors / scales, EPSILON * most / least, {})


def blocked_qr(blocks: Iterable[Floats], columns: int) -> Floats:
    """R of a QR factorisation, from blocks of rows that are each given transposed."""
    upper = np.zeros((0, columns))
    for block in blocks:
        upper = np.asarray(np.linalg.qr(np.concatenate([upper.T, block], axis=1).T, mode="r"))
    return upper


def rank_factor(upper: Floats, noise: Floats, intercept: bool) -> Factor:
    """Take the columns in turn, the intercept first, and keep those that add something.

    A column adds nothing if what the earlier ones leave of it could be rounding. `noise` is the
    length of the rounding error that each column already has from being stored in float64: it is
    why kelvin and Celsius count as one column.
    """
    size = upper.shape[1]
    norms = column_norms(upper)
    norms[norms == 0] = 1.0
    unit, rounding = upper / norms, noise / norms + _ARITHMETIC_NOISE
    axes, inverse = np.zeros((size, len(upper))), np.zeros((size, size))
    redundant: dict[int, Floats] = {}
    rank = 0
    for column in np.roll(np.arange(size), int(intercept)).tolist():
        if column % 32 == 0:
            checkpoint()
        known, rest = axes[:rank], unit[:, column]
        combination = np.zeros(size)
        combination[column] = 1.0
        for _ in range(2):  # Gram–Schmidt needs a second pass to stay orthogonal
            shares = known @ rest
            rest = rest - shares @ known
            combination -= shares @ inverse[:rank]
        length = float(np.sqrt(rest @ rest))
        tolerance = float(np.abs(combination) @ rounding)
        if length > tolerance:
            axes[rank], inverse[rank] = rest / length, combination / length
            rank += 1
        else:
            combination[np.abs(combination) < min(1e-9, 1e3 * tolerance)] = 0.0
            redundant[column] = combination / norms
    error = EPSILON * float(np.sum(inverse**2)) ** 0.5 * size
    return Factor(axes[:rank] @ upper, (inverse[:rank] / norms).T, error, redundant, True)
