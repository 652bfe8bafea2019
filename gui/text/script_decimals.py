"""The part of an exported script that lets ridge settle terms that floats cannot tell apart."""

import numpy as np

from engine import Fit
from engine.models.model import MODELS
from engine.models.penalties import penalties_of, smooth_part
from engine.solvers.solver import SOLVERS

IN_DECIMALS = "(design(decimals({})) @ change).astype(float)"
_MOST_DIGITS = 4  # Newton doubles them, and a float must have eight to spare

_SOURCE = """\
# The powers are so large beside the penalty that floats would lose it. So work in decimals, and
# change to orthogonal columns (Gram-Schmidt). to_units @ theta is in the data's units.
getcontext().prec = {digits}
decimals = np.frompyfunc(Decimal, 1, 1)
X = design(decimals(x))
penalty = decimals({factor:g} * STRENGTH * {weights})
{free}gram = X.T @ X / Decimal(n) + np.diag(penalty)
change = decimals(np.eye(len(names)))
for j in reversed(range(len(names))):
    change[:, j] /= (change[:, j] @ gram @ change[:, j]).sqrt()
    change[:, :j] -= np.outer(change[:, j], change[:, j] @ gram @ change[:, :j])
X, to_units = (X @ change).astype(float), change.astype(float)"""


def needs_decimals(fit: Fit) -> bool:
    settings = fit.settings
    is_exact = SOLVERS[settings.solver].is_exact
    if settings.degree == 1 or not is_exact or not smooth_part(penalties_of(settings)):
        return False
    return _digits_over_penalty(fit) > _MOST_DIGITS


def orthogonal_columns(fit: Fit) -> str:
    settings = fit.settings
    return _SOURCE.format(
        digits=40 + 2 * int(_digits_over_penalty(fit)),
        factor=2 / MODELS[settings.model].losses[0].max_curvature,
        weights="deviation**2" if settings.standardise else "np.ones(len(names))",
        free="penalty[-1] = 0  # the intercept\n" * settings.intercept,
    )


def _digits_over_penalty(fit: Fit) -> float:
    """log₁₀ of the largest term over the square root of the penalty on it."""
    assert fit.setup is not None
    settings = fit.settings
    strength = sum(smooth_part(penalties_of(settings)).values())
    reach = 1.0 if settings.standardise else max(1.0, np.abs(fit.setup.design.X).max())
    return float(settings.degree * np.log10(reach) - np.log10(strength) / 2)
