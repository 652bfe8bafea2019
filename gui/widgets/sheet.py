"""A page of the Working that shows as much as fits its room, and turns to the rest."""

from PySide6.QtCore import QEvent, QPointF, QSize, QSizeF, Signal
from PySide6.QtGui import QHelpEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QToolButton, QToolTip, QWidget

from gui.session.guard import guarded
from gui.widgets.basics import box, control, label, tooltip
from gui.widgets.icons import icon
from gui.widgets.theme import Theme

NOTCH = 120  # of the wheel


@guarded
class Sheet(QWidget):
    laid_out = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.theme, self.room = theme, QSize()
        self.page, self.page_count = 0, 1
        self._turned = 0
        self.setObjectName("paper")

    @property
    def is_ready(self) -> bool:
        return True

    def turn_to(self, page: int) -> None:
        raise NotImplementedError

    def flow(self, width: float) -> QSizeF:
        """For an export: lay it all out on one page of this width, and give the room it takes."""
        raise NotImplementedError

    def paint_outlines(self, painter: QPainter) -> None:
        """What `flow` laid out, in outlines that stay sharp in an export."""
        raise NotImplementedError

    def hint_at(self, at: QPointF) -> str:
        raise NotImplementedError

    def show_laid_out(self, size: QSize) -> None:
        """Only what cannot be divided is ever larger than the room, and then it scrolls."""
        self.setFixedSize(max(self.room.width(), size.width()), size.height())
        self.update()
        self.laid_out.emit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.hint_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.size().boundedTo(self.room) != self.size():
            event.ignore()
            return
        self._turned -= event.angleDelta().y()
        if pages := int(self._turned / NOTCH):
            self._turned = 0
            self.turn_to(self.page + pages)


class Pager(QWidget):
    """Turns a sheet's pages. It is hidden while there is only one."""

    turned = Signal(int)  # by so many pages

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.place, colours = label(), theme.palette
        self.back, self.forward = QToolButton(), QToolButton()
        for widget, shape, name, step in (
            (self.back, "back", "Previous page", -1),
            (self.forward, "forward", "Next page", 1),
        ):
            widget.setProperty("role", "flat")
            widget.setIcon(icon(shape, colours.accent, colours.rule))
            widget.setIconSize(QSize(theme.px(15), theme.px(15)))
            widget.setAutoRepeat(True)
            control(widget, name, f"{name} of the Working. The mouse wheel also turns the pages.")
            widget.clicked.connect(lambda _=False, step=step: self.turned.emit(step))
        row = box(self, vertical=False)
        for part in (self.back, self.place, self.forward):
            row.addWidget(part)
        self.hide()

    def follow(self, sheet: Sheet) -> None:
        self.place.setText(f"{sheet.page + 1:,} of {sheet.page_count:,}")
        self.back.setEnabled(sheet.page > 0)
        self.forward.setEnabled(sheet.page < sheet.page_count - 1)
        self.setVisible(sheet.page_count > 1)
