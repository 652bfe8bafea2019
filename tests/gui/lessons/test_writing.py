import pytest
from PySide6.QtWidgets import QToolTip

from engine import InputError
from gui.board import edits
from gui.board.formats.board_format import board_to_dict
from gui.board.lessons.format import read_lesson
from gui.board.request import Request
from gui.lessons.stage_dialog import StageDialog
from gui.panels.column_ticks import TICKED, spare_columns
from gui.panels.names import names


@pytest.fixture
def add(user, tmp_path):
    """Fills the dialog in and presses a button. Returns the dialog, if it stays open."""

    def added(text="", formula="", button="Add"):
        user.choose("add-stage")
        dialog = next(d for d in user.window.findChildren(StageDialog) if d.isVisible())
        if user.window.lessons.draft is None:
            dialog.file.setText(str(tmp_path / "mine"))
        dialog.title.setText('A "quoted" title')
        dialog.text.setPlainText(text)
        dialog.formula.setText(formula)
        user.press(button)
        return next((d for d in user.window.findChildren(StageDialog) if d.isVisible()), None)

    return added


def test_boards_become_stages_in_order(user, add, tmp_path):
    user.load("penguins")
    user.keys("Home")
    first = edits.without_columns(user.board, spare_columns(user.board))
    assert add("It's '''{slope}''' and \\$5.\n\n[[stage]]", r"\frac{\param}{2}") is None
    user.load("line")
    user.click(3, -3)
    second = user.board
    add(button="Add and play")
    stages = read_lesson(tmp_path / "mine.toml").stages
    assert [board_to_dict(s.board) for s in stages] == [*map(board_to_dict, (first, second))]
    assert (stages[0].step, stages[0].title) == (0, 'A "quoted" title')
    assert user.window.lessons.playing.index == 1


def test_a_task_typed_below_the_board_is_told_where_to_go(add, tmp_path):
    add()
    assert "Added stage 1 to mine.toml" in QToolTip.text()
    QToolTip.hideText()
    path = tmp_path / "mine.toml"
    path.write_text(path.read_text(encoding="utf-8") + 'task = "Tip it"\n', encoding="utf-8")
    with pytest.raises(InputError, match="stage 1: `task` comes after the board"):
        read_lesson(path)


def test_what_the_file_holds_is_kept(user, add, write):
    old = "# My notes\n[[stage]]\ndata = 'line'  # a comment\n"
    path = write(old)
    add()
    assert path.read_text(encoding="utf-8").startswith(old)
    assert len(read_lesson(path).stages) == 2


@pytest.mark.parametrize(
    ("old", "text", "formula", "words"),
    [
        ("[[stage]]\n", "{slop}", "", "stage 2, `text`"),
        ("[[stage]]\n", "Mine", "{", "stage 2, `formula`"),
        ("[project]\nname = 'other'\n", "Mine", "", "`project`"),
    ],
)
def test_a_mistake_loses_neither_the_typing_nor_the_file(add, write, old, text, formula, words):
    path = write(old)
    dialog = add(text, formula)
    assert words in dialog.problem.text() and dialog.text.toPlainText() == text
    assert path.read_text(encoding="utf-8") == old
    dialog.reject()


def test_a_lesson_takes_only_the_columns_in_use_unless_more_are_ticked(user, add, tmp_path):
    sheet = tmp_path / "marks.csv"
    sheet.write_text("ID,gender,hours,mark\n70413,woman,1,40\n70977,man,3,52\n70155,man,7,71\n")
    user.window.documents.start(Request(sheet))
    add()
    text = (tmp_path / "mine.toml").read_text(encoding="utf-8")
    assert "hours" in text and not any(secret in text for secret in ("ID", "70", "gender", "man"))
    user.choose("add-stage")
    dialog = next(d for d in user.window.findChildren(StageDialog) if d.isVisible())
    dialog.columns.item(1).setCheckState(TICKED)
    assert "“gender”, “hours” and “mark”." in dialog.taken.text()
    user.press("Add")
    stage = read_lesson(tmp_path / "mine.toml").stages[1]
    assert stage.board.table.names == ("gender", "hours", "mark")


def test_a_board_with_every_switch_on_can_be_a_stage(user, add):
    user.load("line")
    user.press("Solver: Gradient descent")
    user.press("Log scale")
    assert add() is None
    user.use(user.board.with_display(shown=frozenset(names().shown)))
    assert add() is None
