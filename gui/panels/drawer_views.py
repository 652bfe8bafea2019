"""The part of presenter mode's drawer that chooses what is shown: topics, views and tabs."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QSizePolicy

from gui.panels.switches import overlay_switches, switched
from gui.panels.tabs import TABS
from gui.session.session import Session
from gui.views.catalogue import VIEWS
from gui.views.topics import TOPICS
from gui.widgets.basics import tool_button
from gui.widgets.commands import Commands
from gui.widgets.controls import Bind, CheckBox, Control, Form, Spec
from gui.widgets.popover import PopoverButton
from gui.widgets.theme import Theme

COLUMNS = 3


class ActionGrid(Control):
    def __init__(self, session: Session, actions: Sequence[QAction], theme: Theme) -> None:
        super().__init__(session, Spec(""))
        grid = QGridLayout()
        grid.setSpacing(theme.px(3))
        for index, action in enumerate(actions):
            widget = tool_button(action, theme, "tab")
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addWidget(widget, *divmod(index, COLUMNS))
        self.rows.addLayout(grid)


def view_switches(session: Session) -> Iterator[Control]:
    for view in (each for each in VIEWS if each.has_title):
        spec = Spec(view.key, view.title, view.hint, view.applies)
        yield CheckBox(session, spec, Bind(view.is_on, partial(switched, view)))


def drawer_views(session: Session, commands: Commands, theme: Theme) -> Form:
    def grid(keys: Iterator[str]) -> ActionGrid:
        return ActionGrid(session, [commands[key] for key in keys], theme)

    def members() -> Iterator[Control]:
        yield grid(f"topic-{topic.key}" for topic in TOPICS)
        for title, hint, make in (
            ("Views", "Choose the views beside the data.", view_switches),
            ("On the plot", "Choose what is drawn on the data.", overlay_switches),
        ):
            yield PopoverButton(session, Spec("", title, hint), partial(make, session))
        yield grid(f"tab-{tab.key}" for tab in TABS)

    return Form(session, Spec("", "Show"), members)
