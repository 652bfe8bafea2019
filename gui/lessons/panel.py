"""The lesson's panel, which sits above the controls."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QLabel, QMenu, QPushButton, QWidget

from gui.board.lessons.prose import Prose
from gui.board.lessons.record import Standing
from gui.lessons.card import Card
from gui.lessons.library import Listing, following
from gui.lessons.playing import Playing
from gui.lessons.prose_view import ProseView
from gui.lessons.recap import Recap
from gui.text.lesson_text import filled
from gui.widgets.basics import box, button, label, literal
from gui.widgets.theme import Theme

MARKS = {Standing.DONE: "  ✓", Standing.LOOK_AGAIN: "  (look again)"}


class LessonPanel(QWidget):
    """Back and Next are at the top, so that they stay put from stage to stage."""

    def __init__(
        self,
        playing: Playing,
        theme: Theme,
        go_on: Callable[[Listing | None], None],
        recap_actions: Sequence[tuple[str, str, Callable[[], object]]] = (),
    ) -> None:
        """`go_on` is given the next lesson, or None to leave."""
        super().__init__()
        self.sequel = following(playing.lesson.path)
        self.playing, self.theme = playing, theme
        self._go_on, self._recap_actions = go_on, recap_actions
        self.back = button("Back", "The previous stage.")
        self.back.setText("  ‹  ")
        self.back.clicked.connect(lambda: playing.turn(-1))
        self.place = button("Stages", "Go to any stage.")
        self.stages = QMenu(self.place)
        self.stages.aboutToShow.connect(self._list_stages)
        self.place.setMenu(self.stages)
        self.place.setStyleSheet("QPushButton::menu-indicator { image: none; width: 0; }")
        self.forward = button("Next ›", "The next stage. You can always move on.")
        self.forward.clicked.connect(self._forward)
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
        self.text, self.formula, self.derivation = (ProseView(theme) for _ in range(3))
        self.recap: Recap | None = None
        self.card: Card | None = None

        steering = box(None, vertical=False, spacing=theme.px(4))
        for widget, share in ((self.back, 0), (self.place, 1), (self.forward, 1)):
            steering.addWidget(widget, share)
        heading = box(None, vertical=False, spacing=theme.px(4))
        student = playing.lesson.student
        name = playing.lesson.title + f"\nNumbers for {student}" * bool(student)
        heading.addWidget(_wrapped(name, "note"), 1)
        heading.addWidget(self.reset)
        heading.addWidget(way_out)
        self.rows = box(self, vertical=True, spacing=theme.px(6))
        self.rows.setContentsMargins(0, theme.px(2), 0, theme.px(2))
        self.rows.addLayout(heading)
        self.rows.addLayout(steering)
        for part in (self.title, self.text, self.formula, self.derivation):
            self.rows.addWidget(part)
        playing.turned.connect(self._show_stage)
        playing.changed.connect(self._refresh)
        self._show_stage()

    def _show_stage(self) -> None:
        playing, stage = self.playing, self.playing.attempt.stage
        count, in_recap = len(playing.lesson.stages), playing.in_recap
        self.place.setText("Recap ▾" if in_recap else f"{playing.index + 1}/{count} ▾")
        self.place.setAccessibleName(f"Stage {playing.index + 1} of {count}")
        self.back.setEnabled(playing.index > 0 or in_recap)
        self.reset.setEnabled(not in_recap)
        ending = f"{self.sequel.name} ›" if self.sequel else "Finish"
        ending = "Recap ›" if playing.has_recap and not in_recap else ending
        self.forward.setText("Next ›" if playing.index + 1 < count else literal(ending))
        self.forward.setAccessibleName(self.forward.text())
        self.title.setText("Recap" if in_recap else stage.title)
        self.title.setVisible(bool(self.title.text()))
        for view, prose in self._texts():
            view.clear()
            view.setVisible(bool(prose) and not in_recap)
        for old in filter(None, (self.card, self.recap)):
            old.hide()
            old.deleteLater()
        has_card = (stage.question or stage.task or stage.after) and not in_recap
        self.card = Card(playing, self.theme) if has_card else None
        self.recap = Recap(playing, self.theme, self._recap_actions) if in_recap else None
        for new in filter(None, (self.card, self.recap)):
            self.rows.addWidget(new)
        self._refresh()

    def _texts(self) -> list[tuple[ProseView, Prose]]:
        stage = self.playing.attempt.stage
        views = self.text, self.formula, self.derivation
        return list(zip(views, (stage.text, stage.formula, stage.derivation), strict=True))

    def _refresh(self) -> None:
        playing = self.playing
        for view, prose in self._texts():
            view.set(filled(prose, playing.moment))
        self.derivation.show_lines(playing.lines_shown)
        if self.card is not None:
            self.card.refresh()
        _emphasise(self.forward, playing.attempt.is_over or playing.in_recap)

    def _forward(self) -> None:
        playing = self.playing
        if not playing.turn(1):
            is_due = playing.has_recap and not playing.in_recap
            playing.show_recap() if is_due else self._go_on(self.sequel)

    def _list_stages(self) -> None:
        playing = self.playing
        self.stages.clear()
        for index, stage in enumerate(playing.lesson.stages):
            mark = MARKS.get(playing.record.standing(stage), "")
            action = self.stages.addAction(literal(f"{index + 1}. {stage.title}{mark}"))
            action.setCheckable(True)
            action.setChecked(index == playing.index and not playing.in_recap)
            action.triggered.connect(partial(self._go_to, index))
        if playing.has_recap:
            self.stages.addSeparator()
            self.stages.addAction("Recap", playing.show_recap)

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
