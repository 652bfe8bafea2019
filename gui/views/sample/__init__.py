"""Views of the fits that other samples give."""

from gui.views.plotting.view import View
from gui.views.sample.histogram import HistogramView
from gui.views.sample.intervals import IntervalsView

VIEWS: tuple[type[View], ...] = (HistogramView, IntervalsView)
