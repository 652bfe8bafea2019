"""The Check views, read back from the real window."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from scipy import stats

import engine
from engine.data.formula import Specification
from engine.data.generators import Recipe
from engine.data.table import Column, Dataset, Table
from engine.numerals import number
from gui.board import edits, presets
from gui.board.board import Board
from gui.board.checked_rows import Use
from gui.board.leaving_out import left_out
from gui.views.check import VIEWS

KEYS = [view.key for view in VIEWS]


def show(user, board, *keys):
    user.use(board.with_display(shown=frozenset(keys)))
    user.session.settle()
    return user.view(keys[0]) if keys[0] in KEYS else None


def with_outlier():
    return edits.added(presets.from_recipe(Recipe("line")), 9, -5, 0)


def clicked(x, y, model="linear"):
    board = presets.with_task(Board(), model, plane=False)
    return edits.added(board, np.array(x, float), np.array(y, float), 0)


def weighted(**role):
    columns = {
        "dose": np.arange(8.0),
        "dead": np.array([0.0, 2, 4, 2, 8, 7, 8, 8]),
        "n": np.array([9.0, 12, 10, 7, 11, 10, 8, 9]),
    }
    table = Table(tuple(Column(*each) for each in columns.items()))
    specification = Specification(("dose",), "dead", **role)
    return presets.from_dataset(Dataset(table, ("dose",), "dead"), None, specification)


def reference(user):
    sample = user.frame.solution.sample
    design = sm.add_constant(sample.X)
    if user.board.classifies:
        return sm.GLM(sample.y, design, sm.families.Binomial()).fit(tol=1e-12)
    return sm.OLS(sample.y, design).fit()


def place(view, row):
    (entry,) = np.flatnonzero(view.scatter.rows == row)
    return view.scatter.x[entry], view.scatter.y[entry]


BOARDS = {
    "line": with_outlier,
    "sigmoid": lambda: presets.from_recipe(Recipe("sigmoid", 80)),
    "plane": lambda: presets.from_recipe(Recipe("plane")),
    "groups": lambda: presets.started_from(Board(), "penguin-bills"),
    "logs": lambda: presets.started_from(Board(), "mammals"),
}


@pytest.mark.parametrize("name", BOARDS)
@pytest.mark.parametrize("split", [(), ("holdout",)])
def test_the_views_show_statsmodels_numbers(user, name, split):
    show(user, BOARDS[name](), *KEYS, *split)
    fit, rows = reference(user), user.frame.solution.sample.rows
    influence, residual = fit.get_influence(), fit.model.endog - fit.fittedvalues
    scatter = user.view("fitted").scatter
    fitted = scatter.use == Use.FITTED
    assert_allclose([scatter.x[fitted], scatter.y[fitted]], [fit.fittedvalues, residual], atol=1e-7)
    assert (scatter.use == Use.HELD_OUT).any() == bool(split)

    view, distances = user.view("leverage"), influence.cooks_distance[0]
    assert_allclose(view.scatter.x, influence.hat_matrix_diag, rtol=1e-5)
    assert_allclose(view.scatter.y, influence.resid_studentized, rtol=1e-5)
    worst = f"{number(distances.max())}, row {rows[distances.argmax()] + 1}"
    assert view.heading.text == f"Largest Cook's D: {worst}"

    explained = 1 - fit.llf / fit.llnull if user.board.classifies else fit.rsquared
    assert f"= {number(explained)}" in user.view("r-squared").heading.text
    if not user.board.classifies:
        scatter = user.view("qq").scatter
        assert_allclose(scatter.y, np.sort(influence.resid_studentized))
        assert_allclose(scatter.x, stats.norm.ppf((np.arange(len(rows)) + 0.5) / len(rows)))


def test_a_row_of_trials_is_one_point(user):
    view = show(user, weighted(trials="n"), "leverage", *KEYS)
    dose, dead, n = (column.values for column in user.board.table.columns)
    outcomes = np.column_stack([dead, n - dead])
    fit = sm.GLM(outcomes, sm.add_constant(dose), sm.families.Binomial()).fit(tol=1e-12)
    assert_allclose(view.scatter.y, fit.get_influence().resid_studentized, rtol=1e-5)
    assert_allclose(user.view("fitted").scatter.y, dead / n - fit.fittedvalues, atol=1e-7)
    assert sorted(user.view("qq").scatter.rows) == list(range(8))
    assert user.view("calibration").result.parts[Use.FITTED].points.sum() == n.sum()
    sample = user.frame.solution.sample
    summary = engine.summarise(user.frame.fit, sample.X, sample.y)
    assert number(summary.pseudo_r_squared) in user.view("r-squared").heading.text


def test_with_counts_the_views_are_those_of_the_table_written_out(user):
    view = show(user, weighted(counts="n"), "qq", *KEYS)
    sample = user.frame.solution.sample.written_out()
    fit = sm.OLS(sample.y, sm.add_constant(sample.X)).fit()
    assert_allclose(view.scatter.y, np.sort(fit.get_influence().resid_studentized))
    assert user.view("r-squared").heading.text.endswith(number(fit.rsquared))
    assert user.view("fitted").heading.text == f"RMSE {number(np.sqrt(fit.ssr / fit.nobs))}"


def test_residuals_go_against_a_feature_or_a_category(user):
    view = show(user, BOARDS["groups"](), "fitted")
    board, rows = user.board, view.scatter.rows
    user.pick("Against", board.roles.across)
    assert_allclose(view.scatter.x, board.table[board.roles.across].values[rows])
    user.pick("Against", board.roles.group)
    assert view.x_axis.marks[0][1] == "Adélie"
    assert_allclose(view.result.smooth[1][::3], 0, atol=1e-9)  # each level has its own intercept
    user.load("line")
    assert view.result.title == "fitted y"


def test_the_smooth_shows_a_missed_curve_until_it_is_fitted(user):
    x = np.linspace(-8, 8, 30)
    view = show(user, clicked(x, x**2 / 8 - 4 + np.cos(40 * x) / 10), "fitted")
    user.pick("Against", "x")
    assert np.ptp(view.result.smooth[1]) > 4
    user.use(user.board.with_degree(2))
    assert np.ptp(view.result.smooth[1]) < 0.2


@pytest.mark.parametrize("key", ["fitted", "qq", "leverage", "r-squared"])
def test_hover_click_and_box_reach_the_other_views(user, key):
    view = show(user, edits.added(presets.from_recipe(Recipe("line", 20)), 9, -5, 0), key, *KEYS)
    x, y = place(view, 20)
    user.hover(x, y, key)
    assert user.session.interaction.hover == 20
    assert all(len(user.view(each).mark.ring.xData) for each in ("fitted", "qq", "leverage"))
    user.click(x, y, view=key)
    assert user.session.interaction.selection == (20,)
    assert len(user.view("qq").selected.xData) == 1
    user.click(x, y, view=key, modifier=Qt.KeyboardModifier.ShiftModifier)
    assert user.session.interaction.selection == ()
    (left, right), (_, top) = view.ranges
    across, up = view.pixel
    user.drag((left + across, top - 2 * up), (right + across, y + 3 * up), view=key)
    assert user.session.interaction.selection == tuple(range(20))
    assert user.session.history.undo_label == "Set up"


def test_the_views_follow_a_drag(user):
    view = show(user, with_outlier(), "leverage")
    user.drag((9, -5), (9, 0), (9, 5))
    assert_allclose(view.scatter.y, reference(user).get_influence().resid_studentized)
    assert view.result.distances.max() < 0.5


def test_a_click_on_a_calibration_bin_selects_its_points(user):
    view = show(user, BOARDS["sigmoid"](), "calibration")
    bins, fit = view.result.parts[Use.FITTED], reference(user)
    rows = np.argsort(fit.fittedvalues)[30:40]
    assert bins.observed[3] == pytest.approx(fit.model.endog[rows].mean())
    user.hover(bins.predicted[3], bins.observed[3], "calibration")
    assert view.bin_mark.label.text.startswith("10 points")
    user.click(bins.predicted[3], bins.observed[3], view="calibration")
    assert user.session.interaction.selection == tuple(sorted(rows))


def test_the_squares_shrink_from_the_mean_to_the_fit(user):
    view = show(user, presets.from_recipe(Recipe("line", 30)), "r-squared")
    fit, (start, end), height = reference(user), view.track.ends, view.track.height / 2

    def area():
        return np.sum(view.boxes.opts["width"] * view.boxes.opts["height"])

    at_fit = area()
    user.drag((end, height), (start - 20, height), view="r-squared")
    assert view.result.totals == pytest.approx((fit.centered_tss, fit.centered_tss))
    assert view.heading.text == "0% of the area is gone"
    assert 1 - at_fit / area() == pytest.approx(fit.rsquared)
    view.animation.setDuration(50)
    user.click(10, height, view="r-squared")
    user.wait_until(lambda: user.board.display.check.towards_fit == 1)
    assert view.result.totals == pytest.approx((fit.centered_tss, fit.ssr))
    assert user.session.history.undo_label == "Set up"


def test_r_squared_without_an_intercept_starts_from_zero(user):
    view = show(user, with_outlier().with_settings(intercept=False), "r-squared")
    sample = user.frame.solution.sample
    assert (
        view.heading.text == f"R² (uncentred) = {number(sm.OLS(sample.y, sample.X).fit().rsquared)}"
    )


def test_a_crowd_keeps_its_outlier_and_can_be_selected_whole(user):
    board = edits.added(presets.from_recipe(Recipe("line", 9_999)), 9, -5, 0)
    view = show(user, board, "fitted")
    assert len(view.scatter.drawn) < 600
    assert 9_999 in view.scatter.rows[view.scatter.drawn]
    (left, right), (bottom, top) = view.ranges
    user.drag((left + 2 * view.pixel[0], top - 2 * view.pixel[1]), (right, bottom), view="fitted")
    assert len(user.session.interaction.selection) == 10_000


DEGENERATE = {
    "empty": (Board, "no fit"),
    "one point": (lambda: clicked([1], [2]), "no fit"),
    "two points": (lambda: clicked([1, 3], [2, 5]), "through every point"),
    "perfect": (lambda: clicked([1, 2, 4], [0.1, 0.2, 0.4]), "through every point"),
    "flat": (lambda: clicked([1, 2, 4], [0.1, 0.1, 0.1]), "through every point"),
    "ridge": (lambda: with_outlier().with_settings(ridge=0.1), "no penalty"),
    "separable": (lambda: clicked([1, 2, 3, 4], [0, 0, 1, 1], "logistic"), "separable"),
    "leverage 1": (lambda: presets.started_from(Board(), "anscombe-4"), "not drawn: row 8"),
    "redundant": (lambda: clicked([2, 2, 2], [1, 2, 4]), "Redundant terms"),
    "all left out": (lambda: left_out(with_outlier(), range(41)), "no fit"),
    "diverged": (lambda: with_outlier().with_settings(solver="gd", rate=1e6), "At the optimum"),
}


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_input_gets_a_sentence(user, name):
    make, words = DEGENERATE[name]
    view = show(user, make(), "leverage", *KEYS, "without-point")
    user.session.playback.aim(None)
    user.session.interact(hover=0 if len(user.board.table) else None)
    user.session.settle()
    assert words in view.description(user.frame)
    for each in (user.view(kind.key) for kind in VIEWS if kind.applies(user.board)):
        text = each.description(user.frame)
        assert text and "nan" not in text and "∞" not in text
        assert np.isfinite([each.scatter.x, each.scatter.y]).all()


@pytest.mark.parametrize("name", ["line", "sigmoid", "groups"])
def test_hovering_shows_the_fit_without_the_point(user, name):
    view = show(user, BOARDS[name]().with_settings(solver="gd"), "leverage", "without-point")
    overlay, row = user.overlay("without-point"), view.scatter.rows[view.result.distances.argmax()]
    user.hover(*place(view, row), "leverage")
    sample = user.frame.solution.sample
    rest = sample.only(sample.rows != row)
    family = sm.families.Binomial() if user.board.classifies else sm.families.Gaussian()
    expected = sm.GLM(rest.y, sm.add_constant(rest.X, prepend=False), family).fit().params
    assert_allclose(overlay.work.result.predictor.parameters, expected, rtol=1e-6)
    assert overlay.label.text == f"without row {row + 1}"
    lines = overlay.line.by_group.values() or [overlay.line]
    assert all(len(line.xData) for line in lines)
    user.session.interact(hover=None)
    user.settle()
    assert not any(len(line.xData) for line in lines)


def test_a_point_that_the_fit_cannot_do_without_gets_a_sentence(user):
    show(user, presets.started_from(Board(), "anscombe-4"), "without-point")
    row = int(user.frame.solution.sample.X.argmax())
    user.session.interact(hover=row)
    user.settle()
    text = user.overlay("without-point").label.text
    assert text == f"without row {row + 1}, the points do not determine the fit"


def test_a_crowded_view_catches_up_before_a_drag_ends(user):
    view = show(user, presets.from_recipe(Recipe("line", 600)), "fitted")
    user.session.begin_gesture()
    user.use(edits.moved(user.board, np.array([0]), 0, 50))
    user.wait_until(lambda: view.scatter.y[0] > 40, seconds=10)
    assert_allclose(view.scatter.y, reference(user).resid, atol=1e-9)


def test_a_long_read_out_stays_inside_a_narrow_plot(user):
    user.load("penguin-bills")
    user.choose("topic-check")
    user.session.settle()
    user.session.interact(hover=168)
    user.settle()
    label = user.overlay("cursor").mark.label
    assert "Chinstrap" in label.text and user.view().box.geometry().contains(label.scene_rect())
    squares = user.view("r-squared")
    assert squares.thinned_out.xData == pytest.approx(squares.mark.ring.xData)
