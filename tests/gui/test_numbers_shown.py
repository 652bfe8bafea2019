"""What the window says is true: each number is read back from where people read it."""

import re
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent, QTextLayout
from PySide6.QtWidgets import QApplication

from engine.data.table import Column, Dataset, Table
from gui.board import presets, race
from gui.board.columns import with_columns
from gui.board.request import Request
from gui.text.bidi import left_to_right
from gui.text.pieces import Matrix
from tests.calculator import calculate

ORDINARY = Path(__file__).parents[1] / "ordinary"


def start(user, path, **options):
    user.window.documents.start(Request(path, **options))
    user.settle()


def use_columns(user, **columns):
    table = Table(tuple(Column(name, np.array(v, dtype=float)) for name, v in columns.items()))
    *features, target = columns
    user.use(presets.from_dataset(Dataset(table, tuple(features), target)))


def open_tab(user, key):
    user.choose(f"tab-{key}")
    user.session.settle()
    return user.tab(key)


def summary_column(tab, name):
    return next(column.cells for column in tab.coefficients.columns if column.name == name)


def assert_typing_it_gives_the_curve(user):
    line, board = user.overlay("fit").line, user.board
    low, high = board.table[board.roles.across].extent
    seen = (low <= line.xData) & (line.xData <= high)
    x = np.append(line.xData[seen], [low, high])
    typed = calculate(user.view().heading.text, **{board.roles.across: x})
    drawn = np.interp(x, line.xData, line.yData)
    assert np.abs(typed - drawn).max() < 0.01 * board.table[board.roles.target].spread


def test_a_small_spread_has_the_same_digits_everywhere(user):
    start(user, ORDINARY / "small_spread.csv")
    assert_typing_it_gives_the_curve(user)
    slope, intercept = re.search(r"= (\S+) temp \+ (\S+)", user.view().heading.text).groups()
    tab = open_tab(user, "summary")
    assert summary_column(tab, "Coefficient") == (slope, intercept)
    low, high = map(float, summary_column(tab, "95% interval")[1].split(" to "))
    assert (low, high) == pytest.approx((1.0003644, 1.0003769), abs=1e-7)
    solution = open_tab(user, "working").work.result[3].pieces[-1]
    assert solution == Matrix(((slope,), (intercept,)))


def test_a_cubic_in_timestamps_is_written_about_a_centre(user):
    u = np.linspace(-1, 1, 25)
    use_columns(user, t=1.7e9 + 4e4 * u, load=3 * u**3 - u + np.cos(40 * u))
    user.use(user.board.with_settings(degree=3))
    assert "(t − 1700000000)³" in user.view().heading.text
    assert_typing_it_gives_the_curve(user)
    assert "(t − 1700000000)³" in open_tab(user, "summary").notes.text()


def test_round_numbers_are_not_padded(user):
    use_columns(user, x=[0, 1, 2, 3, 4], y=[1, 1, 3, 2, 4])
    assert user.view().heading.text == "ŷ = 0.7 x + 0.8"


def test_a_hovered_point_reads_as_in_the_file(user):
    start(user, ORDINARY / "fine_values.csv")
    user.hover(2019.5, 1013.25)
    lines = user.overlay("cursor").mark.label.text.splitlines()
    assert lines[0] == "year 2019.5, pressure 1013.25"
    prediction, residual = (float(line.split()[1].replace("−", "-")) for line in lines[1:3])
    assert prediction + residual == pytest.approx(1013.25, abs=1e-3)


def test_the_arrow_shrinks_towards_the_optimum(user):
    user.choose("lesson-02-normal-equations")
    view, lengths = user.view("landscape"), []
    for away in (0.8, 0.1, 0.003, 0):
        user.use(user.board.with_settings(start=(0.7 + away, 0.8)))
        x, y = view.arrow.line.xData, view.arrow.line.yData
        ends = [view.to_screen(*end) for end in zip(x[:2], y[:2], strict=True)]
        lengths.append((ends[1] - ends[0]).manhattanLength() if ends else 0)
    assert lengths[0] > 2 * lengths[1] > 8 * lengths[2] > lengths[3] == 0


def test_arabic_names_stay_beside_their_coefficients(user):
    random = np.random.default_rng(0)
    use_columns(user, **{name: random.normal(size=9) for name in ("العمر", "الوزن", "الطول")})
    text = left_to_right(user.view().heading.text)
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    middles = [(word.start() + word.end()) // 2 for word in re.finditer(r"\S{3,}", text)]
    places = [line.cursorToX(middle)[0] for middle in middles]
    assert len(places) == 7 and places == sorted(places)


@pytest.mark.parametrize("name", ["area", "exam score", "Test 1"])
def test_a_columns_name_is_not_a_term_of_the_glossary(user, name):
    use_columns(user, **{name: [1, 2, 4], "price": [3, 5, 6]})
    view = user.view()
    QApplication.sendEvent(view.viewport(), QHelpEvent(QEvent.Type.ToolTip, QPoint(), QPoint()))
    assert view.x_axis.label.toolTip() == view.heading.toolTip() == ""
    assert "residual" in view.legend.toolTip()


def test_the_strip_of_dropped_rows_follows_the_table(user, tmp_path):
    (path := tmp_path / "gaps.csv").write_text("# marks\na,b\n5,2\n2,\n3,5\n4,9\n,1\n")
    start(user, path, y="b")
    notice = user.window.documents.notice
    assert (
        notice.words.text()
        == 'Dropped 2 of 5 rows for an empty cell in "a" and "b": rows 2 and 5 of the Table.'
    )
    model = open_tab(user, "table").model
    model.setData(model.index(1, 1), "4")
    assert notice.words.text().endswith('1 of 5 rows for an empty cell in "a": row 5 of the Table.')
    assert "1 dropped" in open_tab(user, "summary").notes.text()
    model.setData(model.index(4, 0), "7")
    assert not notice.isVisible()


@pytest.mark.parametrize(
    ("model", "words"), [("logistic", "P(won = 0) = "), ("linear", "predicted [won = 0] = ")]
)
def test_a_positive_class_of_0_is_said_to_be_the_one_that_counts(user, tmp_path, model, words):
    (path := tmp_path / "games.csv").write_text("x,won\n5,0\n2,1\n3,0\n4,1\n7,1\n")
    start(user, path, positive="0")
    user.use(user.board.with_settings(model=type(user.board.settings.model)(model)))
    assert user.view().heading.text.startswith(words)
    assert "y is 1 where “won” is “0”, and 0 elsewhere" in open_tab(user, "working").notes.text()


def test_in_a_race_each_run_has_its_own_count_of_steps(user):
    user.load("blobs")
    user.use(race.descent_against_newton(user.board))
    user.use(race.pinned(user.board))
    user.press("Solver: Newton")
    user.keys("End")
    own, other = user.frame.fit.step_count, user.frame.timeline.rival.step_count
    assert user.window.workspace.transport.counter.text() == f"step {other:,} of {other:,}"
    assert user.message == (
        f"Newton: Converged: reached the optimum in {own} steps. "
        f"Gradient descent took {other:,} steps."
    )
    assert f"At step {own} of {own}," in open_tab(user, "summary").notes.text()


def test_the_note_on_a_guessed_target_goes_with_that_target(user, tmp_path):
    (path := tmp_path / "three.csv").write_text("a,b,c\n5,2,1\n1,3,4\n3,0,2\n4,9,8\n7,,3\n")
    start(user, path)
    words = user.window.documents.notice.words
    assert '"c" is a guess' in words.text()
    user.use(with_columns(user.board, ("a",), "b"))
    assert words.text().startswith("Dropped 1 of 5 rows")
