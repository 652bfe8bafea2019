"""The side panel's Solver section."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QBoxLayout, QWidget

from engine import Objective, Solver
from engine.numerals import number
from gui.guard import guarded
from gui.panels.controls import (
    Bind,
    Button,
    Check,
    Choice,
    Control,
    Fold,
    Note,
    Option,
    Pick,
    Spec,
    setting,
)
from gui.panels.race import race_controls
from gui.panels.slider import Scale, Slider
from gui.state.board import Board
from gui.state.frame import Frame
from gui.state.narration import SOLVER_NAMES
from gui.state.session import Session
from gui.widgets import JumpSlider, box, describe, tooltip

HINTS = {
    Solver.CLOSED_FORM: "Solves the normal equations, in one go.",
    Solver.GD: "Takes small steps down the slope of the loss.",
    Solver.NEWTON: "Uses the curvature too, and jumps to the bottom of the local bowl.",
}
NO_CLOSED_FORM = "No formula gives a logistic fit."
WHY_NOT = "The weights sit inside the sigmoid, so a zero gradient cannot be solved for them."


def descends(board: Board) -> bool:
    return board.settings.solver is Solver.GD


def solver_options(board: Board) -> list[Option]:
    return [
        Option(solver, name, WHY_NOT, enabled=False)
        if board.is_logistic and solver is Solver.CLOSED_FORM
        else Option(solver, name, HINTS.get(solver, ""))
        for solver, name in SOLVER_NAMES.items()
    ]


def solver_controls(session: Session) -> Iterator[Control]:
    yield SolverPick(session)
    yield RateSlider(session)
    yield Button(
        session,
        Spec(
            "rate",
            "Back to the default rate",
            "A rate that is safe, and slow enough to watch.",
            lambda board: descends(board) and board.settings.rate is not None,
        ),
        lambda board: board.with_settings(rate=None),
    )
    hint = "Halve a Newton step until it lowers the loss, so that it cannot overshoot."
    spec = Spec("backtracking", "Backtracking", hint, lambda b: b.settings.solver is Solver.NEWTON)
    yield Check(session, spec, setting("backtracking"))
    hint = "Centre each feature and give it a spread of 1. It changes the path, not the answer."
    yield Check(session, Spec("scale", "Scale features", hint, _scaling_shows), setting("scale"))
    yield Button(
        session,
        Spec(
            "start",
            "Start from zero again",
            "Forget the starting point that you chose.",
            lambda b: b.shows("by-hand") or (b.settings.start is not None and b.has_steps),
        ),
        lambda board: board.with_settings(start=None),
    )
    yield Fold(
        session,
        Spec("", "Descent options", applies=descends),
        lambda: _descent(session),
        _is_unusual,
    )
    yield from race_controls(session)


def _scaling_shows(board: Board) -> bool:
    return board.has_steps or board.shows("landscape")


def _is_unusual(board: Board) -> bool:
    settings = board.settings
    squared = board.is_logistic and settings.objective is Objective.SQUARED
    return bool(settings.momentum or settings.batch_size or squared)


def _descent(session: Session) -> Iterator[Control]:
    hint = "Each step keeps this share of the last one, which speeds descent along a narrow valley."
    scale = Scale(0, 0.95, 19, limits=(0, 0.999))
    yield Slider(session, Spec("momentum", "Momentum", hint), setting("momentum"), scale)
    hint = "Take each step from a small random sample of the points, not from them all."
    batches = Bind(
        lambda b: b.settings.batch_size, lambda b, on: b.with_settings(batch_size=4 if on else None)
    )
    yield Check(session, Spec("batches", "Mini-batches", hint), batches)

    def batched(board: Board) -> bool:
        return board.settings.batch_size is not None

    spec = Spec("batches", "Batch size", "How many points each step looks at.", batched)
    scale = Scale(1, 256, 32, log=True, whole=True, limits=(1, 1e6))
    yield Slider(session, spec, setting("batch_size"), scale)
    spec = Spec("batches", "Shuffle again", "Draw the batches from the next seed.", batched)
    yield Button(session, spec, lambda board: board.with_settings(seed=board.settings.seed + 1))
    hint = "What descent minimises. Squared error on a sigmoid has plateaus where it stalls."
    objectives = (
        Option(Objective.LOG_LOSS, "Log loss"),
        Option(Objective.SQUARED, "Squared error"),
    )
    spec = Spec("objective", "Loss", hint, lambda board: board.is_logistic)
    yield Choice(session, spec, setting("objective"), lambda board: objectives)


class SolverPick(Pick):
    def __init__(self, session: Session) -> None:
        super().__init__(session, Spec("solver", "Solver"), setting("solver"), solver_options)
        self.why_not = Note(session, lambda frame: NO_CLOSED_FORM * frame.board.is_logistic)
        self.why_not.setToolTip(tooltip(WHY_NOT))
        self.why_not.rows.setContentsMargins(2, 0, 0, 5)
        self.rows.insertWidget(1, self.why_not)

    def sync(self, frame: Frame) -> bool:
        self.why_not.refresh(frame)
        return super().sync(frame)


class RateSlider(Slider):
    """Logarithmic, and laid out round the limit so that both sides of it are in reach."""

    def __init__(self, session: Session, in_a_row: bool = False) -> None:
        hint = "The learning rate η: each step moves by η times the gradient of the mean loss."
        super().__init__(
            session,
            Spec("" if in_a_row else "rate", "Learning rate η", hint, descends),
            setting("rate"),
            _rates,
        )
        self.mark = LimitMark(self.slider)
        track = box(None, vertical=True)
        track.addWidget(self.slider)
        track.addWidget(self.mark)
        self.rows.addLayout(track, 1)
        if in_a_row:
            self.title.setText("η")
            self.rows.setDirection(QBoxLayout.Direction.LeftToRight)

    def value(self, frame: Frame) -> float | None:
        return frame.board.settings.rate or (frame.fit.rate if frame.fit else None)

    def sync(self, frame: Frame) -> bool:
        super().sync(frame)
        if limit := frame.fit and frame.fit.rate_limit:
            self.mark.set(self.scale.notch(limit), limit, frame.board.is_logistic)
        elif not frame.updating:
            self.mark.set(0, None, False)
        return True


def _rates(frame: Frame) -> Scale:
    limit = (frame.fit.rate_limit if frame.fit else None) or 1.0
    # A logistic gradient is bounded, so it takes a far higher rate to misbehave.
    above = 100 if frame.board.is_logistic else 4
    return Scale(limit / 500, limit * above, 120, log=True, limits=(1e-300, 1e300))


@guarded
class LimitMark(QWidget):
    def __init__(self, slider: JumpSlider) -> None:
        super().__init__()
        self.slider, self.notch, self.text = slider, 0, ""

    def set(self, notch: int, limit: float | None, logistic: bool) -> None:
        text = f"{'safe below' if logistic else 'limit'} {number(limit)}" if limit else ""
        self.ensurePolished()
        self.setFixedHeight(self.fontMetrics().height() + 6)
        if (notch, text) != (self.notch, self.text):
            self.notch, self.text = notch, text
            stable = "Below this rate descent is sure to settle; above it, it may oscillate."
            exact = "The stability limit: below this rate descent converges, and above it diverges."
            describe(self, text, stable if logistic else exact)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.text:
            return
        x, width = self.slider.x_of(self.notch), self.fontMetrics().horizontalAdvance(self.text)
        left = max(0.0, min(x - width / 2, self.width() - width))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawText(QRectF(left, 6, width + 2, self.height() - 6), self.text)
            painter.setBrush(painter.pen().color())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawPolygon(QPolygonF([QPointF(x, 0), QPointF(x - 5, 6), QPointF(x + 5, 6)]))
