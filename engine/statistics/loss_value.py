"""The loss of one set of parameters, as a mean and in the chosen scale."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from engine.data.table import Sample
from engine.errors import InputError
from engine.models.loss_scale import MEAN, LossScale, scale_of
from engine.models.penalties import penalties_of, penalty_choice, total_penalty
from engine.models.predictor import Assessment, Predictor, threshold_score
from engine.numerics.design import term_deviations
from engine.result import Fit, Status
from engine.settings import Settings
from engine.solvers.solver import loss_of
from engine.solvers.steps import Steps
from engine.types import Floats

RECOUNT_ROWS = 20_000


@dataclass(frozen=True)
class LossValue:
    name: str
    rows: int
    mean: float  # without the penalty
    penalty: float
    is_likelihood: bool
    scale: LossScale = MEAN

    @property
    def objective(self) -> float:
        return self.mean + self.penalty

    @property
    def factor(self) -> float:
        """From the three means above to the scale that `name` has."""
        return self.scale.factor(self.rows)


def loss_factor(fit: Fit) -> float:
    """From `fit.steps.losses`, `fit.best_loss` and `fit.problem` to the chosen scale."""
    return scale_of(fit.settings).factor(fit.rows)


def loss_name(settings: Settings, scale: LossScale = MEAN) -> str:
    """A loss on other rows than the fitted ones is a mean, whatever the chosen scale."""
    return f"{scale.prefix} {loss_of(settings).title.lower()}"


def objective_name(settings: Settings) -> str:
    """What the solver lowers, in the chosen scale."""
    return loss_name(settings, scale_of(settings)) + " + penalty" * bool(penalties_of(settings))


@np.errstate(all="ignore")
def point_losses(points: Assessment, settings: Settings) -> Floats:
    """Each point's share of the loss that the solver minimises."""
    return loss_of(settings).curve(points.residual if points.margin is None else points.margin)


def beyond_rounding(squared_error: float, y: Floats) -> float:
    """0 for a fit that misses only by the rounding of the targets."""
    return squared_error if math.sqrt(squared_error) > 1e-15 * np.abs(y[:1000]).max() else 0.0


def loss_value(
    predictor: Predictor,
    sample: Sample,
    settings: Settings,
    objective: float | None = None,
    fit: Fit | None = None,
) -> LossValue:
    """The mean `objective`, and the `fit` of this sample, each save a pass over its rows."""
    rows, (penalties, is_standardised), scales = len(sample.y), penalty_choice(settings), np.ones(1)
    if is_standardised and fit and fit.setup:
        scales = fit.penalty_scales
    elif is_standardised:
        scales = term_deviations(sample.X, settings.degree, sample.counts)
    with np.errstate(over="ignore"):
        penalty = float(total_penalty(penalties, scales * predictor.coefficients))
        if objective is not None and (not penalty or rows > RECOUNT_ROWS):
            mean = max(0.0, objective - penalty)
        else:
            losses = point_losses(predictor.assess(sample.X, sample.y), settings)
            mean = sample.total(losses) / sample.n
    mean = mean if predictor.model.classifies else beyond_rounding(mean, sample.y)
    scale, is_likelihood = scale_of(settings), loss_of(settings).is_log_likelihood
    return LossValue(loss_name(settings, scale), sample.n, mean, penalty, is_likelihood, scale)


def mistakes(predictor: Predictor, sample: Sample, threshold: float) -> int:
    """How many points are on the wrong side of the boundary; a tie goes to class 1."""
    positive = predictor.score(sample.X) >= threshold_score(threshold)
    return int(sample.total(positive != (sample.y == 1)))


def loss_of_guess(
    guess: Predictor, sample: Sample, settings: Settings, fit: Fit | None
) -> LossValue | None:
    """A large sample is not recounted, which would hold up a drag: None until `fit` can tell."""
    if len(sample.y) <= RECOUNT_ROWS:
        with suppress(InputError):  # terms that are out of range have no standardised penalty
            return loss_value(guess, sample, settings, fit=fit)
    if fit is None or fit.problem is None or not len(fit.steps):
        return None
    if fit.problem.point_loss.is_quadratic:
        objective = fit.problem.loss(fit.problem.coordinates(guess))
        return loss_value(guess, sample, settings, objective, fit)
    started_here = np.array_equal(fit.steps.parameters[0], guess.parameters)
    return loss_value(guess, sample, settings, fit.steps[0].loss, fit) if started_here else None


def as_fit(guess: Predictor, fit: Fit) -> Fit:
    """The guess as a run that stops at its start, so that it can be summarised like any other."""
    assert fit.problem is not None
    loss = fit.problem.loss(fit.problem.coordinates(guess))
    parameters, coefficients = guess.parameters[None], guess.basis_coefficients[None]
    steps = Steps(guess.model, parameters, guess.basis, coefficients, np.array([loss]), None)
    return replace(fit, steps=steps, status=Status.STEP_LIMIT, message="It was set by hand.")
