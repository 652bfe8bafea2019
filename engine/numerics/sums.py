"""Sums of products over the rows, which is where a large fit spends its time."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from engine.types import Floats

NARROW = 8  # up to this many columns, plain dot products beat the matrix routine
# OpenBLAS shares a product of more multiplications than this among threads. Unless the matrix is
# wide, waking them costs more than it saves.
_UNTHREADED, _WIDE = 400_000, 32


def weighted_gram(X: Floats, weights: Floats | None = None) -> Floats:
    """Xᵀ diag(weights) X. It is quickest where each column of X is contiguous."""
    columns = X.T
    if len(columns) <= NARROW:
        return np.asarray(
            np.vecdot((columns if weights is None else columns * weights)[:, None], columns)
        )
    if weights is not None and not weights.min(initial=0.0) >= 0:
        return (columns * weights) @ X
    # NumPy sees that a matrix times its own transpose is symmetric, and does half the work.
    scaled = columns if weights is None else columns * np.sqrt(weights)
    length = _UNTHREADED // len(scaled) ** 2 if len(scaled) <= _WIDE else len(X)
    pieces = (scaled[:, first : first + length] for first in range(0, len(X), length))
    return np.asarray(sum(piece @ piece.T for piece in pieces))


def augmented_gram(blocks: Iterable[tuple[Floats, Floats]]) -> Floats:
    """AᵀA for A = [X, 1, y], from blocks of rows that are each given as (Xᵀ, y)."""
    xx: Any = 0.0
    x1: Any = 0.0
    xy: Any = 0.0
    n, y1, yy, ones = 0, 0.0, 0.0, np.empty(0)
    for columns, y in blocks:
        if len(ones) != len(y):
            ones = np.ones(len(y))
        # NumPy's calls are quicker on a vector than on a matrix of one row.
        x = columns[0] if len(columns) == 1 else columns
        xx += x.dot(x) if x.ndim == 1 else weighted_gram(x.T)
        x1 += x.dot(ones)
        xy += x.dot(y)
        n, y1, yy = n + len(y), y1 + y.dot(ones), yy + y.dot(y)
    gram = np.empty((len(columns) + 2,) * 2)
    gram[:-2, :-2], gram[-2:, -2:] = xx, ((n, y1), (y1, yy))
    gram[:-2, -2] = gram[-2, :-2] = x1
    gram[:-2, -1] = gram[-1, :-2] = xy
    return gram


def counted_gram(blocks: Iterable[tuple[Floats, Floats]], counts: Floats) -> Floats:
    """As `augmented_gram`, with each row repeated as often as its count says."""
    gram, first = np.zeros((1, 1)), 0
    for columns, y in blocks:
        augmented = np.vstack([columns, np.ones(len(y)), y])
        gram = gram + (augmented * counts[first : first + len(y)]) @ augmented.T
        first += len(y)
    return (gram + gram.T) / 2
