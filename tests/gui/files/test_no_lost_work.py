import csv
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget

from gui.board import edits
from gui.board.board import Board
from gui.board.formats.board_format import read_board, write_board
from gui.board.request import Request
from gui.files.autosave import Autosave, abandoned

MARKS = "name,group,hours,mark\nAda,a,1,40\n=Bo,b,3,52\n,c,4,\nDi,a,7,71\nEd,b,2,49\n"


@pytest.fixture
def marks(user, tmp_path):
    (path := tmp_path / "marks.csv").write_text(MARKS)
    user.window.documents.start(Request(path))
    user.settle()
    return path


def write_in_table(user, text):
    """Type from the first cell of the last row. A line break is Enter."""
    user.keys("Ctrl+3")
    grid = user.tab("table").grid
    grid.setFocus()
    grid.setCurrentIndex(grid.model().index(len(user.board.table), 0))
    for character in text:
        key = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(character, character)
        QTest.keyClick(QApplication.focusWidget(), key)
        user.settle()


def test_an_example_asks_before_it_replaces_clicked_points(user, dialogs):
    user.click(1, 1)
    dialogs.expect("Cancel", "Don’t save")
    user.choose("data-iris")
    assert len(user.board.table) == 1
    user.choose("data-iris")
    assert len(user.board.table) == 100 and user.window.close()


def test_an_example_asks_about_an_edited_import_only(user, dialogs, marks):
    user.choose("data-line")
    user.keys("Ctrl+Z")
    user.click(5, 50)
    dialogs.expect("Cancel")
    examples = user.find("Load an example")
    examples.setCurrentIndex(1)
    examples.activated.emit(1)
    assert dialogs.texts == ["Save the changes to “marks”?"] and examples.currentIndex() == -1


def test_other_data_is_another_document(user, tmp_path):
    write_board(path := tmp_path / "mine.fitboard", edits.added(Board(), [1, 2], [3, 4], 0), None)
    user.window.documents.open(path)
    user.choose("data-iris")
    assert user.window.documents.origin is None and "Iris" in user.window.windowTitle()
    assert user.window.close() and len(read_board(path)[0].table) == 2


def test_edits_to_generated_points_outlast_a_change_of_recipe(user, dialogs):
    user.load("line")
    user.click(8, -4)
    user.use(edits.deleted(edits.moved(user.board, np.array([5]), 1, 1), [0]))
    before = user.board.table.sample(["x"], "y")
    user.type("Noise", "0.9")
    after = user.board.table.sample(["x"], "y")
    assert (after.X == before.X).all() and np.flatnonzero(after.y == before.y).tolist() == [4, 39]
    for size, rows in (("100", 100), ("3", 4)):
        user.type("Points", size)
        heights = user.board.table["y"].values
        assert len(heights) == rows and {*before.y[[4, 39]]} <= {*heights}
    dialogs.expect("Cancel")
    assert not user.window.close()


def test_saving_takes_the_cell_that_is_being_typed(user, dialogs, tmp_path):
    write_in_table(user, "1\t25")
    dialogs.expect(tmp_path / "typed.fitboard")
    user.keys("Ctrl+S")
    assert read_board(tmp_path / "typed.fitboard")[0].table["y"].values.tolist() == [25]


@pytest.mark.parametrize("keys", ["1\t2\n7\t8\n", "1\t2\t7\t8\t"])
def test_typing_in_the_table_goes_as_in_a_spreadsheet(user, keys):
    write_in_table(user, keys)
    assert [user.board.table[name].values.tolist() for name in "xy"] == [[1, 7], [2, 8]]


def test_a_text_field_keeps_its_editing_keys(user):
    user.load("line")
    field = user.find("Points, typed", QLineEdit)
    field.setFocus()
    user.keys("Ctrl+Backspace")
    assert (field.text(), len(user.board.table)) == ("", 40)


def test_a_stage_keeps_its_edits_until_reset(user, dialogs, tmp_path):
    user.choose("lesson-lecture-a")
    rows = len(user.board.table)
    user.click(-8, 5)
    user.keys("PgDown", "PgUp")
    assert (user.window.lessons.playing.index, len(user.board.table)) == (0, rows + 1)
    user.press("Reset")
    assert len(user.board.table) == rows
    user.keys("Ctrl+Z")
    user.press("Leave")
    for autosave in user.window.findChildren(Autosave):
        autosave.finish()
    assert len(list(user.window.home.glob("autosave/*/board.fitboard"))) == 1
    dialogs.expect("Save", tmp_path / "stage.fitboard")
    assert user.window.close() and not list(user.window.home.glob("autosave/*/*"))
    assert len(read_board(tmp_path / "stage.fitboard")[0].table) == rows + 1


CHILD = """
import sys
from PySide6.QtCore import QTimer
from gui.board.request import Request
from gui.window import app
from gui.board import edits

def add_a_point():
    session = next(w for w in qt.topLevelWidgets() if hasattr(w, "documents")).session
    session.apply(edits.added(session.board, 1, 2, 0))
    print("added", flush=True)

qt = app.application()
QTimer.singleShot(0, add_a_point)
sys.exit(app.run(Request()))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it sets the data folder as Linux does")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_writes_the_autosave_and_exits(qapp, tmp_path, number):
    with subprocess.Popen(
        [sys.executable, "-c", CHILD],
        cwd=Path(__file__).parents[3],
        env={**os.environ, "XDG_DATA_HOME": str(tmp_path)},
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        assert child.stdout.readline() == b"added\n"
        child.send_signal(number)
        assert child.wait(30) == 128 + number
    (slot,) = abandoned(tmp_path / "Fitboard")
    assert len(read_board(slot.board_file)[0].table) == 1


def test_text_columns_are_kept_edited_saved_and_exported(user, dialogs, marks, tmp_path):
    user.keys("Ctrl+3")
    model = user.tab("table").model
    model.setData(model.index(3, 0), "Dina")
    user.use(edits.deleted(user.board, [4]))
    dialogs.expect(saved := tmp_path / "m.fitboard", tmp_path / "out.csv")
    user.keys("Ctrl+S")
    assert '"Ed"' not in saved.read_text() and '"Di"' not in saved.read_text()
    user.window.documents.open(saved)
    user.choose("export-points")
    rows = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0][:5] == ["name", "group", "hours", "mark", "predicted mark"]
    assert [row[:2] for row in rows[1:]] == [["Ada", "a"], ["'=Bo", "b"], ["", "c"], ["Dina", "a"]]


def test_an_export_does_not_replace_its_source(user, dialogs, marks):
    dialogs.expect(marks, "&Yes", "OK")
    user.choose("export-points")
    assert marks.read_text() == MARKS and "will not replace it" in dialogs.texts[-1]


def test_columns_can_be_deleted(user, dialogs, marks):
    def tick_the_first(dialog):
        dialog.findChild(QListWidget).item(0).setCheckState(Qt.CheckState.Checked)
        dialogs.press(dialog, "Delete")

    dialogs.expect(tick_the_first)
    user.choose("delete-columns")
    assert user.board.table.names == ("group", "hours", "mark") and user.window.isWindowModified()
