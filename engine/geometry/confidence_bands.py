"""Where the 95% bands lie on a plot."""

import numpy as np

from engine.geometry.contours import Path, contour_lines
from engine.geometry.curves import Section, within_reach
from engine.models.predictor import log_odds, threshold_score
from engine.statistics.inference import Uncertainty
from engine.types import Span


def band_outline(
    spread: Uncertainty, section: Section, view: tuple[Span, Span], for_new_point: bool
) -> Path:
    """Along the lower limit, and after lifting the pen, back along the upper."""
    straight = spread.best.basis.degree == 1 and not spread.best.model.classifies
    xs = np.linspace(*view[0], 49 if straight else 201)
    bands = spread.bands(section.features(xs))
    limits = bands.prediction if for_new_point and bands.prediction else bands.confidence
    lower, upper = (within_reach(limit, view[1]) for limit in limits)
    return np.r_[xs, np.nan, xs[::-1]], np.r_[lower, np.nan, upper[::-1]]


def band_edges(
    spread: Uncertainty, section: Section, view: tuple[Span, Span], threshold: float
) -> Path:
    """In a plane: the edges of the region where the probability may be the threshold."""
    xs, ys = np.linspace(*view[0], 80), np.linspace(*view[1], 56)
    limits = spread.bands(section.features(xs[None, :], ys[:, None])).confidence
    (x0, y0), (x1, y1) = (
        # Log-odds interpolate well between the grid's points, where probabilities do not.
        contour_lines(
            xs, ys, log_odds(limit, 1e-15).reshape(len(ys), len(xs)), [threshold_score(threshold)]
        )
        for limit in limits
    )
    return np.r_[x0, np.nan, x1], np.r_[y0, np.nan, y1]
