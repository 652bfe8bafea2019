"""Views of the fits that other samples give."""

from gui.views.plotting.view import View

VIEWS: tuple[type[View], ...] = ()
