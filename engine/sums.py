"""Sums of products over the rows, which is where a large fit spends its time."""

import numpy as np

from engine.basis import spans
from engine.progress import checkpoint
from engine.types import Floats

_FEW = 5  # up to this many long rows, plain dot products beat the matrix routine
# OpenBLAS shares a product of more multiplications than this among threads. For a narrow one that
# gains nothing, and on a busy machine the waiting costs several times the work.
_UNTHREADED, _NARROW = 2**18, 32


class CrossProducts:
    """A running sum of left @ right.T, where the result is known to be symmetric."""

    def __init__(self, size: int) -> None:
        self._sum = np.zeros((size, size))
        # Skip the corner below the diagonal, unless a second call would cost more than it saves.
        self._half = size // 2 if size > _FEW else 0

    def add(self, left: Floats, right: Floats) -> None:
        half, (size, length) = self._half, left.shape
        if not half:
            self._sum += np.vecdot(left[:, None], right)
            return
        piece = _UNTHREADED // (size * (size - half)) if size <= _NARROW else length
        for first in range(0, length, piece):
            ours, theirs = left[:, first : first + piece], right[:, first : first + piece]
            self._sum[:half] += ours[:half] @ theirs.T
            self._sum[half:, half:] += ours[half:] @ theirs[half:].T

    def total(self) -> Floats:
        if half := self._half:
            self._sum[half:, :half] = self._sum[:half, half:].T
        return self._sum


def shifted_gram(X: Floats, y: Floats, shifts: Floats) -> Floats:
    """AᵀA for A = [X − shifts, 1, y − last shift], reading X in the order that it is stored."""
    rows, features = X.shape
    if features == 1:
        return _line_gram(X[:, 0], y, shifts)
    if features <= _FEW:
        return _narrow_gram(X, y, shifts)
    blocks = list(spans(rows, features + 2))
    length = blocks[0].stop
    by_rows = X.flags.c_contiguous
    buffer = np.empty((length, features)).T if by_rows else np.empty((features, length))
    offset = np.tile(shifts[:-1], (length, 1)).T if by_rows else shifts[:-1, None]
    last_two = np.empty((2, length))
    last_two[0] = 1.0
    squares, edge, corner = CrossProducts(features), np.zeros((features, 2)), np.zeros(2)
    for span in blocks:
        checkpoint()
        count = span.stop - span.start
        terms, rest = buffer[:, :count], last_two[:, :count]
        np.subtract(X[span].T, offset[:, :count], out=terms, order="F" if by_rows else "C")
        target = np.subtract(y[span], shifts[-1], out=rest[1])
        squares.add(terms, terms)
        edge += terms @ rest.T
        corner += np.vecdot(rest, target)
    gram = np.empty((features + 2, features + 2))
    gram[:-2, :-2], gram[:-2, -2:], gram[-2:, :-2] = squares.total(), edge, edge.T
    gram[-2:, -2:] = [[rows, corner[0]], corner]
    return gram


def _line_gram(x: Floats, y: Floats, shifts: Floats) -> Floats:
    """The five sums of a straight line. A column that needs no shift is read where it lies."""
    blocks = list(spans(len(x), 3))
    x_buffer, ones, y_buffer = _aligned(3, blocks[0].stop)
    ones.fill(1.0)
    x_shift, y_shift = shifts.tolist()
    sums = []
    for span in blocks:
        checkpoint()
        u, v = x[span], y[span]
        if (count := len(u)) < len(ones):
            x_buffer, ones, y_buffer = x_buffer[:count], ones[:count], y_buffer[:count]
        if x_shift or not u.flags.c_contiguous:
            u = np.subtract(u, x_shift, x_buffer)
        uu, u1 = u.dot(u), u.dot(ones)
        if y_shift or not v.flags.c_contiguous:
            v = np.subtract(v, y_shift, y_buffer)
        sums.append((uu, u1, v.dot(v), u.dot(v), v.dot(ones)))
    uu, u1, vv, uv, v1 = map(sum, zip(*sums, strict=True))
    return np.array([[uu, u1, uv], [u1, len(x), v1], [uv, v1, vv]])


def _narrow_gram(X: Floats, y: Floats, shifts: Floats) -> Floats:
    """With few features, the time goes on calls and on stores, so both are kept down."""
    rows, size = len(X), X.shape[1] + 2
    blocks = list(spans(rows, size))
    buffer = _aligned(size, blocks[0].stop)
    buffer[-2] = 1.0
    sums = np.zeros((len(blocks), size, size))
    *offsets, y_offset = shifts.tolist()
    columns = list(zip(X.T, offsets, strict=True))
    for span, products in zip(blocks, sums, strict=True):
        checkpoint()
        block = buffer[:, : span.stop - span.start]
        for at, (column, offset) in enumerate(columns):
            np.subtract(column[span], offset, out=block[at])
        target = np.subtract(y[span], y_offset, out=block[-1])
        for at in range(size - 2):
            np.vecdot(block[at:], block[at], out=products[at, at:])
        np.vecdot(block[-2:], target, out=products[-2:, -1])
    upper = sums.sum(axis=0)
    upper[-2, -2] = rows
    gram: Floats = np.where(upper, upper, upper.T)
    return gram


def _aligned(rows: int, length: int) -> Floats:
    """An empty array whose rows start on cache lines, where vector stores are quickest."""
    padded = length + -length % 8
    memory = np.empty(rows * padded + 8)
    first = -memory.ctypes.data % 64 // 8
    return memory[first : first + rows * padded].reshape(rows, padded)
