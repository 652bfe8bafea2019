"""The tab that works out a prediction at values which the user types."""

import re
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QSizePolicy, QWidget

from engine.errors import InputError
from engine.statistics.inference import Uncertainty, uncertainty, withheld
from engine.types import Span
from gui.board.frame import Frame
from gui.board.predict import PREDICT, fitted_ranges, predict_values
from gui.board.solution import Solution
from gui.panels.predict_fields import PredictFields
from gui.panels.tab import Tab
from gui.session.cost import is_quick_to_test
from gui.session.deferred import Deferred
from gui.session.guard import guarded
from gui.session.session import Session
from gui.text import narration
from gui.text.bidi import left_to_right
from gui.text.prediction import CONFIDENCE, MOST_TERMS, Line, Prediction
from gui.widgets.basics import box, describe, label
from gui.widgets.theme import Theme

MOST_LINES = 6


@dataclass(frozen=True, eq=False)
class _Measured:
    """What needs a pass over the fitted rows."""

    ranges: dict[str, Span]
    spread: Uncertainty | None


def _measured(solution: Solution) -> _Measured:
    fit = solution.fit
    spread = uncertainty(fit) if fit and not withheld(fit, True) else None
    if spread:
        spread.critical  # noqa: B018 - loads SciPy here, where the window does not wait for it
    return _Measured(fitted_ranges(solution), spread)


@guarded
class PredictTab(Tab):
    key, title = PREDICT, "Predict"
    hint = "Type a value for each feature, and see the prediction worked out with its intervals."

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self.fields = PredictFields(session, theme)
        self.fields.problem_changed.connect(self.refresh)
        self.answer, self.warning, self.notes = _text(), _text("warning"), _text("note")
        self.answer.setStyleSheet(f"font-size: {theme.font(1.15).pixelSize()}px; font-weight: bold")
        self.lines = [(label(role="note"), _text()) for _ in range(MOST_LINES)]
        page = QWidget()
        rows = box(page, vertical=True, spacing=theme.px(4), margin=theme.px(8))
        rows.addWidget(self.answer)
        rows.addWidget(self.warning)
        for caption, text in self.lines:
            caption.setMinimumWidth(theme.px(72))  # a longer one takes room only from its own line
            line = box(None, vertical=False, spacing=theme.px(10))
            line.addWidget(caption, 0, Qt.AlignmentFlag.AlignTop)
            line.addWidget(text, 1)
            rows.addLayout(line)
        rows.addWidget(self.notes)
        rows.addStretch(1)
        columns = box(self, vertical=False)
        left = _scrolling(self.fields, "Values to predict at")
        left.setFixedWidth(theme.px(190))
        columns.addWidget(left)
        columns.addWidget(_scrolling(page, "Predict, page"), 1)
        self.work: Deferred[_Measured] = Deferred(session, self)
        self.work.arrived.connect(self.refresh)
        self._values: dict[str, float] = {}

    def showEvent(self, event: QShowEvent) -> None:
        """The cursor waits in the first field, except in a lesson, where keys drive the stage."""
        super().showEvent(event)
        if not (event.spontaneous() or self.session.is_borrowed):
            self.fields.start_typing()

    def draw(self, frame: Frame) -> None:
        board, solution, predictor = frame.board, frame.solution, frame.step_predictor
        if self.memo.changed("values", frame.points, board.display.predict_at):
            self._values = predict_values(board)
            self.fields.follow(board, self._values)
        if frame.fit is None or solution is None:
            self.work.clear()
        else:
            self.work.request(solution, lambda _: _measured(solution), is_quick_to_test(frame))
        measured = None if self.work.busy else self.work.result
        state = board.display.notation, board.threshold, frame.updating, frame.fit_step, solution
        if not self.memo.changed(
            "all", self._values, frame.points, predictor, measured, self.fields.problem, state
        ):
            return
        if predictor is None:
            why = "Press Play, or go to the last step." if frame.fit else narration.outcome(frame)
            self._show("There is no fit to predict with yet.", [], self.fields.problem, why)
            return
        try:
            prediction = Prediction(board, predictor, self._values)
        except InputError as error:
            self._show("There is no prediction here.", [], self.fields.problem or str(error), "")
            return
        lines = prediction.arithmetic() + _intervals(frame, prediction, measured)
        if board.parameter_count <= MOST_TERMS:
            lines.insert(0, Line("The fit", narration.equation_texts(frame)[0]))
        # The last ranges stand in while new ones are found, so that the page does not jump.
        outside = prediction.outside(self.work.result.ranges) if self.work.result else ""
        answer = prediction.answer + " Updating…" * frame.updating
        self._show(answer, lines, self.fields.problem or outside, " ".join(prediction.notes()))

    def _show(self, answer: str, lines: list[Line], warning: str, notes: str) -> None:
        texts = [(self.answer, answer), (self.warning, warning), (self.notes, notes)]
        blanks = [Line("", "")] * (MOST_LINES - len(lines))
        for (caption, text), line in zip(self.lines, lines + blanks, strict=True):
            texts += [(caption, line.caption), (text, line.text)]
            if (caption.text(), caption.accessibleDescription()) != (line.caption, line.hint):
                describe(caption, line.caption, line.hint)
                text.setToolTip(caption.toolTip())
        for widget, words in texts:
            widget.setText(left_to_right(_unbroken(words)))
            widget.setVisible(bool(words))


def _intervals(frame: Frame, prediction: Prediction, measured: _Measured | None) -> list[Line]:
    fit = frame.fit
    if fit is None or frame.step_predictor is frame.timeline.by_hand:
        reason: str | None = "This is your own fit, and intervals describe only the best one."
    else:
        reason = withheld(fit, frame.fit_step == len(fit.steps) - 1)
    if reason:
        return [Line("No interval", reason)]
    if measured is None or measured.spread is None:
        return [Line(CONFIDENCE, "Working it out…")]
    return list(prediction.interval_lines(measured.spread))


def _unbroken(text: str) -> str:
    """A line may break before the sign of a term, but not after it, nor inside a product."""
    return re.sub(r"(?<=[+−×]) | (?=×)", "\N{NO-BREAK SPACE}", text)


def _text(role: str = "") -> QLabel:
    widget = label(role=role, wrap=True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    policy = widget.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    widget.setSizePolicy(policy)
    return widget


def _scrolling(page: QWidget, name: str) -> QScrollArea:
    scroller = QScrollArea(widgetResizable=True)
    scroller.setWidget(page)
    scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    describe(scroller, name)
    for each in (scroller, scroller.viewport(), page):
        each.setObjectName("paper")
    return scroller
