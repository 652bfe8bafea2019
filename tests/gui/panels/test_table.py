from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.data.table import Column, Dataset, Kind, Table
from gui.board import presets
from tests.gui.user import LEFT, PLAIN

COLUMNS = (
    Column("day", np.array([0.0, 1.0, 2.000001]), Kind.DATE),
    Column("size", np.array([1 / 3, 2.0, np.nan])),
    Column("won", np.array([0.0, 1.0, 0.0]), Kind.CLASS, ("lost", "won")),
)


@pytest.fixture
def tab(user):
    user.use(presets.from_dataset(Dataset(Table(COLUMNS), ("day",), "size")))
    user.keys("Ctrl+3")
    return user.tab("table")


def spot(tab, row, column=0):
    return tab.grid.visualRect(tab.model.index(row, column)).center()


def click(user, tab, row, column=0, modifier=PLAIN):
    QTest.mouseClick(tab.grid.viewport(), LEFT, modifier, spot(tab, row, column))
    user.settle()


def write(user, text, last="Return"):
    for character in text:
        QTest.keyClick(QApplication.focusWidget(), character)
    user.keys(last)


@pytest.mark.parametrize(
    ("column", "text", "value"),
    [
        (1, "-2,5", -2.5),
        (1, "1e3", 1000),
        (1, "NA", np.nan),
        (0, "13 Jan 1970", 12),
        (2, "Won", 1),
        (2, "1", 1),
    ],
)
def test_typing_edits_a_cell_and_undoes(user, tab, column, text, value):
    before = user.board.table
    click(user, tab, 0, column)
    write(user, text)
    np.testing.assert_equal(user.board.table.columns[column].values[0], value)
    user.keys("Ctrl+Z")
    assert user.board.table is before


@pytest.mark.parametrize(
    ("column", "text", "cause"),
    [
        (1, "abc", "not a number"),
        (1, "1,234", "decimal comma"),
        (0, "03/04/2025", "month first"),
        (0, "soon", "not a date"),
        (2, "drew", "lost or won"),
    ],
)
def test_a_bad_cell_is_refused_with_its_cause(user, tab, column, text, cause):
    before = user.board
    click(user, tab, 0, column)
    write(user, text)
    assert user.board is before
    assert cause in tab.problem.text()


def test_opening_and_closing_a_cell_rounds_nothing(user, tab):
    before = user.board
    for row, column in ((0, 1), (2, 0)):
        click(user, tab, row, column)
        user.keys("Return")
        assert QApplication.focusWidget() is not tab.grid
        user.keys("Return")
    assert user.board is before


def test_the_last_row_adds_a_point_in_sight(user, tab):
    click(user, tab, 3)
    write(user, "1970-02-01", "Tab")
    write(user, "50")
    assert user.frame.fit.rows == 3
    assert user.board.table["size"].values[3] == 50 < user.board.view[1][1]


def test_selection_and_hover_are_shared_with_the_plots(user, tab):
    click(user, tab, 0)
    user.keys("Shift+Down", "Shift+Down")
    click(user, tab, 1, modifier=Qt.KeyboardModifier.ControlModifier)
    assert user.session.interaction.selection == (0, 2)
    QTest.mouseMove(tab.grid.viewport(), spot(tab, 2))
    user.settle()
    assert user.session.interaction.hover == 2
    user.keys("Del")
    assert user.board.table["size"].values.tolist() == [2]
    assert tab.model.rowCount() == 2
    user.hover(1, 2)
    assert tab.model.index(0, 0).data(Qt.ItemDataRole.BackgroundRole) is not None


def test_pasting_fills_cells_and_adds_rows_or_does_nothing(user, tab):
    click(user, tab, 2, 1)
    for text in ("7\twon\r\n8,5\tlost\r\n", "1\twon\n2\tdrew", "1\twon\t3"):
        QApplication.clipboard().setText(text)
        user.keys("Ctrl+V")
        assert user.board.table["size"].values[2:].tolist() == [7, 8.5]
        assert user.board.table["won"].values[2:].tolist() == [1, 0]
    assert "Nothing was pasted" in tab.problem.text()


def test_copied_rows_paste_under_their_own_names(user, tab):
    click(user, tab, 0)
    user.keys("Ctrl+C")
    click(user, tab, 3, 1)
    user.keys("Ctrl+V")
    assert [column.values[3] for column in user.board.table.columns] == [0, 1 / 3, 0]


def test_a_lesson_can_lock_the_cells(user, tab):
    user.use(user.board.with_display(controls=frozenset({"table"})))
    before = user.board
    click(user, tab, 0, 1)
    write(user, "5")
    assert user.board is before
    assert tab.model.rowCount() == 3


def test_the_end_of_a_long_table_is_a_key_away(user, tab):
    long = Table(tuple(c.holding(np.resize(c.values, 200_000)) for c in COLUMNS))
    user.use(replace(user.board, table=long))
    click(user, tab, 0)
    user.keys("Ctrl+End", "Up")
    assert user.session.interaction.selection == (199_999,)
