"""The strengths that a penalty's path runs over."""

import numpy as np
from numpy.typing import ArrayLike

from engine import arrays
from engine.errors import InputError
from engine.models.model import Model
from engine.models.penalties import Penalty
from engine.numerics.design import DesignMatrix
from engine.numerics.factorisation import quiet
from engine.types import Floats

MOST_STRENGTHS = 100_000
_MOST_DECADES = 24


def checked_strengths(strengths: ArrayLike) -> Floats:
    values = np.atleast_1d(arrays.numbers(strengths, "strengths"))
    if values.ndim > 1 or not 0 < len(values) <= MOST_STRENGTHS:
        raise InputError(
            f"strengths has shape {values.shape}.",
            f"Give a flat list of 1 to {MOST_STRENGTHS:,} values of λ.",
        )
    if (bad := ~((values >= 0) & (values < np.inf))).any():
        raise InputError(
            f"A strength cannot be {values[bad][0]}.", "Choose zero or a positive number."
        )
    return values.copy()


@quiet
def default_strengths(
    design: DesignMatrix, model: type[Model], penalty: type[Penalty], count: int = 100
) -> Floats:
    """Evenly spaced in log λ, from one that flattens the fit to one that hardly changes it."""
    terms = design.basis.terms
    to_basis, _, spread = design.centred_terms()
    sizes = np.ldexp(design.penalty_scales, -design.basis.term_powers[:terms])
    if not (varying := np.flatnonzero(spread[:terms])).size:
        return np.geomspace(1, 1e-3, count)
    # The spread of the score that a penalised weight of 1 gives, for each term.
    reach = spread[varying] / sizes[varying]
    columns = design.factor.root @ to_basis[:, varying] / spread[varying] / design.n**0.5
    least = max(
        np.linalg.svd(columns, compute_uv=False)[-1], 1e-2 if design.factor.redundant else 0
    )
    curvature = model.losses[0].max_curvature
    if penalty.corner:  # every weight is 0 from the greatest slope of the flat fit's loss up
        moments = design.gram[: design.size, -1] @ to_basis[:, varying] / design.n
        to_slope = 0.5 if model.classifies else np.ldexp(2.0, design.y_power)
        top = np.abs(to_slope * moments / sizes[varying]).max() / penalty.corner * (1 + 1e-12)
        bottom = top * reach.min() / reach.max() * np.clip(least**2 / 10, 1e-5, 1e-3)
    else:  # a direction is halved where the penalty curves as much as the loss does
        unit = curvature / penalty.max_curvature
        top = 100 * unit * np.sum(reach**2)
        bottom = unit * (reach.min() * max(least, 1e-3)) ** 2 / (1000 if model.classifies else 100)
    top = top if 1e-250 < top < 1e250 else 1.0
    return np.geomspace(
        top, np.clip(np.nan_to_num(bottom), top / 10.0**_MOST_DECADES, top / 1e3), count
    )
