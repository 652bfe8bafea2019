"""All that is inside the window, laid out. A new theme makes a new workspace."""

from itertools import pairwise

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from gui.panels.drawer import Drawer
from gui.panels.side import SidePanel
from gui.panels.strip import Strip
from gui.panels.tabs import TABS
from gui.panels.toolbar import Toolbar
from gui.panels.transport import Transport
from gui.panels.view_grid import ViewGrid, second_share
from gui.widgets.basics import box, tool_button
from gui.widgets.popover import open_popover
from gui.widgets.shell import Shell
from gui.window.appearance import Appearance

SIDE_WIDTH = 248
GUIDE_WIDTH = 350
GUIDE_SHARE = 0.3  # of the window, at most
DRAWER_SHARE = 0.4


class Workspace(QWidget):
    def __init__(
        self,
        window: Shell,
        appearance: Appearance,
        guide: QWidget | None,
        footer: QWidget | None = None,
    ) -> None:
        """`guide` is a lesson's panel, and `footer` takes the place of the transport."""
        super().__init__(window)
        session, commands, theme = window.session, window.commands, window.theme
        presenting = appearance.presenting
        self.side = SidePanel(session, theme)
        width = theme.px(SIDE_WIDTH)
        if guide:
            self.side.rows.insertWidget(0, guide)
            width = max(width, min(theme.px(GUIDE_WIDTH), round(GUIDE_SHARE * window.width())))
        self.side.setFixedWidth(width)
        self.toolbar = (Strip if presenting else Toolbar)(session, commands, theme)
        self.view_grid = ViewGrid(session, theme, appearance.chosen.side_share)
        self.drawer = Drawer(session, theme)
        self.transport = Transport(session, commands, theme)
        self.tab_buttons = [tool_button(commands[f"tab-{tab.key}"], theme, "topic") for tab in TABS]
        for widget in self.tab_buttons:
            self.transport.bottom.addWidget(widget)

        self.stack = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self.stack.addWidget(self.view_grid)
        self.stack.addWidget(self.drawer)
        self.stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        share = appearance.chosen.drawer_share or DRAWER_SHARE
        self.stack.setSizes([round(10_000 * part) for part in (1 - share, share)])
        self.view_grid.divided.connect(lambda share: appearance.keep(side_share=share))
        self.stack.splitterMoved.connect(
            lambda: appearance.keep(drawer_share=second_share(self.stack))
        )

        right = box(None, vertical=True)
        right.addWidget(self.toolbar)
        right.addWidget(self.stack, 1)
        right.addWidget(self.transport)
        self.footer = footer
        if footer:
            right.addWidget(footer, 1)
            self.transport.hide()
        row = box(self, vertical=False)
        row.addWidget(self.side)
        row.addLayout(right, 1)
        self.side.setVisible(not presenting or guide is not None)
        # Only now that they are in the window do the controls know the size of their type.
        self.side.refresh()
        self.toolbar.refresh()
        self.view_grid.options.refresh()
        self.drawer.follow()
        self._offer_tabs()
        session.changed.connect(self._offer_tabs)

    def order_focus(self) -> None:
        """Controls are made as they are needed, so Tab's order must be worked out afresh."""
        chain: list[QWidget] = []
        popover = open_popover(self)
        parts = (self.side, self.toolbar, self.view_grid, self.transport, self.drawer)
        for part in [popover] if popover else filter(None, (*parts, self.footer)):
            stops = [
                widget
                for widget in part.findChildren(QWidget)
                if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            ]
            chain += sorted(stops, key=self._reading_order)
        if popover:
            chain.insert(0, popover.opener)
        for first, second in pairwise(chain):
            QWidget.setTabOrder(first, second)

    def _reading_order(self, widget: QWidget) -> tuple[int, int]:
        centre = widget.mapTo(self, QPoint(0, widget.height() // 2))
        return centre.y() // 12, centre.x()

    def _offer_tabs(self) -> None:
        for widget in self.tab_buttons:
            widget.setVisible(widget.isEnabled())
