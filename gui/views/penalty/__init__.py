"""Views of what a penalty does."""

from gui.views.penalty.paths import PathsView
from gui.views.plotting.view import View

VIEWS: tuple[type[View], ...] = (PathsView,)
