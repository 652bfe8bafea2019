from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.errors import InputError
from gui.board.request import Request

TABLES = Path(__file__).parents[2] / "fixtures" / "tables"
ORDINARY = Path(__file__).parents[2] / "ordinary"
FLOWERS = "w,h,kind\n" + "".join(f"{i % 7},{i * i % 11},{'abc'[i % 3]}\n" for i in range(18))


@pytest.fixture
def table(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "data.csv").write_text(text, encoding)
        return tmp_path / "data.csv"

    return write


def pick(picker, text):
    picker.showPopup()
    picker.view().setCurrentIndex(picker.model().index(picker.findText(text), 0))
    QTest.keyClick(picker.view(), Qt.Key.Key_Return)
    QApplication.processEvents()
    assert picker.currentText() == text


@pytest.mark.parametrize("name", sorted(path.name for path in TABLES.iterdir()))
def test_every_kind_of_table_opens_with_return(user, dialogs, name):
    dialogs.expect(lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Return))
    user.window.documents.open(TABLES / name)
    user.settle()
    assert user.frame.fit.rows > 3
    assert not user.window.isWindowModified()


def test_dropped_rows_are_shown_before_and_named_after(user, dialogs, table):
    def look(dialog):
        cells = dialog.preview.cells
        assert (cells.lines[1], cells.index(1, 0).data()) == (3, "dropped")
        assert cells.index(1, 2).data(Qt.ItemDataRole.FontRole).strikeOut()
        assert '"b" in row 3' in dialog.summary.text()
        dialogs.press(dialog, "Fit")

    dialogs.expect(look)
    user.window.documents.open(table("a,b\n5,2\n2,oops\n3,5\n4,9\n7,1\n"))
    assert "Dropped 1 of 5 rows" in user.window.documents.notice.words.text()
    assert "row 2 of the Table" in user.window.documents.notice.words.text()
    user.press("Dismiss")
    assert not user.window.documents.notice.isVisible()


def test_the_command_line_opens_a_clean_table_with_no_dialog(user, dialogs, table):
    user.window.documents.start(Request(table(FLOWERS), y="h", settings={"solver": "gd"}))
    assert (user.board.roles.target, user.board.settings.solver) == ("h", "gd")
    with pytest.raises(InputError, match="no column called"):
        user.window.documents.start(Request(table(FLOWERS), y="depth"))


@pytest.mark.parametrize(
    ("cells", "answer", "first"),
    [
        (("1,234", "2,345", "3,111"), "1234", 1234),
        (("1,234", "2,345", "3,111"), "1.234", 1.234),
        (("03/04/1970", "05/06/1970", "01/02/1970"), "month first", 62),
    ],
)
def test_an_ambiguous_table_is_asked_about(user, dialogs, table, cells, answer, first):
    def settle(dialog):
        assert not dialog.fit.isEnabled()
        assert "--" not in dialog.problem.text()
        dialogs.press(dialog, answer)
        dialogs.press(dialog, "Fit")

    dialogs.expect(settle)
    text = "a\tb\n" + "".join(f"{cell}\t{i * i}\n" for i, cell in enumerate(cells))
    user.window.documents.start(Request(table(text)))
    assert user.board.table["a"].values[0] == first


def test_columns_and_one_class_against_the_rest_can_be_chosen(user, dialogs, table):
    def choose(dialog):
        assert dialog.target.currentText() == "kind"
        assert not dialog.fit.isEnabled()
        pick(dialog.positive, "b against the rest")
        dialog.features.item(0).setCheckState(Qt.CheckState.Unchecked)
        dialogs.press(dialog, "Fit")

    dialogs.expect(choose)
    user.window.documents.open(table(FLOWERS))
    assert user.board.roles.features == ("h",)
    assert user.board.class_names == ("not b", "b")


def test_the_encoding_and_the_header_can_be_corrected(user, dialogs, table):
    def correct(dialog):
        pickers = dialog.corrections.pickers
        assert pickers["separator"].currentText() == "semicolon (found)"
        pick(pickers["separator"], "bar")
        assert not dialog.fit.isEnabled()
        pick(pickers["separator"], "semicolon")
        pick(pickers["header_row"], "row 1")
        pick(pickers["encoding"], "Greek")
        pick(dialog.target, "ύψος")
        dialogs.press(dialog, "Fit")

    dialogs.expect(correct)
    user.window.documents.open(table("ύψος;βάρος\n5;2\n2;4\n3;7\n", "cp1253"))
    assert (user.board.roles.features, user.board.roles.target) == (("βάρος",), "ύψος")


def tick(dialog, line):
    preview = dialog.preview
    index = preview.cells.index(preview.cells.lines.tolist().index(line), 0)
    preview.scrollTo(index)
    box = preview.visualRect(index)
    place = QPoint(box.left() + 10, box.center().y())
    QTest.mouseClick(preview.viewport(), Qt.MouseButton.LeftButton, pos=place)
    QApplication.processEvents()


def test_each_row_has_a_tick(user, dialogs, table):
    def change(dialog):
        assert dialog.preview.cells.index(300, 0).data() == "left out"
        tick(dialog, 302)
        tick(dialog, 250)
        assert dialog.preview.rowAt(0) > 200
        assert "Left out row 250, as you asked." in dialog.summary.text()
        dialogs.press(dialog, "Fit")

    dialogs.expect(change)
    rows = "".join(f"s{i},{i},{i % 3}\n" for i in range(300))
    user.window.documents.open(table(f"name,x,y\n{rows}Total,44850,300\n"))
    assert user.board.table["x"].values.tolist() == [*range(248), *range(249, 300), 44850]


@pytest.mark.parametrize(("answer", "rows"), [("a total: leave it out", 4), ("data: keep it", 5)])
def test_a_row_that_adds_up_is_asked_about(user, dialogs, answer, rows):
    def settle(dialog):
        assert not dialog.fit.isEnabled()
        assert dialog.preview.cells.index(4, 0).data() == "a total?"
        dialogs.press(dialog, answer)
        dialogs.press(dialog, "Fit")

    dialogs.expect(settle)
    user.window.documents.start(Request(ORDINARY / "sum_by_chance.csv"))
    assert len(user.board.table) == rows


def test_each_code_for_no_value_is_asked_about(user, dialogs, table):
    def settle(dialog):
        dialogs.press(dialog, "a real number")
        QApplication.processEvents()
        assert '-99 in row 4 of "b"' in dialog.problem.text()
        dialogs.press(dialog, "no value")
        dialogs.press(dialog, "Fit")

    dialogs.expect(settle)
    user.window.documents.open(table("a,b\n5,2\n999,3\n3,-99\n4,9\n7,1\n"))
    np.testing.assert_array_equal(user.board.table["a"].values, [5, 999, 3, 4, 7])
    np.testing.assert_array_equal(user.board.table["b"].values, [2, 3, np.nan, 9, 1])


def test_codes_for_no_value_can_be_typed(user, dialogs, table):
    def enter(dialog):
        QTest.keyClicks(dialog.corrections.codes, "-1; 0")
        QTest.keyClick(dialog.corrections.codes, Qt.Key.Key_Return)
        assert dialog.summary.text().startswith("3 rows to fit.")
        dialogs.press(dialog, "Fit")

    dialogs.expect(enter)
    user.window.documents.open(table("a,b\n5,2\n-1,3\n3,0\n4,9\n7,1\n"))
    user.settle()
    assert user.frame.fit.rows == 3


def test_a_column_of_words_can_be_ticked(user, dialogs):
    def choose(dialog):
        assert 'Left out the column "format"' in dialog.summary.text()
        dialog.features.item(1).setCheckState(Qt.CheckState.Checked)
        assert dialog.request.x == ("hours", "format")
        dialogs.press(dialog, "Cancel")

    dialogs.expect(choose)
    user.window.documents.open(ORDINARY / "three_levels.csv")


@pytest.mark.parametrize("name", ["revision.sav", "revision.dta", "revision.arff"])
def test_a_file_that_declares_its_columns_has_no_separator_to_correct(user, dialogs, name):
    def look(dialog):
        assert not dialog.corrections.pickers["separator"].isVisible()
        dialogs.press(dialog, "Fit")

    dialogs.expect(look)
    user.window.documents.open(ORDINARY / name)
    assert len(user.board.table) == 24
    assert "guess" not in user.window.documents.notice.words.text()


def test_cancelling_either_question_keeps_the_board(user, dialogs):
    user.click(1, 1)
    board = user.board
    dialogs.expect("Cancel", "Fit", "Cancel")
    user.window.documents.open(TABLES / "clean.csv")
    user.window.documents.open(TABLES / "clean.csv")
    assert user.board is board


def test_copied_points_paste_back_exactly_and_undo(user, dialogs):
    user.load("blobs")
    before = user.board
    user.keys("Ctrl+C")
    user.choose("clear")
    dialogs.expect("Fit")
    user.keys("Ctrl+V")
    for column in before.table.columns:  # they are copied under the names on show
        assert np.array_equal(user.board.table[before.name_of(column.name)].values, column.values)
    assert user.window.isWindowModified()
    user.choose("undo")
    assert len(user.board.table) == 0


def test_copied_names_cannot_run_as_formulas(user, table):
    user.window.documents.start(Request(table("=1+1,b\n-5,@x\n2,y\n3,@x\n4,y\n")))
    user.choose("select-next")
    user.choose("copy-cells")
    assert QApplication.clipboard().text() == "'=1+1\tb\n-5\t'@x\n"


def test_a_column_of_frequencies_is_offered_as_the_counts(user, dialogs, table):
    def look(dialog):
        dialogs.press(dialog, "Use Freq as the counts")
        assert (dialog.weights.currentText(), dialog.target.currentText()) == (
            "counted by Freq",
            "cured",
        )
        dialogs.press(dialog, "Fit")

    dialogs.expect(look)
    text = "drug,cured,Freq\nnew,yes,30\nnew,no,10\nold,yes,20\nold,no,20\n"
    user.window.documents.open(table(text))
    user.settle()
    assert (user.frame.fit.rows, user.frame.fit.terms) == (80, ("drug = old",))
    assert user.frame.fit.coefficients == pytest.approx([-np.log(3)])


def test_trials_are_picked_in_the_preview(user, dialogs, table):
    def look(dialog):
        pick(dialog.weights, "successes out of tested")
        dialogs.press(dialog, "Fit")

    dialogs.expect(look)
    user.window.documents.open(table("dose,tested,died\n0.5,20,2\n1.5,25,12\n2.5,20,17\n"))
    user.settle()
    assert user.board.classifies and (user.frame.fit.rows, user.frame.fit.terms) == (65, ("dose",))
