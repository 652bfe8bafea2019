"""Lays out the views: the data as the largest, and the others in columns beside it."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from gui.board.board import Board
from gui.panels.option_bar import OptionBar
from gui.panels.view_header import ViewHeader
from gui.panels.view_tabs import ViewTabs
from gui.session.guard import guarded
from gui.session.memo import Memo
from gui.session.session import Session
from gui.views import catalogue
from gui.views.data import DataView
from gui.views.plotting.view import View
from gui.widgets.basics import box
from gui.widgets.theme import Theme

# The least sizes at which plots can be read.
LEAST_WIDTH, LEAST_HEIGHT = 250, 220
DATA_HEIGHT = 250
COLUMN_WIDTH = 290  # a further column is opened only if each can be this wide
DATA_WIDTH = 440  # and if this is left for the data
SIDE_SHARES = (0.36, 0.52, 0.62)  # of the width, for one, two or three columns


def views_on(board: Board) -> list[type[View]]:
    views: list[type[View]] = [DataView, *catalogue.side_views(board)]
    return [view for view in views if view.key == board.display.maximised] or views


def second_share(splitter: QSplitter) -> float:
    return min(0.95, max(0.05, splitter.sizes()[1] / max(1, sum(splitter.sizes()))))


@guarded
class _Beside(QWidget):
    resized = Signal()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()


@guarded
class ViewGrid(QSplitter):
    """Views that have no room share the last place, as tabs."""

    divided = Signal(float)

    def __init__(self, session: Session, theme: Theme, side_share: float | None) -> None:
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=1)
        self.session, self.theme, self.memo = session, theme, Memo()
        self.views: dict[str, View] = {}
        self.side_share = side_share  # once the user has dragged the divider
        self._on: list[type[View]] = []
        self._in_sight: list[View] = []
        self._front, self._arranging = "", False
        self.main, self.beside = QWidget(), _Beside()
        self.beside.setObjectName("rule")
        self.beside.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.tabs, self.options = ViewTabs(self.beside, theme), OptionBar(session, theme)
        column = box(self.main, vertical=True)
        column.addWidget(self._view(DataView), 1)
        column.addWidget(self.options)
        for part in (self.main, self.beside):
            part.setMinimumWidth(theme.px(LEAST_WIDTH))
            self.addWidget(part)
        self.tabs.picked.connect(self.bring_forward)
        # Not `arrange`: new sizes in the middle of the splitter's layout strand its handle.
        self.beside.resized.connect(self._fill_beside)
        self.splitterMoved.connect(self._remember_divider)
        # Before the views hear of a new board, so that those it turns off never draw it.
        session.board_changed.connect(self.arrange)
        self.options.resized.connect(self.arrange)
        self.arrange()

    def arrange(self) -> None:
        """Moving the divider calls this again, so only the outermost call lets the views draw."""
        is_outermost, self._arranging = not self._arranging, True
        for view in self.views.values():
            view.hold()
        try:
            self._arrange()
        finally:
            if is_outermost:
                self._arranging = False
                for view in [*self.views.values()]:
                    view.release()

    def _arrange(self) -> None:
        on = views_on(self.session.board)
        others = [kind for kind in on if kind is not DataView]
        if len(added := [kind for kind in on if kind not in self._on]) == 1:
            self._front = added[0].key
        self._on = on
        columns = self._columns(len(others))
        if self.memo.changed("parts", DataView in on, bool(others), columns, self.width()):
            self.main.setVisible(DataView in on)
            self.beside.setVisible(bool(others))
            least = columns * self.theme.px(COLUMN_WIDTH) * (columns > 1)
            share = self.side_share or SIDE_SHARES[columns - 1]
            side = max(least, round(self.width() * share))
            self.setSizes([self.width() - 1 - side, side])
        self._fill_beside()

    def _fill_beside(self) -> None:
        others = [kind for kind in self._on if kind is not DataView]
        columns = self._columns(len(others))
        state = self._on, columns, self.beside.size(), self._front, self.options.least_height
        if self.memo.changed("places", state):
            self._place(others, columns)

    def visible(self) -> list[View]:
        return [self.views[DataView.key]] * (DataView in self._on) + self._in_sight

    def bring_forward(self, key: str) -> None:
        self._front = key
        self.arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arrange()

    def _columns(self, count: int) -> int:
        """The fewest that show every view. Opening the drawer does not change their number."""
        px, whole = self.theme.px, self.parentWidget() or self
        rows = max(1, whole.height() // px(LEAST_HEIGHT))
        room = self.width() * self.side_share if self.side_share else self.width() - px(DATA_WIDTH)
        return max(1, min(math.ceil(count / rows), int(room // px(COLUMN_WIDTH)), len(SIDE_SHARES)))

    def _place(self, kinds: Sequence[type[View]], columns: int) -> None:
        width, least = self.beside.width(), self.theme.px(LEAST_HEIGHT)
        for rows in range(max(1, self.beside.height() // least), 0, -1):
            own = [*kinds[: rows * columns - 1]]
            sharing = kinds[len(own) :]
            front = next((kind for kind in sharing if kind.key == self._front), None)
            own += [front] if front else sharing[:1]
            self.tabs.offer(sharing if len(sharing) > 1 else (), own[-1:], width)
            if (height := self.beside.height() - self.tabs.height()) >= rows * least:
                break
        self._in_sight = [self._view(kind) for kind in own]
        for view in self.views.values():
            if view.has_title and view not in self._in_sight:
                view.hide()
        columns = min(columns, len(own))
        for column in range(columns):
            first, last = (len(own) * at // columns for at in (column, column + 1))
            stack = self._in_sight[first:last]
            left, right = ((width + 1) * at // columns for at in (column, column + 1))
            shares = [view.share for view in stack]
            if height * min(shares) < least * sum(shares):
                shares = [1] * len(stack)
            for row, view in enumerate(stack):
                top, end = ((height + 1) * sum(shares[:at]) // sum(shares) for at in (row, row + 1))
                view.setGeometry(left, top, right - left - 1, end - top - 1)
                view.show()
        self.tabs.move(0, height)
        data = self.theme.px(DATA_HEIGHT) + self.options.least_height
        self.setMinimumHeight(max(least + self.tabs.height(), data * (DataView in self._on)))

    def _view(self, kind: type[View]) -> View:
        if kind.key not in self.views:
            view = self.views[kind.key] = kind(self.session, self.theme)
            view.hold()
            view.setParent(self.main if kind is DataView else self.beside)
            ViewHeader(view)
        return self.views[kind.key]

    def _remember_divider(self) -> None:
        self.side_share = second_share(self)
        self.divided.emit(self.side_share)
