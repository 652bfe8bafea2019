"""What one coefficient does over many samples. NaN stands for a sample that has no value."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.statistics.refits import Refits
from engine.types import Floats, Indices, Mask, Span

_IQR = 1.349  # of the standard normal distribution
_FARTHEST = 8  # standard deviations; a few wild fits must not squeeze all the others


class Share(NamedTuple):
    part: int
    total: int


def typical_range(values: Floats) -> tuple[float, float]:
    """The median, and a standard deviation that a few wild values do not change."""
    low, middle, high = np.quantile(values, [0.25, 0.5, 0.75]).tolist()
    return middle, (high - low) / _IQR or float(np.ptp(values)) / 4


def plotted_range(values: Floats, marks: list[float], error: float | None = None) -> Span:
    """A range for all but the wild values. It has the marks too, unless they are far away.

    `error` is the standard deviation that the values are expected to have.
    """
    middle, spread = typical_range(values)
    spread = max(spread, min(error or 0.0, 3 * spread or np.inf)) or abs(middle) / 8 or 1.0
    near = np.append(values[np.abs(values - middle) < _FARTHEST * spread], middle)
    ends = [near.min(), near.max(), middle - 3 * spread, middle + 3 * spread]
    ends += [mark for mark in marks if abs(mark - middle) < 3 * _FARTHEST * spread]
    return _with_room(min(ends), max(ends))


def range_of_intervals(low: Floats, high: Floats, truth: float) -> Span:
    """A range for the truth and for nearly all of the intervals. The widest may run past it."""
    low, high = low[~np.isnan(low)], high[~np.isnan(high)]
    first, last = np.quantile(low / 2 + high / 2, [0.25, 0.75])
    reach = 1.5 * max(np.median(high - low), 2 * (last - first))
    least, most = max(low.min(), first - reach), min(high.max(), last + reach)
    return _with_room(min(least, truth), max(most, truth))


def _with_room(low: float, high: float) -> Span:
    room = (0.04 * high - 0.04 * low + 1e-13 * abs(high)) or 1.0
    return float(low - room), float(high + room)


@dataclass(frozen=True, eq=False, slots=True)
class Histogram:
    """Each sample is one unit of a bar, and lies on top of the earlier ones."""

    edges: Floats
    bars: Indices  # each sample's bar; −1 if it has no value, or lies outside the edges
    levels: Indices  # how many earlier samples its bar holds

    @classmethod
    def of(cls, values: Floats, span: Span, bars: int) -> "Histogram":
        edges = np.linspace(*span, bars + 1)
        inside = (edges[0] <= values) & (values < edges[-1])
        which = np.where(inside, np.searchsorted(edges, values, side="right") - 1, -1)
        order = np.argsort(which, kind="stable")
        levels = np.empty(len(values), dtype=np.intp)
        levels[order] = np.arange(len(values)) - np.searchsorted(which[order], which[order])
        return cls(edges, which, levels)

    def heights(self, samples: int) -> Indices:
        """After the first so many samples."""
        return np.bincount(self.bars[:samples] + 1, minlength=len(self.edges))[1:]

    def normal_heights(self, at: Floats, mean: float, deviation: float, samples: int) -> Floats:
        """The height of a bar at each place, if the values follow a normal distribution."""
        width = (self.edges[1] - self.edges[0]) / deviation
        density = np.exp(-(((at - mean) / deviation) ** 2) / 2) / np.sqrt(2 * np.pi)
        return np.asarray(samples * width * density)


def misses(low: Floats, high: Floats, truth: float) -> Mask:
    return np.asarray((truth < low) | (high < truth))


def coverage(low: Floats, high: Floats, truth: float) -> Share:
    """How many of the intervals hold the truth. A sample without one is not counted."""
    total = int(np.count_nonzero(~np.isnan(low)))
    return Share(total - int(np.count_nonzero(misses(low, high, truth))), total)


def as_extreme(fits: Refits, parameter: int, observed: float) -> Share:
    """How many fits are at least as far from 0. For shuffled y, their share estimates the p-value.

    Separable samples count as farther, since their weights grow without end.
    """
    far = np.abs(fits.parameters[:, parameter]) >= abs(observed) * (1 - 1e-8)
    endless = fits.separated
    return Share(int(np.count_nonzero(far | endless)), int(np.count_nonzero(fits.found | endless)))
