"""Play, step and scrub; and under them, the sentence that says how the run went."""

import math

from PySide6.QtCore import QEvent, QRect, Qt, QTimer
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QComboBox, QLabel, QProgressBar, QSizePolicy, QWidget

from gui.board.board import Board
from gui.board.series import STEPS, playable, played
from gui.session.guard import guarded
from gui.session.memo import Memo
from gui.session.playback import SPEEDS
from gui.session.session import Session
from gui.text import narration
from gui.text.bidi import left_to_right
from gui.text.glossary import explained
from gui.text.introductions import task_sentence
from gui.widgets.basics import box, button, control, horizontal_slider, label, tool_button, tooltip
from gui.widgets.commands import Commands
from gui.widgets.controls import Bind, DropDownList, Item, Spec
from gui.widgets.icons import icon
from gui.widgets.theme import Theme

NOTCHES = 2_000
PROGRESS_MS = 250
USUAL_MESSAGE = (
    "The classes are separable along 0.7 x + 0.7 y, so the weights would grow without end. " * 2
)


_SERIES = Bind(
    lambda board: series.key if (series := played(board)) else STEPS,
    lambda board, key: board.with_display(plays=key),
)


def _has_series(board: Board) -> bool:
    return bool(playable(board))


def _playable(board: Board) -> list[Item]:
    return [Item(key, key) for key in (STEPS, *(series.key for series in playable(board)))]


@guarded
class Message(QLabel):
    """Its height depends on its width alone, so that new words never move the plots."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.theme, self._style = theme, ""
        self._warning, self._board = False, Board()
        self.suggestion = label(role="note")
        self.suggestion.setAccessibleName("Suggestion")
        self.suggestion.setParent(self)
        self.setAccessibleName("Outcome")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def say(self, text: str, warning: bool, board: Board) -> None:
        text, self._board = left_to_right(text), board
        if (text, warning) != (self.text(), self._warning):
            self._warning = warning
            self.setText(text)
            self.setAccessibleDescription(text)
            self._shrink_to_fit()

    def suggest(self, text: str) -> None:
        """It is shown only where the message leaves a line free."""
        if text != self.suggestion.text():
            self.suggestion.setText(text)
            self._shrink_to_fit()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tooltip(explained(self.text(), self._board)))
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        metrics = QFontMetrics(self.theme.font(1.08))
        lines = math.ceil(metrics.horizontalAdvance(USUAL_MESSAGE) / max(self.width(), 1))
        self.setFixedHeight(max(2, min(lines, 3)) * metrics.lineSpacing())
        self._shrink_to_fit()

    def _shrink_to_fit(self) -> None:
        room = QRect(0, 0, self.width(), 10_000)
        for size in (1.08, 1.0, 0.93, 0.86, 0.78):
            font = self.theme.font(size)
            needed = QFontMetrics(font).boundingRect(room, Qt.TextFlag.TextWordWrap, self.text())
            if needed.height() <= self.height():
                break
        colours = self.theme.palette
        colour = colours.warning if self._warning else colours.text
        wanted = self.suggestion.sizeHint()
        has_room = needed.height() + wanted.height() <= self.height()
        suggests = bool(self.suggestion.text()) and has_room and wanted.width() <= self.width()
        self.suggestion.setGeometry(0, needed.height(), self.width(), wanted.height())
        self.suggestion.setVisible(suggests)
        self.setAlignment(Qt.AlignmentFlag.AlignTop if suggests else Qt.AlignmentFlag.AlignVCenter)
        style = f"Message {{ font-size: {font.pixelSize()}px; color: {colour} }}"
        if style != self._style:
            self._style = style
            self.setStyleSheet(style)


class Transport(QWidget):
    def __init__(self, session: Session, commands: Commands, theme: Theme) -> None:
        super().__init__()
        self.setObjectName("strip")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.session, self.commands, self.memo = session, commands, Memo()
        colours = theme.palette
        self._icons = [icon(name, colours.on_accent, colours.line) for name in ("play", "pause")]
        self.play = tool_button(commands["play"], theme, "primary", size=24)
        self.play.setMinimumWidth(theme.px(60))
        self.scrubber = horizontal_slider(NOTCHES)
        control(self.scrubber, "Step", "Drag through the solver's steps.")
        self.scrubber.actionTriggered.connect(self._scrubbed)
        self.counter, self._metrics = label(), QFontMetrics(theme.font())
        self.speed = QComboBox()
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        control(self.speed, "Speed", "How fast the run plays. (Up, Down)")
        self.speed.activated.connect(lambda index: session.playback.set_speed(SPEEDS[index]))
        spec = Spec("", "What to play", "What the Play button goes through.", _has_series)
        self.series = DropDownList(session, spec, _SERIES, _playable, titled=False)
        self.series.setFixedWidth(theme.px(104))
        self.message = Message(theme)
        self.progress = QProgressBar(textVisible=False, maximum=100)
        self.progress.setAccessibleName("Progress of the solve")
        self.progress.setFixedWidth(theme.px(110))
        self.cancel = button("Cancel", "Stop this solve.")
        self.cancel.clicked.connect(session.cancel_solve)
        self._waiting = QTimer(self, interval=PROGRESS_MS)
        self._waiting.timeout.connect(self._show_progress)

        self.top = box(None, vertical=False, spacing=theme.px(2))
        for key in ("first", "back", "play", "forward", "last"):
            self.top.addWidget(self.play if key == "play" else tool_button(commands[key], theme))
        for widget, stretch in ((self.scrubber, 1), (self.counter, 0)):
            self.top.addSpacing(theme.px(8))
            self.top.addWidget(widget, stretch)
        self.top.addWidget(self.series)
        self.top.addWidget(self.speed)
        self.bottom = box(None, vertical=False, spacing=theme.px(2))
        self.bottom.addWidget(self.message, 1)
        for part in (self.progress, self.cancel):
            self.bottom.addWidget(part)
            part.hide()
        rows = box(self, vertical=True, spacing=theme.px(2))
        rows.setContentsMargins(theme.px(10), theme.px(6), theme.px(10), theme.px(4))
        rows.addLayout(self.top)
        rows.addLayout(self.bottom)
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        frame, playback = self.session.frame, self.session.playback
        pace = frame.timeline.played
        if self.memo.changed("playing", playback.playing):
            self.commands["play"].setIcon(self._icons[playback.playing])
        self.scrubber.setEnabled(pace.last > 0)
        if not self.scrubber.isSliderDown():
            self.scrubber.setValue(round(NOTCHES * pace.share(frame.playhead)) if frame.fit else 0)
        digits = max(2, len(str(pace.last)))
        noun = series.noun if (series := frame.timeline.series) else "steps"
        if self.memo.changed("series", frame.board.display.shown, series):
            self.series.refresh(frame)
        if self.memo.changed("digits", digits, noun):
            widest = f"{noun} {10**digits - 1:,} of {10**digits - 1:,} "
            self.counter.setFixedWidth(self._metrics.horizontalAdvance(widest))
        self.counter.setText(narration.counter(frame))
        self.speed.setCurrentIndex(SPEEDS.index(playback.speed))
        is_new = not len(frame.board.table) and not frame.board.is_guided
        text = task_sentence(frame.board) if is_new else narration.outcome(frame)
        self.message.say(text, narration.is_trouble(frame), frame.board)
        if frame.updating != self._waiting.isActive():
            self._waiting.start() if frame.updating else self._waiting.stop()
            self.progress.hide()
            self.cancel.hide()

    def _show_progress(self) -> None:
        self.progress.setValue(round(100 * self.session.solving.fraction))
        self.progress.setVisible(self.session.gesture is None)
        self.cancel.setVisible(self.session.gesture is None)

    def _scrubbed(self) -> None:
        playback, notch = self.session.playback, self.scrubber.sliderPosition()
        step = round(playback.pace.position(notch / NOTCHES))
        if step == playback.step and not self.scrubber.isSliderDown():
            # A key moves by one notch, which may be less than a step.
            step += (notch > self.scrubber.value()) - (notch < self.scrubber.value())
        playback.go_to(step)
