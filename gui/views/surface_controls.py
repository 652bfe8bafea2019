"""Buttons that turn the view in 3D."""

from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QVariantAnimation

from engine import Predictor
from engine.geometry.projection import Angles, along_boundary, between, turned
from gui.board.board import Board
from gui.board.display import Display
from gui.board.frame import Frame
from gui.board.points import section_of
from gui.session.session import Session
from gui.widgets.basics import button
from gui.widgets.controls import Control, Spec

KEY = "look-along"
TURN_MS = 1100


def turn_controls(session: Session) -> list[Control]:
    hint = "Turn the surface until it is seen edge on, as the sigmoid of one feature."
    along = Spec(KEY, "Look along the boundary", hint, has_straight_boundary)
    hint = "Go back to the first point of view."
    back = Spec(KEY, "Turn back", hint, lambda board: board.display.camera != Display.camera)
    return [Turn(session, along, edge_on), Turn(session, back, lambda frame: Display.camera)]


def has_straight_boundary(board: Board) -> bool:
    return board.classifies and board.settings.degree == 1 and section_of(board).columns is not None


def sighted(frame: Frame) -> Predictor | None:
    """The present fit or, at a start that has no boundary, the one to come."""
    fit = frame.fit
    for predictor in (frame.predictor, fit and fit.at(len(fit.steps))):
        if predictor and along_boundary(predictor, frame.points.section, frame.board.view):
            return predictor
    return None


def edge_on(frame: Frame) -> Angles | None:
    predictor = sighted(frame)
    return along_boundary(predictor, frame.points.section, frame.board.view) if predictor else None


def is_edge_on(frame: Frame) -> bool:
    azimuth, elevation = frame.board.display.camera
    aim = edge_on(frame) if has_straight_boundary(frame.board) and not elevation else None
    return aim is not None and abs(turned(aim, (-azimuth, 0))[0]) < 0.5


class Turn(Control):
    def __init__(self, session: Session, spec: Spec, aim: Callable[[Frame], Angles | None]) -> None:
        super().__init__(session, spec)
        self.aim, self.button = aim, button(spec.title, spec.hint)
        self.motion = QVariantAnimation(self)
        self.motion.setStartValue(0.0)
        self.motion.setEndValue(1.0)
        self.motion.setDuration(TURN_MS)
        self.motion.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.motion.valueChanged.connect(self._move)
        self._from = self._last = session.board.display.camera
        self.button.clicked.connect(self._begin)
        self.rows.addWidget(self.button)

    def sync(self, frame: Frame) -> bool:
        self.button.setEnabled(self.aim(frame) is not None)
        return True

    def _begin(self) -> None:
        self.motion.stop()
        self._from = self._last = self.session.board.display.camera
        if self.session.playback.smooth:
            self.motion.start()
        else:
            self._move(1.0)

    def _move(self, share: float) -> None:
        """The turn gives way to any other, such as a drag."""
        board = self.session.board
        aim = self.aim(self.session.frame) if self.spec.applies(board) else None
        if aim is None or board.display.camera != self._last:
            self.motion.stop()
            return
        self._last = aim if share == 1 else between(self._from, aim, share)
        self.session.apply(board.with_display(camera=self._last))
