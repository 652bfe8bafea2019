"""Least squares as a projection: the targets and a line's predictions as vectors.

A vector has an entry for each point, but y, x and the column of ones span only three dimensions.
In an orthonormal basis of those, every length and angle can be drawn exactly.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.data.table import Sample
from engine.models.predictor import Predictor
from engine.types import Floats


@dataclass(frozen=True, eq=False)
class ColumnSpace:
    """Coordinates along the ones, along x minus its mean, and normal to both.

    Vectors are divided by √n, so the squared length of the residuals is the mean squared error.
    """

    x: Floats
    y: Floats

    @classmethod
    def of(cls, sample: Sample) -> "ColumnSpace | None":
        """For a sample with one term. None unless x varies, as the columns then span no plane."""
        if not sample.n or not np.ptp(sample.X[:, 0]):
            return None

        def mean(values: Floats) -> float:
            return sample.total(values) / sample.n

        with np.errstate(all="ignore"):
            x_mean, y_mean = mean(sample.X[:, 0]), mean(sample.y)
            x, y = sample.X[:, 0] - x_mean, sample.y - y_mean
            spread = np.sqrt(mean(x**2))
            along = mean(x / spread * y)
            normal = np.sqrt(mean((y - along * x / spread) ** 2))
        vectors = np.array([[x_mean, spread, 0.0], [y_mean, along, normal]])
        return cls(*vectors) if np.isfinite(vectors).all() else None

    def predictions(self, line: Predictor) -> Floats:
        """ŷ = Xθ, which lies in the plane of the two columns."""
        at_mean = line.predict(self.x[None, :1])[0]
        return np.array([at_mean, line.coefficients[0] * self.x[1], 0.0])

    def angle(self, line: Predictor) -> float | None:
        """In degrees, between the residuals and the plane. None if the line has no residuals."""
        first, second, normal = self.y - self.predictions(line)
        within = math.hypot(first, second)
        if math.hypot(within, normal) <= 1e-12 * math.hypot(*self.y):
            return None
        return math.degrees(math.atan2(normal, within))
