import pytest

from gui.window.app import application
from gui.window.main_window import MainWindow
from tests.gui.dialogs import Dialogs
from tests.gui.user import User


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture
def user(qapp, qtbot, tmp_path):
    """Someone in front of a fresh window."""
    window = MainWindow(tmp_path / "home")
    yield User(window)
    User.leave(window)


@pytest.fixture
def dialogs(qapp):
    dialogs = Dialogs()
    yield dialogs
    dialogs.timer.stop()
    if dialogs.failures:
        raise dialogs.failures[0]
    assert not dialogs.answers, "a dialog never came"
