"""The tabs that fold away under the plots."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from gui.panels.tab import Tab
from gui.panels.tabs import TABS
from gui.session.session import Session
from gui.widgets.commands import Command
from gui.widgets.theme import Theme


def tab_commands(session: Session) -> Iterator[Command]:
    def is_open(tab: type[Tab]) -> bool:
        return session.board.display.tab == tab.key

    def toggle(tab: type[Tab]) -> None:
        session.apply(session.board.with_display(tab=None if is_open(tab) else tab.key))

    def offered(tab: type[Tab]) -> bool:
        return tab.applies(session.board) and (is_open(tab) or session.board.offers(tab.key))

    for number, tab in enumerate(TABS, start=1):
        yield Command(
            f"tab-{tab.key}",
            tab.title,
            "View",
            partial(toggle, tab),
            (f"Ctrl+{number}",),
            tab.hint,
            section=2,
            enabled=partial(offered, tab),
            checked=partial(is_open, tab),
        )


class Drawer(QStackedWidget):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self.setObjectName("paper")
        self.session, self.theme = session, theme
        self.tabs: dict[str, Tab] = {}
        self.hide()
        session.board_changed.connect(self.follow)

    def follow(self) -> None:
        board = self.session.board
        kind = next((t for t in TABS if t.key == board.display.tab and t.applies(board)), None)
        if kind is not None:
            if kind.key not in self.tabs:
                self.tabs[kind.key] = kind(self.session, self.theme)
                self.addWidget(self.tabs[kind.key])
            self.setCurrentWidget(self.tabs[kind.key])
        self.setVisible(kind is not None)
