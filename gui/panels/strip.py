"""Presenter mode's one row of controls: class, model, solver and rate.

They are the lecturer's, so they stay whatever a lesson's stage offers.
"""

from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.models.model import MODELS
from gui.board import presets
from gui.board.board import Board
from gui.panels.pickers import ClassPicker, GroupPicker
from gui.panels.solver import RateSlider, solver_items
from gui.session.memo import Memo
from gui.session.session import Session
from gui.widgets.basics import box, tool_button
from gui.widgets.commands import Commands
from gui.widgets.controls import Bind, DropDownList, Item, Spec, setting
from gui.widgets.theme import Theme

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


class Strip(QWidget):
    def __init__(self, session: Session, commands: Commands, theme: Theme) -> None:
        super().__init__()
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
        model.setFixedWidth(theme.px(112))
        solver.setFixedWidth(theme.px(164))
        rate.setMaximumWidth(theme.px(420))
        row = box(self, vertical=False, spacing=theme.px(8))
        row.setContentsMargins(theme.px(8), 0, theme.px(4), 0)
        for widget in (self.classes, self.groups, model, solver):
            row.addWidget(widget)
        row.addWidget(rate, 100)
        row.addStretch(1)
        for key in ("undo", "present"):
            row.addWidget(tool_button(commands[key], theme))
        self.setFixedHeight(theme.px(54))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        session.interacted.connect(self.refresh)

    def refresh(self) -> None:
        frame = self.session.frame
        placing = self.session.interaction.new_class, self.session.interaction.new_group
        state = frame.board, frame.timeline, frame.updating, placing
        if self.memo.changed("state", state):
            self.classes.sync()
            self.groups.sync()
            for each in self.controls:
                each.refresh(frame)
