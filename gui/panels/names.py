"""The names that a lesson may use, gathered from the views and the controls themselves."""

from functools import cache

from gui.board.keys import Offer
from gui.board.lessons.names import Names
from gui.panels.side import SECTIONS
from gui.panels.tabs import TABS
from gui.session.session import Session
from gui.views.catalogue import VIEWS
from gui.widgets.controls import CheckBox, Form, Spec


@cache
def names() -> Names:
    session = Session()
    panel = Form(
        session, Spec(""), lambda: (c for make in SECTIONS.values() for c in make(session))
    )
    controls = list(panel.family())
    switches = [each.bind.switch for each in controls if isinstance(each, CheckBox)]
    tabs = tuple(tab.key for tab in TABS)
    keys = Offer.POINTS, *(each.spec.key for each in controls), *switches, *tabs
    panel.deleteLater()
    session.close()
    session.deleteLater()
    return Names(
        tuple(filter(None, switches)),
        tuple(view.key for view in VIEWS),
        tabs,
        tuple(filter(None, dict.fromkeys(keys))),
    )
