"""The strip above the plots: the tools, what a click places, and the topics."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDoubleSpinBox, QSizePolicy, QWidget

from engine.numerals import shortened
from gui.board.groups import group_names
from gui.board.keys import Offer
from gui.panels.pickers import ICON_ONLY, WITH_TEXT, ClassPicker, GroupPicker
from gui.panels.topic_bar import TopicBar
from gui.session.guard import guarded
from gui.session.interaction import Tool
from gui.session.memo import Memo
from gui.session.session import Session
from gui.text.bidi import left_to_right
from gui.widgets.basics import box, button, describe, label, tool_button
from gui.widgets.commands import Commands
from gui.widgets.theme import Theme


@guarded
class Toolbar(QWidget):
    def __init__(self, session: Session, commands: Commands, theme: Theme) -> None:
        super().__init__()
        self.session, self.commands, self.memo = session, commands, Memo()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.tools = [tool_button(commands[tool.value], theme) for tool in Tool]
        self.classes, self.groups = ClassPicker(session, theme), GroupPicker(session, theme)
        self.labeller = button("Label by height", commands.declared["label"].hint, "primary")
        self.labeller.clicked.connect(commands["label"].trigger)
        self.height_title = label()
        self.new_height = QDoubleSpinBox(minimum=-1e9, maximum=1e9)
        self.new_height.setFixedWidth(theme.px(76))
        describe(
            self.new_height, "Height of new points", "The target of the points that you place."
        )
        self.new_height.valueChanged.connect(lambda value: session.interact(new_height=value))
        others = ("fit-to-data", "undo", "redo", "clear")
        self.topics = TopicBar(session, commands, theme)
        row = box(self, vertical=False, spacing=2, margin=theme.px(4))
        for widget in self.tools:
            row.addWidget(widget)
        row.addSpacing(theme.px(10))
        for extra in (self.classes, self.groups, self.labeller, self.height_title, self.new_height):
            row.addWidget(extra)
        row.addStretch(1)
        for key in others:
            row.addWidget(tool_button(commands[key], theme))
        row.addSpacing(theme.px(10))
        row.addWidget(self.topics)
        self.setFixedHeight(theme.px(30) + 2 * theme.px(4) + 4)
        session.interacted.connect(self.refresh)

    def refresh(self) -> None:
        board, interaction = self.session.board, self.session.interaction
        editable, can_label = board.offers(Offer.POINTS), self.commands["label"].isEnabled()
        state = board.roles, board.class_titles, interaction.new_class, can_label, editable
        self.topics.setVisible(not board.is_guided)
        grouping = group_names(board), interaction.new_group
        if not self.memo.changed("state", state, grouping, board.is_guided, self.width()):
            return
        heights = board.is_plane and not board.has_classes and editable
        for tool, widget in zip(Tool, self.tools, strict=True):
            widget.setVisible(editable and self.commands[tool.value].isEnabled())
        self.commands["flip"].setIconText(
            "Height" if heights else "Flip" if board.has_classes else "Group"
        )
        self.classes.sync()
        self.groups.sync()
        self.labeller.setVisible(can_label)
        self.height_title.setText(
            left_to_right(f"{shortened(board.name_of(board.roles.target), 13)} of new points ")
        )
        self.height_title.setVisible(heights)
        self.new_height.setVisible(heights)
        self._fit_captions()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _fit_captions(self) -> None:
        """Short of room, give up the words of the tools, then the topics, then the classes."""
        layout = self.layout()
        for given_up in range(4):
            self.topics.spread(given_up < 2)
            for widget in self.tools:
                widget.setToolButtonStyle(ICON_ONLY if given_up else WITH_TEXT)
            for widget in self.classes.buttons:
                widget.setToolButtonStyle(WITH_TEXT if given_up < 3 else ICON_ONLY)
            for picker in (self.classes, self.groups):
                picker.adjustSize()
                picker.updateGeometry()
            if layout is None or layout.sizeHint().width() <= self.width():
                return
