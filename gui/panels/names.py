"""The names that a lesson may use, gathered from the views and the controls themselves."""

from dataclasses import dataclass
from functools import cache

from gui.panels.controls import Check, Form, Spec
from gui.panels.side import SECTIONS
from gui.panels.tabs import TABS
from gui.plots.catalogue import VIEWS
from gui.state.session import Session

EDITING = "points"  # the tools and the table's cells, which are offered together


@dataclass(frozen=True)
class Names:
    shown: tuple[str, ...]
    views: tuple[str, ...]
    tabs: tuple[str, ...]
    controls: tuple[str, ...]


@cache
def names() -> Names:
    session = Session()
    panel = Form(
        session, Spec(""), lambda: (c for make in SECTIONS.values() for c in make(session))
    )
    controls = list(panel.family())
    switches = [each.bind.switch for each in controls if isinstance(each, Check)]
    tabs = tuple(tab.key for tab in TABS)
    keys = EDITING, *(each.spec.key for each in controls), *switches, *tabs
    panel.deleteLater()
    session.close()
    session.deleteLater()
    return Names(
        tuple(filter(None, switches)),
        tuple(view.key for view in VIEWS),
        tabs,
        tuple(filter(None, dict.fromkeys(keys))),
    )
