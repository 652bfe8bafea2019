"""The buttons on a view: its title, which picks another view, its options, maximise and close."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from gui.board.board import Board
from gui.panels.switches import overlay_switches, view_options
from gui.session.guard import guarded
from gui.session.memo import Memo
from gui.views import catalogue
from gui.views.plotting.plot import TITLE_HEIGHT
from gui.views.plotting.view import View
from gui.widgets.basics import box, control, icon_button, label, literal, tooltip
from gui.widgets.controls import Control, Spec
from gui.widgets.icons import icon
from gui.widgets.popover import PopoverButton, Side


def with_maximised(board: Board, key: str) -> Board:
    return board.with_display(maximised=None if board.display.maximised == key else key)


def list_views(menu: QMenu, board: Board, pick: Callable[[type[View]], None]) -> None:
    """Every view that can go beside the data, with a tick at those that are there."""
    menu.clear()
    menu.setToolTipsVisible(True)
    for kind in catalogue.offered(board):
        action = menu.addAction(literal(kind.title))
        action.setToolTip(tooltip(kind.hint))
        action.setCheckable(True)
        action.setChecked(kind.is_on(board))
        action.triggered.connect(lambda _=False, kind=kind: pick(kind))


@guarded
class ViewHeader(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.view, self.session, self.memo = view, view.session, Memo()
        session, theme = view.session, view.theme
        row = box(self, vertical=False)
        row.setContentsMargins(theme.px(6), theme.px(3), theme.px(4), 0)
        self.title, self.menu = QToolButton(self), QMenu(self)
        self.title.setProperty("role", "title")
        self.title.setMenu(self.menu)
        self.title.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.title.setVisible(view.has_title)
        control(self.title, f"View: {view.title}", view.hint)
        self.menu.aboutToShow.connect(lambda: list_views(self.menu, session.board, self._swap))
        make: Callable[[], Iterable[Control]]
        if view.has_title:
            spec, side = Spec("", f"Options: {view.title}"), Side.LEFT
            make = partial(view_options, session, type(view))
        else:
            spec, side = Spec("", "Show", "Choose what is drawn on this plot."), Side.RIGHT
            make = partial(overlay_switches, session)
        self.options = PopoverButton(session, spec, make, side, "Options" * view.has_title)
        self.grow = icon_button("grow", f"Maximise or restore: {view.title}", theme)
        self.grow.clicked.connect(lambda: session.apply(with_maximised(session.board, view.key)))
        self.remove = icon_button("close", f"Hide: {view.title}", theme)
        self.remove.clicked.connect(self._hide)
        row.addWidget(self.title)
        row.addStretch(1)
        for widget in (self.options, self.grow, self.remove):
            row.addWidget(widget)
        for corner in (self.grow, self.remove):
            corner.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the View menu has keys for these
        self.introduction = label(view.hint, "introduction", wrap=True)
        self.introduction.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.introduction.setParent(view)
        view.corner_width = theme.px(88)
        view.installEventFilter(self)
        session.changed.connect(self.refresh)

    def refresh(self) -> None:
        view, board = self.view, self.session.board
        state = board.roles, board.settings, board.display.shown, board.display.controls
        is_empty = not len(board.table) and self.session.frame.predictor is None
        is_hidden = self.session.playback.fit_hidden and not is_empty
        cover = "Hidden until the fit is revealed." if is_hidden else view.hint * is_empty
        if not (view.isVisible() and self.memo.changed("board", state, cover, view.size())):
            return
        # With no points there is nothing to plot, so a view says what it will show.
        self.introduction.setText(cover)
        self.introduction.setVisible(bool(cover) and view.has_title)
        self.introduction.setGeometry(view.rect().adjusted(0, view.theme.px(TITLE_HEIGHT), 0, 0))
        can_change = view.has_title and board.offers(view.key)
        self.title.ensurePolished()
        self.options.button.ensurePolished()
        self.title.setText(literal(view.title) + " ▾" * can_change)
        self.title.setMenu(self.menu if can_change else None)  # type: ignore[arg-type]
        self.remove.setVisible(can_change)
        members = self.options.form.members if view.has_title else ()
        has_options = not view.has_title or any(each.spec.applies(board) for each in members)
        self.options.setVisible(has_options and not board.is_guided)
        px = view.theme.px
        self._word_options(view.width() - self.title.sizeHint().width() - px(58))
        width = view.width() if view.has_title else round(view.corner_width) + px(16)
        self.setGeometry(view.width() - width, 0, width, px(TITLE_HEIGHT))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self.refresh()
        return False

    def _word_options(self, room: int) -> None:
        """An icon stands in where the word would cut the title."""
        button, styles = self.options.button, Qt.ToolButtonStyle
        button.setToolButtonStyle(styles.ToolButtonTextOnly)
        if self.view.has_title and button.sizeHint().width() > room:
            button.setIcon(icon("options", self.view.theme.palette.accent))
            button.setToolButtonStyle(styles.ToolButtonIconOnly)
        self.options.setFixedWidth(button.sizeHint().width())

    def _swap(self, other: type[View]) -> None:
        board = catalogue.with_view_swapped(self.session.board, type(self.view), other)
        self.session.apply(board, other.title)

    def _hide(self) -> None:
        board = catalogue.with_view(self.session.board, type(self.view), False)
        self.session.apply(board, self.view.title)
