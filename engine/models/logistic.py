"""Logistic regression: P(class 1) = σ(θᵀx), and a point's loss is −log P(its own class).

With labels y of 0 and 1, and p = σ(Xθ), the mean over the points is

    L  = −(1/n) Σ y log p + (1 − y) log(1 − p)
    ∇L = (1/n) Xᵀ(p − y)        H = (1/n) Xᵀ diag(p(1 − p)) X

The code has the same loss with labels −1 and +1. It is then log(1 + e⁻ᶻ), where z = y·θᵀx is a
point's margin. In that form a tiny probability keeps its digits, which finding separation needs.
"""

import numpy as np
from numpy.typing import ArrayLike

from engine.models.model import MODELS, Formulas, Loss, Model
from engine.types import Floats


@np.errstate(over="ignore", under="ignore")
def sigmoid(score: ArrayLike) -> Floats:
    return np.asarray(1 / (1 + np.exp(np.negative(score))))


class LogLoss(Loss):
    def __init__(self, score: Floats, y: Floats | float) -> None:
        self.minus_y = -y
        self.minus_z = self.minus_y * score
        # The odds against the point's own class are e⁻ᶻ. The cap keeps them finite.
        self.odds_against = np.exp(np.minimum(self.minus_z, 700))
        self.p_right = 1 / (1 + self.odds_against)  # σ(z)
        self.p_wrong = self.odds_against * self.p_right  # σ(−z)

    def value(self) -> Floats:
        """log(1 + e⁻ᶻ), which beyond the cap is simply −z."""
        return np.asarray(np.maximum(np.log1p(self.odds_against), self.minus_z))

    def derivative(self) -> Floats:
        """−y σ(−z). With labels 0 and 1, this is p − y."""
        return np.asarray(self.minus_y * self.p_wrong)

    def curvature(self) -> Floats:
        """p(1 − p)."""
        return np.asarray(self.p_right * self.p_wrong)

    # How Fitboard describes it.
    key, title, curve_formula = "log-loss", "Log loss", "log(1 + e⁻ᶻ)"
    max_curvature, is_log_likelihood = 0.25, True
    latex = Formulas(
        r"-\frac{1}{n}\sum(y_i\log p_i+(1-y_i)\log(1-p_i))",
        r"\frac{1}{#}X'(p-y)",
        r"\frac{1}{n}X'\mathrm{diag}(p(1-p))X",
    )
    signed_latex = Formulas(
        r"\frac{1}{n}\sum\log(1+\exp({-}y_i x_i'@))",
        r"\frac{1}{#}\sum{-}y_i x_i\,\sigma({-}y_i x_i'@)",
        r"\frac{1}{n}\sum p_i(1-p_i)\,x_i x_i'",
    )
    python = Formulas(
        "np.logaddexp(0, -(2 * y - 1) * score)",
        "sigmoid(score) - y",
        "sigmoid(score) * sigmoid(-score)",
    )


class SquaredSigmoid(Loss):
    """(y − p)² for labels 0 and 1. It is not convex, and goes flat on confident mistakes."""

    def __init__(self, score: Floats, y: Floats | float) -> None:
        self.y, self.p_right, self.p_wrong = y, sigmoid(y * score), sigmoid(-y * score)

    def value(self) -> Floats:
        return self.p_wrong**2

    def derivative(self) -> Floats:
        return -2 * self.y * self.p_wrong**2 * self.p_right

    def curvature(self) -> Floats:
        return 2 * self.p_wrong**2 * self.p_right * (2 - 3 * self.p_wrong)

    key, title, curve_formula = "squared", "Squared error", "(y − p)² = σ(−z)²"
    max_curvature, is_convex, gradient_factor = 0.15406, False, 2
    latex = Formulas(r"\frac{1}{n}\|y-p\|^2", r"\frac{2}{#}\sum(p_i-y_i)\,p_i(1-p_i)\,x_i", "")
    signed_latex = Formulas(
        r"\frac{1}{n}\sum\sigma({-}y_i x_i'@)^2",
        r"\frac{2}{#}\sum{-}y_i x_i\,\sigma({-}y_i x_i'@)^2\,\sigma(y_i x_i'@)",
        "",
    )
    python = Formulas(
        "(y - sigmoid(score)) ** 2",
        "2 * (sigmoid(score) - y) * sigmoid(score) * sigmoid(-score)",
        "",
    )


@MODELS.register
class Logistic(Model):
    @staticmethod
    def predict(score: Floats) -> Floats:
        return sigmoid(score)

    key, title = "logistic", "Logistic"
    hint = "Logistic regression predicts the probability of a class."
    classifies, losses = True, (LogLoss, SquaredSigmoid)
