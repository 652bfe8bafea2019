"""Deal the points into folds, for cross-validation."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from engine import arrays
from engine.data.table import Sample
from engine.errors import InputError
from engine.types import Floats, Indices

_MAX_PIECES = 50_000_000  # rows × folds, when counts are dealt out
_MAX_DRAWN = 10**9  # NumPy's limit for drawing without replacement


@dataclass(frozen=True, eq=False, slots=True)
class Folds:
    """The rows in the order of their folds. A row with a count may be shared between several."""

    rows: Indices
    counts: Floats | None  # how many individuals each entry of `rows` stands for
    bounds: Indices  # fold k is rows[bounds[k] : bounds[k + 1]]
    numbers: Floats | None = None  # of the folds, if they were given

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def sizes(self) -> Floats:
        """The number of individuals in each fold."""
        if self.counts is None:
            return np.diff(self.bounds).astype(np.float64)
        return np.add.reduceat(self.counts, self.bounds[:-1])

    def means(self, values: Floats) -> Floats:
        """Each fold's mean over its individuals, given a value for each entry of `rows`."""
        totals = values if self.counts is None else values * self.counts
        return np.add.reduceat(totals, self.bounds[:-1], axis=-1) / self.sizes

    def name(self, fold: int) -> str:
        """Folds that were dealt are numbered from 1."""
        return f"fold {fold + 1 if self.numbers is None else self.numbers[fold]:g}"

    def span(self, fold: int) -> slice:
        """Where a fold is in `rows` and `counts`."""
        return slice(int(self.bounds[fold]), int(self.bounds[fold + 1]))

    def held_out(self, fold: int) -> tuple[Indices, Floats | None]:
        """The rows of a fold, and their counts."""
        span = self.span(fold)
        return self.rows[span], None if self.counts is None else self.counts[span]

    def training(self, fold: int) -> tuple[Indices, Floats | None]:
        """The rows of all other folds, and their counts."""
        span = self.span(fold)
        counts = None if self.counts is None else np.delete(self.counts, span)
        return np.delete(self.rows, span), counts

    def without(self, fold: int, sample: Sample) -> Sample:
        """The points of all other folds, in their first order."""
        counts = np.bincount(*self.training(fold), minlength=len(sample.y)).astype(np.float64)
        return replace(sample, counts=None if self.counts is None else counts).only(counts > 0)


def make_folds(
    folds: int | ArrayLike, rows: int, counts: ArrayLike | None = None, seed: int = 0
) -> Folds:
    """`folds` is how many to deal at random, or each row's fold number. Raises InputError.

    Given numbers are taken in rising order. With `counts`, individuals are dealt and not rows.
    """
    repeats = None if counts is None else arrays.counts(counts, rows)
    if isinstance(folds, str) or not np.iterable(folds):
        count = _checked_count(folds, rows if repeats is None else int(repeats.sum()))
        if not arrays.is_whole(seed, 0):
            raise InputError(f"The seed cannot be {seed!r}.", "Choose a whole number from 0 up.")
        random = np.random.default_rng(seed)
        if repeats is not None:
            return _dealt_individuals(count, repeats, random)
        # Each run of `count` rows has one in every fold, so adding rows moves no earlier one.
        runs = np.tile(np.arange(count), (-(-rows // count), 1))
        return _grouped(random.permuted(runs, axis=1).ravel()[:rows], np.arange(rows), None)
    numbers = _checked_numbers(folds, rows)
    used = np.arange(rows) if repeats is None else np.flatnonzero(repeats)
    names, places = np.unique(numbers[used], return_inverse=True)
    if len(names) < 2:
        raise InputError(
            "Cross-validation needs at least 2 folds.", "Give the rows different fold numbers."
        )
    return replace(
        _grouped(places, used, None if repeats is None else repeats[used]), numbers=names
    )


def _checked_count(folds: object, points: int) -> int:
    if not isinstance(folds, int | np.integer) or folds < 2:
        raise InputError(
            f"The number of folds cannot be {folds!r}.", "Choose a whole number from 2 up."
        )
    if folds > points:
        raise InputError(
            f"There are more folds ({folds:,}) than points ({points:,}).",
            "Use fewer folds, or add points." if points > 1 else "Add points.",
        )
    return int(folds)


def _checked_numbers(folds: ArrayLike, rows: int) -> Floats:
    numbers = arrays.numbers(folds, "folds")
    if numbers.shape != (rows,):
        raise InputError(
            f"X has {rows} rows, but folds has shape {numbers.shape}.",
            "Give the number of folds, or one fold number for each row.",
        )
    arrays.require_finite(numbers, "folds")
    return numbers


def _grouped(places: Indices, rows: Indices, counts: Floats | None) -> Folds:
    # A stable sort of small integers takes linear time.
    order = np.argsort(places.astype(np.min_scalar_type(places.max())), kind="stable")
    bounds = np.append(0, np.cumsum(np.bincount(places)))
    return Folds(rows[order], None if counts is None else counts[order], bounds)


def _dealt_individuals(count: int, counts: Floats, random: "np.random.Generator") -> Folds:
    if count * len(counts) > _MAX_PIECES:
        raise InputError(
            f"{count:,} folds are too many for {len(counts):,} rows with counts.",
            "Use fewer folds.",
        )
    left = counts.astype(np.int64)
    rows, shares = [], []
    for remaining in range(count, 0, -1):
        total = int(left.sum())
        if total < _MAX_DRAWN:
            taken = random.multivariate_hypergeometric(left, total // remaining)
        else:
            taken = random.binomial(left, 1 / remaining)
        left -= taken
        rows.append(np.flatnonzero(taken))
        shares.append(taken[rows[-1]])
    bounds = np.cumsum([0, *map(len, rows)])
    return Folds(np.concatenate(rows), np.concatenate(shares).astype(np.float64), bounds)
