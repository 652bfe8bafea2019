"""Every view, in the order in which they are laid out."""

from gui.views import check, choose, penalty, sample
from gui.views.data import DataView
from gui.views.holdout import HoldoutView
from gui.views.landscape import LandscapeView
from gui.views.loss import LossView
from gui.views.plotting.view import View
from gui.views.pointwise import PointwiseView
from gui.views.roc import RocView
from gui.views.surface import SurfaceView

VIEWS: tuple[type[View], ...] = (
    DataView,
    LossView,
    PointwiseView,
    LandscapeView,
    SurfaceView,
    RocView,
    *check.VIEWS,
    *sample.VIEWS,
    *choose.VIEWS,
    *penalty.VIEWS,
    HoldoutView,
)
