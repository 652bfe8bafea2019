from dataclasses import replace

import numpy as np
import pytest

from engine.data.table import Column
from engine.geometry.projection import HEIGHT
from gui.board import edits
from gui.board.display import Display

KEY = "surface"


def show(user, data, **settings):
    user.load(data)
    user.use(user.board.with_settings(**settings).showing(KEY))
    return user.view(KEY)


def spot(view, x, y, z):
    shares = (view.space.shares(axis, np.asarray(at)) for axis, at in enumerate((x, y, z)))
    return view.place(*shares)


def test_it_is_offered_only_for_two_features(user):
    user.load("line")
    assert user.find("The fit in 3D") is None
    user.load("plane")
    assert user.view(KEY).isVisible()


def test_each_residual_is_drawn_to_scale(user):
    view = show(user, "plane")
    lengths = np.concatenate([np.diff(line.yData)[::2] for line in view.residuals])
    unit = np.diff(spot(view, 0, 0, [0, 1])[1])
    assert np.sort(-lengths / unit) == pytest.approx(np.sort(user.frame.assessment.residual))
    assert {"x₁", "x₂", "y"} <= {text for _, text, _ in view.axes.words}


def test_dragging_and_the_keys_turn_it_without_an_undo_entry(user):
    view = show(user, "plane")
    label = user.session.history.undo_label
    user.drag((0.5, 0.5), (0.7, 0.4), view=KEY)
    azimuth, elevation = user.board.display.camera
    assert azimuth < Display.camera[0]
    assert elevation > Display.camera[1]
    view.setFocus()
    user.keys("Shift+Left")
    assert user.board.display.camera[0] == pytest.approx(azimuth + 5)
    assert user.session.history.undo_label == label


def test_hover_is_shared_with_the_data_plot(user):
    view = show(user, "plane")
    x, y, z = (user.board.table[name].values for name in "xyz")
    user.hover(x[5], y[5])
    assert np.ravel(view.mark.ring.getData()) == pytest.approx(np.ravel(spot(view, x, y, z))[5::40])
    user.hover(*np.ravel(spot(view, x[9], y[9], z[9])), view=KEY)
    assert user.session.interaction.hover == 9


def test_looking_along_the_boundary_lines_the_points_up_by_score(user):
    view = show(user, "penguins")
    user.session.playback.smooth = False
    user.press("Look along the boundary")
    marks = user.frame.points.fitted
    across, _ = spot(view, marks.x, marks.y, marks.target)
    assert np.corrcoef(across, user.frame.assessment.score)[0, 1] == pytest.approx(1)
    assert view.camera.extent[1] == pytest.approx(HEIGHT)
    assert "one sigmoid" in view.subheading.text
    words = [(text, rect) for rect, text, _ in view.axes.words]
    assert "distance from the boundary" in dict(words)
    assert not set(user.board.roles.features) & set(dict(words))
    assert not any(rect.intersects(view.subheading.rect) for _, rect in words)
    distances = user.frame.assessment.score / np.hypot(*user.frame.predictor.coefficients)
    line = np.polyfit(distances, [view.to_screen(at, 0).x() for at in across], 1)
    ticks = words[: list(dict(words)).index("distance from the boundary")]
    assert len(ticks) > 1
    for text, rect in ticks:
        expected = np.polyval(line, float(text.replace("−", "-")))
        assert rect.center().x() == pytest.approx(expected, abs=1)
    user.press("Turn back")
    assert user.board.display.camera == Display.camera


def test_the_turn_is_smooth(user):
    show(user, "blobs")
    elevations = []
    user.session.board_changed.connect(lambda: elevations.append(user.board.display.camera[1]))
    user.press("Look along the boundary")
    user.wait_until(lambda: user.board.display.camera[1] == 0)
    assert len(elevations) > 2
    assert elevations == sorted(elevations, reverse=True)


def test_a_curved_boundary_is_drawn_but_cannot_be_looked_along(user):
    view = show(user, "rings", degree=2)
    assert user.find("Look along the boundary") is None
    assert len(view.boundary.xData) > 20


@pytest.mark.parametrize("data", ["plane", "blobs"])
def test_awkward_boards_are_survived(user, data):
    view = show(user, data)
    board = user.board
    huge = board.table.with_column(Column("x", board.table["x"].values * 1e100))
    for awkward in (
        edits.cleared(board),
        edits.deleted(board, np.arange(1, 40)),
        board.with_settings(degree=10),
        board.with_settings(solver="gd", rate=1e6),
        replace(board, table=huge).with_ranges({"x": (-1e101, 1e101)}),
    ):
        for camera in ((-55, 25), (0, 0), (90, 89), (45, -30)):
            user.use(awkward.with_display(camera=camera))
            assert not view.grab().isNull()
            assert not any("nan" in text for _, text, _ in view.axes.words)
