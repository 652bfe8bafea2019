"""Every view, and which of them are beside the data."""

from gui.board.board import NUMBER_SWITCHES, Board
from gui.views import check, choose, penalty, sample
from gui.views.data import DataView
from gui.views.holdout import HoldoutView
from gui.views.landscape import LandscapeView
from gui.views.loss import LossView
from gui.views.plotting.view import View
from gui.views.pointwise import PointwiseView
from gui.views.projection import ProjectionView
from gui.views.roc import RocView
from gui.views.surface import SurfaceView

VIEWS: tuple[type[View], ...] = (
    DataView,
    LossView,
    PointwiseView,
    LandscapeView,
    SurfaceView,
    ProjectionView,
    RocView,
    *check.VIEWS,
    *sample.VIEWS,
    *choose.VIEWS,
    *penalty.VIEWS,
    HoldoutView,
)


def offered(board: Board) -> list[type[View]]:
    """Those that the user can put beside the data."""
    return [view for view in VIEWS[1:] if view.applies(board) and board.offers(view.key)]


def side_views(board: Board) -> list[type[View]]:
    order = board.display.order
    on = (view for view in VIEWS[1:] if view.is_on(board))
    return sorted(on, key=lambda view: order.index(view.key) if view.key in order else len(order))


def with_view(board: Board, view: type[View], on: bool) -> Board:
    """A new view goes last, so that the others keep their places."""
    order = [each.key for each in side_views(board) if each is not view] + [view.key] * on
    maximised = None if on or board.display.maximised == view.key else board.display.maximised
    if view.key not in NUMBER_SWITCHES:  # or undoing it would put every other view back too
        board = board.with_display(order=tuple(order))
    return board.showing(view.key, on).with_display(maximised=maximised)


def with_view_swapped(board: Board, old: type[View], new: type[View]) -> Board:
    """`new` takes the place of `old`. If it is on already, the two change places."""
    keys = {old.key: new.key, new.key: old.key}
    order = tuple(keys.get(each.key, each.key) for each in side_views(board))
    maximised = board.display.maximised and new.key
    board = board.showing(old.key, new.is_on(board)).showing(new.key)
    return board.with_display(order=order, maximised=maximised)
