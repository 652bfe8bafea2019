"""Calibration: whether points that are given a probability of 30% are of class 1 that often."""

from dataclasses import dataclass

import numpy as np

from engine.types import Floats, Indices

MOST_BINS, LEAST_BINS, POINTS_PER_BIN = 10, 2, 10
_Z = 1.959963984540054  # a 95% interval reaches this many standard errors to either side


@dataclass(frozen=True, eq=False, slots=True)
class Calibration:
    """One value for each bin, from the lowest probabilities up."""

    predicted: Floats  # the mean probability
    observed: Floats  # the share of class 1
    points: Floats
    bins: Indices  # the bin of each row

    @property
    def gap(self) -> float:
        """The mean of |observed − predicted| over the points: the expected calibration error."""
        return float(np.average(np.abs(self.observed - self.predicted), weights=self.points))

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """Wilson's 95% limits for each bin's true share."""
        share, extra = self.observed, _Z**2 / self.points
        reach = np.sqrt(extra * share * (1 - share) + extra**2 / 4)
        return (share + extra / 2 - reach) / (1 + extra), (share + extra / 2 + reach) / (1 + extra)


def calibration(probability: Floats, y: Floats, counts: Floats) -> Calibration:
    """Sort the rows into bins of about equal size. Equal probabilities share a bin.

    Each row has `counts` points, of which the share `y` are of class 1.
    """
    total = counts.sum()
    wanted = np.clip(total // POINTS_PER_BIN, LEAST_BINS, MOST_BINS)
    _, rank = np.unique(probability, return_inverse=True)
    tied = np.bincount(rank, counts)
    places = np.floor((np.cumsum(tied) - tied / 2) * wanted / total)
    bins = np.cumsum(np.diff(places, prepend=places[0]) > 0)[rank]
    points = np.asarray(np.bincount(bins, counts), np.float64)
    predicted, observed = (np.bincount(bins, counts * each) / points for each in (probability, y))
    return Calibration(predicted, np.clip(observed, 0, 1), points, bins)
