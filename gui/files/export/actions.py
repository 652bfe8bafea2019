"""Exporting from the window: ask, work behind a progress dialog, and say what went wrong."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QToolTip

from engine import Fit
from engine.errors import Cancelled, InputError
from engine.types import Monitor
from gui.board.formats.atomic import replacing
from gui.board.frame import Frame
from gui.board.solution import Solution, solve_board
from gui.board.timeline import timeline_of
from gui.files.documents import Documents
from gui.files.export import stills
from gui.files.export.dialog import FigureDialog
from gui.files.export.figure import Figure
from gui.files.export.footer import is_part_way, name_ending
from gui.files.export.formats import GIF, PNG, SVG, format_of
from gui.files.export.options import ExportOptions
from gui.files.export.subject import Subject
from gui.files.export.text import write_points, write_script, write_steps
from gui.files.messages import reporting
from gui.panels.view_grid import ViewGrid, views_on
from gui.text import narration
from gui.text.parameters import own_names
from gui.views.data import DataView
from gui.views.plotting.view import View
from gui.widgets.basics import tooltip
from gui.widgets.waiting import wait_for

_Result = TypeVar("_Result")
POLL_SECONDS = 0.01


class Exporter(QObject):
    _call = Signal(object, object)

    def __init__(self, documents: Documents, view_grid: Callable[[], ViewGrid]) -> None:
        super().__init__(documents)
        self.documents, self._view_grid = documents, view_grid
        self.window, self.session = documents.window, documents.session
        self.options = ExportOptions()
        self.folder: Path | None = None  # that of the last export
        self._call.connect(self._run_call, Qt.ConnectionType.QueuedConnection)

    def figure(self) -> None:
        with self._exporting():
            frame = self._frame()
            subject = self._subject(frame, views_on(frame.board.with_display(maximised=None)))
            dialog = FigureDialog(self.window, subject, self.options)
            accepted, options, to_clipboard = dialog.exec(), dialog.options, dialog.to_clipboard
            dialog.deleteLater()
            if not accepted:
                return
            self.options = options
            if to_clipboard:
                self._copy(subject, options)
                return
            ending = "".join(f" {key}" for key in options.views if key != DataView.key)
            if options.kind is not GIF and is_part_way(frame):
                ending += name_ending(narration.counter(frame))
            path = self._ask_path(ending, options.kind.suffix, options.kind.title)
            options = replace(options, kind=format_of(path))  # a name typed in full overrules it
            with replacing(path) as draft:
                draft.write_bytes(self._drawn(subject.with_options(options), options))
            self._say(f"Saved {path.name}")

    def copy(self) -> None:
        with self._exporting():
            frame = self._frame()
            options = ExportOptions(shape=self.options.shape)
            self._copy(self._subject(frame, views_on(frame.board)), options)

    def points(self) -> None:
        with self._exporting():
            frame = self._frame()
            ending = "" if frame.at_end else name_ending(narration.own_step(frame))
            path = self._ask_path(f" points{ending}", ".csv", "CSV table")
            self._save(path, partial(write_points, path, frame))

    def steps(self) -> None:
        with self._exporting():
            fit = _fit(self._frame())
            path = self._ask_path(" steps", ".csv", "CSV table")
            self._save(path, partial(write_steps, path, fit))

    def script(self) -> None:
        with self._exporting():
            frame = self._frame()
            fit, solution = _fit(frame), _solution(frame)
            path = self._ask_path(" fit", ".py", "Python script")
            self._save(path, partial(write_script, path, fit, solution))

    @contextmanager
    def _exporting(self) -> Iterator[None]:
        self.session.playback.pause()
        with reporting(self.window):
            yield

    def _frame(self) -> Frame:
        """The present frame, with this board's own fit in place of any that is out of date."""
        self.session.flush()
        frame, step = self.session.frame, self.session.playback.bookmark
        if frame.solution is not None and not (frame.updating or frame.timeline.is_hidden):
            return frame
        solution = wait_for(self.window, "Solving…", partial(solve_board, frame.board))
        timeline = timeline_of(frame.board, solution)
        last = timeline.played.last
        position = last if step is None else min(step, last)
        return replace(frame, timeline=timeline, playhead=position, updating=False)

    def _subject(self, frame: Frame, views: Iterable[type[View]]) -> Subject:
        data = self._view_grid().views["data"]
        ranges = data.ranges if data.isVisible() else None
        theme, playhead = self.window.theme, int(frame.playhead)
        return Subject(frame.board, _solution(frame), tuple(views), theme, playhead, ranges)

    def _ask_path(self, ending: str, suffix: str, title: str) -> Path:
        documents = self.documents
        stem = re.sub(r"[^\w ,()-]+", " ", documents.name)[:60].strip()
        folder = self.folder or documents.folder
        dialog = QFileDialog(self.window, "Export", str(folder), f"{title} (*{suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(f"{stem}{ending}{suffix}")
        chosen = dialog.selectedFiles() if dialog.exec() else None
        dialog.deleteLater()
        if not chosen:
            raise Cancelled
        path = Path(chosen[0])
        if path.exists() and any(s.exists() and s.samefile(path) for s in documents.sources):
            raise InputError(
                f"{path.name} is a file that you opened here, so Fitboard will not replace it.",
                "Export under another name.",
            )
        self.folder = path.parent
        return path

    def _save(self, path: Path, work: Callable[[Monitor], Path | None]) -> None:
        beside = wait_for(self.window, f"Writing {path.name}…", work)
        if beside:
            self.documents.notice.say(f"{path.name} reads {beside.name}. Keep them together.")
        self._say(f"Saved {path.name}")

    def _say(self, text: str) -> None:
        view_grid = self._view_grid()
        place = view_grid.mapToGlobal(QPoint(view_grid.width() // 3, view_grid.height() // 10))
        QToolTip.showText(place, tooltip(text), self.window, msecShowTime=2500)

    def _copy(self, subject: Subject, options: ExportOptions) -> None:
        with Figure(subject.with_options(options)) as figure:
            self._await(figure)
            QGuiApplication.clipboard().setImage(figure.still(options.width_for(len(figure.views))))
        self._say("Figure copied")

    def _drawn(self, subject: Subject, options: ExportOptions) -> bytes:
        width = options.width_for(len(subject.views))
        if options.kind is GIF:
            with Figure(subject, width) as figure:
                return wait_for(self.window, "Making the animation…", partial(self._film, figure))
        with Figure(subject) as figure:
            self._await(figure)
            if options.kind is not PNG:
                return (stills.svg if options.kind is SVG else stills.pdf)(figure, width)
            image = figure.still(width)
        return wait_for(self.window, "Saving the picture…", lambda _: stills.png(image))

    def _await(self, figure: Figure) -> None:
        if figure.is_busy():
            wait_for(
                self.window, "Drawing the figure…", lambda m: self._settle(figure, partial(m, 0))
            )

    # These two run in the waiting thread, and send what touches a widget back to the window's.

    def _film(self, figure: Figure, monitor: Monitor) -> bytes:
        from gui.files.export.gif import gif

        def picture_at(position: float, tick: Callable[[], None]) -> QImage:
            self._in_window(partial(figure.move_to, position))
            self._settle(figure, tick)
            return self._in_window(figure.film_frame)

        return gif(figure.pace, picture_at, monitor)

    def _settle(self, figure: Figure, tick: Callable[[], None]) -> None:
        while self._in_window(figure.is_busy):
            tick()
            time.sleep(POLL_SECONDS)

    def _in_window(self, work: Callable[[], _Result]) -> _Result:
        outcome: Future[_Result] = Future()
        self._call.emit(work, outcome)
        return outcome.result()

    def _run_call(self, work: Callable[[], Any], outcome: Future[Any]) -> None:
        try:
            outcome.set_result(work())
        except Exception as error:  # raised again in the thread that asked
            outcome.set_exception(error)


def _solution(frame: Frame) -> Solution:
    assert frame.solution is not None
    return frame.solution


def _fit(frame: Frame) -> Fit:
    if frame.fit is None:
        raise InputError("There is no fit to export.", _solution(frame).error or "Add some points.")
    return own_names(frame.fit, _solution(frame).board)
