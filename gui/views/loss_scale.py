"""The control that chooses whether the loss is a mean, half a mean or a sum."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QSizePolicy

from engine.models.loss_scale import SCALES
from engine.solvers.first_order import with_loss_scale
from gui.board.board import Board
from gui.session.session import Session
from gui.widgets.controls import Bind, Control, DropDownList, Item, Spec

_SPEC = Spec(
    "loss-scale",
    "Loss as",
    "Courses write the loss as the mean over the points, as half the mean, or as the sum. "
    "The gradient and the learning rate follow, and the fit stays the same.",
)
_ITEMS = [Item(scale.key, scale.title) for scale in SCALES.values()]


def loss_scale_control(session: Session) -> Control:
    def rescaled(board: Board, key: str) -> Board:
        solution = session.frame.solution
        rows = solution.sample.n if solution else len(board.table)
        pinned = board.pinned and with_loss_scale(board.pinned, key, rows)
        return replace(board, settings=with_loss_scale(board.settings, key, rows), pinned=pinned)

    bind = Bind(lambda board: board.settings.loss_scale, rescaled)
    control = DropDownList(session, _SPEC, bind, lambda board: _ITEMS)
    control.combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    control.combo.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return control
