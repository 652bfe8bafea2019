"""The names of views, overlays and controls that other parts of the program ask about.

The values are part of the board and lesson formats. A view that nothing asks about needs no entry.
"""

from enum import StrEnum


class Shown(StrEnum):
    """Keys of `Display.shown` and `Display.tab`."""

    BY_HAND = "by-hand"
    HOLDOUT = "holdout"
    THRESHOLD = "threshold"
    LANDSCAPE = "landscape"
    SURFACE = "surface"
    PERPENDICULARS = "perpendiculars"
    PROBE = "probe"
    ORIGINAL_AXES = "original-axes"
    LOG_SCALE = "log-loss"
    SNAP = "snap"
    WORKING = "working"


class Offer(StrEnum):
    """Keys of `Display.controls`."""

    POINTS = "points"
    DATA = "data"
    SOLVER = "solver"
    START = "start"
    DEGREE = "degree"
