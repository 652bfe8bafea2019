"""What must hold of the window, whatever the random user has done."""

import re
import time
from dataclasses import asdict
from itertools import chain

import numpy as np
from pyqtgraph.functions import ndarray_from_qimage
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QTableWidget

import engine
from engine.data.differences import same_points
from gui.board.formats.board_format import board_from_dict, board_to_dict
from gui.board.lessons.writing.draft import Draft
from gui.board.solution import split_sample
from gui.lessons.prose_view import ProseView
from gui.panels.working import WorkingTab
from gui.session.session import Session
from gui.session.worker import Worker
from gui.views.plotting.captions import Caption
from gui.views.plotting.items import PlottedItem
from gui.widgets.sheet import Sheet

FIGURES = re.compile(r"−?\d[\d.,]*")
NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b", re.IGNORECASE)


def shown(parent, kind):
    return [widget for widget in parent.findChildren(kind) if widget.isVisible()]


def has_caught_up(session, seconds):
    """Whether the views' own work is done in this time. Some of it rightly takes minutes."""
    deadline = time.monotonic() + seconds
    session.solving.wait()
    session.flush()
    while busy := [worker for worker in session.findChildren(Worker) if worker.busy]:
        if time.monotonic() > deadline:
            return False
        busy[0].hurry()
        busy[0].rest(0.01)
        QApplication.processEvents()
        session.flush()
    return True


def headings(view):
    return view.heading.text, view.subheading.text


def texts_in(part):
    texts = [label.text() for label in shown(part, QLabel)]
    for table in shown(part, QTableWidget):
        places = np.ndindex(table.rowCount(), table.columnCount())
        texts += [item.text() for place in places if (item := table.item(*place))]
    return texts


def check_words(window):
    texts = texts_in(window) + [field.text() for field in shown(window, QLineEdit)]
    texts += [prose.text() for prose in shown(window, ProseView)]
    texts += [sheet.accessibleDescription() for sheet in shown(window, Sheet)]
    for view in window.workspace.view_grid.visible():
        texts += [*headings(view), *(key.text for key in view.legend.keys)]
    wrong = [text for text in texts if NOT_A_NUMBER.search(text)]
    assert not wrong, wrong


def views_with_old_pixels(window, with_plots=True):
    """Those whose picture, kept up piece by piece and from caches, is not what a repaint gives."""
    for _ in range(4):
        QApplication.processEvents()
    views = window.workspace.view_grid.visible()
    kept = window.screen().grabWindow(window.winId()).toImage()
    for item in chain.from_iterable(view.scene().items() for view in views):
        if isinstance(item, PlottedItem | Caption):  # an axis title's cache may be half a pixel off
            item.update()
    fresh = window.grab(kept.rect()).toImage().convertToFormat(kept.format())
    kept = kept.copy(fresh.rect())
    differs = abs(ndarray_from_qimage(kept).astype(int) - ndarray_from_qimage(fresh)) > 100
    stale = []
    for view in views:
        corner, plot = view.mapTo(window, QPoint()), view.box.geometry().toRect()
        own = differs[corner.y() :, corner.x() :][: view.height(), : view.width()].any(axis=2)
        own[plot.top() : plot.bottom() + 1, plot.left() : plot.right() + 1] &= with_plots
        stale += [view.key] * bool(own.sum() > 60)
    return stale


def check_it_reopens(window):
    saved = board_to_dict(window.session.board)
    assert board_to_dict(board_from_dict(saved)) == saved
    if editor := window.authoring.editor:
        draft = editor.editing.caught_up()
        again = Draft.of(draft.text)
        assert [stage.values for stage in again.stages] == [stage.values for stage in draft.stages]
        for old, new in zip(draft.stages, again.stages, strict=True):
            assert same_points(old.board.table, new.board.table)
            assert old.board.question.without_rows == new.board.question.without_rows


def compare_with_the_engine(user):
    frame, board = user.frame, user.board
    try:
        sample = split_sample(board)[0]
        settings = asdict(board.usable(board.settings))
        fresh = engine.fit(sample.X, sample.y, counts=sample.counts, **settings)
    except engine.InputError:
        assert frame.solution.error
        return
    if frame.solution.error:  # the pinned run was refused
        assert board.pinned
        return
    assert frame.solution.fit.status is fresh.status
    np.testing.assert_array_equal(frame.solution.fit.steps.losses, fresh.steps.losses)
    data = user.view()
    if frame.fit_step is None or not data.isVisible():
        return
    step = fresh.steps[frame.fit_step].predictor
    line, (bottom, top) = user.overlay("fit").line, data.ranges[1]
    if not board.is_plane and frame.predictor is not frame.timeline.by_hand:
        seen = (bottom < line.yData) & (line.yData < top)
        section = frame.points.section
        expected = section.heights(step.predict(section.features(line.xData[seen])))
        np.testing.assert_allclose(line.yData[seen], expected, atol=1e-6 * (top - bottom))


def compare_with_fresh_parts(user):
    """Whatever a view or a tab has cached, it must say what a new one would."""
    workspace, session = user.window.workspace, Session(user.board)
    session.playback.aim(user.session.playback.bookmark)
    tabs = [tab for tab in workspace.drawer.tabs.values() if tab.isVisible()]
    views = workspace.view_grid.visible()
    fresh = {part: type(part)(session, part.theme) for part in (*views, *tabs)}
    for part, new in fresh.items():
        new.setParent(user.window)
        new.resize(part.size())
        new.show()
    session.settle()
    QApplication.processEvents()  # a layout shows its new widgets only now
    if user.window.workspace is not workspace:  # a resize has laid the window out afresh
        views = tabs = []
    # A view may choose other words for axes that it has held still, never other numbers.
    said = [(_numbers(view), _numbers(fresh[view])) for view in views]
    said += [(_contents(tab), _contents(fresh[tab])) for tab in tabs if not _holds_a_mistake(tab)]
    for new in fresh.values():
        new.hide()
        new.deleteLater()
    session.close()
    session.deleteLater()
    for old, new in said:
        assert old == new, (old, new)


def _numbers(view):
    heading, subheading = headings(view)
    return heading, FIGURES.findall(subheading)


def _contents(tab):
    if isinstance(tab, WorkingTab):
        return tab.copied(latex=False).splitlines()
    return sorted(texts_in(tab)) if tab.key in ("summary", "predict") else []


def _holds_a_mistake(tab):
    return tab.key == "predict" and tab.fields.problem
