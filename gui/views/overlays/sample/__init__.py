"""Overlays of the fits that other samples give."""

from gui.views.overlays.overlay import Overlay
from gui.views.overlays.sample.sample_fits import SampleFits

OVERLAYS: tuple[type[Overlay], ...] = (SampleFits,)
