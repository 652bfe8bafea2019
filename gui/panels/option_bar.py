"""The strip under the data plot, with the options of whatever is drawn on it."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui.board.board import Board
from gui.panels.switches import ON_THE_DATA
from gui.session.guard import guarded
from gui.session.memo import Memo
from gui.session.session import Session
from gui.widgets.controls import Bind, Control, DropDownList, Item, Spec
from gui.widgets.feature import Feature
from gui.widgets.flow import flowed, flowed_height
from gui.widgets.theme import Theme

CONTROL_WIDTH = 200


@guarded
class OptionBar(QWidget):
    """It has the options of one overlay at a time: at first, the last that was turned on.

    It takes no room while nothing on the plot has options, or while a lesson lists them.
    """

    resized = Signal()

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self.session, self.theme, self.memo = session, theme, Memo()
        self.setObjectName("strip")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._controls: dict[type[Feature], list[Control]] = {}
        self._shown: list[Control] = []
        self._on: list[type[Feature]] = []
        self._chosen: type[Feature] | None = None
        spec = Spec("", "Options of", "Whose options are in this strip.")
        bind = Bind(lambda _: self._chosen, self._choose)
        self.picker = DropDownList(session, spec, bind, self._items, titled=False)
        self.picker.setParent(self)
        self.least_height = 0
        self.setFixedHeight(0)
        session.changed.connect(self.refresh)

    def refresh(self) -> None:
        frame = self.session.frame
        board = frame.board
        if not self.memo.changed("frame", board, frame.timeline, frame.updating, self._chosen):
            return
        on = [] if board.is_guided else [each for each in ON_THE_DATA if each.is_on(board)]
        for feature in (each for each in on if each not in self._controls):
            self._controls[feature] = feature.controls(self.session)
            for control in self._controls[feature]:
                control.setParent(self)
        on = [each for each in on if any(c.spec.applies(board) for c in self._controls[each])]
        if (added := [each for each in on if each not in self._on]) or self._chosen not in on:
            self._chosen = next(reversed(added or on), None)
        self._on = on
        offered = [self.picker] * (len(on) > 1) + (
            self._controls[self._chosen] if self._chosen else []
        )
        shown = [control for control in offered if control.refresh(frame)]
        for control in self.findChildren(
            Control, options=Qt.FindChildOption.FindDirectChildrenOnly
        ):
            if control not in shown:
                control.hide()
        self._shown = shown
        if self.session.gesture is None:
            self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _items(self, board: Board) -> list[Item]:
        return [Item(each, each.title) for each in self._on]

    def _choose(self, board: Board, feature: type[Feature]) -> Board:
        self._chosen = feature
        self.refresh()
        return board

    def _place(self) -> None:
        margin, gap = self.theme.px(5), self.theme.px(8)
        width = self.width() - 4 * margin
        sizes = list(map(partial(self._size_of, width), self._shown))
        for control, place in zip(self._shown, flowed(sizes, width, gap), strict=True):
            control.setGeometry(place.translated(2 * margin, margin))
        height = flowed_height(sizes, width, gap) + 2 * margin * bool(sizes)
        if height != self.least_height:
            self.least_height = height
            self.setFixedHeight(height)
            self.resized.emit()

    def _size_of(self, room: int, control: Control) -> QSize:
        width = min(room, self.theme.px(CONTROL_WIDTH) * control.span or control.sizeHint().width())
        wraps = control.hasHeightForWidth()
        return QSize(width, control.heightForWidth(width) if wraps else control.sizeHint().height())
