"""The side panel's Solver section."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QBoxLayout, QSlider, QWidget

from engine.numerals import number
from engine.settings import Option
from engine.solvers.first_order import FirstOrderSolver
from engine.solvers.options import BATCH_SIZE, OBJECTIVE, RATE
from engine.solvers.solver import SOLVERS, loss_of
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Offer, Shown
from gui.panels.race import RACE, race_controls
from gui.session.guard import guarded
from gui.session.session import Session
from gui.text.introductions import solver_sentence
from gui.views.loss_scale import loss_scale_control
from gui.widgets.basics import box, describe
from gui.widgets.controls import (
    Applies,
    Bind,
    Button,
    CheckBox,
    Control,
    ControlRow,
    DropDownList,
    Item,
    Note,
    Pick,
    Spec,
    option_value,
    setting,
)
from gui.widgets.popover import PopoverButton
from gui.widgets.slider import Scale, Slider, option_control


def has_option(option: Option) -> Applies:
    return lambda board: option in board.solver.options


def solver_items(board: Board) -> list[Item]:
    objections = {key: solver.objection(board.settings) for key, solver in SOLVERS.items()}
    return [
        Item(
            key,
            SOLVERS[key].title,
            objection.why if objection else SOLVERS[key].hint,
            not objection,
        )
        for key, objection in objections.items()
    ]


def _own_options(with_slider: bool) -> list[Option]:
    """Those that have no control made for them below."""
    options = dict.fromkeys(option for solver in SOLVERS.values() for option in solver.options)
    plain = (option for option in options if option not in (RATE, BATCH_SIZE, OBJECTIVE))
    return [option for option in plain if bool(option.slider) == with_slider]


def solver_controls(session: Session) -> Iterator[Control]:
    yield Pick(session, Spec(Offer.SOLVER, "Solver"), setting("solver"), solver_items)
    yield Note(session, _introduction)
    yield RateSlider(session)
    for option in _own_options(with_slider=False):
        yield option_control(session, option, has_option(option))
    hint = "Centre each feature and give it a spread of 1. It changes the path, not the answer."
    yield CheckBox(session, Spec("scale", "Scale features", hint, _scaling_shows), setting("scale"))
    options = Spec("", "Solver options", "The start, momentum, mini-batches and the loss.")
    race = Spec(RACE, "Race", "Run two solvers, or two settings, side by side.")
    yield ControlRow(
        session,
        lambda: (
            PopoverButton(session, options, lambda: _options(session)),
            PopoverButton(session, race, lambda: race_controls(session)),
        ),
    )


def _introduction(frame: Frame) -> str:
    return solver_sentence(frame.board) if frame.board.offers(Offer.SOLVER) else ""


def _scaling_shows(board: Board) -> bool:
    return board.has_steps or board.shows(Shown.LANDSCAPE)


def _has_start(board: Board) -> bool:
    return board.has_steps or board.shows(Shown.BY_HAND)


def _options(session: Session) -> Iterator[Control]:
    yield loss_scale_control(session)
    hint = "A rate that is safe, and slow enough to watch."
    yield Button(
        session,
        Spec("rate", "Back to the default rate", hint, has_option(RATE)),
        lambda board: board.with_settings(rate=None),
        lambda board: board.settings.rate is not None,
    )
    hint = "Forget the starting point that you chose."
    yield Button(
        session,
        Spec(Offer.START, "Start from zero again", hint, _has_start),
        lambda board: board.with_settings(start=None),
        lambda board: board.settings.start is not None,
    )
    for option in _own_options(with_slider=True):
        yield option_control(session, option, has_option(option))
    hint = "Take each step from a small random sample of the points, not from them all."
    batches = Bind(
        lambda b: b.settings.batch_size, lambda b, on: b.with_settings(batch_size=4 if on else None)
    )
    yield CheckBox(session, Spec("batches", "Mini-batches", hint, has_option(BATCH_SIZE)), batches)

    def batched(board: Board) -> bool:
        return BATCH_SIZE in board.solver.options and board.settings.batch_size is not None

    spec = Spec("batches", BATCH_SIZE.title, BATCH_SIZE.hint, batched)
    scale = Scale(1, 256, 32, log=True, whole=True, limits=(1, 1e6))
    yield Slider(session, spec, setting("batch_size"), scale)
    spec = Spec("batches", "Shuffle again", "Draw the batches from the next seed.", batched)
    yield Button(session, spec, lambda board: board.with_settings(seed=board.settings.seed + 1))

    def has_losses(board: Board) -> bool:
        return OBJECTIVE in board.solver.options and len(board.model.losses) > 1

    yield DropDownList(
        session,
        Spec(OBJECTIVE.key, OBJECTIVE.title, OBJECTIVE.hint, has_losses),
        option_value(OBJECTIVE),
        lambda board: [Item(loss.key, loss.title) for loss in board.model.losses],
    )


class RateSlider(Slider):
    """Logarithmic, and laid out round the limit so that both sides of it are in reach."""

    def __init__(self, session: Session, in_a_row: bool = False) -> None:
        super().__init__(
            session,
            Spec("" if in_a_row else "rate", RATE.title, RATE.hint, has_option(RATE)),
            setting("rate"),
            _rates,
        )
        self.mark = LimitMark(self.slider)
        policy = self.mark.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.mark.setSizePolicy(policy)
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
            self.mark.set(
                self.scale.notch(limit), limit, not loss_of(frame.board.settings).is_quadratic
            )
        elif not frame.updating:
            self.mark.set(0, None, False)
        if frame.fit:
            self.mark.setVisible(bool(limit))
        return True


def _rates(frame: Frame) -> Scale:
    fit, limit = frame.fit, frame.fit and frame.fit.rate_limit
    if not limit:  # then the slider is laid out round the default
        solver = fit and fit.solver
        usual = solver.default_rate(solver.setup) if isinstance(solver, FirstOrderSolver) else 0.1
        return Scale(usual / 100, usual * 100, 120, log=True, limits=(1e-300, 1e300))
    # A bounded gradient takes a far higher rate to misbehave.
    above = 4 if loss_of(frame.board.settings).is_quadratic else 100
    return Scale(limit / 500, limit * above, 120, log=True, limits=(1e-300, 1e300))


@guarded
class LimitMark(QWidget):
    def __init__(self, slider: QSlider) -> None:
        super().__init__()
        self.slider, self.notch, self.text = slider, 0, ""

    def set(self, notch: int, limit: float | None, is_bound: bool) -> None:
        text = f"{'safe below' if is_bound else 'limit'} {number(limit)}" if limit else ""
        self.ensurePolished()
        self.setFixedHeight(self.fontMetrics().height() + 6)
        if (notch, text) != (self.notch, self.text):
            self.notch, self.text = notch, text
            stable = (
                "Below this rate descent is sure to converge. Above it, it may go back and forth."
            )
            exact = "The stability limit: below this rate descent converges, and above it diverges."
            describe(self, text, stable if is_bound else exact)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.text:
            return
        handle, share = (
            self.slider.minimumHeight() or 20,
            self.notch / max(1, self.slider.maximum()),
        )
        x, width = (
            handle / 2 + (self.slider.width() - handle) * share,
            self.fontMetrics().horizontalAdvance(self.text),
        )
        left = max(0.0, min(x - width / 2, self.width() - width))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawText(QRectF(left, 6, width + 2, self.height() - 6), self.text)
            painter.setBrush(painter.pen().color())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawPolygon(QPolygonF([QPointF(x, 0), QPointF(x - 5, 6), QPointF(x + 5, 6)]))
