"""Leaving points out of the fit, and putting them back."""

import csv
import io
import runpy

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from statsmodels.stats.outliers_influence import variance_inflation_factor

from engine import InputError
from engine.data.generators import Recipe
from gui.board import edits, presets
from gui.board.formats.board_format import board_from_dict, board_to_dict
from gui.board.leaving_out import left_out, left_out_rows
from gui.board.solution import split_sample
from gui.files.export.text import write_points, write_script


def with_outlier(points=20):
    return edits.added(presets.from_recipe(Recipe("line", points)), 9, -5, 0)


def fit_of(board, rows):
    x, y = (board.table[name].values[rows] for name in "xy")
    return sm.OLS(y, sm.add_constant(x, prepend=False)).fit()


def parameters(user):
    return user.frame.fit.optimum.parameters


def test_a_selected_point_is_left_out_put_back_and_undone(user):
    user.use(with_outlier().with_display(tab="summary"))
    whole, rest = (fit_of(user.board, slice(end)).params for end in (21, 20))
    user.click(9, -5)
    user.keys("O")
    user.session.settle()
    assert_allclose(parameters(user), rest)
    assert len(user.overlay("points").left_out.xData) == 1
    assert "left out" in [key.text for key in user.view().legend.keys]
    notes = user.tab("summary").notes.text()
    assert "on 20 rows." in notes
    assert "Left out by choice: row 21 of the Table." in notes
    user.keys("Ctrl+Shift+A", "Shift+O")
    assert_allclose(parameters(user), whole)
    user.keys("Ctrl+Z")
    assert_allclose(parameters(user), rest)
    user.keys("Ctrl+Z")
    assert_allclose(parameters(user), whole)


def test_the_buttons_follow_the_selection(user):
    user.use(with_outlier().showing("leverage").showing("without-point"))
    assert not user.find("Leave out").isEnabled()
    assert not user.find("Put back").isEnabled()
    user.session.interact(selection=(3, 20))
    user.settle()
    user.press("Leave out")
    assert user.board.left_out == {3, 20}
    assert not user.find("Leave out").isEnabled()
    assert user.overlay("without-point").label.text == "with 2 rows put back (Shift+O)"
    user.session.interact(selection=(3,))
    user.settle()
    user.press("Put back")
    assert user.board.left_out == {20}


def test_deleting_and_adding_rows_leaves_out_no_other():
    board = edits.deleted(left_out(with_outlier(), [5, 20]), [0, 20])
    board = edits.added(board, 1, 1, 0)
    assert left_out_rows(board).tolist() == [4]
    assert not edits.cleared(board).left_out


def test_more_generated_points_keep_the_same_point_out_and_a_new_sample_none():
    board = presets.with_recipe(left_out(with_outlier(), [20]), Recipe("line", 50))
    assert board.table["y"].values[left_out_rows(board)].tolist() == [-5]
    assert not presets.regenerated(board, Recipe("line", 50, seed=9)).left_out


def test_leaving_out_moves_no_point_across_the_split():
    board = with_outlier().showing("holdout")
    before = split_sample(board)
    after = split_sample(left_out(board, [part.rows[0] for part in before]))
    assert [part.rows.tolist() for part in after] == [part.rows[1:].tolist() for part in before]


def test_a_left_out_point_is_drawn_in_a_crowd(user):
    user.use(left_out(with_outlier(20_000), [777]))
    assert user.frame.fit.rows == 20_000
    assert len(user.overlay("points").left_out.xData) == 1


def test_a_saved_board_keeps_them():
    board = edits.deleted(left_out(with_outlier(), [7]), [2])
    assert left_out_rows(board_from_dict(board_to_dict(board))).tolist() == [6]


@pytest.mark.parametrize("ids", [[-1], [21], [2**62], [2**70], [1.5], ["a"], 3])
def test_a_file_with_ids_of_no_row_is_refused(ids):
    with pytest.raises(InputError, match="left_out"):
        board_from_dict({**board_to_dict(with_outlier()), "left_out": ids})


def test_the_points_file_has_influence_for_the_fitted_rows(user, tmp_path):
    user.use(left_out(with_outlier(), [0]))
    write_points(tmp_path / "points.csv", user.frame, lambda _: None)
    out, *rows = csv.DictReader(io.StringIO((tmp_path / "points.csv").read_text("utf-8-sig")))
    influence = fit_of(user.board, slice(1, None)).get_influence()
    assert (out["left out"], out["leverage"], rows[0]["left out"]) == ("yes", "", "no")
    assert_allclose([float(row["leverage"]) for row in rows], influence.hat_matrix_diag)
    assert_allclose([float(row["Cook's distance"]) for row in rows], influence.cooks_distance[0])


@pytest.mark.filterwarnings("ignore:.*kurtosistest")  # older SciPy warns under 20 rows
def test_the_script_and_the_copied_call_fit_the_same_rows(user, tmp_path):
    import pandas as pd

    user.use(left_out(with_outlier(), [2, 20]).with_display(tab="summary"))
    write_script(tmp_path / "fit.py", user.frame.fit, user.frame.solution, lambda _: None)
    assert_allclose(runpy.run_path(str(tmp_path / "fit.py"))["parameters"], parameters(user))
    names = {"data": pd.DataFrame({name: user.board.table[name].values for name in "xy"})}
    exec(user.copy_summary("The call in statsmodels"), names)
    assert_allclose(names["fit"].params[["x", "Intercept"]], parameters(user))
    assert "data[-c(3, 21), ]" in user.copy_summary("The call in R")


def test_the_summary_shows_variance_inflation(user):
    user.use(presets.from_recipe(Recipe("collinear")).with_display(tab="summary"))
    user.session.settle()
    column = user.tab("summary").coefficients.columns[-1]
    expected = variance_inflation_factor(sm.add_constant(user.frame.solution.sample.X), 1)
    assert (column.name, column.cells[2]) == ("VIF", "")
    assert_allclose(np.array(column.cells[:2], float), expected, rtol=1e-3)
