"""Views that check a fit: its residuals, and the points that sway it."""

from gui.views.check.calibration import CalibrationView
from gui.views.check.fitted import FittedView
from gui.views.check.leverage import LeverageView
from gui.views.check.qq import QQView
from gui.views.check.r_squared import RSquaredView
from gui.views.plotting.view import View

VIEWS: tuple[type[View], ...] = (FittedView, QQView, CalibrationView, LeverageView, RSquaredView)
