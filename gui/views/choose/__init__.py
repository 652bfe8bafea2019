"""Views that choose a model by its error on new points."""

from gui.views.plotting.view import View

VIEWS: tuple[type[View], ...] = ()
