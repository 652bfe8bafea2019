"""The numbers that describe a fit and, where the theory applies, its uncertainty."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import targets
from engine.models.model import MODELS, Model
from engine.models.predictor import Assessment, Predictor, positive
from engine.result import Fit
from engine.statistics.collinearity import variance_inflation
from engine.statistics.inference import Bands, JointTest, Uncertainty, f_test, uncertainty, withheld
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
    vif: float | None = None  # variance inflation; it comes with the standard error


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
    deviance: float | None = None  # −2 × the log-likelihood, above that of a perfect fit
    null_deviance: float | None = None  # the same, with no terms
    # These describe the optimum of an unpenalised fit, so they are withheld with the tests.
    f_test: JointTest | None = None  # that every term of a linear fit is 0
    aic: float | None = None
    bic: float | None = None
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

    def joint_test(self, terms: Sequence[int]) -> JointTest | None:
        """Test that these coefficients of a fit of degree 1 are all 0."""
        return self._uncertainty.joint_test(terms) if self._uncertainty else None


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
        counts, centred = 1.0 if fit.counts is None else fit.counts, fit.settings.intercept
        if not model.classifies:
            length = _residual_length(fit, predictor, assessment.residual * counts**0.5)
            measures = _regression_measures(fit, target, length)
        else:
            measures = _classification_measures(target, counts, assessment, threshold, centred)
        spread = None if reason else uncertainty(fit)
        if spread:
            measures |= _comparisons(fit, measures)
        else:
            measures.pop("f_test", None)
        if not fit.separated:
            rows = _coefficients(names, predictor, spread)
        for term, vif in enumerate(
            variance_inflation(fit.setup.design) if spread and fit.setup else ()
        ):
            rows[term] = replace(rows[term], vif=_defined(vif))
        for term in fit.setup.redundant if fit.setup else ():
            if not predictor.basis_coefficients[term]:  # left out, which is not an estimate of 0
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


def _residual_length(fit: Fit, predictor: Predictor, residuals: Floats) -> float:
    """√RSS. At the optimum the solver knows it better than rounded residuals do."""
    best = fit.setup.optimum if fit.setup and not fit.setup.penalties else None
    if best and np.array_equal(predictor.basis_coefficients, best.predictor.basis_coefficients):
        return best.root_loss * math.sqrt(fit.rows)
    return _length(residuals)


def _length(values: Floats) -> float:
    """The Euclidean length, also of values whose squares would overflow or underflow."""
    largest = float(np.abs(values).max(initial=0.0))
    return largest and largest * float(np.linalg.norm(values / largest))


def _regression_measures(fit: Fit, y: Floats, length: float) -> dict[str, Any]:
    rows, freedom, centred = fit.rows, fit.rows - fit.rank, fit.settings.intercept
    if centred:
        y = y - y[0]  # so that a constant y leaves exactly nothing
        y -= np.average(y, weights=fit.counts)
    total = _length(y if fit.counts is None else y * np.sqrt(fit.counts))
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
        "f_test": f_test(float(unexplained), fit.rank - centred, freedom),
    }


def _comparisons(fit: Fit, measures: dict[str, Any]) -> dict[str, Any]:
    """AIC and BIC. A linear model's noise is one more parameter."""
    if (likelihood := measures["log_likelihood"]) is None:
        return {}
    k = fit.rank + (not MODELS[fit.settings.model].classifies)
    return {"aic": 2 * k - 2 * likelihood, "bic": k * math.log(fit.rows) - 2 * likelihood}


def _classification_measures(
    y: Floats, counts: Floats | float, assessment: Assessment, threshold: float, centred: bool
) -> dict[str, Any]:
    cells = 2 * y.astype(np.intp) + positive(assessment.score, threshold)
    weights = counts if isinstance(counts, np.ndarray) else None
    confusion = Confusion(*map(int, np.bincount(cells, weights, minlength=4)))
    ones = confusion.false_negatives + confusion.true_positives
    rows = ones + confusion.true_negatives + confusion.false_positives
    likelihood = -float(np.sum(counts * assessment.loss))
    # The model to beat gives every point the same probability: the share of class 1.
    share = np.float64(ones / rows)
    baseline = ones * np.log(share) + (rows - ones) * np.log1p(-share)
    return {
        "log_likelihood": _defined(likelihood),
        "pseudo_r_squared": _defined(1 - likelihood / baseline),
        "accuracy": (confusion.true_negatives + confusion.true_positives) / rows,
        "confusion": confusion,
        "deviance": _defined(-2 * likelihood),
        # With no intercept either, every probability is ½.
        "null_deviance": _defined(-2 * baseline if centred else 2 * rows * math.log(2)),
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
