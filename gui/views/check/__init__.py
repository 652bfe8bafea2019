"""Views that check a fit: its residuals, and the points that sway it."""

from gui.views.plotting.view import View

VIEWS: tuple[type[View], ...] = ()
