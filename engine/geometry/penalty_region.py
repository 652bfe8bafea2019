"""The weights whose penalty is no more than the fit's: ridge's circle, or the lasso's diamond.

No point in this region has a lower loss than the fit, so a contour of the loss touches it there.
"""

import numpy as np

from engine.geometry.contours import Path
from engine.geometry.loss_slice import LossSlice
from engine.models.penalties import total_penalty
from engine.numerics.factorisation import quiet

_ANGLES = np.linspace(0, 2 * np.pi, 97)  # they include the four corners


@quiet
def penalty_outline(loss_slice: LossSlice) -> Path:
    """For a slice through two weights. It is one point if both are 0."""
    axes, penalties = list(loss_slice.axes), loss_slice.setup.penalties
    units = loss_slice.objective.W[axes, axes]
    w = loss_slice.centre[axes] * units
    angles = np.sort(np.append(_ANGLES, np.arctan2(w[1], w[0]) % (2 * np.pi)))
    rays = np.hypot(*w) * np.column_stack([np.cos(angles), np.sin(angles)]).round(15)
    level, lengths, step = total_penalty(penalties, w), np.ones(len(rays)), 0.5
    for _ in range(20):  # bisection
        inside = total_penalty(penalties, lengths[:, None] * rays) < level
        lengths += np.where(inside, step, -step)
        step /= 2
    x, y = (lengths[:, None] * rays / units).T
    return x, y
