"""Lays out the views: the data as the largest, and the others in a grid beside it."""

import math

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QSplitter, QWidget

from gui.board.board import Board
from gui.session.guard import guarded
from gui.session.memo import Memo
from gui.session.session import Session
from gui.views.catalogue import VIEWS
from gui.views.data import DataView
from gui.views.plotting.view import View
from gui.widgets.basics import box, tool_button
from gui.widgets.icons import icon
from gui.widgets.theme import Theme

ROOM = (230, 180)  # the width and height in which a view is comfortable
SIDE_SHARES = (0.36, 0.52, 0.6)  # of the width, for one, two or three columns


def views_on(board: Board) -> list[type[View]]:
    views = [view for view in VIEWS if view.is_on(board)]
    return [view for view in views if view.key == board.display.maximised] or views


def with_maximised(board: Board, key: str) -> Board:
    return board.with_display(maximised=None if board.display.maximised == key else key)


def second_share(splitter: QSplitter) -> float:
    return min(0.95, max(0.05, splitter.sizes()[1] / max(1, sum(splitter.sizes()))))


@guarded
class ViewGrid(QSplitter):
    divided = Signal(float)

    def __init__(self, session: Session, theme: Theme, side_share: float | None) -> None:
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=1)
        self.session, self.theme, self.memo = session, theme, Memo()
        self.views: dict[str, View] = {}
        self.side_share = side_share  # once the user has dragged the divider
        # Views keep a readable size; when there are too many for that, they scroll.
        self.beside, sheet = QScrollArea(widgetResizable=True), QWidget()
        self.beside.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.beside.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.beside.setFrameShape(QScrollArea.Shape.NoFrame)
        sheet.setObjectName("side")
        self.grid = QGridLayout(sheet)
        self.beside.setWidget(sheet)
        self.grid.setSpacing(1)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.addWidget(self._view(DataView))
        self.addWidget(self.beside)
        self.splitterMoved.connect(self._remember_divider)
        # Before the views hear of a new board, so that those it turns off never draw it.
        session.board_changed.connect(self.arrange)
        self.arrange()

    def arrange(self) -> None:
        on = views_on(self.session.board)
        others = [kind for kind in on if kind is not DataView]
        columns = self._columns(len(others))
        if self.memo.changed("views", on, columns):
            self._fill_grid([self._view(kind) for kind in others], columns)
            fresh = [self.views[kind.key] for kind in others if self.views[kind.key].isHidden()]
            self.beside.setVisible(bool(others))
            for view in self.visible():
                view.show()
            for view in set(self.views.values()) - set(self.visible()):
                view.hide()
            if len(fresh) == 1:
                QTimer.singleShot(30, self, lambda: self.beside.ensureWidgetVisible(fresh[0], 0, 0))
        for kind in others:
            self.views[kind.key].setMinimumHeight(min(self.theme.px(ROOM[1]), self.height()))
        if self.memo.changed("sizes", columns, self.width(), self.side_share):
            share = self.side_share or SIDE_SHARES[columns - 1]
            self.setSizes([round(self.width() * part) for part in (1 - share, share)])

    def visible(self) -> list[View]:
        return [self.views[kind.key] for kind in views_on(self.session.board)]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arrange()

    def _columns(self, count: int) -> int:
        """The fewest that show every view, of those that leave them wide enough."""
        width, height = (self.theme.px(length) for length in ROOM)
        wide_enough = [
            columns
            for columns, share in enumerate(SIDE_SHARES, start=1)
            if columns == 1 or self.width() * share / columns >= width
        ]
        rows = max(1, self.height() // height)
        return min(max(1, math.ceil(count / rows)), wide_enough[-1])

    def _fill_grid(self, views: list[View], columns: int) -> None:
        while self.grid.takeAt(0):
            pass
        for index in range(max(self.grid.rowCount(), self.grid.columnCount())):
            self.grid.setRowStretch(index, 0)
            self.grid.setColumnStretch(index, 0)
        rows = math.ceil(len(views) / columns)
        for index, view in enumerate(views):
            column, row = divmod(index, rows)
            self.grid.addWidget(view, row, column, rows - row if view is views[-1] else 1, 1)
            self.grid.setRowStretch(row, view.share if columns == 1 else 1)
            self.grid.setColumnStretch(column, 1)

    def _view(self, kind: type[View]) -> View:
        if kind.key not in self.views:
            view = self.views[kind.key] = kind(self.session, self.theme)
            self._add_corner_buttons(view)
        return self.views[kind.key]

    def _add_corner_buttons(self, view: View) -> None:
        session, theme = self.session, self.theme
        changes = {
            ("grow", f"Maximise or restore: {view.title}"): lambda b: with_maximised(b, view.key),
            ("close", f"Hide: {view.title}"): lambda b: b.showing(view.key, False),
        }
        row = box(view, vertical=False, margin=theme.px(4))
        row.addStretch(1)
        for (name, title), change in list(changes.items())[: 1 if view.group is None else 2]:
            action = QAction(icon(name, theme.palette.line), title, view)
            action.triggered.connect(
                lambda _=False, f=change: session.apply(f(session.board), view.title)
            )
            corner = tool_button(action, theme, size=14)
            corner.setFixedSize(theme.px(22), theme.px(22))
            corner.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the View menu has keys for these
            row.addWidget(corner, alignment=Qt.AlignmentFlag.AlignTop)
            view.corner_width += theme.px(21)

    def _remember_divider(self) -> None:
        self.side_share = second_share(self)
        self.divided.emit(self.side_share)
