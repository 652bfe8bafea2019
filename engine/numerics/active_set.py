"""The active-set method, which minimises a quadratic plus the lasso exactly.

    ½ wᵀHw − bᵀw + λ Σ sizesⱼ·|wⱼ|

If it is known which weights are not 0, and their signs, the minimum solves linear equations.
The method solves them for a guess. It drops a weight that would change sign, or adds one along
which the quadratic slopes by more than the lasso does. Each change lowers the loss, so it ends.

The arrays hold floats or decimals.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.progress import checkpoint
from engine.types import Floats

Values = NDArray[Any]

_TIE = 1e-10  # a slope that passes the lasso's by a smaller share than this is equal to it


class Unsettled(ArithmeticError):
    """Rounding kept the method from ending."""


def active_set_path(
    H: Values, b: Values, sizes: Values, strengths: Values, start: Values, is_definite: bool
) -> Values:
    """The minimum for each λ in `strengths`, the largest first. H has a diagonal of 1, or 0.

    The columns of the weights that are not 0 in `start` must be independent. If `is_definite`
    all the columns are, and many weights can be added at once.
    """
    w, found, done = start.copy(), np.zeros((len(strengths), len(b)), dtype=b.dtype), 0
    signs, free = np.sign(w), (strengths[0] * sizes == 0) & (H.diagonal() > 0)
    signs[free] = 0
    limits = np.outer(strengths, sizes).astype(np.float64) * (1 + _TIE)
    if b.dtype != object:
        limits += 1e-15 * np.abs(b).max()
    for _ in range(100 + 50 * len(b) + 2 * len(strengths)):
        checkpoint()
        # While the signs hold, the weights are a straight line in λ.
        active = ((signs != 0) | free).nonzero()[0]
        rows, pull = H[active], sizes[active] * signs[active]
        right = np.array([b[active] - strengths[done] * pull, pull])
        here, change = _solve(rows[:, active], right.T).T
        ws = here + (strengths[done] - strengths[done:, None]) * change
        excess = np.abs((b - ws @ rows).astype(np.float64)) - limits[done:]
        excess[:, active] = 0.0
        crossed = ws * signs[active] < 0
        wrong = crossed.any(axis=1) | (excess.max(axis=1) > 0)
        right_count = int(wrong.argmax()) if wrong.any() else len(wrong)
        found[done : done + right_count, active] = ws[:right_count]
        done += right_count
        if done == len(strengths):
            return found
        if right_count:
            w[active] = ws[right_count - 1]
        target, crossing = ws[right_count], crossed[right_count]
        if crossing.any():  # go as far as the first weight to reach 0
            old, leaving = w[active], active[crossing]
            shares = old[crossing] / (old - target)[crossing]
            w[active] = old + shares.min() * (target - old)
            leaving = leaving[shares == shares.min()]
            w[leaving] = signs[leaving] = 0
            continue
        w[active], excess = target, excess[right_count]
        slopes = b - target @ rows
        if is_definite:
            signs[excess > 0] = np.sign(slopes[excess > 0])
        elif not _add(H, w, signs, active, j := int(excess.argmax()), slopes[j], excess[j]):
            limits[done, j] = np.inf
    raise Unsettled


def _add(
    H: Values, w: Values, signs: Values, active: Values, j: int, slope: Any, excess: float
) -> bool:
    """Make weight j active. False if only rounding made it seem worth adding.

    Its column may be a combination of the active ones, and then it must replace one of them.
    """
    sign = 1 if slope > 0 else -1
    shares = _solve(H[active][:, active], H[active, j, None])[:, 0]
    curvature, move = float(H[j, j] - H[j, active] @ shares), -sign * shares
    rounding = 0.0 if H.dtype == object else 1e-15 * (1 + np.abs(shares).sum()) ** 2
    shrinking = (move * signs[active] < 0) & (np.abs(move) > 1e-9)
    if shrinking.any():
        lengths = -w[active][shrinking] / move[shrinking]
        if curvature <= rounding or float(lengths.min()) * curvature < excess:
            w[active] += lengths.min() * move
            leaving = active[shrinking][lengths.argmin()]
            w[j], signs[j], w[leaving], signs[leaving] = lengths.min() * sign, sign, 0, 0
            return True
    if curvature > rounding:
        signs[j] = sign
    return bool(curvature > rounding)


def _solve(matrix: Values, right: Values) -> Values:
    if matrix.dtype != object:
        try:
            return np.linalg.solve(matrix, right)
        except np.linalg.LinAlgError:
            raise Unsettled from None
    table = np.concatenate([matrix, right], axis=1)
    for at in range(len(matrix)):  # Gauss–Jordan elimination
        if not table[at, at]:
            raise Unsettled
        row = table[at, at:] / table[at, at]
        table[:, at:] -= np.outer(table[:, at], row)
        table[at, at:] = row
    return table[:, len(matrix) :]


def is_well_conditioned(H: Floats) -> bool:
    """Whether solving with H, which has a diagonal of 1, leaves about eight digits."""
    if not np.isfinite(H).all():
        return False
    values = np.linalg.eigvalsh(H)
    return bool(values[0] * 1e8 > values[-1])
