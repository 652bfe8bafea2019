"""A learner's scores as lines on the data plot."""

import numpy as np

from engine.comparisons.learners import Learner
from engine.models.predictor import threshold_score
from engine.types import Floats
from gui.board.frame import Frame
from gui.views.overlays.grid import Grid, Paths, contour_levels


def shown_levels(frame: Frame, learner: Learner) -> list[float]:
    return contour_levels(frame, learner.threshold(0, frame.board.threshold))


def paths_of(grid: Grid, learner: Learner, scores: Floats, levels: list[float]) -> Paths:
    if levels and learner.model.classifies and np.isfinite(scores).all():
        # Between two places a score is nearer to a straight line than a probability is.
        return grid.paths(scores, [threshold_score(level) for level in levels])
    return grid.paths(learner.model.predict(scores), levels)
