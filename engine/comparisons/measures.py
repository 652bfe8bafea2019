"""Ways to measure the error of a prediction, which suit a regression and nearest neighbours."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.models.logistic import LogLoss
from engine.models.model import Model
from engine.models.predictor import positive
from engine.types import Floats


@dataclass(frozen=True, slots=True)
class Measure:
    key: str
    title: str
    hint: str
    # Each point's error, from the model, its score, its y and the threshold.
    of: Callable[[type[Model], Floats, Floats, float], Floats]
    is_share: bool = False
    is_bounded: bool = True  # if not, it is infinite for a prediction that is certain and wrong

    @property
    def name(self) -> str:
        """In a sentence, and on an axis."""
        return self.title.lower().removeprefix("mean ")


SQUARED_ERROR = Measure(
    "squared",
    "Mean squared error",
    "The squared gap between y and the prediction. For classes, the prediction is the probability.",
    lambda model, score, y, _: (y - model.predict(score)) ** 2,
)
LOG_LOSS = Measure(
    "log-loss",
    "Log loss",
    "The loss that logistic regression minimises.",
    lambda _, score, y, __: LogLoss(score, 2 * y - 1).value(),
    is_bounded=False,
)
MISCLASSIFIED = Measure(
    "misclassified",
    "Misclassified",
    "The share of the points that are given the wrong class.",
    lambda _, score, y, threshold: (y - positive(score, threshold)) ** 2,
    is_share=True,
)
MEASURES = {measure.key: measure for measure in (SQUARED_ERROR, LOG_LOSS, MISCLASSIFIED)}
