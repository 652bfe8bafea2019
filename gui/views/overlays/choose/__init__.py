"""Overlays for choosing a model."""

from gui.views.overlays.choose.folds import HeldOutFold
from gui.views.overlays.choose.mean_fit import MeanFit
from gui.views.overlays.overlay import Overlay

OVERLAYS: tuple[type[Overlay], ...] = (HeldOutFold, MeanFit)
