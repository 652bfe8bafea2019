"""The buttons that choose the views: a topic at a time, or one more."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from gui.panels.view_header import list_views
from gui.session.session import Session
from gui.views.catalogue import with_view
from gui.views.plotting.view import View
from gui.views.topics import TOPICS
from gui.widgets.basics import box, control, tool_button
from gui.widgets.commands import Commands
from gui.widgets.icons import icon
from gui.widgets.theme import Theme


class TopicBar(QWidget):
    def __init__(self, session: Session, commands: Commands, theme: Theme) -> None:
        super().__init__()
        self.session = session
        actions = [commands[f"topic-{topic.key}"] for topic in TOPICS]
        self.buttons = [tool_button(action, theme, "topic") for action in actions]
        self.list = _menu_button("Topic", "Put up the views for one part of the course.")
        self.list.setText("Topic ▾")
        self.list.menu().addActions(actions)
        self.add = _menu_button("Add a view", "Add a view beside the data, or take one away.")
        self.add.setIcon(icon("add", theme.palette.text))
        menu = self.add.menu()
        menu.aboutToShow.connect(lambda: list_views(menu, session.board, self._switch))
        self.row = box(self, vertical=False, spacing=1)
        for widget in (*self.buttons, self.list, self.add):
            self.row.addWidget(widget, alignment=Qt.AlignmentFlag.AlignVCenter)

    def spread(self, in_a_row: bool) -> None:
        """A button for each topic or, in a narrow window, one list."""
        for widget in self.buttons:
            widget.setVisible(in_a_row)
        self.list.setVisible(not in_a_row)
        self.row.activate()
        self.updateGeometry()

    def _switch(self, view: type[View]) -> None:
        board = self.session.board
        self.session.apply(with_view(board, view, not view.is_on(board)), view.title)


def _menu_button(name: str, hint: str) -> QToolButton:
    widget = QToolButton()
    widget.setProperty("role", "flat")
    widget.setMenu(QMenu(widget))
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    control(widget, name, hint)
    return widget
