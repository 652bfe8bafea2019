"""Standard errors, tests and bands, from the curvature of the loss at the optimum."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import feature_rows
from engine.models.model import MODELS
from engine.models.predictor import Predictor
from engine.numerics.factorisation import column_norms
from engine.result import Fit, Status
from engine.solvers.setup import FitSetup
from engine.types import Floats


@dataclass(frozen=True, eq=False, slots=True)
class Bands:
    """95% limits at each row, as (lower, upper)."""

    confidence: tuple[Floats, Floats]  # for the mean of y, or for the probability
    prediction: tuple[Floats, Floats] | None  # for one new y; linear only
    errors: tuple[Floats, Floats]  # the standard errors of the score, and of one new y


@dataclass(frozen=True, slots=True)
class JointTest:
    """A test that several coefficients are all 0: F for a linear fit, Wald's χ² for logistic."""

    statistic: float
    terms: int
    freedom: float  # of the residuals; infinite for χ²

    @property
    def name(self) -> str:
        return "F" if self.freedom < np.inf else "Wald χ²"

    @property
    def p_value(self) -> float:
        from scipy.special import chdtrc, fdtrc

        if self.freedom < np.inf:
            return float(fdtrc(self.terms, self.freedom, self.statistic))
        return float(chdtrc(self.terms, self.statistic))


def f_test(unexplained: float, terms: int, freedom: int) -> JointTest | None:
    """F = (ESS / terms) / (RSS / freedom), given RSS / TSS."""
    if not (terms and freedom and unexplained > 0):
        return None
    return JointTest(max(1 - unexplained, 0) / terms / (unexplained / freedom), terms, freedom)


@dataclass(frozen=True, eq=False, slots=True)
class Uncertainty:
    best: Predictor
    root: Floats  # C for which the covariance in the basis is noise² × CCᵀ
    noise: float  # the estimated standard deviation of y about the line; 1 for logistic
    freedom: float  # infinite for logistic, where Student's t becomes the normal distribution

    @property
    def standard_errors(self) -> Floats:
        basis = self.best.basis
        lengths = self.noise * column_norms(basis.uncentred(self.root).T)
        return np.ldexp(lengths, -basis.term_powers)

    @property
    def critical(self) -> float:
        """How many standard errors a 95% interval reaches to either side."""
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, 0.975))

    def p_values(self, statistics: Floats) -> Floats:
        from scipy.special import stdtr

        p_values: Floats = 2 * stdtr(self.freedom, -np.abs(statistics))
        return p_values

    def joint_test(self, terms: Sequence[int]) -> JointTest | None:
        """θᵀV⁻¹θ over these terms, where V is their covariance."""
        root, theta = self.root[list(terms)], self.best.basis_coefficients[list(terms)]
        if not self.noise:
            return None
        lengths = column_norms(root.T)
        scores = np.linalg.lstsq(root / lengths[:, None], theta / self.noise / lengths)[0]
        wald = float(scores @ scores)
        return JointTest(
            wald / (len(terms) if self.freedom < np.inf else 1), len(terms), self.freedom
        )

    @np.errstate(all="ignore")
    def bands(self, X: ArrayLike, mixtures: Floats | None = None) -> Bands:
        """At each row of X or, if given, at each column's weighted mean of those rows' terms."""
        basis = self.best.basis
        terms = basis.expand(feature_rows(X, basis.features))
        score, parts = self.best.basis_coefficients @ terms, self.root.T @ terms
        if mixtures is not None:  # R has the same lengths, in as few rows as X has
            score, parts = score @ mixtures, np.linalg.qr(parts, mode="r") @ mixtures
        leverage = np.sum(parts**2, axis=0)
        errors = self.noise * np.sqrt(leverage), self.noise * np.sqrt(1 + leverage)
        mean, single = (self.critical * error for error in errors)
        if self.best.model.classifies:
            predict = self.best.model.predict
            return Bands((predict(score - mean), predict(score + mean)), None, errors)
        return Bands((score - mean, score + mean), (score - single, score + single), errors)


def withheld(fit: Fit, at_last_step: bool) -> str | None:
    """Why the usual standard errors would mislead here, if they would."""
    if fit.setup is None or not len(fit.steps):
        return "There is no fit yet."
    reasons = (
        (fit.separated, "The classes are separable, so there is no finite estimate to test."),
        (
            fit.status is Status.RANK_DEFICIENT,
            "The data do not pin down the coefficients, so they have no standard errors.",
        ),
        (
            fit.setup.penalties,
            f"{' with '.join(each.key for each in fit.setup.penalties).capitalize()} shrinks the "
            "coefficients on purpose, so the usual standard errors do not apply.",
        ),
        (
            fit.setup.point_loss is not fit.setup.model.losses[0],
            "Squared error on a sigmoid is not maximum likelihood, so the usual standard errors "
            "do not apply.",
        ),
        (
            fit.status is not Status.CONVERGED or not at_last_step,
            "This step is short of the optimum, and standard errors describe only the optimum.",
        ),
        (
            not MODELS[fit.settings.model].classifies and fit.rows == fit.rank,
            "There are no more points than parameters, so none is left to measure the noise.",
        ),
    )
    return next((reason for applies, reason in reasons if applies), None)


def uncertainty(fit: Fit) -> Uncertainty:
    """For a fit from which nothing is withheld."""
    setup = fit.setup
    assert setup is not None and setup.optimum is not None
    best = setup.optimum.predictor
    freedom = np.inf if best.model.classifies else fit.rows - fit.rank
    return Uncertainty(best, covariance_root(setup, best)[0], noise_of(fit), freedom)


def noise_of(fit: Fit) -> float:
    """s = √(RSS / (n − k)) at the optimum of a linear fit, and 1 for a logistic one."""
    setup = fit.setup
    assert setup is not None and setup.optimum is not None
    if setup.model.classifies:
        return 1.0
    return setup.optimum.root_loss * math.sqrt(fit.rows / (fit.rows - fit.rank))


def covariance_root(setup: FitSetup, best: Predictor) -> tuple[Floats, float]:
    """C for which (XᵀWX)⁻¹ = CCᵀ in the basis, and the relative error to expect of it."""
    if not setup.model.classifies:
        return setup.design.factor.inverse, setup.design.factor.error
    objective = setup.conditioned
    factor = objective.quadratic(objective.coordinates(best)).hessian.factor
    return setup.system.to_basis @ factor.inverse / setup.design.n**0.5, factor.error
