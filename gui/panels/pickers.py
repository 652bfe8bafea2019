"""The buttons that say which class, or which group, a click places."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QToolButton, QWidget

from gui.board.groups import CANVAS_LABELS, group_names
from gui.board.keys import Offer
from gui.session.session import Session
from gui.widgets.basics import DropDown, box, control, describe, literal
from gui.widgets.icons import icon
from gui.widgets.theme import Theme

ICON_ONLY = Qt.ToolButtonStyle.ToolButtonIconOnly
WITH_TEXT = Qt.ToolButtonStyle.ToolButtonTextBesideIcon


def _picker_button(theme: Theme, index: int, colour: str, style: Qt.ToolButtonStyle) -> QToolButton:
    widget = QToolButton()
    widget.setCheckable(True)
    widget.setAutoExclusive(True)
    widget.setProperty("role", "flat")
    widget.setIcon(icon(f"class-{index}", colour))
    widget.setIconSize(QSize(theme.px(20), theme.px(20)))
    widget.setToolButtonStyle(style)
    control(widget, "Class")
    return widget


class ClassPicker(QWidget):
    """Which class a left click places; a right click places the other."""

    def __init__(self, session: Session, theme: Theme, worded: bool = True) -> None:
        super().__init__()
        self.session, self.theme = session, theme
        style, colours = WITH_TEXT if worded else ICON_ONLY, theme.palette.classes
        self.buttons = [_picker_button(theme, index, colours[index], style) for index in (0, 1)]
        row = box(self, vertical=False, spacing=2)
        for index, widget in enumerate(self.buttons):
            widget.clicked.connect(lambda _=False, index=index: session.interact(new_class=index))
            row.addWidget(widget)

    def sync(self) -> None:
        board = self.session.board
        self.ensurePolished()
        self.setVisible(board.has_classes and board.is_plane and board.offers(Offer.POINTS))
        self.buttons[self.session.interaction.new_class].setChecked(True)
        for widget, title in zip(self.buttons, board.class_titles, strict=True):
            short = self.fontMetrics().elidedText(
                title, Qt.TextElideMode.ElideRight, self.theme.px(90)
            )
            widget.setText(literal(short))
            describe(
                widget, f"Place {title}", f"Left-click places {title}; right-click, the other. (C)"
            )


class GroupPicker(QWidget):
    """Which group a left click places: a button for each of a few, or else a list."""

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self.session, self.buttons, self.list = session, [], DropDown()
        row = box(self, vertical=False, spacing=2)
        for index in range(len(CANVAS_LABELS)):
            widget = _picker_button(theme, index, theme.palette.groups[index], WITH_TEXT)
            widget.clicked.connect(lambda _=False, index=index: session.interact(new_group=index))
            row.addWidget(widget)
            self.buttons.append(widget)
        control(self.list, "Group of new points", "The group that a click adds a point to. (G)")
        self.list.setFixedWidth(theme.px(150))
        self.list.activated.connect(lambda index: session.interact(new_group=index))
        row.addWidget(self.list)

    def sync(self) -> None:
        board = self.session.board
        names = group_names(board) if board.offers(Offer.POINTS) else []
        self.setVisible(bool(names))
        are_brief = len(names) <= len(self.buttons) and sum(map(len, names)) <= 8
        chosen = self.session.interaction.new_group % max(len(names), 1)
        for index, widget in enumerate(self.buttons):
            widget.setVisible(are_brief and index < len(names))
            if index < len(names):
                widget.setText(literal(names[index]))
                hint = f"Left-click adds to group {names[index]}; right-click, to the next. (G)"
                describe(widget, f"Place group {names[index]}", hint)
                widget.setChecked(index == chosen)
        self.list.setVisible(not are_brief)
        self.list.clear()
        self.list.addItems([f"Place {name}" for name in names])
        self.list.setCurrentIndex(chosen)
