"""The numbers that describe a fit and, where the theory applies, its uncertainty."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import targets
from engine.models.model import MODELS, Model
from engine.models.predictor import Assessment, Predictor, positive
from engine.result import Fit
from engine.statistics.inference import Bands, Uncertainty, uncertainty, withheld
from engine.types import Floats


@dataclass(frozen=True, slots=True)
class Coefficient:
    name: str
    estimate: float | None
    standard_error: float | None = None
    statistic: float | None = None  # t for linear, z for logistic
    p_value: float | None = None
    interval: tuple[float, float] | None = None  # 95%
    odds_ratio: float | None = None


@dataclass(frozen=True, slots=True)
class Confusion:
    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int


@dataclass(frozen=True, slots=True)
class Summary:
    """A number that is undefined, or that belongs to the other model, is None."""

    model: type[Model]
    rows: int
    coefficients: tuple[Coefficient, ...]  # one for each term
    intercept: Coefficient | None
    withheld: str | None  # why there are no standard errors, tests, intervals or bands
    degrees_of_freedom: int  # of the residuals
    r_squared: float | None = None
    adjusted_r_squared: float | None = None
    rmse: float | None = None  # √(RSS / n)
    residual_sd: float | None = None  # √(RSS / degrees of freedom)
    log_likelihood: float | None = None
    pseudo_r_squared: float | None = None  # McFadden's
    accuracy: float | None = None
    confusion: Confusion | None = None
    _uncertainty: Uncertainty | None = field(default=None, repr=False, compare=False)

    @property
    def table(self) -> tuple[Coefficient, ...]:
        """Every coefficient, with the intercept last."""
        return (*self.coefficients, self.intercept) if self.intercept else self.coefficients

    @property
    def statistic_name(self) -> str:
        return "z" if self.model.classifies else "t"

    @property
    def centred(self) -> bool:
        """Whether R² compares the fit with the mean of y. Without an intercept it is with zero."""
        return self.intercept is not None

    @property
    def r_squared_name(self) -> str:
        return "R²" if self.centred else "R² (uncentred)"

    def bands(self, X: ArrayLike) -> Bands | None:
        return self._uncertainty.bands(X) if self._uncertainty else None


@np.errstate(all="ignore")
def summarise(
    fit: Fit, X: ArrayLike, y: ArrayLike, step: int | None = None, threshold: float = 0.5
) -> Summary:
    """Describe one step of a fit, by default the last, on the data that it was fitted to."""
    model, freedom = MODELS[fit.settings.model], fit.rows - fit.rank
    names = [*fit.terms, "intercept"][: len(fit.terms) + fit.settings.intercept]
    last = len(fit.steps) - 1
    index = last if step is None else min(step if step >= 0 else step + last + 1, last)
    reason = withheld(fit, index == last)
    rows = [Coefficient(name, None) for name in names]
    spread, measures = None, {}
    if len(fit.steps):
        predictor = fit.at(index)
        assessment = predictor.assess(X, y, threshold)
        target = targets(y, len(assessment.score), model.classifies)
        if not model.classifies:
            length = _residual_length(fit, predictor, assessment)
            measures = _regression_measures(target, length, freedom, fit.settings.intercept)
        else:
            measures = _classification_measures(target, assessment, threshold)
        spread = None if reason else uncertainty(fit)
        if not fit.separated:
            rows = _coefficients(names, predictor, spread)
        for term in fit.setup.redundant if fit.setup else ():
            if not predictor.basis_coefficients[
                term
            ]:  # left out of the fit, which is not an estimate of 0
                rows[term] = Coefficient(names[term], None)
    count = len(fit.terms)
    intercept = rows[count] if fit.settings.intercept else None
    return Summary(
        model,
        fit.rows,
        tuple(rows[:count]),
        intercept,
        reason,
        freedom,
        **measures,
        _uncertainty=spread,
    )


def _defined(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _residual_length(fit: Fit, predictor: Predictor, assessment: Assessment) -> float:
    """√RSS. At the optimum the solver knows it better than rounded residuals do."""
    best = fit.setup.optimum if fit.setup and not fit.setup.penalties else None
    if best and np.array_equal(predictor.basis_coefficients, best.predictor.basis_coefficients):
        return best.root_loss * math.sqrt(fit.rows)
    return _length(assessment.residual)


def _length(values: Floats) -> float:
    """The Euclidean length, also of values whose squares would overflow or underflow."""
    largest = float(np.abs(values).max(initial=0.0))
    return largest and largest * float(np.linalg.norm(values / largest))


def _regression_measures(y: Floats, length: float, freedom: int, centred: bool) -> dict[str, Any]:
    rows = len(y)
    if centred:
        y = y - y[0]  # so that a constant y leaves exactly nothing
        y -= y.mean()
    total = _length(y)
    unexplained = np.float64(length / total) ** 2 if total else math.nan
    if abs(1 - unexplained) < 1e-15:  # a fit that explains nothing has R² = 0, not −4e-16
        unexplained = 1.0
    rmse = length / rows**0.5
    return {
        "r_squared": _defined(1 - unexplained),
        "adjusted_r_squared": (
            _defined(1 - unexplained * (rows - centred) / freedom) if freedom else None
        ),
        "rmse": _defined(rmse),
        "residual_sd": _defined(length / freedom**0.5) if freedom else None,
        "log_likelihood": _defined(-rows * (np.log(rmse) + (math.log(2 * math.pi) + 1) / 2)),
    }


def _classification_measures(y: Floats, assessment: Assessment, threshold: float) -> dict[str, Any]:
    rows, ones = len(y), float(y.sum())
    likelihood = -float(assessment.loss.sum())
    # The model to beat gives every point the same probability: the share of class 1.
    share = np.float64(ones / rows)
    baseline = ones * np.log(share) + (rows - ones) * np.log1p(-share)
    cells = 2 * y.astype(np.intp) + positive(assessment.score, threshold)
    confusion = Confusion(*np.bincount(cells, minlength=4).tolist())
    return {
        "log_likelihood": _defined(likelihood),
        "pseudo_r_squared": _defined(1 - likelihood / baseline),
        "accuracy": (confusion.true_negatives + confusion.true_positives) / rows,
        "confusion": confusion,
    }


def _coefficients(
    names: list[str], predictor: Predictor, spread: Uncertainty | None
) -> list[Coefficient]:
    estimates = predictor.parameters
    has_odds = predictor.model.classifies
    # An odds ratio that overflows or underflows is left out rather than shown as ∞ or 0.
    ratios = [(_defined(ratio) or None) if has_odds else None for ratio in np.exp(estimates)]
    if spread is None:
        return [
            Coefficient(name, float(estimate), odds_ratio=ratio)
            for name, estimate, ratio in zip(names, estimates, ratios, strict=True)
        ]
    errors = spread.standard_errors
    # Descent stops five digits from the optimum, which in a close fit is many standard errors.
    best = spread.best.parameters
    statistics = best / errors
    p_values = spread.p_values(statistics)
    rows = []
    for at, name in enumerate(names):
        estimate, reach = float(estimates[at]), spread.critical * float(errors[at])
        statistic = _defined(statistics[at])
        p_value = None if statistic is None else float(p_values[at])
        interval = (
            (float(best[at]) - reach, float(best[at]) + reach) if math.isfinite(reach) else None
        )
        rows.append(
            Coefficient(
                name, estimate, _defined(errors[at]), statistic, p_value, interval, ratios[at]
            )
        )
    return rows
