"""The notation with β₀ first, and the names x₁ and x₂, read back from the real window."""

import re

import pytest
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit

from gui.board import presets
from gui.board.board import Board
from gui.board.formats.board_format import board_to_dict
from gui.board.formula import formula_of, shown_formula, with_formula
from gui.board.leaving_out import left_out
from gui.board.lessons.moment import Moment
from gui.board.lessons.prose import plain, read_prose
from gui.board.notation import Notation, completed
from gui.text.calls import statsmodels_call
from gui.text.lesson_text import filled
from gui.text.readouts import point_lines
from gui.text.report import Report
from tests.survey import board_of, survey


@pytest.mark.parametrize(
    ("notation", "intercept", "names"),
    [
        (Notation.THETA, True, "θ₁ θ₂ θ₃"),
        (Notation.BETA_ZERO, True, "β₀ β₁ β₂"),
        (Notation.BETA_ZERO, False, "β₁ β₂ β₃"),
    ],
)
def test_parameters_are_named_in_their_order(notation, intercept, names):
    order = notation.order(3, intercept)
    assert " ".join(notation.parameter(at, 3, intercept) for at in order) == names


def test_the_intercept_comes_first_wherever_it_is_read(user):
    user.load("plane")
    user.choose("notation-beta0")
    user.use(user.board.showing("by-hand"))
    for name, value in (("β₀", "3"), ("β₁", "1"), ("β₂", "-2")):
        user.type(name, value)
    assert user.board.settings.start == (1, -2, 3)
    assert user.view().heading.text == "ŷ = 3 + 1 x₁ − 2 x₂"
    user.use(user.board.showing("by-hand", False).showing("landscape").with_display(tab="summary"))
    user.session.settle()
    assert user.tab("summary").coefficients.columns[0].cells == ("intercept", "x₁", "x₂")
    user.view("landscape")
    axis = user.find("Across", QComboBox)
    assert [axis.itemText(at) for at in range(3)] == ["β₀ (intercept)", "β₁ (x₁)", "β₂ (x₂)"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("{param}₁x + {param}₂, and x₂", "β₁x + β₀, and x₂"),
        (r"$\param_1 x_2 + \param_{2}$", r"\beta _1 x_2 + \beta _0"),
        (r"$\param_0 + \param_2 x^2$", r"\beta _0 + \beta _2 x^2"),
    ],
)
def test_a_lesson_renumbers_its_intercept(user, written, read):
    user.choose("notation-beta0")
    prose = read_prose(completed({Notation.THETA: written, Notation.BETA: "signed"}))
    assert plain(filled(prose, Moment(user.frame))) == read


@pytest.mark.parametrize(("shape", "target"), [("plane", "y"), ("blobs", "class")])
def test_a_drawn_plane_shows_no_x_or_z_and_saves_its_own_names(user, shape, target):
    user.load(shape)
    assert re.match(rf"x₁ \S+, x₂ \S+, {target} ", point_lines(user.frame, 0)[0])
    for tab in ("terms", "table", "summary", "predict"):
        user.use(user.board.with_display(tab=tab))
        user.session.settle()
        texts = [w.text() for w in user.tab(tab).findChildren(QLabel) if w.isVisible()]
        assert not re.search(r"\b[xz]\b", " ".join([*texts, user.view().accessibleDescription()]))
    user.choose("tab-terms")
    assert user.find("Formula", QLineEdit).text() == f"{target} ~ x₁ + x₂"
    user.pick("Powers of x₂", "powers to 2")
    assert "x₂²" in user.view().heading.text
    assert board_to_dict(user.board)["roles"]["features"] == ["x", "y"]
    assert Report.of(user.board).as_object()["terms"] == ["x", "y", "y²"]


@pytest.mark.parametrize(
    ("typed", "own", "shown"),
    [
        ("y ~ x₁ * x₂", "z ~ x + y + x:y", "y ~ x₁ + x₂ + x₁:x₂"),
        ("y ~ X1 + I(x_2^2)", "z ~ x + I(y^2)", "y ~ x₁ + I(x₂^2)"),
        ("y ~ x1", "z ~ x", "y ~ x₁"),
        ("y ~ .", "z ~ x + y", "y ~ x₁ + x₂"),
        ("z ~ x + y", "z ~ x + y", "y ~ x₁ + x₂"),
        ("y ~ x", "y ~ x", "y ~ x"),
    ],
)
def test_a_formula_takes_the_names_that_are_shown_and_the_columns_own(typed, own, shown):
    board = with_formula(presets.started_from(Board(), "plane"), typed)
    assert (formula_of(board), shown_formula(board)) == (own, shown)
    assert formula_of(with_formula(board, shown)) == own


def test_a_files_columns_called_x_and_y_keep_their_names():
    data = survey().rename(columns={"hours": "x", "pay": "y"})
    assert shown_formula(board_of(data, formula="mark ~ x + y")) == "mark ~ x + y"


def test_the_copied_call_drops_the_rows_that_are_left_out():
    board = left_out(board_of(survey(), formula="mark ~ hours", where=("year>1",)), range(20))
    scope = {"data": survey()}
    exec(statsmodels_call(board), scope)
    assert scope["fit"].params["hours"] == pytest.approx(Report.of(board).fit.coefficients[0])
