"""Single numbers about a fit, for a lesson to quote or to check. Undefined ones are None."""

import numpy as np

from engine.comparisons.likelihood import Likelihood
from engine.comparisons.neighbours import knn_predict
from engine.data.table import Sample
from engine.models.predictor import Predictor, positive
from engine.statistics.loss_value import LossValue


def ratio(top: float | None, bottom: float | None) -> float | None:
    return None if top is None or not bottom else top / bottom


def weight(predictor: Predictor, index: int) -> float | None:
    weights = predictor.coefficients
    return float(weights[index]) if index < len(weights) else None


def odds_ratio(predictor: Predictor) -> float:
    """What one more unit of the first term multiplies the odds by."""
    with np.errstate(over="ignore"):
        return float(np.exp(predictor.coefficients[0]))


def crossing(predictor: Predictor) -> float | None:
    """The x at which a straight score of one feature is zero."""
    if len(predictor.coefficients) != 1:
        return None
    return ratio(-(predictor.intercept or 0.0), float(predictor.coefficients[0]))


def missed(predictor: Predictor, sample: Sample, threshold: float) -> int:
    """How many points of class 1 are given class 0."""
    return int(np.count_nonzero(~positive(predictor.score(sample.X[sample.y == 1]), threshold)))


def lowest_margin(predictor: Predictor, sample: Sample) -> float | None:
    margins = predictor.assess(sample.X, sample.y).margin
    return None if margins is None else float(margins.min())


def worst_loss(predictor: Predictor, sample: Sample) -> float:
    return float(predictor.assess(sample.X, sample.y).loss.max())


def total(loss: LossValue) -> float:
    return loss.mean * loss.rows


def mean_target(sample: Sample) -> float:
    return float(sample.y.mean())


def product(likelihood: Likelihood) -> float:
    with np.errstate(over="ignore", under="ignore"):
        return float(np.exp(-likelihood.negative_log))


def knn_error(train: Sample, judged: Sample, k: int) -> float:
    """The mean squared residual on `judged`, with neighbours taken from `train`."""
    return float(np.mean((judged.y - knn_predict(train.X, train.y, judged.X, k)) ** 2))
