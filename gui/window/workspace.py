"""All that is inside the window, laid out. A new theme makes a new workspace."""

from itertools import pairwise

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from gui.panels.drawer import Drawer
from gui.panels.drawer_views import drawer_views
from gui.panels.pen_bar import PenBar
from gui.panels.pen_layer import PenLayer
from gui.panels.side import SidePanel
from gui.panels.strip import Strip
from gui.panels.tabs import TABS
from gui.panels.toolbar import Toolbar
from gui.panels.transport import Transport
from gui.panels.view_grid import ViewGrid, second_share
from gui.widgets.basics import box, button, tool_button
from gui.widgets.popover import dismiss_popover, open_popover
from gui.widgets.shell import Shell
from gui.window.appearance import Appearance

SIDE_WIDTH = 248
GUIDE_WIDTH = 350
GUIDE_SHARE = 0.3  # of the window, at most
DRAWER_SHARE, PRESENTER_DRAWER_SHARE = 0.4, 0.5


class Workspace(QWidget):
    def __init__(
        self,
        window: Shell,
        appearance: Appearance,
        guide: QWidget | None,
        footer: QWidget | None = None,
    ) -> None:
        """`guide` is a lesson's panel, and `footer` takes the place of the transport, for a
        board whose settings cannot be changed.
        """
        super().__init__(window)
        session, commands, theme = window.session, window.commands, window.theme
        self.appearance, self.guide, presenting = appearance, guide, appearance.presenting
        self.side = SidePanel(session, theme)
        width = theme.px(SIDE_WIDTH)
        if guide:
            self.side.rows.insertWidget(0, guide)
            width = max(width, min(theme.px(GUIDE_WIDTH), round(GUIDE_SHARE * window.width())))
            width = max(width, guide.minimumWidth() + theme.px(32))  # margins and a scroll bar
        self.side.setFixedWidth(width)
        self.choices = drawer_views(session, commands, theme)
        self.side.rows.insertWidget(0, self.choices)
        self.toolbar = (
            Strip(session, commands, theme, has_settings=footer is None)
            if presenting
            else Toolbar(session, commands, theme)
        )
        self.pen_bar = PenBar(commands, theme)
        self.pen_bar.setFixedHeight(self.toolbar.height())
        self.view_grid = ViewGrid(session, theme, appearance.chosen.side_share)
        self.drawer = Drawer(session, theme)
        self.transport = Transport(session, commands, theme)
        self.tab_buttons = [tool_button(commands[f"tab-{tab.key}"], theme, "topic") for tab in TABS]
        self.reveal = button("Reveal the fit", commands.declared["hide-fit"].hint, "primary")
        self.reveal.clicked.connect(commands["hide-fit"].trigger)
        top = self.transport.top
        top.insertWidget(top.indexOf(self.transport.scrubber), self.reveal, 1)
        for widget in self.tab_buttons:
            self.transport.bottom.addWidget(widget)

        self.stack = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self.stack.addWidget(self.view_grid)
        self.stack.addWidget(self.drawer)
        self.stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        share = appearance.chosen.drawer_share or DRAWER_SHARE
        share = max(share, PRESENTER_DRAWER_SHARE * presenting)
        self.stack.setSizes([round(10_000 * part) for part in (1 - share, share)])
        self.view_grid.divided.connect(lambda share: appearance.keep(side_share=share))
        self.stack.splitterMoved.connect(
            lambda: appearance.keep(drawer_share=second_share(self.stack))
        )

        right = box(None, vertical=True)
        right.addWidget(self.toolbar)
        right.addWidget(self.pen_bar)
        right.addWidget(self.stack, 1)
        right.addWidget(self.transport)
        self.footer = footer
        if footer:
            right.addWidget(footer, 1)
            self.transport.hide()
        row = box(self, vertical=False)
        row.addWidget(self.side)
        row.addLayout(right, 1)
        self.pen_layer = PenLayer(appearance.pen, self.view_grid, self.stack, theme)
        self._follow_pen()
        self._follow_all_controls()
        # Only now that they are in the window do the controls know the size of their type.
        self.side.refresh()
        self.toolbar.refresh()
        self.view_grid.options.refresh()
        self.drawer.follow()
        self.refresh()
        session.changed.connect(self.refresh)
        appearance.pen.changed.connect(self._follow_pen)
        appearance.all_controls.changed.connect(self._follow_all_controls)
        QTimer.singleShot(0, self, self.pen_layer.refresh)  # after the window has set the focus

    def order_focus(self) -> None:
        """Controls are made as they are needed, so Tab's order must be worked out afresh."""
        chain: list[QWidget] = []
        popover = open_popover(self)
        parts = (self.side, self.toolbar, self.pen_bar, self.view_grid, self.transport, self.drawer)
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

    def refresh(self) -> None:
        session, in_drawer = self.appearance.window.session, self.appearance.all_controls.is_open
        self.transport.scrubber.setVisible(not session.timeline.is_hidden)
        self.reveal.setVisible(session.timeline.is_hidden)
        for widget in self.tab_buttons:
            # A hall needs the room for the message, so closed tabs are only in the drawer.
            is_wanted = widget.isChecked() or not self.appearance.presenting
            widget.setVisible(widget.isEnabled() and is_wanted)
        if in_drawer:
            self.choices.refresh(session.frame)

    def _follow_pen(self) -> None:
        in_hand = self.appearance.pen.in_hand
        (self.toolbar if in_hand else self.pen_bar).hide()
        (self.pen_bar if in_hand else self.toolbar).show()

    def _follow_all_controls(self) -> None:
        """The drawer is the left panel itself, with the choice of views in the lesson's place."""
        is_open = self.appearance.all_controls.is_open
        dismiss_popover(self)
        self.side.setVisible(is_open or self.guide is not None or not self.appearance.presenting)
        self.side.verticalScrollBar().setValue(0)
        self.choices.setVisible(is_open)
        if self.guide:
            self.guide.setVisible(not is_open)
        if isinstance(self.toolbar, Strip):
            self.toolbar.show_tools(is_open)
        self.refresh()
