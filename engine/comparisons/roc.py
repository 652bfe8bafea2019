"""What a threshold does to a classifier: the confusion matrix and the ROC curve."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import feature_rows
from engine.comparisons.points import checked_points, require_both_classes
from engine.models.logistic import sigmoid
from engine.models.predictor import positive
from engine.statistics.summary import Confusion
from engine.types import Floats, Indices


@dataclass(frozen=True, eq=False, slots=True)
class Roc:
    """Vertex 0 calls nothing class 1; vertex i + 1 calls class 1 from `scores[i]` up."""

    scores: Floats  # distinct and falling, so tied points make one sloping segment
    false_positives: Indices
    true_positives: Indices
    false_positive_rates: Floats
    true_positive_rates: Floats
    area: float  # the chance that a point of class 1 outscores one of class 0; a tie counts half

    def _vertex(self, threshold: float) -> int:
        return int(np.count_nonzero(positive(self.scores, threshold)))

    def point(self, threshold: float) -> tuple[float, float]:
        """The false and true positive rates when class 1 is predicted from this probability up."""
        vertex = self._vertex(threshold)
        return float(self.false_positive_rates[vertex]), float(self.true_positive_rates[vertex])

    def threshold_at(self, vertex: int) -> float:
        """A threshold in few digits that gives this vertex, or the nearest that a float can."""
        upper = self.scores[vertex - 1] if vertex else np.inf
        lower = self.scores[vertex] if vertex < len(self.scores) else -np.inf
        middle = float(sigmoid(np.array([lower, upper])).mean())
        rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
        return next((each for each in rounded if self._vertex(each) == vertex), middle)

    def confusion(self, threshold: float) -> Confusion:
        vertex = self._vertex(threshold)
        false, true = int(self.false_positives[vertex]), int(self.true_positives[vertex])
        negatives, positives = int(self.false_positives[-1]), int(self.true_positives[-1])
        return Confusion(negatives - false, false, positives - true, true)


def roc_curve(score: ArrayLike, y: ArrayLike) -> Roc:
    """Takes log-odds, since probabilities round to 0 and 1 and would then tie."""
    column, classes = checked_points(feature_rows(score, 1), y, classes=True)
    require_both_classes(classes, "An ROC curve")
    order = np.argsort(column[:, 0])[::-1]
    falling = column[order, 0]
    ends = np.flatnonzero(np.append(falling[1:] != falling[:-1], True))
    true = np.cumsum(classes[order] == 1)[ends]
    false, true = np.append(0, ends + 1 - true), np.append(0, true)
    across, up = false / false[-1], true / true[-1]
    return Roc(falling[ends], false, true, across, up, float(np.trapezoid(up, across)))
