import threading
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsRegressor

from engine.data.generators import Recipe
from engine.numerals import number
from engine.progress import checkpoint
from gui.board import edits, presets
from gui.board.board import Board
from gui.board.columns import fitted_to_data, with_axes, with_columns
from gui.board.notation import Notation
from gui.session.worker import Job
from tests.gui.views.comparing import finish, fitted, legend, show


def vertices(line):
    points = np.c_[line.xData, line.yData]
    assert len(points)
    return points[np.isfinite(points).all(axis=1)]


def test_the_knn_curve_follows_k(user):
    show(user, "curve")
    user.press("Nearest neighbours (KNN)")
    user.type("Neighbours k", "3")
    finish(user)
    curve = vertices(user.overlay("neighbours").line)
    expected = KNeighborsRegressor(3).fit(*fitted(user)).predict(curve[:, :1])
    assert curve[:, 1] == pytest.approx(expected)
    assert "KNN, k = 3" in legend(user)
    user.type("Neighbours k", "41")
    finish(user)
    assert "only 40" in legend(user)
    assert len(user.overlay("neighbours").line.xData) == 0


def test_the_knn_boundary_rings_the_inner_class(user):
    show(user, Recipe("rings", 200), "neighbours")
    radii = np.hypot(*vertices(user.overlay("neighbours").line).T)
    assert np.median(radii) == pytest.approx(3, abs=0.3)


def test_the_truth_is_offered_only_for_the_columns_that_it_is_about(user):
    assert user.find("True function") is None
    show(user, "line")
    user.press("True function")
    x, y = vertices(user.overlay("truth").line).T
    assert y == pytest.approx(0.5 * x + 1.5)
    user.use(with_columns(user.board, ("y",), "x"))
    assert user.find("True function") is None


def test_far_points_drag_least_squares_but_not_the_logistic_fit(user):
    def boundaries():
        return user.overlay("least-squares").boundary.xData[0], user.overlay("fit").divide.xData[0]

    show(user, "sigmoid", "least-squares")
    X, y = fitted(user)
    slope, intercept = np.polyfit(X[:, 0], 2 * y - 1, 1)
    before = boundaries()
    assert before[0] == pytest.approx(-intercept / slope)
    line = vertices(user.overlay("least-squares").line)
    assert 2 * line[:, 1] - 1 == pytest.approx(slope * line[:, 0] + intercept)
    user.use(edits.added(user.board, [60] * 4, [1] * 4, 1))
    moved = np.abs(np.subtract(boundaries(), before))
    assert moved[0] > 1
    assert moved[1] < 0.01


@pytest.mark.parametrize("swapped", [False, True])
def test_lda_draws_its_means_boundary_and_weights(user, swapped):
    board = presets.from_recipe(Recipe("blobs", 80, tilt=-30, stretch=3))
    show(user, with_axes(board, "y", "x") if swapped else board, "lda")
    reference = LinearDiscriminantAnalysis(solver="lsqr").fit(*fitted(user))
    overlay, order = user.overlay("lda"), slice(None, None, -1 if swapped else 1)
    assert np.transpose(overlay.means.getData())[:, order] == pytest.approx(reference.means_)
    on_boundary = vertices(overlay.line)[:, order]
    assert reference.decision_function(on_boundary) == pytest.approx(0, abs=1e-9)
    for shape, mean in zip(overlay.shapes, reference.means_, strict=True):
        away = vertices(shape)[:, order] - mean
        squares = np.vecdot(away @ np.linalg.inv(reference.covariance_), away)
        assert set(squares.round(6)) == {1, 4}
    tail, tip = vertices(overlay.weights)[:2, order]
    w, gap = reference.coef_[0], np.diff(reference.means_, axis=0)[0]
    assert (tip - tail) / np.hypot(*(tip - tail)) == pytest.approx(w / np.hypot(*w))
    angle = np.degrees(np.arccos(w @ gap / np.hypot(*w) / np.hypot(*gap)))
    user.use(user.board.with_display(notation=Notation.BETA))
    assert f"{number(angle)}° from μ₊ − μ₋" in legend(user)


def test_on_one_feature_the_gaussians_cross_on_the_boundary_of_lda(user):
    show(user, Recipe("sigmoid", 45), "lda")
    overlay = user.overlay("lda")
    low, high = (np.interp(overlay.divide.xData[0], s.xData, s.yData) for s in overlay.shapes)
    assert low == pytest.approx(high, rel=0.005)


def test_the_likelihood_of_a_line_and_of_the_mean(user):
    show(user, Recipe("line", 6), "likelihood")
    X, y = fitted(user)
    residual = y - np.polyval(np.polyfit(X[:, 0], y, 1), X[:, 0])
    densities = stats.norm(0, residual.std()).pdf(residual)
    assert f"(sum) {number(-np.log(densities).sum())}" in legend(user)
    lengths = np.diff(user.overlay("likelihood").densities.xData)[::2]
    assert lengths / lengths.sum() == pytest.approx(densities / densities.sum())
    user.press("Compare a flat line")
    assert user.overlay("likelihood").flat.yData == pytest.approx(y.mean())
    assert f"(sum) {number(-stats.norm(y.mean(), y.std()).logpdf(y).sum())}" in legend(user)
    assert number(y.mean()) in user.overlay("likelihood").label.text
    assert legend(user).split("| fit: ")[1].endswith(number(-np.log(densities).sum()))


def test_the_likelihood_of_labels_follows_the_playhead(user):
    show(user, Recipe("sigmoid", 20), "likelihood")
    X, y = fitted(user)
    p = user.frame.predictor.predict(X)
    shown = [float(text.strip(">%")) / 100 for text, _, _ in user.overlay("likelihood").tags.tags]
    assert shown == pytest.approx(np.sort(np.where(y, p, 1 - p)), abs=1e-3)
    user.session.playback.go_to(0)
    user.settle()
    assert f"9.537×10⁻⁷, minus its log (sum) {number(20 * np.log(2))}" in legend(user)


def test_the_probe_reads_a_fit_set_by_hand_on_an_empty_canvas(user):
    board = presets.with_task(Board(), "logistic", plane=False)
    show(user, board.with_settings(start=(0.0, 100.0)), "probe", "by-hand")
    user.hover(3, 0.5)
    assert user.overlay("probe").label.text.splitlines()[1:] == [
        "score 100",
        "→ odds 2.688×10⁴³",
        "→ P(1) 1 − 3.72×10⁻⁴⁴",
        "→ class 1",
    ]


def test_the_keyboard_moves_the_probe_along_a_line(user):
    show(user, "line", "probe")
    user.view().setFocus()
    user.keys("Shift+Right", "Shift+Right")
    prediction = user.frame.predictor.predict([[user.session.interaction.pointer[0]]])[0]
    assert user.overlay("probe").label.text.endswith(f"prediction {number(prediction)}")


def test_the_probe_keeps_clear_of_a_points_read_out(user):
    corners = [(x, y) for x in (-9.6, 0, 9.6) for y in (-5.8, 0, 5.8)]
    show(
        user, edits.added(presets.from_recipe(Recipe("blobs")), *np.transpose(corners), 1), "probe"
    )
    for corner in corners:
        user.hover(*corner)
        labels = user.overlay("probe").label, user.overlay("cursor").mark.label
        user.view().grab()
        own, other = (label.scene_rect() for label in labels)
        assert all(label.isVisible() for label in labels)
        assert not own.intersects(other)
        assert user.view().box.geometry().contains(own)


def with_points(model, plane, x, y, classes):
    board = presets.with_task(Board(), model, plane)
    cells = {"x": np.array(x, float), "y": np.array(y, float), "class": np.array(classes, float)}
    return fitted_to_data(replace(board, table=board.table.with_new_rows(len(x), cells)))


def awkward_boards():
    x, y = np.random.default_rng(0).normal(size=(2, 20))
    classes = np.arange(20) % 2
    for model, plane in [("linear", False), ("logistic", False), ("logistic", True)]:
        for columns in [
            ([], [], []),
            ([1], [1], [1]),
            (x, y, np.ones(20)),
            (np.ones(20), np.ones(20), classes),
            ([-1, -1, 1, 1] * 2, [-1, 1, -1, 1] * 2, [0, 1, 1, 0] * 2),
            (x * 1e120, y * 1e-120, classes),
        ]:
            yield with_points(model, plane, *columns)
    yield presets.from_recipe(Recipe("separable")).with_settings(degree=10, intercept=False)
    yield presets.from_recipe(Recipe("line")).with_settings(solver="gd", rate=1e6)
    yield presets.from_recipe(Recipe("plane")).with_settings(ridge=1.0)
    yield presets.started_from(Board(), "penguins")
    for threshold in (0.0, 1.0):
        yield presets.from_recipe(Recipe("sigmoid")).with_display(threshold=threshold)


@pytest.mark.parametrize("split", [(), ("holdout",)])
def test_every_comparison_survives_awkward_data(user, split):
    keys = ("probe", "threshold", "neighbours", "truth", "least-squares", "lda", "likelihood")
    for board in awkward_boards():
        show(user, board, *keys, *split)
        user.hover(*np.mean(user.view().ranges, axis=1))
        views = [
            view for view in user.window.workspace.view_grid.views.values() if view.isVisible()
        ]
        words = " ".join(view.description(user.frame) for view in views)
        assert "KNN" in words
        assert not any(bad in words for bad in ("nan", "undefined", "working…", "updating…"))


@pytest.mark.parametrize(("shape", "degree"), [("blobs", 1), ("rings", 2), ("sigmoid", 1)])
def test_a_score_label_lies_outside_its_own_line_and_covers_no_point(user, shape, degree):
    show(user, presets.from_recipe(Recipe(shape)).with_settings(degree=degree), "margin-lines")
    view, frame, overlay = user.view(), user.frame, user.overlay("margin-lines")
    marks = frame.points.drawn
    assert any(label.isVisible() for label in overlay.labels)
    for sign, label in zip((-1, 1), overlay.labels, strict=True):
        if label.isVisible():
            rect = view.box.mapSceneToView(label.scene_rect()).boundingRect()
            xs, ys = np.array([[rect.left(), rect.right()], [rect.top(), rect.bottom()]])
            assert (sign * frame.points.section.scores(frame.predictor, xs, ys) > 1).all()
            assert not any(map(rect.contains, marks.x, marks.y))
    assert "score −1: p = 0.2689 | score +1: p = 0.7311" in legend(user)


def test_points_that_coincide_are_counted(user):
    user.load("challenger")
    counts = user.overlay("points").counts
    found = {(x, y, text) for text, x, y in counts.tags}
    assert found == {(67, 0, "×3"), (70, 0, "×2"), (70, 1, "×2"), (76, 0, "×2")}
    user.load("line")
    assert not counts.placed()


def test_counts_of_piles_that_lie_close_never_run_together(user):
    user.use(edits.added(user.board, np.repeat([0, 0.2, 0.4, 5], 2), 1.0, 0))
    places = [rect.adjusted(-2, 0, 2, 0) for _, rect in user.overlay("points").counts.placed()]
    assert len(places) == 3
    assert not any(a.intersects(b) for a, b in combinations(places, 2))


@pytest.mark.parametrize("key", ["neighbours", "holdout"])
def test_work_stops_when_what_needs_it_is_turned_off(user, monkeypatch, key):
    def endless(*arguments):
        while True:
            checkpoint()

    monkeypatch.setattr("gui.views.overlays.neighbours.knn_predict", endless)
    monkeypatch.setattr("gui.board.judges.split_errors", endless)
    user.load("line")
    user.choose(f"show-{key}")
    user.wait_until(lambda: any(isinstance(thread, Job) for thread in threading.enumerate()))
    user.choose(f"show-{key}")
    user.wait_until(lambda: not any(isinstance(thread, Job) for thread in threading.enumerate()))
