"""Linear regression: the prediction is the score θᵀx, and a point's loss is its squared error.

`objective.py` averages the points, which gives

    L  = (1/n) ‖y − Xθ‖²        ∇L = (2/n) Xᵀ(Xθ − y)        H = (2/n) XᵀX
"""

import numpy as np

from engine.models.model import MODELS, Formulas, Loss, Model
from engine.types import Floats


class SquaredError(Loss):
    def __init__(self, score: Floats, y: Floats | float) -> None:
        self.error = score - y

    def value(self) -> Floats:
        return self.error**2

    def derivative(self) -> Floats:
        return 2 * self.error

    def curvature(self) -> Floats:
        return np.full_like(self.error, 2.0)

    @classmethod
    def curve(cls, residual: Floats) -> Floats:
        """The loss against the residual, for plotting."""
        return cls(residual, 0.0).value()

    # How Fitboard describes it.
    key, title, curve_formula = "squared", "Squared error", "r²"
    max_curvature, is_quadratic, gradient_factor = 2.0, True, 2
    latex = Formulas(r"\frac{1}{n}\|y-X@\|^2", r"\frac{2}{#}X'(X@-y)", r"\frac{2}{n}X'X")
    python = Formulas("(y - score) ** 2", "2 * (score - y)", "2")


@MODELS.register
class Linear(Model):
    @staticmethod
    def predict(score: Floats) -> Floats:
        return score

    key, title, hint = "linear", "Linear", "Linear regression predicts a number."
    classifies, losses = False, (SquaredError,)
