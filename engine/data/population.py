"""The distribution behind a recipe: fresh samples from it, and the truth that a fit estimates.

The points of a fresh sample are independent, and are not eased in at the edges of the canvas, so
standard errors and intervals behave as the theory says.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.data.generators import SHAPES, Draws, Recipe, Shape
from engine.types import Floats

_NUMBERS_PER_POINT = 5
_ROWS = 40 * 2**20  # a multiple of each period with which a shape deals out its rows
_SAMPLES, _TEST_POINTS = 0, 1  # separate streams of random numbers


@dataclass(frozen=True, slots=True)
class Population:
    """In each X, the last axis holds the features, in the order of `shape.features`."""

    recipe: Recipe

    @property
    def shape(self) -> Shape:
        return SHAPES[self.recipe.shape]

    def samples(self, count: int, first: int = 0, seed: int = 0) -> tuple[Floats, Floats]:
        """X (count × size × features) and y (count × size) of the samples from number `first` on.

        A sample depends on its number alone, so many can be drawn in batches, and one again.
        """
        size = self.recipe.size
        X, y = self._points((_SAMPLES, int(self.recipe.seed), seed), first * size, count * size)
        return X.reshape(count, size, X.shape[1]), y.reshape(count, size)

    def pairs(self, count: int, first: int = 0) -> tuple[Floats, Floats]:
        """As `samples`, two by two. Different pairs are independent.

        Where noise is added to the target, the second of a pair has the first one's x and the
        opposite noise. These antithetic pairs show the mean of many fits with far fewer samples.
        """
        if self.shape.has_classes:
            return self.samples(2 * count, 2 * first)
        size, stream = self.recipe.size, (_SAMPLES, int(self.recipe.seed), 0)
        (X, y), (_, opposite) = (
            self._points(stream, first * size, count * size, sign) for sign in (1, -1)
        )
        both = np.stack([y.reshape(count, size), opposite.reshape(count, size)], axis=1)
        return X.reshape(count, size, -1).repeat(2, axis=0), both.reshape(-1, size)

    def test_points(self, count: int) -> Floats:
        """X of further points, which are in no sample."""
        return self._points((_TEST_POINTS,), 0, count)[0]

    def mean(self, X: Floats) -> Floats:
        """The true function: the noise-free target, or the probability of class 1."""
        return self.shape.mean(self.recipe, *np.moveaxis(X, -1, 0))

    def noise(self, X: Floats) -> Floats:
        """The variance of the target about the true function."""
        mean = self.mean(X)
        if self.shape.has_classes:
            return mean * (1 - mean)
        spread = self.shape.spread(self.recipe, *np.moveaxis(X, -1, 0))
        return np.full(mean.shape, spread**2, dtype=np.float64)

    @np.errstate(all="ignore")
    def parameters(self, terms: Callable[[Floats], Floats] | None = None) -> Floats | None:
        """The true parameters of a model, or None if no one choice gives the true function.

        `terms` makes the design matrix from X, with a column of ones if there is an intercept.
        The default is the features and then the intercept. Outliers are no part of the truth.
        """
        X = self.test_points(500)
        design = terms(X) if terms else np.column_stack([X, np.ones(len(X))])
        score = self.shape.score(self.recipe, *X.T)
        if not (design.size and np.isfinite(design).all() and np.isfinite(score).all()):
            return None
        sizes = np.abs(design).max(axis=0).clip(min=np.finfo(float).tiny)
        scaled, _, rank, _ = np.linalg.lstsq(design / sizes, score)
        rounding = 1e-9 * np.abs(score).max()
        if rank < len(sizes) or np.abs(design / sizes @ scaled - score).max() > rounding:
            return None
        return np.where(np.abs(scaled) < rounding, 0.0, scaled / sizes)

    def _points(
        self, stream: tuple[int, ...], first: int, count: int, sign: int = 1
    ) -> tuple[Floats, Floats]:
        bits = np.random.PCG64(stream).advance(int(first) * _NUMBERS_PER_POINT)
        uniform = np.random.Generator(bits).random((count, _NUMBERS_PER_POINT)).T
        # The Box–Muller transform takes the same amount of random numbers for every point.
        radius, angle = np.sqrt(-2 * np.log1p(-uniform[2])), 2 * np.pi * uniform[3]
        normal = radius * np.array([sign * np.cos(angle), np.sin(angle)])
        shape = self.shape
        columns = shape.place(self.recipe, Draws(uniform[:2], normal, np.floor(uniform[4] * _ROWS)))
        return np.column_stack([columns[name] for name in shape.features]), columns[shape.target]
