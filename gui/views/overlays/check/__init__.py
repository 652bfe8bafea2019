"""What the Check topic draws on the data plot."""

from gui.views.overlays.overlay import Overlay

OVERLAYS: tuple[type[Overlay], ...] = ()
