"""Overlays that check a fit."""

from gui.views.overlays.check.without_point import WithoutPoint
from gui.views.overlays.overlay import Overlay

OVERLAYS: tuple[type[Overlay], ...] = (WithoutPoint,)
