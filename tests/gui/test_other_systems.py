"""What macOS and Windows do differently, played with injected events."""

import re
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenuBar

from engine.errors import InputError
from gui.board.formats.atomic import replacing
from gui.board.request import Request
from gui.session.worker import Worker, stand_aside
from gui.window import app
from gui.window.main_window import MainWindow
from tests.gui.user import PLAIN, User

NOT_ON_A_LAPTOP = re.compile(r"\b(F\d+|Home|End|PgUp|PgDown|Del|Ins)$")


def width(user):
    low, high = user.board.view[0]
    return high - low


@pytest.mark.parametrize("key", [Qt.Key.Key_Minus, Qt.Key.Key_3, Qt.Key.Key_E])
def test_a_cell_takes_a_key_that_comes_without_its_text(user, key):
    user.choose("type-in")
    asked = QKeyEvent(QEvent.Type.ShortcutOverride, key, PLAIN, "")
    asked.ignore()
    QApplication.sendEvent(QApplication.focusWidget(), asked)
    assert asked.isAccepted()


def test_a_pinch_zooms_and_momentum_does_not(user):
    viewport, at = user.view().viewport(), QPointF(user.spot(0, 0))
    pinch, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        viewport, QNativeGestureEvent(pinch, device, 2, at, at, at, 0.5, QPointF())
    )
    assert width(user) == pytest.approx(20 / 1.6487, rel=1e-4)
    for phase, zooms in (
        (Qt.ScrollPhase.ScrollMomentum, False),
        (Qt.ScrollPhase.ScrollUpdate, True),
    ):
        before = width(user)
        wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 60), Qt.NoButton, PLAIN, phase, False)
        QApplication.sendEvent(viewport, wheel)
        assert (width(user) < before) == zooms


def test_the_lesson_button_is_in_sight_without_a_menu_bar(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(QMenuBar, "isNativeMenuBar", lambda bar: True)
    user = User(MainWindow(tmp_path))
    user.window.menuBar().hide()
    user.choose("theme-dark")
    user.press("New here? Start lesson 1")
    assert user.window.lessons.active and not user.window.lessons.invitation.isVisible()
    User.leave(user.window)


def test_every_key_has_a_form_that_a_mac_laptop_has(user):
    commands = [each for each in user.window.commands.declared.values() if each.keys]
    assert [c.key for c in commands if all(map(NOT_ON_A_LAPTOP.search, c.keys))] == []


def test_copy_and_paste_have_the_titles_that_macos_looks_for(user):
    titles = [action.text() for action in user.window.commands.menu("Edit").actions()]
    assert {"Copy", "Paste", "Select all"} <= set(titles)


def test_a_file_that_another_program_holds_says_so(tmp_path, monkeypatch):
    def refuse(source, target):
        raise PermissionError(13, "Access is denied", str(source), None, str(target))

    (path := tmp_path / "points.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match="open in another program"), replacing(path) as draft:
        draft.write_text("new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_bad_file_from_the_desktop_gets_a_message(qapp, dialogs, tmp_path, monkeypatch):
    (path := tmp_path / "notes.fitboard").write_text("{")
    monkeypatch.setattr(app, "is_from_desktop", lambda: True)
    monkeypatch.setattr(app.QStandardPaths, "writableLocation", lambda _: str(tmp_path))
    monkeypatch.setattr(app, "Termination", lambda _: None)
    monkeypatch.setattr(app.errors, "install", lambda _: None)
    monkeypatch.setattr(type(qapp), "exec", lambda _: 0)
    dialogs.expect("OK")
    assert app.run(Request(path)) == 0 and "notes.fitboard" in dialogs.texts[0]
    (window,) = (w for w in qapp.topLevelWidgets() if isinstance(w, MainWindow) and w.isVisible())
    User.leave(window)


def test_a_job_pauses_until_the_window_is_idle(user, monkeypatch):
    monkeypatch.setattr("gui.session.worker.LONGEST_WAIT_SECONDS", 60)
    began, worker = threading.Event(), Worker(user.window)
    user.wait_until(lambda: True)
    stand_aside()
    worker.submit(lambda monitor: began.set())
    assert not began.wait(0.05)
    while not began.is_set():
        QApplication.processEvents()
