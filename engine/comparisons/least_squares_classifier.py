"""Least squares on labels of −1 and +1, whose sign is then the class."""

from numpy.typing import ArrayLike

from engine.comparisons.points import checked_points, require_both_classes
from engine.errors import InputError
from engine.fitting import solve
from engine.models.predictor import Predictor
from engine.result import Status
from engine.settings import Settings
from engine.types import Monitor


def least_squares_classifier(
    X: ArrayLike,
    y: ArrayLike,
    degree: int = 1,
    intercept: bool = True,
    monitor: Monitor | None = None,
) -> Predictor:
    """A linear predictor whose score is zero on the boundary. The score is not a log-odds."""
    rows, classes = checked_points(X, y, classes=True)
    require_both_classes(classes, "The least-squares classifier")
    fit = solve(
        rows, 2 * classes - 1, Settings(degree=degree, intercept=intercept), monitor=monitor
    )
    if fit.status is not Status.CONVERGED:
        raise InputError(
            "These points do not fix one least-squares boundary: many fit them equally well.",
            "Add points that spread out in every direction.",
        )
    return fit.at(0)
