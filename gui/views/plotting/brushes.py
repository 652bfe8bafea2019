"""The spray can and the eraser."""

import numpy as np

from engine.types import Floats, Indices, Span
from gui.session.interaction import Tool

BRUSH_RADIUS = {Tool.SPRAY: 48, Tool.ERASE: 22}


def spray(count: int, seed: int) -> Floats:
    """Offsets in a soft disc of radius 1, as (2, count)."""
    offsets = np.random.default_rng(seed).normal(scale=0.45, size=(2, count))
    return np.asarray(offsets / np.maximum(1.0, np.hypot(*offsets)))


def near_stroke(
    x: Floats, y: Floats, start: Span, end: Span, pixel: tuple[float, float], radius: float
) -> Indices:
    """The points that a round brush touches on its way from `start` to `end`."""
    reach = radius * pixel[0]
    rows = np.flatnonzero(
        (x >= min(start[0], end[0]) - reach) & (x <= max(start[0], end[0]) + reach)
    )
    dx, dy = (x[rows] - start[0]) / pixel[0], (y[rows] - start[1]) / pixel[1]
    run, rise = (end[0] - start[0]) / pixel[0], (end[1] - start[1]) / pixel[1]
    along = np.clip((dx * run + dy * rise) / (run**2 + rise**2 or 1.0), 0, 1)
    return rows[np.hypot(dx - along * run, dy - along * rise) <= radius]
