"""The controls for a fit that is set by hand."""

import re
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox

from engine.numerals import number
from engine.solvers.gradient_descent import GradientDescent
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.guess import feature_spans, score_span, with_guess
from gui.board.keys import Offer
from gui.board.parameter_ranges import boundary_level, reaches, steepened, steepness, steepness_span
from gui.session.guard import guarded
from gui.session.session import Session
from gui.text.equation import extents_of, raw_polynomial
from gui.text.parameters import parameter_name, parameter_order
from gui.widgets.basics import button, control, describe
from gui.widgets.controls import Bind, Control, Spec
from gui.widgets.slider import Scale, Slider

PAGE = 4  # sliders in sight at once
LARGEST = 1e150  # typed; the square of anything more would overflow


def by_hand_controls(session: Session) -> list[Control]:
    pages = Pages(session)
    return [pages, *pages.sliders, Steepness(session), HandOver(session)]


@guarded
class _WideSlider(Slider):
    """With room for a longer title. Its width does not change with its number."""

    span = 0

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0" * 29), super().sizeHint().height())


class ParameterSlider(_WideSlider):
    """Stands for whichever parameter its page gives it."""

    def __init__(self, session: Session) -> None:
        self.index, self.reach = 0, 1.0
        bind = Bind(self._get, self._set)
        super().__init__(session, Spec("", "Fit by hand"), bind, self._range, one_line=True)

    def sync(self, frame: Frame) -> bool:
        if self.index >= frame.board.parameter_count or frame.timeline.by_hand is None:
            return False
        symbol = parameter_name(frame.board, self.index)
        term, hint = "intercept", "The intercept: the score where every feature is 0."
        if self.index < len(frame.terms):
            term = frame.terms[self.index]
            hint = f"The weight of {term}: how much the score rises when {term} rises by 1."
        term = re.sub(r"\[[^\]]*? = ([^\]]*)\]", r"[\1]", term)  # a level's own name says the most
        metrics = self.title.fontMetrics()
        room = metrics.horizontalAdvance("θ₁₀ intercept")
        self.title.setText(
            metrics.elidedText(f"{symbol} {term}", Qt.TextElideMode.ElideRight, room)
        )
        for widget, name in ((self.title, ""), (self.slider, ""), (self.field, ", typed")):
            describe(widget, symbol + name, hint)
        return super().sync(frame)

    def text(self, frame: Frame, value: float) -> str:
        guess = frame.timeline.by_hand or frame.board.start
        return number(value, raw_polynomial(guess, extents_of(frame.board)).spreads[self.index])

    def _range(self, frame: Frame) -> Scale:
        return Scale(-self.reach, self.reach, 200, limits=(-LARGEST, LARGEST))

    def _get(self, board: Board) -> float:
        start = board.usable(board.settings).start
        return start[self.index] if start else 0.0

    def _set(self, board: Board, value: float) -> Board:
        start = board.start.parameters.tolist()
        if self.index < len(start):
            start[self.index] = value + 0.0  # never −0
        return board.with_settings(start=tuple(start))


class Pages(Control):
    """Gives the sliders their parameters, a page at a time. It is hidden if there is one page."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Spec(""))
        self.pages = QComboBox(maxVisibleItems=24)
        control(self.pages, "Parameters", "Which parameters the sliders set.")
        self.pages.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.pages.activated.connect(self._turn)
        self.rows.addWidget(self.pages)
        self.sliders = [ParameterSlider(session) for _ in range(PAGE)]
        self._titles: list[str] = []

    def sync(self, frame: Frame) -> bool:
        board, guess = frame.board, frame.timeline.by_hand
        if guess is None:
            return False
        order, name = parameter_order(board), partial(parameter_name, board)
        size = len(order)
        ends = ((order[at], order[min(at + PAGE, size) - 1]) for at in range(0, size, PAGE))
        titles = [name(a) if a == b else f"{name(a)} to {name(b)}" for a, b in ends]
        if titles != self._titles:
            self._titles = titles
            self.pages.clear()
            self.pages.addItems(titles)
        best = frame.fit.optimum if frame.fit else None
        sizes = reaches(guess, feature_spans(board), score_span(board), best)
        for place, slider in enumerate(self.sliders, start=PAGE * self.pages.currentIndex()):
            index = order[place] if place < size else place
            slider.index, slider.reach = index, float(sizes[min(index, size - 1)])
        return len(titles) > 1

    def _turn(self) -> None:
        for each in (self, *self.sliders):
            each.refresh(self.session.frame)


class Steepness(_WideSlider):
    def __init__(self, session: Session) -> None:
        hint = "The length of the weights: it steepens the sigmoid, and the boundary stays put."
        spec = Spec("", "Steepness ‖w‖", hint, lambda board: board.classifies)
        super().__init__(session, spec, Bind(self._get, self._set), self._range, one_line=True)

    def text(self, frame: Frame, value: float) -> str:
        return number(value)

    def _range(self, frame: Frame) -> Scale:
        guess = frame.timeline.by_hand
        low, high = steepness_span(guess, feature_spans(frame.board)) if guess else (1, 10)
        return Scale(low, high, 90, log=True, limits=(1 / LARGEST, LARGEST))

    def _get(self, board: Board) -> float | None:
        """Rounded, so that it is exactly the value of the notch that set it."""
        guess = self.session.timeline.by_hand
        return (float(f"{steepness(guess):.12g}") or None) if guess else None

    def _set(self, board: Board, length: float) -> Board:
        if (guess := self.session.timeline.by_hand) is None:
            return board
        return with_guess(board, steepened(guess, length, boundary_level(guess, board.threshold)))

    def sync(self, frame: Frame) -> bool:
        shown, has_direction = super().sync(frame), self.value(frame) is not None
        self.field.setEnabled(has_direction)
        if not has_direction:  # weights of 0 cannot be stretched, but they have a length
            self.field.setText("0")
        return shown


class HandOver(Control):
    """Plays the solver's run from the user's fit."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, Spec(Offer.SOLVER))
        hint = "Play the solver from your fit. The closed form has no start, so descent stands in."
        self.button = button("Solve from here", hint)
        self.button.clicked.connect(self._start)
        self.rows.addWidget(self.button)
        self._waiting_for: object = None

    def sync(self, frame: Frame) -> bool:
        self.button.setEnabled(frame.fit is not None)
        if not frame.updating:
            asked, self._waiting_for = self._waiting_for, None
            if asked == frame.board.question:
                self.session.playback.aim(0)
                self.session.playback.play()
        return True

    def _start(self) -> None:
        session, board = self.session, self.session.board
        if not board.has_steps and board.offers(Offer.SOLVER):
            session.apply(board.with_settings(solver=GradientDescent.key), self.button.text())
        self._waiting_for = session.board.question
        self.sync(session.frame)
