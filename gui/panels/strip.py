"""Presenter mode's one row of controls: class, model, solver and rate.

They are the lecturer's, so they stay whatever a lesson's stage offers. While the drawer of all
controls is open it has these, and the row has the tools.
"""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.models.model import MODELS
from gui.board import presets
from gui.board.board import Board
from gui.panels.pickers import ClassPicker, GroupPicker
from gui.panels.solver import RateSlider, solver_items
from gui.session.guard import guarded
from gui.session.interaction import Tool
from gui.session.memo import Memo
from gui.session.session import Session
from gui.widgets.basics import box, tool_button
from gui.widgets.commands import Commands
from gui.widgets.controls import Bind, DropDownList, Item, Spec, setting
from gui.widgets.theme import Theme

RATE_WIDTH = 230  # the least
TITLES = {False: ("Line", "Plane"), True: ("Sigmoid", "Boundary")}  # by whether it classifies


def _task(board: Board) -> tuple[str, bool]:
    return board.settings.model, board.is_plane


def _task_options(board: Board) -> list[Item]:
    planes = (False, True) if board.roles.up else (False,)
    return [
        Item((key, plane), TITLES[model.classifies][plane])
        for key, model in MODELS.items()
        for plane in planes
        if model.classifies or not board.roles.trials
    ]


@guarded
class Strip(QWidget):
    def __init__(
        self, session: Session, commands: Commands, theme: Theme, has_settings: bool = True
    ) -> None:
        super().__init__()
        self._has_settings = has_settings
        self.session, self.memo = session, Memo()
        self.classes = ClassPicker(session, theme, worded=False)
        self.groups = GroupPicker(session, theme)
        switch = Bind(_task, lambda b, task: b if task == _task(b) else presets.with_task(b, *task))
        model = DropDownList(session, Spec("", "Model"), switch, _task_options, titled=False)
        solver = DropDownList(
            session,
            Spec("", "Solver"),
            setting("solver"),
            lambda board: [option for option in solver_items(board) if option.enabled],
            titled=False,
        )
        rate = RateSlider(session, in_a_row=True)
        self.controls = (model, solver, rate)
        self.tools = [tool_button(commands[key], theme) for key in (*Tool, "fit-to-data", "clear")]
        self._has_tools = False
        rate.setMinimumWidth(theme.px(RATE_WIDTH))
        model.setFixedWidth(theme.px(112))
        solver.setFixedWidth(theme.px(164))
        rate.setMaximumWidth(theme.px(420))
        self.row = row = box(self, vertical=False, spacing=theme.px(4))
        row.setContentsMargins(theme.px(4), 0, theme.px(4), 0)
        row.addWidget(tool_button(commands["all-controls"], theme))
        for widget in (self.classes, self.groups, *self.tools, model, solver):
            row.addWidget(widget)
        row.addWidget(rate, 100)
        row.addStretch(1)
        for key in ("pen", "hide-fit", "undo", "present"):
            row.addWidget(tool_button(commands[key], theme))
        self.setFixedHeight(theme.px(54))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        session.interacted.connect(self.refresh)

    def show_tools(self, on: bool) -> None:
        self._has_tools = on
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        frame = self.session.frame
        placing = self.session.interaction.new_class, self.session.interaction.new_group
        state = frame.board, frame.timeline, frame.updating, placing
        if self.memo.changed("state", state, self._has_tools, self.width()):
            self.classes.sync()
            self.groups.sync()
            for tool in self.tools:
                tool.setVisible(self._has_tools)
            for each in self.controls:
                each.refresh(frame) if self._has_settings and not self._has_tools else each.hide()
            # Short of room, give up what the drawer or a key can do as well.
            for spare in (*self.controls, *reversed(self.tools)):
                if self.row.minimumSize().width() > self.width():
                    spare.hide()
