"""The checks on points that every comparison makes."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import feature_rows, require_finite, targets
from engine.errors import InputError
from engine.types import Floats


def checked_points(X: ArrayLike, y: ArrayLike, classes: bool) -> tuple[Floats, Floats]:
    """Finite X of shape (n, d) and finite y, which for `classes` is 0 or 1."""
    rows = feature_rows(X)
    target = targets(y, len(rows), classes)
    if not rows.size:
        raise InputError(
            "There are no points to work from.", "Add some, with at least one feature."
        )
    require_finite(rows, "X")
    require_finite(target, "y")
    return rows, target


def require_both_classes(y: Floats, method: str) -> None:
    if np.count_nonzero(y) in (0, len(y)):
        raise InputError(f"{method} needs points of both classes.", "Add some of the other class.")
