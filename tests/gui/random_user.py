"""A seeded user who does anything, at any moment, in the real window."""

import random
import sys
import tempfile
import warnings
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
)

from engine.data.formula.parsing import backquoted
from engine.errors import InputError
from gui.board.formats.board_format import read_board
from gui.board.lessons.format import read_lesson
from gui.board.results.format import parse_results
from gui.board.results.handing_in import results_of
from gui.files.autosave import Autosave
from gui.lessons.library import built_in
from gui.lessons.stage_work import StageWork
from gui.lessons.student import NameDialog
from gui.text.practice.problem import KINDS
from gui.views.topics import TOPICS
from gui.widgets.popover import dismiss_popover, open_popover
from gui.widgets.waiting import ProgressDialog
from gui.window.blank import Blank
from gui.window.main_window import MainWindow
from tests.gui import random_checks
from tests.gui.lessons.results.students import HOMEWORK, PERSONAL
from tests.gui.random_checks import shown
from tests.gui.random_routes import ROUTES, reached
from tests.gui.user import LEFT, PLAIN, RIGHT, User
from tests.survey import board_of, survey, survey_board

BUTTONS = [LEFT, LEFT, LEFT, RIGHT, Qt.MouseButton.MiddleButton]
KEYS = [
    *("Space", "Left", "Right", "Home", "End", "PgDown", "PgUp", "Ctrl+Z", "Ctrl+Y", "Del", "Esc"),
    *("Return", "Shift+Up", "Shift+Left", "Ctrl+Right", "Tab", "F6", "N", "L", "C", "P", "F"),
    *("K", "O", "Shift+O", "R", "M", "Q", "A", "D", "Z", "Shift+D", "B", "T", "Ctrl+A", "Down"),
]
MENUS = ["", "", "", "View/Views", "View/On the plot", "View/Presenting", "Data/", "Edit", "Play"]
TYPED = ["0", "1", "-3", "2,5", "1e-9", "1e9", "7", "300", "", "abc", "0.999", "1/3", "1e300"]
WRITTEN = ["Look.", "{slope}", "$x^2$", "$x^", "{", "'''", '"\\', "slope < 0", "# a", "[[stage]]"]
FORMS = ["{}"] * 5 + ["log({})", "sqrt({})", "C({})", "I({}^2)", "I(1/{})"]
REMOVING = ("Undo", "Redo", "Clear", "Reset", "Try again", "Show me")
PATIENCE = 1.5  # seconds
ACTIONS = {}  # with how often each is taken


def action(weight):
    def register(method):
        ACTIONS[method.__name__] = weight
        return method

    return register


def has_menu(widget):
    """Pressing it would wait for a choice."""
    return hasattr(widget, "menu") and widget.menu() is not None


@contextmanager
def collecting_faults(faults):
    """Exceptions in slots, and warnings from Python or Qt."""

    def qt_said(kind, context, message):
        if "This plugin does not support" not in message and "precise timer" not in message:
            faults.append(AssertionError(f"Qt: {message}"))

    hook, sys.excepthook = sys.excepthook, lambda _, error, __: faults.append(error)
    handler = qInstallMessageHandler(qt_said)
    try:
        with warnings.catch_warnings(action="error"):
            yield
    finally:
        qInstallMessageHandler(handler)
        sys.excepthook = hook


def walk(seed, length, done: Counter):
    """Follow one of the routes, then wander. `done` counts what is done and what is reached."""
    faults, goal = [], list(ROUTES)[seed % len(ROUTES)]
    with ExitStack() as stack:
        stack.enter_context(collecting_faults(faults))
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        user = RandomUser(seed, home, faults, done)
        stack.callback(user.leave)
        try:
            user.follow(goal)
            assert goal in reached(user.window), f"the route does not lead to {goal}"
            for name in user.chance.choices(list(ACTIONS), list(ACTIONS.values()), k=length):
                user.take(name)
            user.take("wait_and_compare")
        except Exception as error:
            error.add_note(f"Seed {seed}, after {len(user.log)} notes: {user.log[-14:]}")
            raise
    if faults:
        raise faults[0]


class RandomUser:
    def __init__(self, seed, home, faults, done):
        self.chance, self.home, self.faults, self.done = random.Random(seed), home, faults, done
        self.user = User(MainWindow(home))
        self.window, self.session = self.user.window, self.user.session
        self.log, self.held = [], None
        self.mine = set()  # the x of each point that was placed by hand, and not knowingly removed
        self.solved = set()
        self.may_remove, self.questions, self.wish = False, 0, "Cancel"
        self.listener = QTimer(interval=1)
        self.listener.timeout.connect(self.notice_a_dialog)
        self.listener.start()
        self.noticed = []
        self.session.data_picked.connect(self.pick_other_data)

    def pick_other_data(self):
        self.may_remove |= self.session.is_borrowed  # in a lesson it is an edit, which Undo takes

    def leave(self):
        self.release()
        self.listener.stop()
        for autosave in self.window.findChildren(Autosave):  # its lock would outlive the folder
            autosave.drop()
            autosave.finish()
        User.leave(self.window)

    def take(self, name, *arguments):
        self.log.append(name)
        for blank in shown(self.window, Blank):
            self.done["blank screen"] += 1
            QTest.mouseClick(blank, LEFT)
        getattr(self, name)(*arguments)
        QApplication.processEvents()
        for dialog in shown(self.window, QDialog):
            dialog.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if not self.window.isActiveWindow():
            self.window.activateWindow()
        if self.faults:
            raise self.faults[0]
        self.check_no_point_vanished()
        random_checks.check_words(self.window)
        self.done.update(["actions", *reached(self.window)])

    def follow(self, goal):
        for step in ROUTES[goal]:
            self.take(*(("run", step) if isinstance(step, str) else step))
            random_checks.has_caught_up(self.session, PATIENCE)

    def notice_a_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog and not isinstance(dialog, ProgressDialog) and dialog not in self.noticed:
            self.noticed.append(dialog)
            QTimer.singleShot(0, dialog, lambda: self.deal_with(dialog))

    def deal_with(self, dialog):
        if isinstance(dialog, QMessageBox):
            self.questions += 1
            self.done["questions"] += 1
            buttons = {each.text(): each for each in dialog.buttons()}
            button = buttons.get(self.wish, dialog.escapeButton())
            self.log.append(f"{dialog.text()[:80]}: {button.text()}")
            self.may_remove |= button is not dialog.escapeButton()
            button.click()
        elif isinstance(dialog, NameDialog):
            dialog.field.setText(self.chance.choice(["Student A", "学生", "=1+1"]))
            dialog.accept()
        elif isinstance(dialog, QFileDialog) and dialog.acceptMode() == QFileDialog.AcceptSave:
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setText(str(self.home / f"saved {len(self.log)}"))
            QTest.keyClick(field, Qt.Key.Key_Return)
        else:
            dialog.reject()

    def check_no_point_vanished(self):
        if (playing := self.window.lessons.playing) and playing.attempt.is_done:
            self.solved.add(playing.work)  # the lesson's progress records it
        stages = self.window.findChildren(StageWork)
        boards = [self.session.own[0], *(stage.history.board for stage in stages)]
        if self.mine and (gone := self.mine - self.values(boards)):
            assert self.may_remove or self.held, gone
            self.mine -= gone
        self.may_remove = False

    def values(self, boards):
        return {value for b in boards for c in b.table.numeric for value in c.values.tolist()}

    def one(self, kind, part=None, with_menu=False):
        """A control that can be used. Those that have just been opened are the likeliest."""
        workspace, editor = self.window.workspace, self.window.authoring.editor
        opened = [editor and editor.panel, workspace.guide, workspace.drawer, workspace.view_grid]
        parts = [self.window, *(each for each in opened if each and each.isVisible())]
        popover = open_popover(self.window)
        if popover and (part or self.chance.random() < 0.2):
            popover = popover.dismiss()
        usable = [
            widget
            for widget in shown(part or popover or self.chance.choice(parts), kind)
            if widget.isEnabled() and has_menu(widget) == with_menu
        ]
        if widget := self.chance.choice(usable or [None]):
            self.log.append(widget.accessibleName())
        return widget

    def place(self, margin=0):
        views = self.window.workspace.view_grid.visible()
        view = self.chance.choice(views + views[:1] * 2)
        across, up = (self.chance.randint(-margin, 40 + margin) / 40 for _ in "xy")
        box = view.box.geometry()
        x, y = box.x() + across * (box.width() - 1), box.y() + up * (box.height() - 1)
        return view, QPoint(round(x), round(y))

    def under_the_pointer(self, key, spot):
        """With the pen in hand, its sheet is over the views."""
        workspace = self.window.workspace
        view = workspace.view_grid.views.get(key, workspace.view_grid.views["data"])
        if self.window.appearance.pen.in_hand:
            return workspace.pen_layer, view.mapTo(workspace.stack, spot)
        return view.viewport(), spot

    @action(8)
    def click(self, button=LEFT):
        self.press(button)
        self.release()

    @action(5)
    def press(self, button=None):
        self.release()
        dismiss_popover(self.window)
        (view, spot), button = self.place(), button or self.chance.choice(BUTTONS)
        rows, self.may_remove = len(self.session.board.table), True
        target, spot = self.under_the_pointer(view.key, spot)
        self.log.append(view.key)
        QTest.mousePress(target, button, PLAIN, spot)
        board, lessons = self.session.board, self.window.lessons
        is_kept = not self.session.is_borrowed or (lessons.active and not lessons.is_preview)
        if len(board.table) > rows and (x := board.table[board.roles.across].values[-1]) % 1:
            self.mine |= {x} if is_kept and board.roles.across not in board.coding.levels else set()
        self.held = view.key, button

    @action(6)
    def move(self):
        (view, spot), self.may_remove = self.place(margin=4), True
        QTest.mouseMove(*self.under_the_pointer(self.held[0] if self.held else view.key, spot))

    @action(4)
    def release(self):
        if self.held:
            (key, button), self.held, self.may_remove = self.held, None, True
            QTest.mouseRelease(self.under_the_pointer(key, QPoint())[0], button)

    @action(2)
    def wheel(self):
        (view, spot), turn = self.place(), self.chance.choice([-2400, -120, 120, 2400])
        at, phase = QPointF(spot), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(at, at, QPoint(), QPoint(0, turn), Qt.NoButton, PLAIN, phase, False)
        QApplication.sendEvent(view.viewport(), event)

    @action(12)
    def key(self):
        name = self.chance.choice(KEYS)
        target, keys = QApplication.focusWidget() or self.window, QKeySequence(name)[0]
        self.may_remove = name not in ("PgDown", "PgUp")
        self.log.append(name)
        if not (isinstance(target, QComboBox) or has_menu(target)):
            QTest.keyClick(target, keys.key(), keys.keyboardModifiers())

    def run(self, key):
        commands = self.window.commands
        commands.sync()
        self.log.append(key)
        self.may_remove = commands.declared[key].menu == "Edit" or key == "reset-stage"
        commands[key].trigger()

    @action(10)
    def command(self):
        commands, menu = self.window.commands, self.chance.choice(MENUS)
        keys = [
            key
            for key, command in commands.declared.items()
            if command.menu.startswith(menu) and commands[key].isEnabled()
            if not command.menu.startswith(("File", "Help")) and command.title != "Paste"
        ]
        if keys:
            self.run(self.chance.choice(keys))

    @action(2)
    def pick_a_topic(self):
        self.run(f"topic-{self.chance.choice(TOPICS).key}")

    @action(16)
    def button(self, part=None):
        if widget := self.one(QAbstractButton, part):
            self.may_remove = widget.accessibleName() in REMOVING
            QTest.mouseClick(widget, LEFT, PLAIN, QPoint(8, widget.height() // 2))

    def press_named(self, name):
        if self.user.find(name, QAbstractButton):
            self.user.press(name)

    def record_show_me(self):
        if (editor := self.window.authoring.editor) and editor.panel.isVisible():
            self.press_named("Task page")
            QTest.mouseClick(editor.panel.pages["Task"].record, LEFT)

    def pick_named(self, name, index):
        if widget := self.user.find(name, QComboBox):
            self.user.pick(name, widget.itemText(index))

    @action(4)
    def pick_from_a_menu(self):
        menu = (widget := self.one(QAbstractButton, with_menu=True)) and widget.menu()
        while menu:
            menu.aboutToShow.emit()
            actions = [each for each in menu.actions() if each.isEnabled() and each.text()]
            if not actions:
                return
            chosen = self.chance.choice(actions)
            self.log.append(chosen.text())
            if not (menu := chosen.menu()):
                chosen.trigger()

    @action(5)
    def slide(self):
        if widget := self.one(QSlider):
            share = self.chance.randint(0, 10) / 10
            QTest.mouseClick(widget, LEFT, PLAIN, QPoint(round(share * (widget.width() - 1)), 8))

    @action(5)
    def choose(self):
        if (widget := self.one(QComboBox)) and widget.count():
            index = self.chance.randrange(widget.count())
            if widget.model().flags(widget.model().index(index, 0)) & Qt.ItemFlag.ItemIsEnabled:
                self.log.append(widget.itemText(index))
                widget.setCurrentIndex(index)
                widget.activated.emit(index)

    @action(6)
    def type(self, part=None, kind=QLineEdit, texts=TYPED):
        if widget := self.one(kind, part):
            self.log.append(text := self.chance.choice(texts))
            widget.setFocus()
            widget.selectAll()
            QTest.keyClicks(widget, text)
            QTest.keyClick(widget, Qt.Key.Key_Return)

    @action(0.5)
    def resize(self):
        self.window.resize(
            *self.chance.choice([(700, 425), (1024, 640), (1366, 768), (1900, 1000)])
        )

    @action(0.7)
    def open_a_survey(self, pick=None):
        self.release()
        if not self.session.is_borrowed:
            self.may_remove = True
            self.session.apply(survey_board(pick or self.chance.randrange(100)), "Set up")

    @action(1.5)
    def open_awkward_data(self):
        """Very few rows, a column that never changes, an exact fit, or extreme units."""
        self.release()
        choice, table = self.chance.choice, survey(self.chance.choice([2, 3, 4, 6, 30]))
        table["hours"] = choice([table.hours * choice([1, 1e-120, 1e120]), table.hours + 1e12, 2.0])
        table["mark"] = choice([table.mark * choice([1, 1e-140, 1e140]), 2 * table.hours, 0.0])
        formula = choice(["mark ~ hours", "mark ~ hours + pay", "passed ~ hours", "passed ~ pay+n"])
        if not self.session.is_borrowed:
            self.may_remove = True
            with suppress(InputError):
                board, seen = board_of(table, formula=formula), self.session.board.display
                self.log.append(f"{formula}, {len(table)} rows")
                board = board.with_display(shown=seen.shown, tab=seen.tab, notation=seen.notation)
                self.session.apply(board, "Set up")

    @action(2)
    def type_a_formula(self):
        board, choice = self.session.board, self.chance.choice
        names = [backquoted(name) for name in board.table.names]
        if board.offers("terms"):
            self.user.use(board.with_display(tab="terms"))
            y, *terms = (choice(FORMS).format(choice(names)) for _ in range(choice([2, 3, 4])))
            y = choice([y, *[backquoted(board.roles.target)] * 2])
            if self.user.find("Formula", QLineEdit):
                self.log.append(formula := f"{y} ~ {choice('+*:').join(terms)}")
                self.user.formula(formula)

    @action(0.7)
    def use_the_lasso(self):
        if not self.session.is_borrowed:
            strength = self.chance.choice([1e-3, 0.1, 1.0, 100.0])
            self.session.apply(self.session.board.with_settings(lasso=strength, ridge=0.0), "Lasso")

    def open_a_lesson(self):
        lessons = [each for each in built_in() if not each.is_lecture]
        self.run(f"lesson-{self.chance.choice(lessons).path.stem}")
        for _ in range(self.chance.randrange(6)):
            self.run("next-stage")

    def open_homework(self, stage=None):
        path = self.home / f"homework {len(self.log)}.toml"
        path.write_text(self.chance.choice([HOMEWORK, PERSONAL]), encoding="utf-8")
        self.window.lessons.try_to_open(path, stage or self.chance.choice([1, 2]))

    @action(4)
    def answer(self):
        """In a lesson or in Practice."""
        if not ((guide := self.window.workspace.guide) and guide.isVisible()):
            return
        attempt = (playing := self.window.lessons.playing) and playing.attempt
        if attempt and attempt.stage.guess and attempt.is_asking:
            playing.make_guess(self.chance.randrange(len(attempt.stage.guess.choices)))
        elif shown(guide, QLineEdit) and not (attempt and attempt.response):
            self.type(guide, texts=["1", "-3", "11.7", "1/3", "1e9"])
        else:
            self.button(guide)

    @action(6)
    def practise(self):
        if practising := self.window.practice.practising:
            practising.pose(self.chance.choice(list(KINDS)), self.chance.randint(1, 999))
            QApplication.processEvents()
            self.type(self.window.workspace.guide)
            if self.chance.random() < 0.5:
                practising.show_working()

    @action(1)
    def hand_in(self):
        lessons = self.window.lessons
        if lessons.playing and lessons.playing.has_recap and not lessons.is_preview:
            (path,) = self.saved_by("save-results")
            lesson, record = lessons.playing.lesson, lessons.playing.record
            expected = results_of(lesson, record, lesson.student or lessons.student)
            assert parse_results(path.read_bytes()) == expected
            self.window.results.open(self.home)
            marking = self.window.results.marking
            self.user.wait_until(lambda: marking.lessons)
            for page in filter(QAbstractButton.isVisible, marking.pages.buttons()):
                QTest.mouseClick(page, LEFT)
                marking.repaint()

    @action(4)
    def write(self):
        """In the lesson editor."""
        if (editor := self.window.authoring.editor) and editor.panel.isVisible():
            kind = self.chance.choice([QPlainTextEdit, QLineEdit, QListWidget])
            if kind is not QListWidget:
                self.type(editor.panel, kind, WRITTEN)
            elif (stages := self.one(kind, editor.panel)) and stages.count():
                row = stages.visualItemRect(stages.item(self.chance.randrange(stages.count())))
                QTest.mouseClick(stages.viewport(), LEFT, PLAIN, row.center())

    @action(0.7)
    def save(self):
        """Whatever is saved must open."""
        for path in self.saved_by("save-as"):
            if path.suffix == ".toml":
                read_lesson(path, "Student A")
            else:
                self.mine -= self.values([read_board(path)[0]])

    def saved_by(self, command):
        before = set(self.home.glob("saved *"))
        self.run(command)
        new = set(self.home.glob("saved *")) - before
        self.done.update(f"saved {path.suffix}" for path in new)
        return new

    @action(0.5)
    def change_my_mind(self):
        self.follow(self.chance.choice(list(ROUTES)))

    @action(1)
    def make_up_my_mind(self):
        self.wish = self.chance.choice(["Cancel", "Don’t save", "Keep as a draft"])

    @action(2)
    def think_of_closing(self):
        """With points of the user's own anywhere, closing must ask."""
        if self.mine - self.values(stage.history.board for stage in self.solved):
            before, self.wish = self.questions, "Cancel"
            assert not self.window.close() and self.questions == before + 1
            self.done["closes"] += 1

    @action(5)
    def wait_and_compare(self):
        self.release()
        self.session.playback.pause()
        self.user.wait_until(lambda: not self.session.playback.moving)
        is_done = random_checks.has_caught_up(self.session, PATIENCE)
        frame = self.session.frame
        random_checks.check_it_reopens(self.window)
        if not is_done:
            self.done["long waits"] += 1
        elif frame.solution is not None and not self.session.playback.fit_hidden:
            self.done["comparisons"] += 1
            random_checks.compare_with_the_engine(self.user)
            # The phase of a dashed line depends on how much of the plot is repainted.
            stale = random_checks.views_with_old_pixels(self.window, with_plots=False)
            assert not stale, stale
            random_checks.compare_with_fresh_parts(self.user)
