"""The switches that turn views and overlays on, wherever they apply."""

from collections.abc import Iterator
from functools import partial

from gui.board.board import Board, Display
from gui.session.session import Session
from gui.views.catalogue import VIEWS
from gui.views.data import OriginalAxes
from gui.views.overlays import OVERLAYS
from gui.views.pointwise import OtherLosses
from gui.widgets.controls import CheckBox, Control, Fold, Form, Spec, shown
from gui.widgets.feature import Feature, Group

FEATURES: tuple[type[Feature], ...] = (*VIEWS, *OVERLAYS, OriginalAxes, OtherLosses)
SWITCHED = tuple(feature for feature in FEATURES if feature.group is not None)


def switch_controls(session: Session) -> Iterator[Control]:
    yield from _group(session, Group.MAIN)
    for group in Group:
        if group is not Group.MAIN:
            spec = Spec("", group.value, applies=partial(_any_applies, group))
            yield Fold(session, spec, partial(_group, session, group), partial(_extras_on, group))


def _any_applies(group: Group, board: Board) -> bool:
    return any(feature.group is group and feature.applies(board) for feature in SWITCHED)


def _extras_on(group: Group, board: Board) -> int:
    extras = board.display.shown - Display().shown
    return sum(f.group is group and f.key in extras and f.applies(board) for f in SWITCHED)


def _group(session: Session, group: Group) -> Iterator[Control]:
    for feature in SWITCHED:
        if feature.group is group:
            spec = Spec(feature.key, feature.title, feature.hint, feature.applies)
            yield CheckBox(session, spec, shown(feature.key))
            options = partial(feature.controls, session)
            form = Form(session, Spec("", applies=feature.is_on), options, indent=16)
            form.setObjectName(f"{feature.key} options")
            yield form
