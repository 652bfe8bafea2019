"""The lesson's panel, which sits above the controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QWidget

from gui.lessons.card import Card
from gui.lessons.library import Listing, following
from gui.lessons.playing import Playing
from gui.lessons.prose_view import ProseView
from gui.text.lesson_text import filled
from gui.widgets.basics import box, button, label, literal
from gui.widgets.theme import Theme


class LessonPanel(QWidget):
    """Back and Next are at the top, so that they stay put from stage to stage."""

    def __init__(
        self, playing: Playing, theme: Theme, go_on: Callable[[Listing | None], None]
    ) -> None:
        """`go_on` is given the next lesson, or None to leave."""
        super().__init__()
        self.sequel = following(playing.lesson.path)
        self.playing, self.theme = playing, theme
        self.back = button("Back", "The previous stage.")
        self.back.setText("  ‹  ")
        self.back.clicked.connect(lambda: playing.turn(-1))
        self.place = button("Stages", "Go to any stage.")
        self.stages = QMenu(self.place)
        self.stages.aboutToShow.connect(self._list_stages)
        self.place.setMenu(self.stages)
        self.place.setStyleSheet("QPushButton::menu-indicator { image: none; width: 0; }")
        self.forward = button("Next ›", "The next stage. You can always move on.")
        self.forward.clicked.connect(lambda: None if playing.turn(1) else go_on(self.sequel))
        way_out = button("Leave", "End the lesson, and get your own board back.")
        self.reset = button(
            "Reset", "Put this stage back as it began. Undo brings your edits back."
        )
        self.reset.clicked.connect(playing.restart)
        for small in (self.reset, way_out):
            small.setStyleSheet(f"padding: {theme.px(1)}px {theme.px(6)}px")
        way_out.clicked.connect(lambda: go_on(None))
        self.title = _wrapped("", "heading")
        self.title.setStyleSheet(f"font-size: {theme.px(17)}px; padding-top: 0")
        self.text, self.formula = ProseView(theme), ProseView(theme)
        self.card: Card | None = None

        steering = box(None, vertical=False, spacing=theme.px(4))
        for widget, share in ((self.back, 0), (self.place, 1), (self.forward, 1)):
            steering.addWidget(widget, share)
        heading = box(None, vertical=False, spacing=theme.px(4))
        heading.addWidget(_wrapped(playing.lesson.title, "note"), 1)
        heading.addWidget(self.reset)
        heading.addWidget(way_out)
        self.rows = box(self, vertical=True, spacing=theme.px(6))
        self.rows.setContentsMargins(0, theme.px(2), 0, theme.px(2))
        self.rows.addLayout(heading)
        self.rows.addLayout(steering)
        for part in (self.title, self.text, self.formula):
            self.rows.addWidget(part)
        playing.turned.connect(self._show_stage)
        playing.changed.connect(self._refresh)
        self._show_stage()

    def _show_stage(self) -> None:
        playing, stage = self.playing, self.playing.attempt.stage
        count = len(playing.lesson.stages)
        self.place.setText(f"{playing.index + 1}/{count} ▾")
        self.place.setAccessibleName(f"Stage {playing.index + 1} of {count}")
        self.back.setEnabled(playing.index > 0)
        ending = f"{self.sequel.name} ›" if self.sequel else "Finish"
        self.forward.setText("Next ›" if playing.index + 1 < count else literal(ending))
        self.forward.setAccessibleName(self.forward.text())
        self.title.setText(stage.title)
        self.title.setVisible(bool(stage.title))
        for view, prose in ((self.text, stage.text), (self.formula, stage.formula)):
            view.clear()
            view.setVisible(bool(prose))
        if self.card is not None:
            self.card.hide()
            self.card.deleteLater()
        self.card = Card(playing, self.theme) if stage.guess or stage.task else None
        if self.card is not None:
            self.rows.addWidget(self.card)
        self._refresh()

    def _refresh(self) -> None:
        attempt, moment = self.playing.attempt, self.playing.moment
        self.text.set(filled(attempt.stage.text, moment))
        self.formula.set(filled(attempt.stage.formula, moment))
        if self.card is not None:
            self.card.refresh()
        _emphasise(self.forward, attempt.is_over)

    def _list_stages(self) -> None:
        playing = self.playing
        self.stages.clear()
        for index, stage in enumerate(playing.lesson.stages):
            tick = "  ✓" if index in playing.done else ""
            action = self.stages.addAction(literal(f"{index + 1}. {stage.title}{tick}"))
            action.setCheckable(True)
            action.setChecked(index == playing.index)
            action.triggered.connect(partial(self._go_to, index))

    def _go_to(self, index: int) -> None:
        self.playing.go_to(index)


def _wrapped(text: str, role: str) -> QLabel:
    """A label that a long word cannot widen."""
    widget = label(text, role, wrap=True)
    widget.setMinimumWidth(1)
    return widget


def _emphasise(widget: QPushButton, on: bool) -> None:
    role = "primary" if on else ""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)
        widget.update()
