"""A lesson's last page: how much is done, and which stages to look at again."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from gui.board.lessons.lesson import Stage
from gui.board.lessons.moment import moment_of
from gui.board.lessons.prose import Piece, Style
from gui.board.lessons.record import Standing
from gui.lessons.card import wrapping_button
from gui.lessons.feedback import BREAK, lead, why_look_again
from gui.lessons.playing import Playing
from gui.lessons.prose_view import ProseView
from gui.text.lesson_text import filled
from gui.widgets.basics import box, button
from gui.widgets.theme import Theme


class Recap(QWidget):
    def __init__(
        self,
        playing: Playing,
        theme: Theme,
        actions: Sequence[tuple[str, str, Callable[[], object]]],
    ) -> None:
        super().__init__()
        self.playing = playing
        record, stages = playing.record, playing.lesson.stages
        asked = [stage for stage in stages if stage.question or stage.task]
        done = sum(record.standing(stage) is Standing.DONE for stage in asked)
        reasons = [why_look_again(stage, record.of(stage)) for stage in stages]
        rows = box(self, vertical=True, spacing=theme.px(4))
        self.score, self.notes = ProseView(theme), []
        count = f"{done} of {len(asked)} {'stage' if len(asked) == 1 else 'stages'} done. "
        advice = "Look at these again:" if any(reasons) else "You needed no second attempt."
        self.score.set([lead("✓ " * (done == len(asked)) + count), Piece(advice)])
        rows.addWidget(self.score)
        for index, (stage, reason) in enumerate(zip(stages, reasons, strict=True)):
            if reason:
                link = wrapping_button(f"{index + 1}. {stage.title or 'Stage'}", theme)
                link.clicked.connect(partial(self._go_to, index))
                note = ProseView(theme)
                note.set([Piece(reason), *self._reminder(stage)])
                self.notes.append(note)
                rows.addSpacing(theme.px(4))
                rows.addWidget(link)
                rows.addWidget(note)
        for title, hint, run in actions:
            widget = button(title, hint)
            widget.clicked.connect(lambda _=False, run=run: run())
            rows.addSpacing(theme.px(4))
            rows.addWidget(widget)

    def _reminder(self, stage: Stage) -> list[Piece]:
        """Only for a stage that was played, since it may give the answer away."""
        if not stage.recap or self.playing.record.standing(stage) is Standing.NOT_DONE:
            return []
        pieces = (piece for version in stage.recap.versions.values() for piece in version)
        has_numbers = any(piece.style is Style.PLACEHOLDER for piece in pieces)
        moment = moment_of(stage.board, stage.step) if has_numbers else self.playing.moment
        return [BREAK, *filled(stage.recap, self.playing.noted(moment))]

    def _go_to(self, index: int) -> None:
        self.playing.go_to(index)
