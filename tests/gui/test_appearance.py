import sys

import pytest
from PySide6.QtCore import QEvent, QRect
from PySide6.QtGui import QColor, QFontMetricsF, QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QSlider,
    QTextBrowser,
    QToolTip,
)

from gui.panels.switches import SWITCHED
from gui.panels.tabs import TABS
from gui.views.plotting.captions import cut_to_fit
from gui.widgets.theme import PALETTES, mix
from gui.window import errors
from gui.window.main_window import MainWindow
from tests.gui.user import LEFT, User

CONTROLS = (QAbstractButton, QComboBox, QSlider, QLineEdit)


def contrast(*colours):
    def luminance(colour):
        rgb = QColor(colour).getRgbF()[:3]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in rgb]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def visible(user, kinds):
    found = (widget for kind in kinds for widget in user.window.workspace.findChildren(kind))
    return [widget for widget in found if widget.isVisible()]


@pytest.mark.parametrize("colours", PALETTES.values(), ids=list(PALETTES))
def test_text_and_marks_meet_wcag_aa(colours):
    for loss_slice in (colours.paper, colours.panel, mix(colours.paper, colours.accent, 0.14)):
        for ink in (colours.text, colours.muted, colours.accent, colours.warning):
            assert contrast(ink, loss_slice) >= 4.5
    assert contrast(colours.on_accent, colours.accent) >= 4.5
    solvers = (*colours.solvers, colours.rival)
    for mark in (*colours.classes, *colours.comparison, *solvers, colours.point, colours.line):
        assert contrast(mark, colours.paper) >= 3


def test_every_control_has_a_name_and_every_switch_an_explanation(user):
    user.load("blobs")
    user.press("Gradient descent")
    assert user.find("no such control") is None  # opens every fold
    assert [w for w in visible(user, CONTROLS) if not w.accessibleName()] == []
    assert all(feature.hint.endswith(".") for feature in (*SWITCHED, *TABS))
    assert "40 points" in user.view().accessibleDescription()
    assert "log loss" in user.view("loss").accessibleDescription()


def test_tab_reaches_every_control_and_a_focused_one_keeps_its_keys(user):
    user.load("line")
    user.press("Gradient descent")
    reached = set()
    for _ in range(70):
        user.keys("Tab")
        reached.add(QApplication.focusWidget().accessibleName())
    assert {"Learning rate η", "Scale features", "Spray", "Play", "Loss curve", "Speed"} <= reached
    user.find("Scale features", QAbstractButton).setFocus()
    user.keys("Space")
    assert not user.board.settings.scale and not user.session.playback.playing


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080), (3840, 2160)])
@pytest.mark.parametrize("larger", [0, 6])
def test_nothing_is_clipped(user, size, larger):
    user.load("penguins")
    user.press("Gradient descent")
    user.window.resize(*size)
    user.window.appearance.update()
    user.keys(*["Ctrl+="] * larger, "End")
    user.find("no such control")
    window, side = user.window, user.window.workspace.side
    assert (window.width(), window.height()) == size
    assert side.widget().width() <= side.viewport().width()
    for widget in visible(user, (QAbstractButton, QLabel)):
        if not (widget.maximumWidth() < 100 or getattr(widget, "wordWrap", bool)()):
            assert widget.width() >= widget.minimumSizeHint().width(), widget.text()
        if not side.isAncestorOf(widget):
            assert window.rect().contains(
                QRect(widget.mapTo(window, widget.rect().topLeft()), widget.size())
            )
    corner = window.menuBar().cornerWidget()
    assert corner.width() >= corner.sizeHint().width()
    data, *others = window.workspace.view_grid.visible()
    assert all(data.width() * data.height() > view.width() * view.height() for view in others)


def test_choices_and_layout_are_remembered_and_can_be_reset(user):
    user.choose("theme-dark")
    user.choose("reduce-motion")
    user.keys("Ctrl+=")
    user.window.workspace.view_grid.moveSplitter(400, 1)
    share = user.window.workspace.view_grid.side_share
    user.window.close()
    again = User(MainWindow(user.window.home))
    assert again.window.theme.palette is PALETTES["dark"] and again.window.theme.scale > 1
    assert again.window.workspace.view_grid.side_share == share > 0.5
    assert not again.session.playback.smooth
    again.choose("reset-layout")
    assert again.window.workspace.view_grid.side_share is None
    User.leave(again.window)


@pytest.mark.parametrize("damage", [b"", b"\xff\x00", b'{"text_size": 99}', b"[" * 100_000])
def test_damaged_preferences_give_the_defaults(qapp, tmp_path, damage):
    (tmp_path / "preferences.json").write_bytes(damage)
    user = User(MainWindow(tmp_path))
    assert user.window.theme.scale == 1
    User.leave(user.window)


def test_presenter_mode_and_the_clicker(user):
    user.load("challenger")
    user.keys("Home", "F5")
    workspace = user.window.workspace
    assert user.window.isFullScreen() and user.window.theme.weight > 1
    assert not workspace.side.isVisible() and user.find("Solver", QComboBox)
    user.keys("PgDown", "PgDown", "PgUp")
    assert user.frame.step == 1
    user.keys("Esc")
    assert not user.window.isFullScreen() and user.window.workspace.side.isVisible()


def test_any_view_can_be_maximised(user):
    user.keys("F6", "F6", "M")
    assert [view.key for view in user.window.workspace.view_grid.visible()] == ["loss"]
    assert not user.view().isVisible()
    user.keys("Esc")
    assert user.view().isVisible()


def test_the_sheet_lists_every_shortcut_and_none_clash(user):
    keys = [key for command in user.window.commands.declared.values() for key in command.keys]
    assert len(keys) == len(set(keys))
    user.keys("F1")
    sheet = user.window.findChild(QTextBrowser).toPlainText()
    assert "Ctrl+Z" in sheet and "Spray tool" in sheet and "Shift+arrows" in sheet


def test_an_unexpected_error_is_logged_shown_once_and_leaves_the_board_usable(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr("threading.excepthook", None)
    reporter = errors.install(user.window)
    user.session.changed.connect(lambda: 1 / 0)
    user.click(0, 0)
    user.click(2, 3)
    assert reporter.log.read_text().count("ZeroDivisionError") == 1
    copy = next(b for b in reporter.dialog.buttons() if b.text() == "Copy the details")
    QTest.mouseClick(copy, LEFT)
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert user.frame.fit.rows == 2


@pytest.mark.parametrize("width", [60, 150, 260])
def test_a_heading_is_cut_between_terms_and_never_inside_a_number(qapp, width):
    text = "p = σ(1.245 Bill length − 0.1714 Flipper length − 22.547)"
    kept = cut_to_fit(text, QFontMetricsF(qapp.font()), width).removesuffix(" …")
    assert len(kept) < len(text) and text.startswith(kept + " ")


def test_a_typed_field_shows_its_whole_number_in_large_type(user):
    user.load("blobs")
    user.press("Gradient descent")
    user.window.resize(1920, 1080)
    user.window.appearance.update()
    user.settle()
    field = user.find("Learning rate η, typed", QLineEdit)
    assert field.width() > field.fontMetrics().horizontalAdvance(field.text()) + 12


def test_hiding_the_focused_view_leaves_space_to_the_playback(user):
    user.load("challenger")
    user.keys("F6", "F6")
    user.choose("show-loss")
    user.keys("Space")
    assert user.session.playback.playing and not user.window.lessons.active


def test_hovering_over_a_heading_explains_its_terms(user):
    user.load("challenger")
    view = user.view("loss")
    spot = view.subheading.rect.center().toPoint()
    asked = QHelpEvent(QEvent.Type.ToolTip, spot, view.mapToGlobal(spot))
    QApplication.sendEvent(view.viewport(), asked)
    assert "The likelihood is" in QToolTip.text()
    QToolTip.hideText()
    QApplication.sendEvent(user.window.workspace.transport.message, asked)
    assert "has converged when" in QToolTip.text()
    QToolTip.hideText()
