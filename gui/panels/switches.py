"""The switches that turn views and overlays on, wherever they apply."""

from collections.abc import Iterator
from functools import partial

from gui.board.board import Board
from gui.session.session import Session
from gui.views.catalogue import VIEWS, with_view
from gui.views.data import OriginalAxes
from gui.views.overlays import OVERLAYS
from gui.views.overlays.choice import subject_list
from gui.views.plotting.view import View
from gui.views.pointwise import OtherLosses, PointwiseView
from gui.widgets.controls import Bind, CheckBox, CommandButton, Control, Form, Spec
from gui.widgets.feature import Feature, Group

ON_THE_DATA: tuple[type[Feature], ...] = (*OVERLAYS, OriginalAxes)
FEATURES: tuple[type[Feature], ...] = (*VIEWS, *ON_THE_DATA, OtherLosses)
SWITCHED = tuple(feature for feature in FEATURES if feature.group is not None)


def switched(feature: type[Feature], board: Board, on: bool) -> Board:
    if issubclass(feature, View):
        return with_view(board, feature, on)
    return board.showing(feature.key, on)


def _switch(session: Session, feature: type[Feature]) -> CheckBox:
    spec = Spec(feature.key, feature.title, feature.hint, feature.applies)
    return CheckBox(session, spec, Bind(feature.is_on, partial(switched, feature), feature.key))


def view_options(session: Session, view: type[View]) -> list[Control]:
    return view.controls(session) + ([_switch(session, OtherLosses)] * (view is PointwiseView))


def overlay_switches(session: Session) -> Iterator[Control]:
    """The list under the data plot's Show button."""

    def members(group: Group) -> list[Control]:
        return [_switch(session, feature) for feature in ON_THE_DATA if feature.group is group]

    for group in Group:
        title = "" if group is Group.MAIN else group.value
        yield Form(session, Spec("", title), partial(members, group))
    yield subject_list(session)
    hint = "Keep this fit on the plot, to compare it with the fit after any change. (K)"
    yield CommandButton(session, Spec("", "Freeze this fit", hint), "freeze")


def lesson_switches(session: Session) -> Iterator[Control]:
    """Every switch with its options, from which a lesson's stage picks a few."""
    for feature in SWITCHED:
        yield _switch(session, feature)
        options = partial(feature.controls, session)
        yield Form(session, Spec("", applies=feature.is_on), options, indent=16)
