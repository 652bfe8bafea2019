import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox, QSlider

from engine.data.generators import Recipe
from engine.numerals import number
from gui.board import presets
from gui.board.notation import Notation
from gui.views.overlays.handles import Grip


def handle(user, grip):
    found = next(h for h in user.overlay("by-hand").handles if h.grip is grip)
    return found.x, found.y


def legend(user):
    return " ".join(key.text for key in user.view().legend.keys)


def test_a_line_is_dragged_on_an_empty_canvas_and_undone_in_one_go(user):
    user.press("Fit it by hand")
    x, y = handle(user, Grip.BEND)
    user.drag((x, y), (x, 1), (x, 3))
    assert len(user.board.table) == 0
    assert user.frame.predictor.score([[x], [-x]]) == pytest.approx([3, 0], abs=0.06)
    user.keys("Ctrl+Z")
    assert user.board.settings.start is None


def test_typed_parameters_are_scored_beside_the_best(user):
    user.load("line")
    user.press("Fit it by hand")
    user.type("θ₁", "0.5")
    user.type("θ₂", "-1")
    x, y = (user.board.table[name].values for name in "xy")
    best = np.mean((y - np.polyval(np.polyfit(x, y, 1), x)) ** 2)
    assert f"your loss {np.mean((y - 0.5 * x + 1) ** 2):.4g}, best {best:.4g}" in legend(user)


def test_the_solver_starts_from_the_users_fit(user):
    user.load("line")
    user.press("Fit it by hand")
    user.type("θ₁", "-2")
    user.press("Solve from here")
    assert user.board.settings.solver == "gd"
    assert user.session.playback.playing
    assert user.frame.fit.at(0).parameters.tolist() == [-2, 0]


def test_a_boundary_is_made_from_zero_and_steepened_in_place(user):
    user.load("blobs")
    user.press("Fit it by hand")
    user.drag(handle(user, Grip.MOVE), (3, 1))
    user.drag(handle(user, Grip.TURN), (0, 4))
    before = np.array(user.board.settings.start)
    assert user.frame.predictor.score([[0, 4]]) == pytest.approx([0], abs=0.05)
    user.type("Steepness ‖w‖", "9")
    assert user.board.settings.start == pytest.approx(before * 9 / np.hypot(*before[:2]))
    user.find("Steepness ‖w‖", QSlider).setFocus()
    user.keys("Left", "Left", "Left")
    assert np.hypot(*user.board.settings.start[:2]) < 8
    assert len(user.board.table) == 40


def test_many_parameters_come_in_pages_in_the_boards_notation(user):
    user.load("rings")
    board = user.board.with_settings(degree=3).showing("by-hand")
    user.use(board.with_display(notation=Notation.BETA))
    user.find("Parameters", QComboBox).setFocus()
    user.keys("Down", "Down")
    user.type("β₁₀", "4")
    assert user.board.settings.start == (0,) * 9 + (4,)
    user.use(user.board.with_settings(degree=1))
    user.type("β₁", "2")
    assert user.board.settings.start == (2, 0, 0)


@pytest.mark.parametrize("shape", ["line", "sigmoid"])
def test_a_large_table_gets_the_loss_over_every_row(user, shape):
    board = presets.from_recipe(Recipe(shape, 30_000))
    user.use(board.showing("by-hand").with_settings(start=(0.3, -1.0)))
    sample = user.frame.solution.sample
    expected = user.frame.predictor.assess(sample.X, sample.y).loss.mean()
    assert f"your loss {number(expected)}," in legend(user)


def test_a_handle_over_a_point_takes_the_hover(user):
    user.click(0, 0)
    user.press("Fit it by hand")
    user.hover(0, 0)
    assert user.session.interaction.hover is None
    assert user.overlay("by-hand").tip.text == "move"


def test_the_steepness_of_zero_weights_reads_zero(user):
    user.load("blobs")
    user.press("Fit it by hand")
    assert user.frame.timeline.by_hand.is_zero
    assert user.find("Steepness ‖w‖, typed").text() == "0"
