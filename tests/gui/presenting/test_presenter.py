import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QWidget

from gui.lessons.library import built_in
from gui.panels.tabs import TABS
from gui.views.topics import TOPICS
from tests.gui.user import LEFT, PLAIN


@pytest.fixture
def hall(user):
    user.load("line")
    user.keys("F5")
    user.wait_until(lambda: not user.window.appearance.after_resize.isActive())
    return user


def on_window(user, x, y):
    return user.view().mapTo(user.window, user.spot(x, y))


def draw(user, *places):
    """The events go to the window, which hands them to whatever is on top."""
    handle, spots = user.window.windowHandle(), [on_window(user, *place) for place in places]
    QTest.mousePress(handle, LEFT, PLAIN, spots[0])
    for spot in spots[1:]:
        QTest.mouseMove(handle, spot)
    QTest.mouseRelease(handle, LEFT, PLAIN, spots[-1])
    user.settle()


def has_ink(user, x, y):
    colour = user.window.grab().toImage().pixelColor(on_window(user, x, y))
    return colour == QColor(user.window.theme.palette.ink)


def is_black(user):
    image = user.window.grab().toImage()
    return all(
        image.pixelColor(x, y) == QColor("black")
        for x in range(0, image.width(), 37)
        for y in range(0, image.height(), 37)
    )


def test_the_pen_draws_undoes_and_clears_and_changes_no_point(hall):
    hall.click(9, -5)
    table = hall.board.table
    hall.keys("D")
    draw(hall, (-5, 4), (0, 4), (5, 4))
    draw(hall, (-5, -4), (5, -4))
    hall.keys("Return")
    assert has_ink(hall, 2, 4) and has_ink(hall, 2, -4)
    hall.keys("Ctrl+Z")
    assert has_ink(hall, 2, 4) and not has_ink(hall, 2, -4)
    hall.press("Clear the pen's drawing")
    assert not has_ink(hall, 2, 4)
    hall.keys("Z", "Esc")
    assert has_ink(hall, 2, 4) and hall.board.table is table and hall.window.isFullScreen()
    draw(hall, (-9, 5))
    assert len(hall.board.table) == len(table) + 1


def test_a_drawing_stays_with_the_data_and_with_its_stage(hall):
    hall.choose("lesson-lecture-a")
    hall.keys("D")
    draw(hall, (-3, 3), (3, 3))
    hall.keys("-", "Ctrl+PgDown")
    assert not hall.window.workspace.pen_layer.lines()
    hall.keys("Ctrl+PgUp")
    assert has_ink(hall, 0, 3)
    hall.choose("theme-dark")
    assert has_ink(hall, 0, 3) and hall.window.workspace.pen_layer.hasFocus()
    hall.keys("S")
    assert not hall.window.appearance.pen.in_hand


@pytest.mark.parametrize(("blank", "back"), [("B", "B"), (".", "."), ("B", "PgDown"), (".", "Esc")])
def test_the_key_that_ends_a_blank_screen_does_nothing_else(hall, blank, back):
    hall.keys("Home", blank)
    assert is_black(hall)
    hall.choose("theme-dark")
    assert is_black(hall)
    hall.keys(back)
    assert not is_black(hall) and hall.frame.step == 0 and hall.window.isFullScreen()
    hall.keys("PgDown")
    assert hall.frame.step == 1


def test_a_click_on_a_blank_screen_adds_no_point(hall):
    table = hall.board.table
    hall.keys("B")
    draw(hall, (0, 4))
    assert not is_black(hall) and hall.board.table is table


def test_shift_n_selects_the_previous_point(user):
    user.load("line")
    user.keys("N", "N", "Shift+N")
    assert user.session.interaction.selection == (0,)


def test_the_drawer_has_every_control_whatever_the_stage_offers(hall):
    hall.choose("lesson-lecture-a")
    offered = hall.board.display.controls
    hall.press("All controls")
    hall.type("Degree", "3")
    hall.type("Ridge λ", "0.5")
    assert (hall.board.degree, hall.board.settings.ridge) == (3, 0.5)
    for each in (*TOPICS, *TABS):
        assert hall.find(each.title, QAbstractButton).isEnabled()
    hall.press("Check")
    hall.press("Loss landscape")
    hall.press("Residuals as squares")
    hall.press("Summary")
    assert {"fitted", "landscape", "squares"} <= hall.board.display.shown
    assert hall.tab("summary").isVisible()
    hall.keys("Ctrl+PgDown", "Ctrl+PgUp")
    assert hall.window.workspace.guide.isVisible() and hall.board.display.controls == offered
    assert hall.board.degree == 3


def test_escape_closes_the_drawer_before_it_leaves(hall):
    side = hall.window.workspace.side
    hall.keys("A")
    assert side.isVisible() and hall.find("Spray")
    hall.keys("Esc")
    assert not side.isVisible() and hall.window.isFullScreen()


@pytest.mark.parametrize("size", [(1024, 768), (1366, 768), (1920, 1080)])
def test_the_strip_fits_and_small_print_is_large(hall, size, monkeypatch):
    monkeypatch.setattr(hall.window, "isFullScreen", lambda: True)  # on a screen of this size
    hall.window.showNormal()
    hall.window.resize(*size)
    hall.settle()
    hall.window.appearance.update()
    hall.choose("lesson-lecture-b")
    hall.use(hall.board.with_settings(solver="gd"))
    for _ in range(2):
        hall.keys("A")
        strip = hall.window.workspace.toolbar
        direct = Qt.FindChildOption.FindDirectChildrenOnly
        parts = [each for each in strip.findChildren(QWidget, options=direct) if each.isVisible()]
        assert sum(max(p.minimumWidth(), p.width()) for p in parts) <= strip.width()
        assert all(strip.rect().contains(part.geometry()) for part in parts)
    assert hall.window.height() == size[1]
    assert hall.view().x_axis.style["tickFont"].pixelSize() >= size[1] / 42


@pytest.mark.parametrize("state", [Qt.WindowState.WindowNoState, Qt.WindowState.WindowMaximized])
def test_leaving_full_screen_by_the_system_leaves_presenter_mode(hall, state):
    window = hall.window
    hall.keys("A", "D")
    window.windowHandle().setWindowState(state)
    hall.wait_until(lambda: not window.appearance.presenting, seconds=5)
    assert window.menuBar().isVisible() and window.workspace.side.isVisible()
    assert window.windowState() == state and not window.workspace.pen_bar.isVisible()
    hall.keys("Ctrl+Shift+P")
    assert window.isFullScreen() and window.appearance.presenting


def test_minimising_keeps_presenter_mode(hall):
    window = hall.window
    window.showMinimized()
    hall.wait_until(lambda: not window.appearance.after_resize.isActive())
    assert window.appearance.presenting


def test_each_part_of_the_normal_equations_fits_the_screen(hall, monkeypatch):
    monkeypatch.setattr(hall.window, "isFullScreen", lambda: True)
    hall.window.showNormal()
    hall.window.resize(1280, 720)
    hall.settle()
    hall.window.appearance.update()
    hall.window.lessons.open(next(each.path for each in built_in() if each.is_lecture), 5)
    hall.settle()
    for _ in range(4):
        tab = hall.tab("working")
        hall.wait_until(lambda tab=tab: not tab.work.busy and tab.equation_page.blocks, 10)
        assert hall.window.appearance.presenting
        assert tab.scroller.verticalScrollBar().maximum() == 0
        assert tab.scroller.horizontalScrollBar().maximum() == 0
        hall.keys("Right")
