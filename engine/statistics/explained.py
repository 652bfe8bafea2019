"""R² as a comparison of two losses: that of a fit, and that of one prediction for every point.

    R² = 1 − RSS / TSS        McFadden's pseudo-R² = 1 − log loss / log loss with no terms

In both, y may be the share of class 1 among a row's points.
"""

import numpy as np

from engine.models.predictor import Predictor, log_odds
from engine.types import Floats


def baseline_score(predictor: Predictor, y: Floats, counts: Floats) -> float:
    """The score that a fit is compared with: the mean of y, or the log-odds of that mean.

    A linear fit with no intercept is compared with 0.
    """
    # About the first value, so that a constant y has exactly that mean.
    mean = float(y[0] + np.average(y - y[0], weights=counts))
    if predictor.model.classifies:
        return float(log_odds(mean, 1e-15))
    return mean if predictor.basis.intercept else 0.0


@np.errstate(all="ignore")
def row_losses(predictor: Predictor, score: Floats, y: Floats) -> Floats:
    """The mean loss of each row's points at these scores."""
    loss = predictor.model.losses[0]
    if not predictor.model.classifies:
        return loss(score, y).value()
    # Class 0's log loss is that of class 1, plus the score.
    return np.maximum(loss(score, 1.0).value() + (1 - y) * score, 0.0)
