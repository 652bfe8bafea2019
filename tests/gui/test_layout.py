"""The window stays readable and still, whatever is turned on."""

import random
from itertools import combinations, pairwise

import pytest
from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QFontMetricsF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QCheckBox

from engine.solvers.solver import SOLVERS
from gui.panels.switches import SWITCHED
from gui.views.catalogue import side_views
from gui.views.plotting.captions import Heading, wrapped
from gui.views.plotting.headings import Headings
from gui.views.plotting.label import Label
from gui.views.plotting.tags import Tags
from gui.views.topics import TOPICS
from gui.widgets.popover import open_popover
from tests.gui.user import LEFT, PLAIN

SIZES = [(1024, 768), (1280, 720), (1366, 768), (1920, 1080)]
DATA = ["line", "curve", "sigmoid", "blobs", "plane", "challenger", "galton", "mammals"]


def resize(user, size):
    user.window.resize(*size)
    user.window.appearance.update()
    user.settle()


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def keys_in_sight(user):
    return [view.key for view in user.window.workspace.view_grid.visible()]


def texts_on(view):
    for item in view.scene().items():
        if isinstance(item, Label) and item.isVisible() and item.opacity() and not item.is_boxed:
            yield item.scene_rect()
        elif isinstance(item, Tags) and item.isVisible():
            yield from (rect for _, rect in item.placed())


def assert_readable(view):
    px, metrics = view.theme.px, QFontMetricsF(view.theme.font(0.93))
    assert view.width() >= px(245) and view.height() >= px(215), view.key
    assert view.box.width() >= px(70) and view.box.height() >= px(70), view.key
    for one, other in combinations(texts_on(view), 2):
        assert not one.adjusted(1, 1, -1, -1).intersects(other), view.key
    if view.has_axes:
        if view.y_axis.label.isVisible():
            margin = view.y_axis.label.document().documentMargin()
            assert (
                view.y_axis.label.sceneBoundingRect().top() + margin
                >= view.subheading.rect.bottom()
            )
        across = [(view.to_screen(at, 0).x(), text) for at, text in view.x_axis.marks]
        for (x, text), (next_x, next_text) in pairwise(across):
            widths = metrics.horizontalAdvance(text) + metrics.horizontalAdvance(next_text)
            assert next_x - x > widths / 2 + 2 or "\n" in text + next_text, (view.key, text)
        heights = [view.to_screen(0, at).y() for at, _ in view.y_axis.marks]
        assert all(abs(a - b) >= metrics.height() - 1 for a, b in pairwise(heights)), view.key
    for button in filter(QAbstractButton.isVisible, view.findChildren(QAbstractButton)):
        assert place(view).contains(place(button)), (view.key, button.text())
        assert button.width() >= min(button.sizeHint().width(), button.maximumWidth()), view.key


@pytest.mark.parametrize("seed", range(24))
def test_any_set_of_views_is_readable(user, seed):
    chance = random.Random(seed)
    resize(user, SIZES[seed % len(SIZES)])
    user.load(chance.choice(DATA))
    share = chance.choice([0.15, 0.4, 0.8])
    shown = frozenset(each.key for each in SWITCHED if chance.random() < share)
    board = user.board.with_settings(solver=chance.choice(["gd", "newton", "adam"]), max_steps=60)
    user.use(board.with_display(shown=shown, tab=chance.choice([None, None, "working"])))
    user.keys("End")
    grid = user.window.workspace.view_grid
    for key in ["data", *(view.key for view in side_views(user.board))]:
        view = user.view(key)
        user.session.settle()
        assert view.isVisible() and place(grid).contains(place(view))
        assert_readable(view)
    for one, other in combinations(grid.visible(), 2):
        assert not place(one).intersects(place(other))
    areas = [view.width() * view.height() for view in grid.visible()]
    assert areas[0] == max(areas) or grid.options.height()
    assert not any(
        area.verticalScrollBar().isVisible() for area in grid.findChildren(QAbstractScrollArea)
    )


@pytest.mark.parametrize("data", ["line", "blobs", "challenger", "penguin-bills"])
def test_the_left_panel_needs_no_scrolling_with_any_solver(user, data):
    user.load(data)
    for key in SOLVERS:
        user.use(user.board.with_settings(solver=key, degree=2, ridge=0.1))
        assert user.window.workspace.side.verticalScrollBar().maximum() == 0, key


@pytest.mark.parametrize("data", ["line", "blobs", "penguin-bills"])
def test_a_control_stays_under_the_pointer_when_it_is_clicked(user, data):
    user.load(data)
    user.press("Gradient descent")
    start, workspace = user.board, user.window.workspace

    def click_each(part):
        for widget in part.findChildren(QAbstractButton):
            leaves = widget.accessibleName().startswith(("Close", "Open a", "Type in", "Add a"))
            if widget.isVisible() and not leaves and widget.property("role") != "opener":
                user.wait_until(lambda: True)
                before = place(widget)
                QTest.mouseClick(widget, LEFT, PLAIN, QPoint(10, widget.height() // 2))
                user.settle()
                user.wait_until(lambda: True)
                assert widget.isVisible() and place(widget) == before, widget.accessibleName()
                user.use(start)

    for part in (workspace.side, workspace.toolbar.topics):
        click_each(part)
    for name in ("Model options", "Solver options", "Race", "Show"):
        QTest.mouseClick(user.find(name), LEFT)
        user.settle()
        click_each(open_popover(user.window))
        user.keys("Esc")
        assert open_popover(user.window) is None


def test_a_click_that_closes_a_popover_adds_no_point(user):
    QTest.mouseClick(user.find("Show"), LEFT)
    popover = open_popover(user.window)
    spot = user.view().mapTo(user.window.workspace, user.spot(0, 0))
    assert user.window.workspace.childAt(spot) is popover
    assert not popover.sheet.geometry().intersects(place(user.view()).adjusted(0, 0, -1, 0))
    QTest.mouseClick(popover, LEFT, PLAIN, spot)
    assert open_popover(user.window) is None and not len(user.board.table)


def test_a_title_swaps_its_view_in_place_and_the_order_is_saved(user):
    user.load("line")
    corner = place(user.view("loss")).topLeft()
    user.from_menu("View: Loss curve", "Loss landscape")
    assert keys_in_sight(user) == ["data", "landscape", "margins"]
    assert place(user.view("landscape")).topLeft() == corner
    user.from_menu("View: Loss landscape", "Each point's loss")
    assert keys_in_sight(user) == ["data", "margins", "landscape"]
    assert user.board.display.order == ("margins", "landscape")
    user.press("Hide: Each point's loss")
    user.from_menu("Add a view", "Loss curve")
    assert keys_in_sight(user) == ["data", "landscape", "loss"]


def test_views_with_no_room_become_tabs(user):
    user.load("line")
    user.keys("Ctrl+1")
    assert keys_in_sight(user) == ["data", "loss"]
    user.press("Tab: Each point's loss")
    assert keys_in_sight(user) == ["data", "margins"]
    user.choose("show-landscape")
    assert keys_in_sight(user)[-1] == "landscape"
    user.keys("Ctrl+1")
    assert len(keys_in_sight(user)) == 4 and not user.find("Tab: Loss curve")


@pytest.mark.parametrize("data", ["line", "sigmoid", "blobs", "plane"])
def test_a_topic_is_one_click_and_changes_no_number(user, data):
    user.load(data)
    user.choose("show-holdout")
    question, undo = user.board.question, user.session.history.undo_label
    for topic in TOPICS:
        user.press(topic.title)
        assert side_views(user.board)[0].key == topic.shows(user.board)[0]
        checked = [
            each.text() for each in user.window.workspace.toolbar.topics.buttons if each.isChecked()
        ]
        assert checked == [topic.title]
        assert (user.board.question, user.session.history.undo_label) == (question, undo)


def test_a_long_equation_wraps_in_the_same_type(user):
    user.load("curve")
    heading = user.view().heading
    size, top = heading.font.pixelSize(), user.view().box.geometry().top()
    user.type("Degree", "9")
    assert len(heading.lines()) > 1 and " ".join(heading.lines()) == heading.text
    assert heading.font.pixelSize() == size
    assert heading.rect.bottom() <= user.view().box.geometry().top()
    user.type("Degree", "1")
    assert user.view().box.geometry().top() == top


def test_a_wrapped_line_takes_every_term_that_fits(user):
    metrics, first = user.view().heading.metrics, "ŷ = 1.5 a + 2.5 b"
    width = metrics.horizontalAdvance(first) + 1
    assert wrapped(f"{first} − 3.5 c + 4", metrics, width, 2) == [first, "− 3.5 c + 4"]


def test_updating_does_not_lie_over_a_long_heading(user):
    first, second = Heading(user.view().theme, 1), Heading(user.view().theme, 1)
    first.set("bias² 0.000193 + variance 0.0139 + noise 0.109 = 0.123")
    second.set("updating…")
    headings = Headings(first, second)
    headings.grow(270, 400)
    headings.place(QRectF(0, 0, 270, 400))
    assert second.rect.top() >= first.rect.bottom()


def test_an_overlay_has_its_options_under_the_plot(user):
    user.load("line")
    user.press("Nearest neighbours (KNN)")
    bar = user.window.workspace.view_grid.options
    assert bar.height() and place(bar).top() > place(user.view()).bottom() - 1
    assert not [
        each for each in user.window.workspace.side.findChildren(QCheckBox) if each.isVisible()
    ]
    user.press("Nearest neighbours (KNN)")
    assert not bar.height()


def test_a_topic_stays_up_through_a_change_of_task(user):
    user.choose("data-line")
    user.press("2 features")
    assert keys_in_sight(user) == ["data", "surface", "loss"]
    user.press("Check")
    user.choose("data-challenger")
    assert "calibration" in keys_in_sight(user) and "qq" not in keys_in_sight(user)


def test_marks_that_go_leave_no_pixels(user):
    user.load("line")
    user.keys("Home")
    user.wait_until(lambda: True)
    view = user.view("margins")
    on_screen = user.window.screen().grabWindow(user.window.winId()).copy(place(view)).toImage()
    assert on_screen == view.grab().toImage().convertToFormat(on_screen.format())


def test_the_divider_stays_between_the_plots_when_the_columns_change(user):
    grid = user.window.workspace.view_grid
    resize(user, (1280, 720))
    for height in (400, 560, 400, 560):
        grid.parentWidget().resize(grid.width(), height)
        assert abs(grid.handle(1).geometry().center().x() - grid.main.width()) <= 1
