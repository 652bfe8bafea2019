"""Ranges along the axes of a plot."""

import numpy as np

from engine.types import Floats, Mask, Span


def span_of(values: Floats, margin: float = 0.08) -> Span | None:
    """A range with room around the values, or None if all are missing."""
    low = float(np.fmin.reduce(values, initial=np.inf))
    high = float(np.fmax.reduce(values, initial=-np.inf))
    if low > high:
        return None
    size = max(abs(low), abs(high))
    room = margin * high - margin * low if high - low > 1e-12 * size else (size / 2 or 1.0)
    return low - room, high + room


def inside(x: Floats, y: Floats, view: tuple[Span, Span]) -> Mask:
    (left, right), (bottom, top) = view
    return (left <= x) & (x <= right) & (bottom <= y) & (y <= top)


def is_drawable(span: Span) -> bool:
    return max(1e-14 * abs(span[0]), 1e-300) < span[1] - span[0] < 1e303
