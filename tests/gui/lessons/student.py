"""Plays a stage of a lesson in the real window, and reads its card."""

import time

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.board.lessons.expressions import evaluate
from gui.board.lessons.prose import plain
from gui.lessons.panel import LessonPanel
from gui.text.lesson_text import NO_VALUE, filled


def wait(user, seconds):
    until = time.monotonic() + seconds
    user.wait_until(lambda: time.monotonic() > until)


class Student:
    def __init__(self, user, path):
        self.user = user
        user.window.resize(1280, 720)
        user.window.lessons.open(path)
        user.settle()
        self.playing = user.window.lessons.playing

    @property
    def attempt(self):
        return self.playing.attempt

    @property
    def panel(self):
        return next(p for p in self.user.window.findChildren(LessonPanel) if p.isVisible())

    def words(self, prose):
        return plain(filled(prose, self.playing.moment))

    def look(self, what):
        """Every number on the card is defined, and the left panel needs no scrolling."""
        wait(self.user, 0.01)
        card, title = self.panel.card, self.attempt.stage.title
        for view in (self.panel.text, *((card.task, card.objection, card.outcome) if card else ())):
            if view.isVisible():
                assert f" {NO_VALUE}" not in view.text(), (title, what, view.text())
        assert self.user.window.workspace.side.verticalScrollBar().maximum() == 0, (title, what)

    def type_number(self, value):
        field = self.panel.card.field
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, f"{evaluate(value, self.attempt.start):.4g}")
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.user.settle()

    def answer_wrongly_first(self):
        """Gives the choice with the longest explanation, or each slip and then the right number."""
        stage = self.attempt.stage
        if guess := stage.guess:
            self.user.press(max(guess.why, key=lambda choice: len(self.words(guess.why[choice]))))
        elif question := stage.number_question:
            for slip in question.slips:
                self.type_number(slip.value)
                assert self.words(slip.why) in self.panel.card.mark.text(), stage.title
                self.look("slip")
            self.type_number(question.correct)
            assert self.attempt.response.is_right, stage.title

    def answer_rightly(self):
        stage = self.attempt.stage
        if self.attempt.is_asking and stage.guess:
            self.user.press(stage.guess.choices[stage.guess.correct])
        elif self.attempt.is_asking:
            self.type_number(stage.number_question.correct)

    def reset(self):
        self.user.press("Reset")
        self.answer_rightly()
