"""The design matrix in the well-conditioned basis, read in blocks, and its sums of products."""

import math
from collections.abc import Iterator

import numpy as np

from engine.basis import Basis, spans
from engine.factor import EPSILON, Factor, gram_factor, rank_factor, triangle
from engine.inputs import require_finite
from engine.progress import checkpoint
from engine.settings import Model, Settings
from engine.sums import CrossProducts, shifted_gram
from engine.types import Floats

_SAMPLE_ROWS = 64
_MANY_ROWS = 20_000
_FAR = 4  # spreads from zero, past which an anchored basis is the better one


def _placement(low: float, middle: float, high: float) -> tuple[int, float]:
    """The power of two that brings a column's spread about `middle` near 1, and its centre."""
    half_spread = max(high / 2 - middle / 2, middle / 2 - low / 2) or abs(middle) / 2 or 0.5
    power = min(max(math.frexp(half_spread)[1], -1000), 1000)
    return power, middle * 2.0**-power


class Design:
    """Blocks have one row for each term, then a row of ones, then the target.

    A linear target is shifted and scaled like a feature. A logistic target is −1 or +1.
    """

    basis: Basis
    gram: Floats
    signed: Floats

    def __init__(self, X: Floats, y: Floats, settings: Settings, may_anchor: bool = False) -> None:
        """Unless the basis is anchored, each degree's terms begin those of the next."""
        self.X, self.y, self.rows = X, y, len(y)
        self.model, self.ridge = settings.model, settings.ridge
        # A sample places the basis without a pass over the data. Any NaN, and any value too
        # far out for that basis, then shows in the sums.
        stride = self.rows // _SAMPLE_ROWS + 1
        sample = np.concatenate([X[::stride], y[::stride, None]], axis=1)
        sample.sort(axis=0)
        low, middle, high = sample[0], sample[len(sample) // 2], sample[-1]
        self._place(low, middle, high, settings)
        squares = self.gram.diagonal().tolist()
        if not (sum(squares) < 1e100 and min(squares) > 1e-100):
            require_finite(X, "X")
            require_finite(y, "y")
            low, high = np.append(X.min(axis=0), y.min()), np.append(X.max(axis=0), y.max())
            self._place(low, middle, high, settings)
        self.factor = self._factored()  # of XᵀX, without any penalty
        self.hidden_rank = 0  # how many of the redundant terms are so only in this basis
        if may_anchor and not settings.intercept and X.shape[1] > 1 and self.factor.strained:
            self._anchor(low, middle, high, settings)

    def _anchor(self, low: Floats, middle: Floats, high: Floats, settings: Settings) -> None:
        """Change to an anchored basis, if a feature is far from zero."""
        columns = list(zip(low.tolist(), middle.tolist(), high.tolist(), strict=True))[:-1]
        distances = [abs(_placement(*column)[1]) for column in columns]
        # The best anchor is a constant feature, which moving makes exactly zero on the data.
        # Next best is the farthest, of which no term needs a share above 1.
        alike = np.flatnonzero((low == high)[:-1] & (middle[:-1] != 0)).tolist()
        constant = [at for at in alike if (self.X[:, at] == middle[at]).all()]
        if max(distances) < _FAR and not (constant and self.ridge):
            return
        anchor = constant[0] if constant else int(np.argmax(distances))
        plain = self.basis, self.gram, self.signed, self.factor
        self._place(low, middle, high, settings, anchor)
        self.factor = self._factored()
        if self.factor.redundant and not self.ridge:
            # Anchored terms are mixtures, so the plain ones must say which to leave out.
            self.hidden_rank = max(0, self.factor.rank - plain[-1].rank)
            self.basis, self.gram, self.signed, self.factor = plain

    def _place(
        self,
        low: Floats,
        middle: Floats,
        high: Floats,
        settings: Settings,
        anchor: int | None = None,
    ) -> None:
        middles = middle.tolist()
        if not settings.intercept:  # nothing can absorb a shift of y, or of a plain feature
            moved = anchor is not None or settings.degree > 1
            middles = [*middles[:-1], 0.0] if moved else [0.0] * len(middles)
        elif self.rows > _MANY_ROWS and len(middles) == 2 and settings.degree == 1:
            # A column that already lies around zero can be summed as it is, without a copy.
            middles = np.where(np.abs(middle) < (high - low) / 4, 0.0, middle).tolist()
        *features, target = zip(low.tolist(), middles, high.tolist(), strict=True)
        placed = [_placement(*column) for column in features]
        powers, centres = zip(*placed, strict=True) if placed else ((), ())
        self.basis = Basis(int(settings.degree), bool(settings.intercept), powers, centres, anchor)
        self.size = self.basis.size
        linear = self.model is Model.LINEAR
        self.y_power, self.y_centre = _placement(*target) if linear else (-1, 1.0)
        # Logistic solvers read every row at every step, so there the terms are kept, each
        # multiplied by its row's label: weights @ signed is then the margins.
        self.signed = np.empty((self.size, 0 if linear else self.rows))
        plain = settings.degree == 1 and anchor is None
        if linear and plain and max(map(abs, (*powers, self.y_power))) < 100:
            # Where nothing will overflow, scaling the sums gives the same as scaling the rows.
            scales = np.array([2.0**-power for power in (*powers, 0, self.y_power)])
            gram = shifted_gram(self.X, self.y, np.array(middles))
            self.gram = gram * scales * scales[:, None]
            return
        sums = CrossProducts(self.basis.terms + 2)
        for span, block in self.blocks():
            sums.add(block, block)
            if not linear:
                np.multiply(block[: self.size], block[-1], out=self.signed[:, span])
        self.gram = sums.total()

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        """Each block is overwritten by the next."""
        width = self.basis.terms + 2
        block = None
        for span in spans(self.rows, width):
            checkpoint()
            if block is None:
                block = np.empty((width, span.stop))
                block[-2] = 1.0
            block = block[:, : span.stop - span.start]
            self.basis.fill(self.X[span], block)
            target = np.multiply(self.y[span], 2.0**-self.y_power, out=block[-1])
            target -= self.y_centre
            yield span, block

    @property
    def moments(self) -> Floats:
        """Xᵀy, with y as it was given."""
        sums = self.gram[: self.size]
        return np.ldexp(sums[:, -1] + self.y_centre * sums[:, -2], self.y_power)

    def noise(self, norms: Floats) -> Floats:
        """How much of each term, given their lengths, is only the rounding of the features."""
        basis, lengths = self.basis, norms.tolist()
        if basis.anchored:
            lengths.append(lengths[basis.anchor])
        noise = [0.0] * self.size
        for lower, term, feature in basis.schedule:
            noise[term] += EPSILON * abs(basis.centres[feature]) * lengths[lower]
        if basis.anchored:
            anchor, noise[basis.anchor] = noise[basis.anchor], 0.0
            noise = (noise + anchor * np.abs(basis.shares())).tolist()
        return np.array(noise)

    def _factored(self) -> Factor:
        gram = self.gram[: self.size, : self.size]
        noise = self.noise(np.sqrt(gram.diagonal()))
        checkpoint()
        quick = gram_factor(gram, noise) if self.rows >= self.size else None
        return quick or rank_factor(
            triangle((block[: self.size] for _, block in self.blocks()), self.size),
            noise,
            self.basis.intercept,
        )
