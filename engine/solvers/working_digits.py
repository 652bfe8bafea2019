"""How many digits the numbers in a calculation need, if a student is to get its result."""

import math

import numpy as np

from engine.numerals import DIGITS
from engine.numerics.factorisation import quiet
from engine.types import Floats

MOST_SHOWN = 5  # rows or columns of a matrix, counting the dots
MOST_DIGITS = 15


def shown(count: int, most: int = MOST_SHOWN) -> list[int | None]:
    """Which of so many rows are written out; None stands for the dots."""
    return [*range(count)] if count <= most else [*range(most - 2), None, count - 1]


def _digits(loss_of_accuracy: float) -> int:
    if not loss_of_accuracy > 3:
        return DIGITS
    return min(MOST_DIGITS, DIGITS + round(math.log10(min(loss_of_accuracy, 1e20))))


@quiet
def digits_to_add(result: Floats, *parts: Floats | None) -> int:
    """How many digits the parts of a sum need, if it is to come out right where they cancel."""
    sizes = np.max([np.abs(part) for part in parts if part is not None], axis=0)
    ratios = np.where(result != 0, sizes / np.abs(result), 0.0)
    return _digits(float(ratios.max()))


@quiet
def digits_to_multiply(matrix: Floats, vector: Floats, product: Floats) -> int:
    return digits_to_add(product, np.abs(matrix) @ np.abs(vector))


@quiet
def digits_to_solve(matrix: Floats, solution: Floats) -> int:
    """How many digits a system of equations needs, if solving it is to give this solution."""
    if len(matrix) > MOST_SHOWN:  # nobody can check a system whose middle is left out
        return DIGITS
    scales = np.sqrt(np.abs(matrix.diagonal()))
    even, sizes = matrix / scales / scales[:, None], np.abs(solution) * scales
    if not (np.isfinite(even).all() and np.isfinite(sizes).all() and sizes.any()):
        return DIGITS
    drift = np.abs(np.linalg.pinv(even, hermitian=True)) @ np.abs(even) @ sizes
    return _digits(float((drift / np.maximum(sizes, 1e-3 * sizes.max())).max()))
