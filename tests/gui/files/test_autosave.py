import pytest

from gui.board import presets
from gui.board.board import Board
from gui.board.formats.board_format import read_board, write_board
from gui.files.autosave import Slot, abandoned
from gui.files.unsaved import Origin
from gui.window.main_window import MainWindow
from tests.benchmarks import kills
from tests.gui.user import User


def autosaved(user):
    autosave = user.window.documents.autosave
    autosave.timer.setInterval(10)
    user.wait_until(lambda: not autosave.timer.isActive(), seconds=10)
    autosave.finish()
    return sorted(user.window.home.glob("autosave/*/board.fitboard"))


def left_behind(home, name="a", origin=None):
    slot = Slot(home / "autosave" / name)
    slot.write(presets.started_from(Board(), "line"), None, origin)
    slot.lock.unlock()
    return slot


def test_work_is_autosaved_and_then_the_timer_rests(user):
    assert not user.window.documents.autosave.timer.isActive()
    user.click(1, 1)
    user.click(2, 3)
    (file,) = autosaved(user)
    assert len(read_board(file)[0].table) == 2
    user.keys("+")
    assert not user.window.documents.autosave.timer.isActive()
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert autosaved(user) == []


def test_two_windows_keep_apart_and_neither_is_taken_for_dead(user, dialogs):
    user.click(1, 1)
    other = User(MainWindow(user.window.home))
    other.click(2, 2)
    autosaved(user)
    assert len(autosaved(other)) == 2
    assert abandoned(user.window.home) == []
    dialogs.expect("Don’t save")
    assert other.window.close()
    assert len(autosaved(user)) == 1
    User.leave(other.window)


def test_recovered_work_is_unsaved_and_knows_its_file(user, dialogs, tmp_path):
    file = tmp_path / "talk.fitboard"
    write_board(file, Board(), None)
    left_behind(user.window.home, origin=Origin.of(file))
    dialogs.expect("Ask me next time", "Recover")
    user.window.documents.offer_recovery()
    assert len(user.board.table) == 0
    user.window.documents.offer_recovery()
    assert "talk" in dialogs.texts[-1]
    assert user.window.isWindowModified()
    assert len(autosaved(user)) == 1
    user.choose("save")
    assert len(read_board(file)[0].table) == 40
    assert autosaved(user) == []


def test_recovery_never_displaces_a_board_in_use(user, dialogs, qapp):
    user.click(1, 1)
    left_behind(user.window.home, "a")
    left_behind(user.window.home, "b")
    dialogs.expect("Discard", "Recover")
    user.window.documents.offer_recovery()
    windows = [w for w in qapp.topLevelWidgets() if isinstance(w, MainWindow) and w.isVisible()]
    (other,) = (window for window in windows if window is not user.window)
    assert (len(user.board.table), len(other.session.board.table)) == (1, 40)
    assert len(autosaved(user)) == 2
    User.leave(other)


@pytest.mark.parametrize("damage", [b"", b'{"fitboard": 1, "board": {"title": 3}}'])
def test_a_damaged_autosave_is_reported_once_and_kept(user, dialogs, damage):
    slot = left_behind(user.window.home)
    slot.board_file.write_bytes(damage)
    (slot.folder / "origin.json").write_bytes(damage)
    dialogs.expect("OK")
    user.window.documents.offer_recovery()
    user.window.documents.offer_recovery()
    (kept,) = user.window.home.glob("autosave/*.fitboard")
    assert str(kept) in dialogs.texts[0]


def test_an_autosave_that_cannot_be_written_says_so(user):
    user.window.home.mkdir(exist_ok=True)
    (user.window.home / "autosave").write_text("in the way")
    user.click(1, 1)
    assert autosaved(user) == []
    notice = user.window.documents.notice
    assert notice.isVisible()
    assert "Autosave is not working" in notice.words.text()


def test_a_kill_damages_no_file_and_loses_little(qapp, tmp_path):
    for outcome in kills.run(range(2), tmp_path, longest=3):
        assert outcome.damaged == 0
        assert outcome.lost_seconds <= 5
