"""The design matrix in the well-conditioned basis, read in blocks, and its sums of products."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property, partial

import numpy as np

from engine.arrays import out_of_range, require_finite
from engine.numerics.basis import Basis, spans
from engine.numerics.blocks import Block, Remade
from engine.numerics.factorisation import (
    EPSILON,
    Factor,
    blocked_qr,
    column_norms,
    gram_factor,
    quiet,
    rank_factor,
)
from engine.numerics.sums import NARROW, augmented_gram, counted_gram
from engine.progress import checkpoint
from engine.settings import Settings
from engine.types import Floats

_SAMPLE_ROWS = 64
_MANY_ROWS = 20_000
_MOST_KEPT = 4_000_000  # cells
_FAR = 4  # spreads from zero, past which an anchored basis is the better one


def _placement(low: float, middle: float, high: float) -> tuple[int, float]:
    """The power of two that brings a column's spread about `middle` near 1, and its centre."""
    half_spread = max(high / 2 - middle / 2, middle / 2 - low / 2) or abs(middle) / 2 or 0.5
    power = min(max(math.frexp(half_spread)[1], -1000), 1000)
    return power, middle * 2.0**-power


def _expanded(basis: Basis, X: Floats, y: Floats) -> Iterator[Block]:
    return ((basis.expand(X[span]), y[span]) for span in spans(len(y), basis.size))


class DesignMatrix:
    """Blocks have one row for each term, then a row of ones, then the target.

    A target of numbers is shifted and scaled like a feature. Classes become −1 and +1.
    With `counts`, each row stands for that many points, and every sum is over the points.
    """

    basis: Basis
    gram: Floats
    kept: Iterable[Block]  # for classes: each block's transposed rows, and its targets

    def __init__(
        self,
        X: Floats,
        y: Floats,
        settings: Settings,
        classes: bool,
        ridge: float = 0.0,
        may_anchor: bool = False,
        counts: Floats | None = None,
    ) -> None:
        """Unless the basis is anchored, each degree's terms begin those of the next."""
        self.X, self.y, self.rows, self.classes, self.ridge = X, y, len(y), classes, ridge
        self.counts, self.n = counts, self.rows if counts is None else int(counts.sum())
        self.standardises = settings.standardise
        self.targets = 2 * y - 1 if classes else y  # as a loss takes them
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
        if may_anchor and not settings.intercept and X.shape[1] > 1 and self.factor.ill_conditioned:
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
        plain = self.basis, self.gram, self.kept, self.factor
        self._place(low, middle, high, settings, anchor)
        self.factor = self._factored()
        if self.factor.redundant and not self.ridge:
            # Anchored terms are mixtures, so the plain ones must say which to leave out.
            self.hidden_rank = max(0, self.factor.rank - plain[-1].rank)
            self.basis, self.gram, self.kept, self.factor = plain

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
        elif self.rows > _MANY_ROWS and settings.degree == 1:
            # A column that already lies around zero can be summed as it is, without a copy.
            middles = np.where(np.abs(middle) < (high - low) / 4, 0.0, middle).tolist()
        *features, target = zip(low.tolist(), middles, high.tolist(), strict=True)
        placed = [_placement(*column) for column in features]
        powers, centres = zip(*placed, strict=True) if placed else ((), ())
        self.basis = Basis(int(settings.degree), bool(settings.intercept), powers, centres, anchor)
        self.size = self.basis.size
        self.y_power, self.y_centre = (-1, 1.0) if self.classes else _placement(*target)
        self.kept = ()
        plain = settings.degree == 1 and anchor is None and not self.classes and self.counts is None
        if plain and max(map(abs, (*powers, self.y_power))) < 100:
            # Where nothing will overflow, scaling the sums gives the same as scaling the rows.
            scales = np.array([2.0**-power for power in (*powers, 0, self.y_power)])
            self.gram = augmented_gram(self._shifted_blocks(middles)) * scales * scales[:, None]
        elif self.classes:
            self.gram = self._gram_of(self._kept_blocks())
        else:
            self.gram = self._gram_of((block[:-2], block[-1]) for _, block in self.blocks())

    def _gram_of(self, blocks: Iterable[tuple[Floats, Floats]]) -> Floats:
        return augmented_gram(blocks) if self.counts is None else counted_gram(blocks, self.counts)

    def gram_of_rows(self, X: Floats, y: Floats, counts: Floats | None) -> Floats:
        """As `gram`, for any rows, in this basis."""
        target = np.ldexp(y, -self.y_power) - self.y_centre
        blocks = (
            (self.basis.expand(X[span])[: self.basis.terms], target[span])
            for span in spans(len(y), self.size)
        )
        return augmented_gram(blocks) if counts is None else counted_gram(blocks, counts)

    def _shifted_blocks(self, shifts: list[float]) -> Iterator[tuple[Floats, Floats]]:
        """Columns that need no shift are read where they lie, if the sums suit that layout."""
        *x_shifts, y_shift = shifts
        offset, is_wide = np.array(x_shifts)[:, None], len(x_shifts) > NARROW
        in_place = (
            self.X.flags.f_contiguous or (is_wide and self.X.flags.c_contiguous)
        ) and not any(x_shifts)
        for span in spans(self.rows, len(shifts)):
            columns, y = self.X[span].T, self.y[span]
            yield (
                columns
                if in_place
                else np.subtract(columns, offset, order="K" if is_wide else "C"),
                y - y_shift if y_shift or not y.flags.c_contiguous else y,
            )

    def _kept_blocks(self) -> Iterator[tuple[Floats, Floats]]:
        """A classifier's solver reads every row at every step, so there the terms are kept.

        The powers of a long table would fill the memory, so those are worked out at each reading.
        """
        terms, size = self.basis.terms, self.size
        if self.basis.degree > 1 and size * self.rows > _MOST_KEPT:
            self.kept = Remade(partial(_expanded, self.basis, self.X, self.targets))
            yield from ((columns[:terms], y) for columns, y in self.kept)
            return
        self.kept, memory = [], np.empty(size * self.rows)
        for span in spans(self.rows, size):
            columns = memory[size * span.start : size * span.stop].reshape(size, -1)
            self.basis.fill(self.X[span], columns)
            columns[terms:] = 1.0
            self.kept.append((columns, self.targets[span]))
            yield columns[:terms], self.targets[span]

    def margins(self, coefficients: Floats) -> Floats:
        """Of every row, for classes."""
        return np.concatenate([coefficients @ columns * y for columns, y in self.kept])

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        """Each block is overwritten by the next."""
        width = self.basis.terms + 2
        block = None
        for span in spans(self.rows, width):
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

    @property
    def y_spread(self) -> float:
        """The root mean square of y about its centre."""
        return math.ldexp((self.gram[-1, -1] / self.n) ** 0.5, self.y_power)

    def centred_terms(self) -> tuple[Floats, Floats, Floats]:
        """The terms of x / 2ᵏ as columns in the basis, their means, and their root mean squares.

        With an intercept, each is first moved to a mean of 0. A constant one becomes exactly 0.
        """
        basis, terms, means = self.basis, self.basis.terms, self.gram[: self.size, -2] / self.n
        to_basis = basis.centred(np.eye(self.size))
        term_means = means @ to_basis
        if basis.intercept:
            to_basis[-1, :terms] = -means[:terms] @ to_basis[:terms, :terms]
        spread = column_norms(self.factor.root @ to_basis) / self.n**0.5
        rounding = np.sqrt(self.gram.diagonal()[: self.size] / self.n) @ np.abs(to_basis)
        constant = spread <= np.maximum(1e-15 * np.abs(term_means), 1e-14 * rounding)
        to_basis[:, constant], spread[constant] = 0.0, 0.0
        return to_basis, term_means, spread

    @cached_property
    @quiet
    def deviations(self) -> Floats:
        """Each term's standard deviation, with n, in the data's units; 1 for a constant term."""
        basis = self.basis
        if not basis.intercept:
            return term_deviations(self.X, basis.degree, self.counts)
        spread = self.centred_terms()[2]
        deviations = np.where(spread > 0, np.ldexp(spread, basis.term_powers), 1.0)[:-1]
        if not ((deviations > 1e-300) & (deviations < 1e300)).all():
            raise out_of_range("The terms")
        return deviations

    @property
    def penalty_scales(self) -> Floats:
        """What each coefficient is multiplied by before it is penalised."""
        return self.deviations if self.standardises else np.ones(self.basis.terms)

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
        if quick:
            return quick
        blocks = (
            block[: self.size] * (1.0 if self.counts is None else np.sqrt(self.counts[span]))
            for span, block in self.blocks()
        )
        return rank_factor(blocked_qr(blocks, self.size), noise, self.basis.intercept)


@quiet
def term_deviations(X: Floats, degree: int, counts: Floats | None = None) -> Floats:
    """`DesignMatrix.deviations`, for rows that have no design matrix."""
    settings = Settings(degree=degree)
    return DesignMatrix(X, np.zeros(len(X)), settings, classes=False, counts=counts).deviations
