"""A seeded user who does anything, at any moment, in the real window."""

import re
import sys
import tempfile
import warnings
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import ClassVar

import numpy as np
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QSlider,
    QToolButton,
)

import engine
from engine.data.formula.parsing import backquoted
from gui.board.formats.board_format import board_from_dict, board_to_dict
from gui.board.solution import split_sample
from gui.lessons.stage_work import StageWork
from gui.session.session import Session
from gui.window.main_window import MainWindow
from tests.gui.user import LEFT, PLAIN, RIGHT, User
from tests.survey import survey_board

PICK = st.integers(0, 10_000)
SHARE = st.integers(0, 40).map(lambda notch: notch / 40)
BUTTON = st.sampled_from([LEFT, LEFT, LEFT, RIGHT, Qt.MouseButton.MiddleButton])
KEYS = [
    *("Space", "Left", "Right", "Home", "End", "PgDown", "PgUp", "Ctrl+Z", "Ctrl+Y", "Del", "Esc"),
    *("Return", "Shift+Up", "Shift+Left", "Ctrl+Right", "Tab", "F6", "N", "L", "C", "P", "F"),
    *("K", "O", "Shift+O", "R", "M", "Q", "A", "D", "Z", "Shift+D"),
]
TYPED = ["0", "1", "-3", "2,5", "1e-9", "1e9", "7", "300", "", "abc", "0.999"]
FORMS = ["{}"] * 5 + ["log({})", "sqrt({})", "C({})", "I({}^2)", "I(1/{})"]
REMOVING = ("Undo", "Redo", "Clear", "Reset", "Try again", "Show me")
FIGURES = re.compile(r"−?\d[\d.,]*")
NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b", re.IGNORECASE)


def opens_a_dialog(command):
    return command.menu.startswith(("File", "Help")) or command.title.endswith(("…", "Paste"))


def has_menu(widget):
    """Pressing it would wait for a choice."""
    return hasattr(widget, "menu") and widget.menu() is not None


def words(view):
    return view.heading.text, view.subheading.text


class RandomUser(RuleBasedStateMachine):
    done: ClassVar = Counter()

    def __init__(self):
        super().__init__()
        self.faults, self.held = [], None
        self.hook, sys.excepthook = sys.excepthook, lambda _, error, __: self.faults.append(error)
        self.handler = qInstallMessageHandler(self.qt_said)
        self.strictly = warnings.catch_warnings(action="error")
        self.strictly.__enter__()
        self.home = tempfile.TemporaryDirectory()
        self.user = User(MainWindow(Path(self.home.name)))
        self.window, self.session = self.user.window, self.user.session
        self.mine = set()  # the x of each point that was placed by hand, and not knowingly removed
        self.solved = set()
        self.may_remove, self.questions, self.answer = False, 0, "Cancel"
        self.listener = QTimer(interval=1)
        self.listener.timeout.connect(self.answer_a_question)
        self.listener.start()

    def teardown(self):
        self.listener.stop()
        self.release()
        User.leave(self.window)
        self.home.cleanup()
        self.strictly.__exit__(None, None, None)
        qInstallMessageHandler(self.handler)
        sys.excepthook = self.hook

    def qt_said(self, kind, context, message):
        if "This plugin does not support" not in message:
            self.faults.append(AssertionError(f"Qt: {message}"))

    def answer_a_question(self):
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            self.questions += 1
            self.done["questions"] += 1
            self.may_remove |= self.answer != "Cancel"
            next(each for each in box.buttons() if each.text() == self.answer).click()

    def values(self, boards):
        return {value for b in boards for c in b.table.numeric for value in c.values.tolist()}

    def boards(self):
        """The user's own, and those of the lessons' stages."""
        stages = self.window.findChildren(StageWork)
        return [self.session.own[0], *(stage.history.board for stage in stages)]

    def one(self, kind, pick):
        widgets = self.window.workspace.findChildren(kind)
        usable = [
            widget
            for widget in widgets
            if widget.isVisible()
            and widget.isEnabled()
            and not widget.accessibleName().endswith("…")
            and not has_menu(widget)
        ]
        return usable[pick % len(usable)] if usable else None

    def place(self, pick, across, up):
        views = self.window.workspace.view_grid.visible()
        view = (views + views[:1] * 3)[pick % (len(views) + 3)]
        box = view.box.geometry()
        x, y = box.x() + across * (box.width() - 1), box.y() + up * (box.height() - 1)
        return view, QPoint(round(x), round(y))

    @rule(pick=PICK, across=SHARE, up=SHARE, button=BUTTON)
    def click(self, pick, across, up, button):
        self.press(pick, across, up, button)
        self.release()

    @rule(pick=PICK, across=SHARE, up=SHARE, button=BUTTON)
    def press(self, pick, across, up, button):
        self.release()
        view, spot = self.place(pick, across, up)
        rows, self.may_remove = len(self.session.board.table), True
        QTest.mousePress(view.viewport(), button, PLAIN, spot)
        board = self.session.board
        if len(board.table) > rows and (x := board.table[board.roles.across].values[-1]) % 1:
            self.mine |= {x} if board.roles.across not in board.coding.levels else set()
        self.held = view.key, button

    @rule(pick=PICK, across=SHARE, up=SHARE)
    def move(self, pick, across, up):
        view, spot = self.place(pick, 1.2 * across - 0.1, 1.2 * up - 0.1)
        views, self.may_remove = self.window.workspace.view_grid.views, True
        QTest.mouseMove(views.get(self.held and self.held[0], view).viewport(), spot)

    @rule()
    def release(self):
        if self.held:
            (key, button), self.held = self.held, None
            views = self.window.workspace.view_grid.views
            QTest.mouseRelease(views.get(key, views["data"]).viewport(), button)

    @rule(pick=PICK, across=SHARE, up=SHARE, turn=st.sampled_from([-2400, -120, 120, 2400]))
    def wheel(self, pick, across, up, turn):
        view, spot = self.place(pick, across, up)
        at, phase = QPointF(spot), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(at, at, QPoint(), QPoint(0, turn), Qt.NoButton, PLAIN, phase, False)
        QApplication.sendEvent(view.viewport(), event)

    @rule(name=st.sampled_from(KEYS))
    def key(self, name):
        target, keys = QApplication.focusWidget() or self.window, QKeySequence(name)[0]
        self.may_remove = name not in ("PgDown", "PgUp")
        if not (
            isinstance(target, QComboBox)
            or has_menu(target)
            or target.accessibleName().endswith("…")
        ):
            QTest.keyClick(target, keys.key(), keys.keyboardModifiers())

    @rule(
        menu=st.sampled_from(
            ["", "", "View/Views", "View/On the plot", "View/Topic", "Data/", "Lessons"]
        ),
        pick=PICK,
    )
    def command(self, menu, pick):
        commands = self.window.commands
        keys = [
            key
            for key, command in commands.declared.items()
            if command.menu.startswith(menu) and commands[key].isEnabled()
            if not opens_a_dialog(command)
        ]
        if keys:
            key = keys[pick % len(keys)]
            self.may_remove = commands.declared[key].menu == "Edit" or key == "reset-stage"
            commands[key].trigger()

    @rule(pick=PICK)
    def button(self, pick):
        if widget := self.one(QAbstractButton, pick):
            self.may_remove = widget.accessibleName() in REMOVING
            QTest.mouseClick(widget, LEFT, PLAIN, QPoint(8, widget.height() // 2))

    @rule(pick=PICK, option=PICK)
    def pick_a_view(self, pick, option):
        found = self.window.workspace.findChildren(QToolButton)
        if menus := [each.menu() for each in found if each.isVisible() and has_menu(each)]:
            (menu := menus[pick % len(menus)]).aboutToShow.emit()
            if actions := [each for each in menu.actions() if each.isEnabled()]:
                actions[option % len(actions)].trigger()

    @rule(pick=PICK, share=SHARE)
    def slide(self, pick, share):
        if widget := self.one(QSlider, pick):
            QTest.mouseClick(widget, LEFT, PLAIN, QPoint(round(share * widget.width()), 8))

    @rule(pick=PICK, option=PICK)
    def choose(self, pick, option):
        if (widget := self.one(QComboBox, pick)) and widget.count():
            widget.setCurrentIndex(option % widget.count())
            widget.activated.emit(widget.currentIndex())

    @rule(pick=PICK, text=st.sampled_from(TYPED))
    def type(self, pick, text):
        if widget := self.one(QLineEdit, pick):
            widget.setFocus()
            widget.selectAll()
            QTest.keyClicks(widget, text)
            QTest.keyClick(widget, Qt.Key.Key_Return)

    @rule(pick=PICK)
    def open_a_survey(self, pick):
        self.release()
        if not self.session.is_borrowed:
            self.may_remove = True
            self.session.apply(survey_board(pick), "Set up")

    @rule(picks=st.lists(PICK, min_size=6, max_size=6))
    def type_a_formula(self, picks):
        names = [backquoted(name) for name in self.session.board.table.names]
        if self.session.board.offers("terms"):
            self.user.use(self.session.board.with_display(tab="terms"))
            y, *terms = (
                FORMS[pick // 50 % len(FORMS)].format(names[pick % len(names)])
                for pick in picks[:4]
            )
            y = y if picks[0] % 3 == 0 else backquoted(self.session.board.roles.target)
            right = " +*:"[1 + picks[4] % 3].join(terms[: 1 + picks[5] % 3])
            if self.user.find("Formula", QLineEdit):
                self.user.formula(f"{y} ~ {right}")

    @rule(answer=st.sampled_from(["Cancel", "Don’t save"]))
    def make_up_my_mind(self, answer):
        self.answer = answer

    @rule()
    def think_of_closing(self):
        """With points of the user's own anywhere, closing must ask."""
        if self.mine - self.values(stage.history.board for stage in self.solved):
            before, self.answer = self.questions, "Cancel"
            assert not self.window.close() and self.questions == before + 1
            self.done["closes"] += 1

    @invariant()
    def no_point_vanishes_unasked(self):
        QApplication.processEvents()
        if (playing := self.window.lessons.playing) and playing.attempt.is_done:
            self.solved.add(playing.work)  # the lesson's progress records it
        if self.mine and (gone := self.mine - self.values(self.boards())):
            assert self.may_remove or self.held, gone
            self.mine -= gone
        self.may_remove = False

    @rule()
    def wait_and_compare(self):
        self.release()
        self.session.playback.pause()
        self.session.settle()
        frame = self.session.frame
        saved = board_to_dict(frame.board)
        assert board_to_dict(board_from_dict(saved)) == saved
        if frame.solution is not None and not frame.timeline.is_hidden:  # None after a cancel
            self.compare_with_the_engine(frame)
            self.compare_with_fresh_views(frame)

    @invariant()
    def nothing_went_wrong(self):
        self.done["actions"] += 1
        QApplication.processEvents()
        for dialog in self.window.findChildren(QDialog):
            dialog.close()
        if self.faults:
            raise self.faults[0]
        workspace = self.window.workspace
        texts = [label.text() for label in workspace.findChildren(QLabel) if label.isVisible()]
        for view in workspace.view_grid.visible():
            texts += [*words(view), *(key.text for key in view.legend.keys)]
        assert not any(NOT_A_NUMBER.search(text) for text in texts), texts

    def compare_with_the_engine(self, frame):
        self.done["comparisons"] += 1
        board = frame.board
        try:
            sample = split_sample(board)[0]
            settings = asdict(board.usable(board.settings))
            fresh = engine.fit(sample.X, sample.y, counts=sample.counts, **settings)
        except engine.InputError:
            assert frame.solution.error
            return
        if frame.solution.error:  # the pinned run was refused
            assert board.pinned
            return
        assert frame.solution.fit.status is fresh.status
        np.testing.assert_array_equal(frame.solution.fit.steps.losses, fresh.steps.losses)
        data = self.user.view()
        if frame.fit_step is None or not data.isVisible():
            return
        step = fresh.steps[frame.fit_step].predictor
        line, (bottom, top) = self.user.overlay("fit").line, data.ranges[1]
        if not board.is_plane and frame.predictor is not frame.timeline.by_hand:
            seen = (bottom < line.yData) & (line.yData < top)
            section = frame.points.section
            expected = section.heights(step.predict(section.features(line.xData[seen])))
            np.testing.assert_allclose(line.yData[seen], expected, atol=1e-6 * (top - bottom))

    def compare_with_fresh_views(self, frame):
        """Whatever a view has cached, it must say what a new one would."""
        session = Session(frame.board)
        session.playback.aim(self.session.playback.bookmark)
        pairs = [
            (view, type(view)(session, view.theme))
            for view in self.window.workspace.view_grid.visible()
        ]
        for view, fresh in pairs:
            fresh.setParent(self.window)
            fresh.resize(view.size())
            fresh.show()
        session.settle()
        said = [(words(view), words(fresh)) for view, fresh in pairs]
        for _, fresh in pairs:
            fresh.deleteLater()
        session.close()
        session.deleteLater()
        for old, new in said:
            # A view may choose other words for axes that it has held still, never other numbers.
            assert old[0] == new[0] and FIGURES.findall(old[1]) == FIGURES.findall(new[1]), (
                old,
                new,
            )
