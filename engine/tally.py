"""The loss of one set of parameters, both as a mean and as the lectures' own total."""

import math
from dataclasses import dataclass

import numpy as np

from engine import Assessment, Predictor
from engine.data.table import Sample
from engine.losses import squared_sigmoid_loss, threshold_score
from engine.numerals import number
from engine.settings import Model, Objective, Settings, Solver
from engine.types import Floats
from engine.wording import Notation

RECOUNT_ROWS = 20_000


@dataclass(frozen=True)
class Tally:
    name: str
    rows: int
    mean: float  # without the penalty
    penalty: float
    is_likelihood: bool

    @property
    def objective(self) -> float:
        return self.mean + self.penalty

    def mean_text(self) -> str:
        penalty = f" + penalty {number(self.penalty)}" if self.penalty else ""
        return f"{self.name} {number(self.mean)}{penalty}"

    def total_text(self, notation: Notation) -> str:
        if self.is_likelihood and notation is Notation.THETA:
            return f"log-likelihood {number(-self.mean * self.rows)}"
        return f"sum {number(self.mean * self.rows)}"


def squares_a_sigmoid(settings: Settings) -> bool:
    descending = settings.model is Model.LOGISTIC and settings.solver is Solver.GD
    return descending and settings.objective is Objective.SQUARED


def loss_name(settings: Settings) -> str:
    squared = settings.model is Model.LINEAR or squares_a_sigmoid(settings)
    return "mean squared error" if squared else "mean log loss"


def point_losses(points: Assessment, settings: Settings) -> Floats:
    """Each point's share of the loss that the solver minimises."""
    if points.margin is not None and squares_a_sigmoid(settings):
        return squared_sigmoid_loss(points.margin)
    return points.loss


def beyond_rounding(squared_error: float, y: Floats) -> float:
    """0 for a fit that misses only by the rounding of the targets."""
    return squared_error if math.sqrt(squared_error) > 1e-15 * np.abs(y[:1000]).max() else 0.0


def tally(
    predictor: Predictor, sample: Sample, settings: Settings, objective: float | None = None
) -> Tally:
    """`objective`, if the solver already knows it, saves a pass over a large sample."""
    rows = len(sample.y)
    with np.errstate(over="ignore"):
        penalty = settings.ridge and settings.ridge * float(np.sum(predictor.coefficients**2))
        if objective is not None and (not penalty or rows > RECOUNT_ROWS):
            mean = max(0.0, objective - penalty)
        else:
            mean = float(np.mean(point_losses(predictor.assess(sample.X, sample.y), settings)))
    mean = beyond_rounding(mean, sample.y) if settings.model is Model.LINEAR else mean
    likelihood = settings.model is Model.LOGISTIC and not squares_a_sigmoid(settings)
    return Tally(loss_name(settings), rows, mean, penalty, likelihood)


def mistakes(predictor: Predictor, sample: Sample, threshold: float) -> int:
    """How many rows are on the wrong side of the boundary; a tie goes to class 1."""
    positive = predictor.score(sample.X) >= threshold_score(threshold)
    return int(np.count_nonzero(positive != (sample.y == 1)))
