import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from gui.board import presets
from gui.board.board import Board
from gui.board.formats.board_format import board_to_dict, read_board, write_board
from gui.session.history import History
from tests.gui.user import LEFT, PLAIN, User


@pytest.fixture
def saved(user, dialogs, tmp_path):
    user.click(1, 2)
    user.click(3, 1)
    user.click(-4, -2)
    dialogs.expect(tmp_path / "week 3")
    user.keys("Ctrl+S")
    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow)
    return tmp_path / "week 3.fitboard"


def rows(path):
    return len(read_board(path)[0].table)


def test_a_saved_board_reopens_with_its_playhead(user, dialogs, saved):
    user.use(user.board.with_settings(solver="gd"))
    user.keys("Home", "Right", "Right", "Ctrl+S")
    before = board_to_dict(user.board)
    user.keys("Ctrl+N")
    assert len(user.board.table) == 0
    dialogs.expect(saved)
    user.keys("Ctrl+O")
    assert board_to_dict(user.board) == before
    assert user.frame.step == 2
    assert user.window.windowTitle().startswith("week 3")


def test_the_mark_follows_edits_and_undo_but_not_looking(user, saved):
    user.keys("+", "F", "Ctrl+3", "Ctrl+3")
    assert not user.window.isWindowModified()
    user.click(0, 0)
    assert user.window.isWindowModified()
    user.keys("Ctrl+Z")
    assert not user.window.isWindowModified()
    user.use(user.board.showing("loss", False))
    assert user.window.isWindowModified()


@pytest.mark.parametrize("key", ["line", "blobs", "galton"])
def test_an_example_is_work_only_once_it_is_touched(user, key):
    user.load(key)
    user.use(user.board.with_settings(solver="gd"))
    assert not user.window.isWindowModified()
    user.use(user.board.with_settings(degree=2))
    assert user.window.isWindowModified()
    user.keys("Ctrl+Z", "N", "Shift+Right")
    assert user.window.isWindowModified()


def test_closing_asks_and_can_be_called_off(user, dialogs, saved):
    user.click(0, 0)
    dialogs.expect("Cancel", "Save")
    assert not user.window.close()
    assert rows(saved) == 3
    assert user.window.close()
    assert rows(saved) == 4


def test_work_stays_when_its_save_is_cancelled_or_fails(user, dialogs, saved):
    user.click(0, 0)
    saved.chmod(0o444)
    dialogs.expect("Save", "OK", "Cancel", "Don’t save")
    user.choose("new")
    assert "read-only" in dialogs.texts[-1]
    user.choose("save-as")
    assert (len(user.board.table), rows(saved)) == (4, 3)
    assert user.window.isWindowModified()
    user.choose("new")
    assert (len(user.board.table), rows(saved)) == (0, 3)


def test_a_file_changed_elsewhere_is_not_overwritten_unasked(user, dialogs, saved):
    write_board(saved, presets.started_from(Board(), "line"), None)
    dialogs.expect("Cancel", "Replace it")
    user.choose("save")
    assert rows(saved) == 40
    user.choose("save")
    assert rows(saved) == 3


def test_an_added_suffix_does_not_hide_an_overwrite(user, dialogs, saved):
    user.choose("new")
    dialogs.expect(saved.with_suffix(""), "Cancel")
    user.choose("save")
    assert rows(saved) == 3


@pytest.mark.parametrize("name", ["broken.fitboard", "missing.fitboard", "missing.csv"])
def test_a_failed_load_changes_nothing(user, dialogs, saved, tmp_path, name):
    (tmp_path / "broken.fitboard").write_text(saved.read_text()[:200])
    board = user.board
    dialogs.expect("OK")
    user.window.documents.open(tmp_path / name)
    assert name in dialogs.texts[-1]
    assert user.board is board
    assert user.window.documents.origin.path == saved


def test_during_a_lesson_the_question_is_about_ones_own_board(user, dialogs, saved, tmp_path):
    user.click(0, 0)
    user.session.borrow(
        History(presets.started_from(Board(), "line").with_display(controls=frozenset()))
    )
    assert user.window.isWindowModified()
    dialogs.expect(tmp_path / "copy.fitboard", "Save")
    user.choose("save")
    copy, _ = read_board(tmp_path / "copy.fitboard")
    assert (len(copy.table), copy.display.controls, rows(saved)) == (40, None, 3)
    assert user.window.close()
    assert rows(saved) == 4


@pytest.mark.parametrize("damage", [b"", b"\xff\x00", b"[1]", b'{"a": 1}', b"[" * 100_000])
def test_the_recent_list_outlives_damage(user, saved, damage):
    (user.window.home / "recent.json").write_bytes(damage)
    user.choose("save")
    user.choose("new")
    menu = user.window.commands.menu("File/Open recent")
    menu.aboutToShow.emit()
    assert menu.actions()[0].text().startswith("week 3.fitboard")
    menu.actions()[0].trigger()
    assert len(user.board.table) == 3


# Qt 6.12 deprecates the only form of the event that 6.10 has.
@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")
def test_a_dropped_file_opens(user, saved):
    user.choose("new")
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(saved))])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPoint(600, 300), Qt.DropAction.CopyAction, content, LEFT, PLAIN)
        QApplication.sendEvent(user.window.windowHandle(), event)
    user.wait_until(lambda: len(user.board.table) == 3, seconds=5)


def test_a_new_window_has_a_board_of_its_own(user, saved):
    other = User(user.window.new_window())
    other.click(0, 0)
    assert (len(other.board.table), len(user.board.table)) == (1, 3)
    User.leave(other.window)
