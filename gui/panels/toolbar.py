"""The strip above the plots: the tools, and what a click places."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDoubleSpinBox, QSizePolicy, QToolButton, QWidget

from gui.board.keys import Offer
from gui.session.guard import guarded
from gui.session.interaction import Tool
from gui.session.memo import Memo
from gui.session.session import Session
from gui.text.bidi import left_to_right
from gui.widgets.basics import box, button, control, describe, label, literal, tool_button
from gui.widgets.commands import Commands
from gui.widgets.icons import icon
from gui.widgets.theme import Theme

ICON_ONLY = Qt.ToolButtonStyle.ToolButtonIconOnly
WITH_TEXT = Qt.ToolButtonStyle.ToolButtonTextBesideIcon


class ClassPicker(QWidget):
    """Which class a left click places; a right click places the other."""

    def __init__(self, session: Session, theme: Theme, worded: bool = True) -> None:
        super().__init__()
        self.session, self.theme = session, theme
        self.buttons = [QToolButton(), QToolButton()]
        row = box(self, vertical=False, spacing=2)
        for index, widget in enumerate(self.buttons):
            widget.setCheckable(True)
            widget.setAutoExclusive(True)
            widget.setProperty("role", "flat")
            widget.setIcon(icon(f"class-{index}", theme.palette.classes[index]))
            widget.setIconSize(QSize(theme.px(20), theme.px(20)))
            widget.setToolButtonStyle(WITH_TEXT if worded else ICON_ONLY)
            control(widget, "Class")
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


@guarded
class Toolbar(QWidget):
    def __init__(self, session: Session, commands: Commands, theme: Theme) -> None:
        super().__init__()
        self.session, self.commands, self.memo = session, commands, Memo()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.tools = [tool_button(commands[tool.value], theme) for tool in Tool]
        self.classes = ClassPicker(session, theme)
        self.labeller = button("Label by height", commands.declared["label"].hint, "primary")
        self.labeller.clicked.connect(commands["label"].trigger)
        self.height_title = label()
        self.new_height = QDoubleSpinBox(minimum=-1e9, maximum=1e9)
        self.new_height.setFixedWidth(theme.px(76))
        describe(
            self.new_height, "Height of new points", "The target of the points that you place."
        )
        self.new_height.valueChanged.connect(lambda value: session.interact(new_height=value))
        self.others = [
            tool_button(commands[k], theme) for k in ("fit-to-data", "undo", "redo", "clear")
        ]
        row = box(self, vertical=False, spacing=2, margin=theme.px(4))
        for widget in self.tools:
            row.addWidget(widget)
        row.addSpacing(theme.px(10))
        for extra in (self.classes, self.labeller, self.height_title, self.new_height):
            row.addWidget(extra)
        row.addStretch(1)
        for widget in self.others:
            row.addWidget(widget)
        self.setFixedHeight(theme.px(30) + 2 * theme.px(4) + 4)
        session.interacted.connect(self.refresh)

    def refresh(self) -> None:
        board, interaction = self.session.board, self.session.interaction
        editable, can_label = board.offers(Offer.POINTS), self.commands["label"].isEnabled()
        state = board.roles, board.class_titles, interaction.new_class, can_label, editable
        if not self.memo.changed("state", state, self.width()):
            return
        heights = board.is_plane and not board.has_classes and editable
        for tool, widget in zip(Tool, self.tools, strict=True):
            widget.setVisible(editable and self.commands[tool.value].isEnabled())
        self.commands["flip"].setIconText("Height" if heights else "Flip")
        self.classes.sync()
        self.labeller.setVisible(can_label)
        self.height_title.setText(left_to_right(f"{board.roles.target[:12]} of new points "))
        self.height_title.setVisible(heights)
        self.new_height.setVisible(heights)
        self._fit_captions()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _fit_captions(self) -> None:
        """Give words to as many buttons as there is room for, the tools first."""
        layout = self.layout()
        self.classes.adjustSize()
        self.classes.updateGeometry()
        for worded in ([*self.tools, *self.others], self.tools, []):
            for widget in (*self.tools, *self.others):
                widget.setToolButtonStyle(WITH_TEXT if widget in worded else ICON_ONLY)
            if layout is None or layout.sizeHint().width() <= self.width():
                return
