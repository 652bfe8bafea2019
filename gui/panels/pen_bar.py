"""The row that takes the toolbar's place while the pen is in hand."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui.widgets.basics import box, button, label, tool_button
from gui.widgets.commands import Commands
from gui.widgets.theme import Theme


class PenBar(QWidget):
    def __init__(self, commands: Commands, theme: Theme) -> None:
        super().__init__()
        row = box(self, vertical=False, spacing=theme.px(6))
        row.setContentsMargins(theme.px(12), 0, theme.px(8), 0)
        row.addWidget(label("Pen", "title"))
        row.addStretch(1)
        for key, word in (("undo-stroke", "Undo"), ("clear-strokes", "Clear")):
            commands[key].setIconText(word)
            widget = tool_button(commands[key], theme)
            widget.setAccessibleName(commands.declared[key].title)
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            row.addWidget(widget)
        done = button("Done", "Put the pen down. The drawing stays.", "primary")
        done.clicked.connect(commands["pen"].trigger)
        row.addWidget(done)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
