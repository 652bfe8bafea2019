import pytest

from gui.board import presets
from gui.panels.tabs import TABS
from gui.views.catalogue import VIEWS, side_views
from gui.views.overlays import OVERLAYS
from gui.views.overlays.choice import FADED
from gui.widgets.feature import Group


def picture(user, board):
    user.use(board)
    if not side_views(board):  # those are covered, and some take long
        user.session.settle()
    user.settle()
    return user.window.workspace.stack.grab().toImage()


def legend(user):
    return [key.text for key in user.view().legend.keys]


@pytest.mark.parametrize("data", ["line", "sigmoid", "blobs", "plane"])
def test_no_pixel_depends_on_a_hidden_fit(user, data):
    """A heavy penalty gives the same points quite another fit."""
    board = presets.started_from(user.board, data)
    overlays = frozenset(kind.key for kind in OVERLAYS if kind.group) - {"by-hand"}
    boards = [board.with_display(shown=overlays)]
    boards += [board.with_display(shown=frozenset({view.key})) for view in VIEWS[1:]]
    boards += [board.with_display(shown=frozenset(), tab=tab.key) for tab in TABS]
    assert picture(user, board) != picture(user, board.with_settings(ridge=5.0))
    user.keys("Q")
    for each in boards:
        pictures = [picture(user, each.with_settings(ridge=ridge)) for ridge in (1e-3, 5.0)]
        assert pictures[0] == pictures[1], each.display


def test_no_comparison_gives_it_away(user):
    board = presets.started_from(user.board, "blobs").with_display(controls=frozenset())
    user.keys("Q")
    compared = {kind.key for kind in OVERLAYS if kind.group is Group.COMPARE}
    assert picture(user, board) == picture(
        user, board.with_display(shown=board.display.shown | compared)
    )


def test_a_guess_by_hand_is_scored_but_the_best_waits(user):
    user.load("line")
    equation = user.view().heading.text
    user.use(user.board.showing("by-hand"))
    user.keys("Q")
    assert "your loss" in legend(user)[-1] and "best" not in legend(user)[-1]
    user.press("Reveal the fit")
    assert "best" in legend(user)[-1] and user.view().heading.text == equation
    assert user.find("Reveal the fit") is None


@pytest.mark.parametrize("key", ["Q", "PgDown", "Space", "Right"])
def test_it_is_revealed_where_it_was_and_by_any_move_of_the_playhead(user, key):
    user.load("sigmoid")
    user.keys("Home", "Right", "Q")
    assert user.frame.fit is None and "hidden" in user.message and not user.view().prompt.text
    user.keys(key)
    assert user.frame.fit is not None and user.frame.step == (2 if key == "Right" else 1)


def test_a_new_point_keeps_it_hidden_and_a_frozen_fit_stays(user):
    user.load("line")
    user.keys("K", "Q")
    user.click(8, -5)
    assert user.frame.fit is None and user.overlay("ghosts").items.isVisible()
    user.keys("Q")
    assert user.frame.fit.rows == len(user.board.table)


def test_the_subject_stands_out_only_while_it_is_drawn(user):
    def opacities():
        return [user.overlay(key).items.opacity() for key in ("points", "fit")]

    user.load("blobs")
    user.press("Least-squares classifier")
    user.pick("Emphasise", "Least-squares classifier")
    assert opacities() == [1, FADED] and user.overlay("least-squares").items.opacity() == 1
    user.press("Least-squares classifier")
    assert opacities() == [1, 1]


def test_revealing_moves_no_view_and_an_export_has_the_fit(user):
    user.load("line")
    size, slope = user.view().size(), user.frame.predictor.parameters[0]
    user.keys("Q")
    assert user.view().size() == size
    assert user.window.exports.exporter._frame().predictor.parameters[0] == slope


def test_the_heading_does_not_name_the_generator(user):
    user.load("curve")
    user.keys("Q")
    assert user.board.title and not user.view().heading.text
