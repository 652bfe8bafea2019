"""Categories, transforms, counts and conditions in the real window, read back from it."""

import csv
import runpy

import numpy as np
import pytest
import statsmodels.formula.api as smf
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from gui.board.formats.board_format import board_from_dict, board_to_dict, read_board, write_board
from gui.board.formula import formula_of
from gui.board.solution import solve_board
from gui.panels.switches import SWITCHED
from gui.panels.table_model import TableModel
from gui.views.catalogue import side_views
from tests.gui.user import RIGHT
from tests.survey import MODELS, board_of, survey, survey_board


def slopes(user):
    """Of the lines that are drawn, by group."""
    fit = user.overlay("fit")
    lines = [line for line in (fit.line, *fit.line.by_group.values()) if len(line.xData)]
    return [np.polyfit(line.xData, line.yData, 1)[0] for line in lines]


def legend(user):
    return [key.text for key in user.view().legend.keys]


def box(user):
    return user.find("Formula", QLineEdit)


def table(user, name="coefficients"):
    user.session.settle()
    grid = getattr(user.tab("summary"), name)
    return {column.name: column.cells for column in grid.columns}


def test_simpsons_paradox_takes_ten_clicks(user):
    user.press("Points in groups")
    for x, y in ((-8, -1), (-6, -2), (-4, -4)):
        user.click(x, y)
    for x, y in ((3, 5), (5, 3), (7, 2.5)):
        user.click(x, y, RIGHT)
    first, second = slopes(user)
    assert first == pytest.approx(second) and first < -0.5
    assert legend(user)[:3] == ["group:", "A", "B"] and "[group = B]" in user.view().heading.text
    user.press("Fit without the groups")
    user.session.settle()
    pooled = user.overlay("pooled").line
    user.press("A slope for each group")
    assert slopes(user) == pytest.approx([-0.75, -0.625], abs=0.03)
    across = np.polyfit(pooled.xData, pooled.yData, 1)[0]
    user.press("A line for each group")
    assert slopes(user) == [pytest.approx(across)] and across > 0.3
    assert legend(user)[:3] == ["group:", "A", "B"]


def test_groups_come_and_go_under_a_fit_by_hand(user, tmp_path):
    user.load("line")
    user.press("Points in groups")
    user.press("Fit it by hand")
    user.use(user.board.with_settings(start=(1.0, 2.0), solver="gd"))
    user.press("Place group C")
    user.click(0, -5)
    assert user.frame.fit.terms == ("x", "group = C")
    write_board(tmp_path / "b.fitboard", user.board, None)
    assert read_board(tmp_path / "b.fitboard")[0].table["group"].labels == ("A", "B", "C", "D")
    user.press("Place group B")
    user.keys("X")
    user.click(0, -5)
    assert user.frame.fit.terms == ("x", "group = B")


def test_terms_are_picked_with_the_mouse_and_the_formula_follows(user):
    user.use(board_of(survey(), x=("hours",), y="pay"))
    user.choose("tab-terms")
    user.pick("Add a feature", "year")
    user.pick("Use of year", "Category")
    user.pick("Reference of year", "against 3")
    user.pick("Use of hours", "Natural log")
    user.pick("Target", "Square root")
    user.press("hours × year")
    user.pick("Only rows with", "mode")
    user.press("Keep")
    assert box(user).text() == "sqrt(pay) ~ log(hours) + C(year) + log(hours):C(year)"
    rows = survey().query("mode == 'day'")
    expected = smf.ols("np.sqrt(pay) ~ np.log(hours) * C(year, Treatment(3))", rows).fit()
    user.choose("tab-summary")
    shown = table(user)
    assert shown["Term"][:3] == ("log(hours)", "year = 1", "year = 2")
    found = sorted(float(cell.replace("−", "-")) for cell in shown["Coefficient"])
    assert found == pytest.approx(sorted(expected.params), rel=1e-3)
    assert float(table(user, "more")["Residual std. error"][0]) == pytest.approx(
        expected.scale**0.5, rel=1e-3
    )
    assert table(user, "categories")["df"] == ("6", "3")
    user.choose("tab-terms")
    user.press("Remove year")
    assert box(user).text() == "sqrt(pay) ~ log(hours)"


def test_a_typed_formula_moves_the_controls_and_a_mistake_loses_nothing(user):
    user.use(board_of(survey(), x=("hours",), y="mark"))
    user.choose("tab-terms")
    user.formula("mark ~ hours + I(hours^2)")
    assert user.board.settings.degree == 2
    user.pick("Add a feature", "mode")
    assert box(user).text() == "mark ~ hours + I(hours^2) + mode"
    before = user.board
    user.formula("passed ~ hours * fromat")
    assert user.board is before and box(user).selectedText() == "fromat"
    assert "Did you mean format?" in user.tab("terms").formula.problem.text()
    user.formula("passed ~ hours * format")
    assert user.board.classifies and len(user.frame.points.lines) == 3
    assert user.find("A slope for each group").isChecked()
    user.choose("undo")
    assert box(user).text() == formula_of(before)


def test_a_transformed_fit_is_seen_on_either_axes(user):
    user.load("mammals")
    assert slopes(user) == [pytest.approx(0.75169, abs=1e-5)]
    user.click(0, 6)
    assert [
        user.board.table[name].values[-1] for name in ("Body (kg)", "Brain (g)")
    ] == pytest.approx([1, np.exp(6)], rel=0.05)
    user.choose("undo")
    user.press("Original axes")
    line = user.overlay("fit").line
    x, y = (values[line.xData > 0] for values in (line.xData, line.yData))
    np.testing.assert_allclose(y, np.exp(2.134788676765) * x**0.7516859362419, rtol=1e-9)
    assert np.isnan(line.yData[line.xData <= 0]).all() and user.view().x_axis._title == "Body (kg)"


def test_a_category_can_be_the_horizontal_axis(user):
    frame = survey()
    user.use(board_of(frame, formula="mark ~ format"))
    assert [text for _, text in user.view().x_axis.marks] == ["lecture", "online", "seminar"]
    heights = user.overlay("fit").line.yData
    assert heights[~np.isnan(heights)][::2] == pytest.approx(
        frame.groupby("format").mark.mean().tolist()
    )
    marks = user.frame.points.drawn
    row = marks.y.argmax()
    user.drag((marks.x[row], marks.y[row]), (0.1, marks.y[row]))
    assert frame.format[row] != "lecture" and user.board.table["format"].values[row] == 0


def test_rows_of_trials_sit_at_their_share_and_are_sized(user):
    frame = survey()
    user.use(board_of(frame, x=("hours",), y="right"))
    user.choose("tab-terms")
    user.pick("A row is", "successes out of tries")
    dots = user.overlay("points").plain
    assert sorted(dots.yData) == pytest.approx(sorted(frame.right / frame.tries))
    sizes = [size for size, _, _ in dots.by_size]
    assert sizes[0] > 3 * sizes[-1] and user.frame.fit.rows == frame.tries.sum()
    assert box(user).text() == "cbind(right, tries - right) ~ hours"
    assert not user.find("Linear").isEnabled()
    user.pick("A row is", "one point")
    assert not user.board.classifies and user.frame.fit.rows == len(frame)
    user.formula("cbind(right, tries - right) ~ hours + mode")
    assert user.board.classifies and user.frame.fit.rows == frame.tries.sum()


def test_neighbours_at_one_place_vote_with_their_mean(user):
    frame = survey()
    user.use(board_of(frame, formula="right ~ format", trials="tries").showing("neighbours"))
    user.session.settle()
    heights, sums = user.overlay("neighbours").line.yData, frame.groupby("format").sum()
    assert heights[~np.isnan(heights)][::2] == pytest.approx((sums.right / sums.tries).tolist())


def test_every_level_is_named_on_a_crowded_axis(user):
    frame = survey().assign(unit=[f"Department number {at % 8}" for at in range(90)])
    user.use(board_of(frame, formula="mark ~ unit"))
    assert [text[0] == "\n" for _, text in user.view().x_axis.marks] == [False, True] * 4


def test_linear_never_predicts_the_row_numbers(user):
    frame = survey()[["hours", "passed"]]
    frame.insert(0, "rownames", range(90))
    user.use(board_of(frame))
    user.press("Linear")
    assert user.board.roles.target == "passed"


def test_the_keys_in_the_formula_box(user):
    user.use(board_of(survey(), x=("hours",), y="mark"))
    user.choose("tab-terms")
    user.formula("mark ~ hours + mode")
    QTest.keyClicks(box(user), " + foo")
    user.keys("Return", "Esc")
    assert box(user).text() == "mark ~ hours + mode"
    user.keys("Ctrl+Z")
    assert box(user).text() == "mark ~ hours"


def test_a_refused_category_says_why_and_can_be_taken_back(user):
    user.use(board_of(survey(400), x=("mark",), y="hours"))
    user.choose("tab-terms")
    user.pick("Use of mark", "Category")
    assert "at most 200" in user.message
    user.pick("Use of mark", "Number")
    assert user.frame.fit.status == "converged"


def test_a_cleared_board_with_categories_saves_and_opens(user):
    user.use(board_of(survey(), formula="mark ~ format * C(year)"))
    user.choose("clear")
    user.use(board_from_dict(board_to_dict(user.board)))
    user.click(0, 50)
    user.click(0, 60)
    assert formula_of(user.board) == "mark ~ format + C(year) + format:C(year)"
    assert user.frame.fit.rows == 2 and board_from_dict(board_to_dict(user.board)).coding.levels


def test_a_typed_level_joins_its_group(user):
    user.use(board_of(survey(), formula="mark ~ format"))
    user.choose("tab-table")
    cells = user.tab("table").findChild(TableModel)
    cells.setData(cells.index(0, 1), " Online")
    user.settle()
    assert user.frame.fit.terms == ("format = online", "format = seminar")


def test_the_summary_copies_in_every_form(user):
    user.use(board_of(survey().replace({"online": "<b>50%_&"}), formula="mark ~ hours + format"))
    user.choose("tab-summary")
    shown = table(user)
    row = [column[1] for column in shown.values()]
    assert "\t".join(row) in user.copy_summary("As tables for a word processor")
    assert (
        "&lt;b&gt;" not in QApplication.clipboard().text()
        and "<b>" not in QApplication.clipboard().mimeData().html()
    )
    latex = user.copy_summary("As LaTeX")
    assert latex.isascii() and rf"hours & {shown['Coefficient'][0]} & " in latex
    assert r"compared with" not in latex and latex.count(r"\begin{tabular}") == 3
    assert user.copy_summary("The call in R").startswith("summary(lm(mark ~ hours + ")


@pytest.mark.parametrize("pick", range(len(MODELS)))
def test_every_view_tab_and_export_takes_the_terms(user, dialogs, tmp_path, pick):
    board = survey_board(pick).with_settings(solver="adam", max_steps=40)
    user.use(board.with_display(shown=frozenset(each.key for each in SWITCHED) - {"by-hand"}))
    for tab in ("working", "summary", "table", "terms"):
        user.choose(f"tab-{tab}")
        user.keys("End")
        user.session.settle()
    user.hover(*np.mean(user.view().ranges, axis=1))
    fit = user.frame.fit
    for view in side_views(user.board):
        user.view(view.key)
        user.session.settle()
    assert fit.step_count == 40 and user.view("holdout").sweep.result is not None
    reopened = board_from_dict(board_to_dict(user.board))
    np.testing.assert_array_equal(solve_board(reopened).fit.steps.losses, fit.steps.losses)

    dialogs.expect(tmp_path / "fit.py")
    user.choose("export-script")
    found = runpy.run_path(str(tmp_path / "fit.py"))["parameters"]
    np.testing.assert_allclose(found, fit.steps.parameters[-1], rtol=1e-6)

    dialogs.expect(tmp_path / "points.csv")
    user.choose("export-points")
    with (tmp_path / "points.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    name = "score" if board.classifies else f"predicted {board.roles.response.name}"
    sample = user.frame.solution.sample
    written = [float(rows[row][name]) for row in sample.rows]
    np.testing.assert_allclose(written, fit.at(40).score(sample.X), rtol=1e-12)


def test_version_1_kept_two_classes_as_numbers_without_an_intercept():
    frame = survey()
    saved = board_to_dict(board_of(frame, x=("hours", "mode"), y="mark"))
    del saved["roles"]["group"]
    saved["settings"]["intercept"] = False
    X = np.column_stack([frame.hours, frame["mode"] == "evening"])
    found = solve_board(board_from_dict(saved, version=1)).fit.coefficients
    np.testing.assert_allclose(found, np.linalg.lstsq(X, frame.mark)[0])
