"""The bootstrap: draw the rows again, with replacement, and fit each such sample."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import is_whole
from engine.data.table import MAX_WRITTEN_OUT
from engine.errors import InputError
from engine.progress import checkpoint, monitored
from engine.settings import Settings
from engine.statistics.refits import Refits, Refitter
from engine.types import Floats, Indices, Monitor

MAX_SAMPLES = 10_000_000
_BLOCK_CELLS = 2_048


def uniform_draws(seed: int, first: int, count: int, size: int) -> Floats:
    """`size` numbers from 0 to 1 for each sample. They depend only on its number and the seed."""
    bits = np.random.PCG64(int(seed)).advance(int(first) * size)
    return np.random.Generator(bits).random((count, size))


def shuffles(seed: int, first: int, count: int, size: int) -> Indices:
    """For each sample, the numbers below `size` in a random order."""
    return uniform_draws(seed, first, count, size).argsort(axis=1)


@dataclass(frozen=True, eq=False, slots=True)
class Resampler:
    """Draws as many points as the data has. No sample is stored, since any can be drawn again."""

    rows: int
    seed: int = 0
    counts: Floats | None = None  # how many points each row stands for

    def draw(self, first: int, count: int) -> Floats:
        """How often each row is drawn, for `count` samples from number `first` on."""
        if self.counts is not None:
            return self._draw_individuals(self.counts, first, count)
        picks = uniform_draws(self.seed, first, count, self.rows)
        picks *= self.rows
        cells = picks.astype(np.intp)
        cells += self.rows * np.arange(count)[:, None]
        drawn = np.bincount(cells.ravel(), minlength=cells.size)
        return drawn.reshape(count, self.rows).astype(np.float64)

    def _draw_individuals(self, counts: Floats, first: int, count: int) -> Floats:
        """The time that this takes depends on the rows, however many points they stand for."""
        size, total, used = max(1, _BLOCK_CELLS // self.rows), int(counts.sum()), counts > 0
        blocks = range(first // size, (first + count - 1) // size + 1)
        streams = (np.random.default_rng((int(self.seed), block)) for block in blocks)
        draws = [stream.multinomial(total, counts[used] / total, size) for stream in streams]
        drawn = np.zeros((count, self.rows))
        drawn[:, used] = np.concatenate(draws)[first % size :][:count]
        return drawn


@dataclass(frozen=True, eq=False, slots=True)
class Bootstrap:
    fits: Refits = field(repr=False)
    resampler: Resampler = field(repr=False)

    @property
    def parameters(self) -> Floats:
        """A row for each sample, with the intercept last. NaN where there is no finite fit."""
        return self.fits.parameters

    @property
    def failed(self) -> int:
        """How many samples have no finite fit, or no unique one. `fits.statuses` says why."""
        return int(np.count_nonzero(~self.fits.found))

    @property
    def standard_errors(self) -> Floats | None:
        """The standard deviation of each parameter over the samples with a fit, if two have one."""
        found = self.parameters[self.fits.found]
        return standard_deviation(found) if len(found) > 1 else None

    @property
    def intervals(self) -> Floats | None:
        """For each parameter, the ends of the middle 95% of the fits: its percentile interval."""
        found = self.parameters[self.fits.found]
        return np.quantile(found, [0.025, 0.975], axis=0).T if len(found) > 1 else None

    def counts(self, sample: int) -> Floats:
        """How often each row of X was drawn in this sample."""
        total = len(self.fits)
        if not is_whole(sample, -total, total - 1):
            raise InputError(f"There is no sample {sample!r}.", f"Choose 0 to {total - 1:,}.")
        return np.asarray(self.resampler.draw(int(sample) % total, 1)[0])

    def rows(self, sample: int) -> Indices:
        """The rows of X that make up this sample, in order, each as often as it was drawn."""
        counts = self.counts(sample)
        if counts.sum() > MAX_WRITTEN_OUT:
            raise InputError(
                f"A sample has {counts.sum():,.0f} points, which is too many to list.",
                "Use `counts`, which says how often each row was drawn.",
            )
        return np.repeat(np.arange(len(counts)), counts.astype(np.intp))


def standard_deviation(values: Floats) -> Floats:
    """Along the first axis, with n − 1. It works also where the squares would overflow."""
    return np.asarray(np.hypot.reduce(values - values.mean(axis=0)) / np.sqrt(len(values) - 1))


def bootstrap(
    X: ArrayLike,
    y: ArrayLike,
    samples: int = 1000,
    seed: int = 0,
    *,
    counts: ArrayLike | None = None,
    monitor: Monitor | None = None,
    **settings: Any,
) -> Bootstrap:
    """Refit the model on samples of the rows, each drawn with replacement.

    Parameters
    ----------
    X, y : As for `fit`.
    samples : How many to draw. More samples add to those that fewer would give.
    seed : Chooses the samples.
    counts : How many points each row stands for. Points are then drawn, and not whole rows.
    monitor : Called often with the fraction done. It may raise `Cancelled` to stop the work.
    settings : Keywords of `fit`, such as `model`, `degree`, `ridge` and `lasso`. Each sample
        is fitted to its optimum, whatever the solver.

    Raises InputError for input that cannot be used.
    """
    if not is_whole(samples, 1, MAX_SAMPLES):
        raise InputError(
            f"The number of samples cannot be {samples!r}.",
            f"Choose a whole number from 1 to {MAX_SAMPLES:,}.",
        )
    settings.pop("names", None)
    given = {key: value for key, value in settings.items() if value is not None}
    with monitored(monitor and (lambda _: monitor(done / samples))):
        done = 0  # the fits inside report fractions of their own, which would mislead
        refitter = Refitter(X, y, Settings().with_values(seed=seed, **given), counts)
        if not refitter.reference.rows:
            raise InputError("There are no points to draw from.", "Give at least one row.")
        resampler = Resampler(len(refitter.y), seed, refitter.counts)
        size, parts = refitter.batch_size(resampler.rows), []
        while done < samples:
            parts.append(refitter.refit(counts=resampler.draw(done, min(size, samples - done))))
            done += len(parts[-1])
            checkpoint()
    return Bootstrap(Refits.joined(parts), resampler)
