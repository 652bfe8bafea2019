"""The tabs of the views that share one place."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QToolButton, QWidget

from gui.views.plotting.view import View
from gui.widgets.basics import control, literal
from gui.widgets.flow import flowed, flowed_height
from gui.widgets.theme import Theme


class ViewTabs(QWidget):
    """They wrap, so that every title is whole."""

    picked = Signal(str)

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.setObjectName("strip")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.gap = theme.px(3)
        self.buttons: dict[str, QToolButton] = {}

    def offer(self, kinds: Sequence[type[View]], front: Sequence[type[View]], width: int) -> None:
        offered, gap = [self._button(kind) for kind in kinds], self.gap
        sizes = [widget.sizeHint() for widget in offered]
        for kind, widget, place in zip(
            kinds, offered, flowed(sizes, width - 2 * gap, gap), strict=True
        ):
            widget.setGeometry(place.translated(gap, 1))
            widget.setChecked(kind in front)
        for widget in self.buttons.values():
            widget.setVisible(widget in offered)
        self.resize(width, flowed_height(sizes, width - 2 * gap, gap) + (gap + 1) * bool(kinds))

    def _button(self, kind: type[View]) -> QToolButton:
        if kind.key not in self.buttons:
            widget = self.buttons[kind.key] = QToolButton(self)
            widget.setText(literal(kind.title))
            widget.setCheckable(True)
            widget.setAutoExclusive(True)
            widget.setProperty("role", "tab")
            control(widget, f"Tab: {kind.title}", kind.hint)
            widget.clicked.connect(lambda: self.picked.emit(kind.key))
            widget.ensurePolished()
        return self.buttons[kind.key]
