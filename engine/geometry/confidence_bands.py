"""Where the 95% bands lie on a plot."""

import numpy as np

from engine.geometry.contours import Path, contour_lines, joined
from engine.geometry.curves import within_reach
from engine.geometry.section import Section
from engine.models.predictor import log_odds, threshold_score
from engine.statistics.inference import Uncertainty
from engine.types import Span


def band_outline(
    spread: Uncertainty, section: Section, view: tuple[Span, Span], for_new_point: bool
) -> list[Path]:
    """Each piece goes along the lower limit and, after lifting the pen, back along the upper."""
    straight = section.is_straight(spread.best) and not spread.best.model.classifies
    xs = section.along(view[0], 49 if straight and not section.undone else 201)
    bands = spread.bands(section.features(xs))
    limits = bands.prediction if for_new_point and bands.prediction else bands.confidence
    lower, upper = (within_reach(section.heights(limit), view[1]) for limit in limits)
    ends = np.flatnonzero(np.diff(np.r_[True, np.isnan(limits[0]), True])).reshape(-1, 2)
    return [
        (np.r_[xs[at], np.nan, xs[at][::-1]], np.r_[lower[at], np.nan, upper[at][::-1]])
        for at in (slice(*pair) for pair in ends)
    ]


def band_edges(
    spread: Uncertainty, section: Section, view: tuple[Span, Span], threshold: float
) -> Path:
    """In a plane: the edges of the region where the probability may be the threshold."""
    xs, ys = np.linspace(*view[0], 80), np.linspace(*view[1], 56)
    if section.is_straight(spread.best):  # then three corners give the terms everywhere
        up, across = np.indices((len(ys), len(xs))).reshape(2, -1) / [[len(ys) - 1], [len(xs) - 1]]
        corners = section.features(xs[[0, -1, 0]], ys[[0, 0, -1]])
        limits = spread.bands(corners, np.array([1 - across - up, across, up])).confidence
    else:
        limits = spread.bands(section.features(xs[None, :], ys[:, None])).confidence
    return joined(
        # Log-odds interpolate well between the grid's points, where probabilities do not.
        contour_lines(
            xs, ys, log_odds(limit, 1e-15).reshape(len(ys), len(xs)), [threshold_score(threshold)]
        )
        for limit in limits
    )
