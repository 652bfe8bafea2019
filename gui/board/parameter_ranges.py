"""Parameters that are set by hand: how far they may sensibly range."""

import math
from collections.abc import Sequence

import numpy as np

from engine.models.predictor import Predictor, threshold_score
from engine.numerics.monomials import monomials
from engine.types import Floats, Span

SCORE_SPAN: Span = (-10.0, 10.0)  # beyond these log-odds a sigmoid looks flat


def boundary_level(predictor: Predictor, threshold: float) -> float:
    """The score to hold still. Only an intercept can keep any other than 0 in its place."""
    level = threshold_score(threshold)
    return level if predictor.basis.intercept and math.isfinite(level) else 0.0


@np.errstate(all="ignore")
def _term_growth(predictor: Predictor, spans: Sequence[Span]) -> tuple[Floats, Floats]:
    """Each term's size in the middle of the spans, and how much it grows to their ends."""
    low, high = np.array(spans).T
    middle, far = np.abs(low + high) / 2, np.maximum(np.abs(low), np.abs(high))
    terms = [list(factors) for factors in monomials(len(spans), predictor.basis.degree)]
    central, outer = (np.array([at[factors].prod() for factors in terms]) for at in (middle, far))
    return central, outer - central if predictor.basis.intercept else outer


@np.errstate(all="ignore")
def reaches(
    predictor: Predictor, spans: Sequence[Span], scores: Span, best: Predictor | None
) -> Floats:
    """For each parameter, a round size up to which it is worth trying, on either side of 0.

    That is enough to sweep the score across `scores`, and to take in the best and present values.
    """
    central, growth = _term_growth(predictor, spans)
    furthest = max(map(abs, scores))
    sizes = (scores[1] - scores[0] if predictor.basis.intercept else 2 * furthest) / growth
    if predictor.basis.intercept:
        sizes = np.append(sizes, furthest + (sizes * central).max())
    if best is not None:
        sizes = np.fmax(sizes, 1.2 * np.abs(best.parameters))
    sizes = np.clip(np.fmax(sizes, np.abs(predictor.parameters)), 1e-290, 1e290)
    decade, steps = 10 ** np.floor(np.log10(sizes)), np.array([1.0, 2.0, 5.0, 10.0])
    return np.asarray(decade * steps[np.searchsorted(steps, sizes / decade * (1 - 1e-9))])


def steepness(predictor: Predictor) -> float:
    """‖w‖, the length of the weights without the intercept."""
    return math.hypot(*predictor.coefficients)


@np.errstate(all="ignore")
def steepness_span(predictor: Predictor, spans: Sequence[Span]) -> Span:
    """From a sigmoid that looks flat over the features' spans to one that looks like a step."""
    rise = np.abs(predictor.coefficients) @ _term_growth(predictor, spans)[1]
    unit = float(steepness(predictor) / rise)
    return (unit / 5, unit * 200) if 1e-290 < unit < 1e290 else (0.02, 20.0)


@np.errstate(all="ignore")
def steepened(predictor: Predictor, length: float, level: float) -> Floats:
    """The parameters with ‖w‖ = `length`, and the score still `level` wherever it was."""
    fixed = np.zeros(len(predictor.parameters))
    fixed[predictor.basis.terms :] = level
    return fixed + (predictor.parameters - fixed) / steepness(predictor) * length
