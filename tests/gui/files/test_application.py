import os
import subprocess
import sys
from pathlib import Path

from engine.data.generators import Recipe
from gui.board import presets
from gui.board.formats.board_format import write_board

# A process can have only one application, and the tests already have theirs.
PROGRAM = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from gui.window.application import Application
from gui.window.main_window import MainWindow

path = Path(sys.argv[1])
app = Application([])
app.sendEvent(app, QFileOpenEvent(str(path)))
app.processEvents()
window = MainWindow(path.parent)
window.show()
window.session.board_changed.connect(lambda: QTimer.singleShot(0, app.quit))
app.exec()
print(window.documents.name, len(window.session.board.table))
"""


def output_of(program, argument):
    done = subprocess.run(
        [sys.executable, "-c", program, argument],
        cwd=Path(__file__).parents[3],
        env={**os.environ, "QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        text=True,
        timeout=60,
        check=True,
    )
    return done.stdout.strip()


def test_qt_is_told_the_files_of_the_command_line():
    """On macOS it then drops the event that names each of them again."""
    program = "from gui.window.app import application; print(application().arguments()[1:])"
    assert output_of(program, "marks.csv") == "['marks.csv']"


def test_a_file_that_the_system_names_before_there_is_a_window_opens(tmp_path):
    path = tmp_path / "week 3.fitboard"
    write_board(path, presets.from_recipe(Recipe("line", 12)), None)
    assert output_of(PROGRAM, path) == "week 3 12"
