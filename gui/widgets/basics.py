"""Plain widgets, made the house way: named for screen readers, and with text that stays text."""

import html
from functools import cache
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemDelegate,
    QAbstractItemView,
    QAbstractSpinBox,
    QBoxLayout,
    QComboBox,
    QLabel,
    QLineEdit,
    QProxyStyle,
    QPushButton,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from gui.session.guard import guarded
from gui.text.bidi import left_to_right
from gui.widgets.icons import icon
from gui.widgets.theme import Theme

Key = Qt.Key
ARROWS = {Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down}


def describe(widget: QWidget, name: str, hint: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(hint)
    widget.setToolTip(tooltip(hint))


def tooltip(text: str) -> str:
    """Rich text wraps; escaping keeps a user's column name from being read as markup."""
    return "".join(f"<p>{html.escape(left_to_right(line))}</p>" for line in text.splitlines())


def literal(text: str) -> str:
    """Text for a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def control(widget: QWidget, name: str, hint: str = "") -> None:
    """A click leaves the focus alone, so Space and the arrows go on driving the playback."""
    describe(widget, name, hint)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.installEventFilter(_OwnKeys(widget))


def button(text: str, hint: str = "", role: str = "") -> QPushButton:
    widget = QPushButton(literal(text))
    widget.setProperty("role", role)
    control(widget, text, hint)
    return widget


def tool_button(action: QAction, theme: Theme, role: str = "flat", size: int = 20) -> QToolButton:
    widget = QToolButton()
    widget.setProperty("role", role)
    widget.setDefaultAction(action)
    widget.setIconSize(QSize(theme.px(size), theme.px(size)))
    control(widget, action.iconText())
    widget.setToolTip(action.toolTip())
    return widget


def icon_button(name: str, title: str, theme: Theme) -> QToolButton:
    """A small, quiet button for a corner."""
    widget = QToolButton()
    widget.setProperty("role", "flat")
    widget.setIcon(icon(name, theme.palette.muted))
    widget.setIconSize(QSize(theme.px(14), theme.px(14)))
    widget.setFixedSize(theme.px(22), theme.px(22))
    control(widget, title, title)
    return widget


def text_field(window: QWidget) -> QWidget | None:
    """The field that the user is typing in, if there is one."""
    focused = window.focusWidget()
    is_field = isinstance(focused, QLineEdit | QAbstractSpinBox)
    return focused if is_field and focused.isVisible() else None


def finish_typing(window: QWidget) -> None:
    """Take what is being typed, as leaving the field would."""
    field = text_field(window)
    if not isinstance(field, QLineEdit):
        return
    table = (parent := field.parent()) and parent.parent()
    if isinstance(table, QAbstractItemView):
        table.commitData(field)
        table.closeEditor(field, QAbstractItemDelegate.EndEditHint.NoHint)
    else:
        field.editingFinished.emit()


def box(parent: QWidget | None, vertical: bool, spacing: int = 0, margin: int = 0) -> QBoxLayout:
    direction = QBoxLayout.Direction.TopToBottom if vertical else QBoxLayout.Direction.LeftToRight
    layout = QBoxLayout(direction, parent)
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    return layout


@guarded
class DropDown(QComboBox):
    """A combo box that ends a long entry with an ellipsis, not in mid-letter."""

    def showPopup(self) -> None:
        widths = (
            self.fontMetrics().horizontalAdvance(self.itemText(i)) for i in range(self.count())
        )
        wanted = max(widths, default=0) + 3 * self.fontMetrics().height()
        self.view().setMinimumWidth(min(wanted, self.window().width() // 2))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        combo, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(combo, option, field, self).width()
        text = self.currentText() or self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(combo, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


@guarded
class _JumpToClick(QProxyStyle):
    def styleHint(self, hint: QStyle.StyleHint, *arguments: Any) -> int:
        if hint is QStyle.StyleHint.SH_Slider_AbsoluteSetButtons:
            return int(Qt.MouseButton.LeftButton.value)
        return super().styleHint(hint, *arguments)


@cache
def _slider_style() -> QProxyStyle:
    return _JumpToClick("Fusion")


def horizontal_slider(maximum: int) -> QSlider:
    """Its handle comes to a click."""
    widget = QSlider(Qt.Orientation.Horizontal)
    widget.setMaximum(maximum)
    widget.setStyle(_slider_style())
    return widget


@guarded
class _OwnKeys(QObject):
    """A control that has the keyboard's focus takes its usual keys before the playback does."""

    def eventFilter(self, widget: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            own = {Key.Key_Space, *ARROWS}
            if not isinstance(widget, QAbstractButton):
                own |= {Key.Key_Home, Key.Key_End}
            if event.key() in own:
                event.accept()
        # Qt moves the handle before it reports the press, which would split a drag in two.
        if (
            event.type() == QEvent.Type.MouseButtonPress
            and isinstance(widget, QSlider)
            and widget.isEnabled()
        ):
            widget.setSliderDown(
                isinstance(event, QMouseEvent) and event.buttons() == Qt.MouseButton.LeftButton
            )
        # Scrolling the side panel must not turn whichever control passes under the pointer.
        if event.type() == QEvent.Type.Wheel and isinstance(widget, QWidget):
            event.ignore()
            return not widget.hasFocus()
        return False
