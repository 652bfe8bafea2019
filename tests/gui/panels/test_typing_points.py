"""Typing and pasting points into an empty Table."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from gui.board import presets

TASKS = {
    ("linear", False): (["x", "y"], [[1, 2], [2, 4], [3, 5], [40, -4], [5, 5.5]]),
    ("logistic", False): (["x", "class"], [[1, 0], [2, 1], [3, 0], [-40, 0], [5, 1]]),
    ("linear", True): (["x₁", "x₂", "y"], [[1, 2, 3], [2, 1, 0], [3, 50, 1], [4, 0, 7], [5, 5, 2]]),
    ("logistic", True): (
        ["x₁", "x₂", "class"],
        [[1, 1, 0], [2, 2, 1], [1, 2, 1], [2, 1, 1], [3, 3, 0]],
    ),
}


def started(user, task=("linear", False)):
    user.use(presets.with_task(user.board, *task).with_display(tab="table"))
    user.tab("table").start_typing()
    return user.tab("table")


def typed(user, text):
    """As fast as can be: the window has no time between the keys."""
    special = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}
    for character in text:
        QTest.keyClick(QApplication.focusWidget(), special.get(character, character))
    user.settle()


def as_text(rows, ending="\n"):
    return "".join("\t".join(map(str, row)) + ending for row in rows)


def fitted(user):
    sample = user.frame.solution.sample
    return np.column_stack([sample.X, sample.y]).tolist()


@pytest.mark.parametrize("how", ["Enter", "Tab", "paste", "paste with names"])
@pytest.mark.parametrize("task", TASKS)
def test_five_points_are_fitted_and_in_sight(user, task, how):
    tab, (names, rows) = started(user, task), TASKS[task]
    listed = [at for at in range(tab.model.columnCount()) if not tab.grid.isColumnHidden(at)]
    titles = [tab.model.headerData(at, Qt.Orientation.Horizontal) for at in listed]
    assert [title.split()[0] for title in titles] == names
    assert isinstance(QApplication.focusWidget(), QLineEdit)
    if how.startswith("paste"):
        QApplication.clipboard().setText(as_text([names] * (how != "paste") + rows, "\r\n"))
        user.keys("Ctrl+V")
    else:
        typed(user, as_text(rows, "\n" if how == "Enter" else "\t"))
    assert fitted(user) == rows and len(user.board.table) == 5 and user.board.drawn
    marks, (across, up) = user.frame.points.drawn, user.board.view
    assert across[0] <= marks.x.min() and up[0] <= marks.y.min() and marks.y.max() <= up[1]


@pytest.mark.parametrize(("mistake", "cause"), [("4o", "not a number"), ("4 5", "more than one")])
def test_a_mistake_stays_in_its_cell_and_is_typed_over(user, mistake, cause):
    tab = started(user)
    typed(user, f"1\t2\n3\t{mistake}\n")
    assert cause in tab.problem.text() and QApplication.focusWidget().selectedText() == mistake
    typed(user, "4\n5\t6\n")
    assert fitted(user) == [[1, 2], [3, 4], [5, 6]] and not tab.problem.isVisible()


def test_escape_gives_up_a_mistake(user):
    tab = started(user, ("logistic", False))
    typed(user, "1\t2\t")
    assert "Type 0 or 1" in tab.problem.text()
    user.keys("Esc")
    assert QApplication.focusWidget() is tab.grid and not tab.problem.isVisible()


def test_points_are_typed_a_column_at_a_time(user):
    started(user)
    typed(user, "1\n2\n3\n")
    user.tab("table").start_typing()
    typed(user, "4\n5\n7\n8\t9\n")
    assert fitted(user) == [[1, 4], [2, 5], [3, 7], [8, 9]]


def test_undo_works_while_the_next_cell_is_open(user):
    started(user)
    typed(user, "1\t2\t3\t")
    user.keys("Ctrl+Z")
    assert len(user.board.table) == 1


def test_a_table_with_its_own_names_is_pasted_as_a_new_one(user, dialogs):
    started(user)
    QApplication.clipboard().setText("hours\tmark\n1\t50\n2\t61\n3\t68\n")
    dialogs.expect("Fit")
    user.keys("Ctrl+V")
    assert user.board.table.names == ("hours", "mark")
