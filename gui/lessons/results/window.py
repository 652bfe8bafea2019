"""The window in which a lecturer looks through a folder of results, and exports them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QDialog,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSplitter,
)

from engine.errors import InputError
from engine.numerals import count, listed
from engine.types import Monitor
from gui.board.results.format import one_line
from gui.board.results.marking import LessonResults, MarkedFolder, mark_folder
from gui.files import pickers
from gui.files.export.text import write_csv
from gui.files.messages import reporting
from gui.lessons.results.table_view import EMPTY, ResultsView
from gui.session.guard import guarded
from gui.session.worker import Job, Worker
from gui.text.bidi import MARK, left_to_right
from gui.text.results.reports import BY_STUDENT, REPORTS, ResultsReport
from gui.text.results.table import ResultsTable
from gui.text.results.words import HOW_TO_HAND_IN, NOT_TAMPER_PROOF, overview, skipped_table
from gui.widgets.basics import DropDown, box, button, control, describe, label
from gui.widgets.shell import Shell
from gui.widgets.waiting import wait_for

NOTHING = MarkedFolder((), ())
PROGRESS_MS = 100
_Tables = dict[tuple[int, ResultsReport], ResultsTable]  # by the lesson's place in the list


def _marked(folder: Path, monitor: Monitor) -> tuple[MarkedFolder, _Tables]:
    """The tables are made here too, off the window's thread."""
    marked, tables = mark_folder(folder, monitor), {}
    for at, lesson in enumerate(marked.lessons):
        for report in REPORTS.values():
            monitor(1.0)
            tables[at, report] = report.table(lesson)
    return marked, tables


@guarded
class ResultsWindow(QDialog):
    """It is not modal, so the lesson can be looked at beside it."""

    def __init__(self, shell: Shell, choose_folder: Callable[[], None]) -> None:
        super().__init__(shell, Qt.WindowType.Window)
        self.folder, self.marked = Path(), NOTHING
        self.lessons: list[LessonResults] = []  # with the lecturer's choices of what is counted
        self._tables: _Tables = {}
        self._wanted: str | None = None  # the lesson that was on show before the folder was read
        self.worker = Worker(self)
        self.worker.finished.connect(self._take)
        self._progress = QTimer(self, interval=PROGRESS_MS)
        self._progress.timeout.connect(self._tell_progress)

        self.choice = DropDown()
        control(self.choice, "Lesson", "The folder may hold results for several lessons.")
        self.choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.choice.activated.connect(self._show_page)
        self.pages = QButtonGroup(self)
        self.skipped = button("Skipped", "The files that are not in the tables, and why.")
        for at, page in enumerate([*(button(r.title) for r in REPORTS.values()), self.skipped]):
            page.setCheckable(True)
            self.pages.addButton(page, at)
        self.pages.idClicked.connect(self._show_page)
        self.status, self.problems = label(wrap=True), label(role="warning", wrap=True)
        self.view = ResultsView(lambda: shell.theme)
        self.view.row_chosen.connect(self._describe)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setPlaceholderText("Select a row to see all of it. Click a heading to sort.")
        describe(self.details, "Details")
        self.is_counted = QCheckBox("Count this file")
        control(self.is_counted, "Count this file", "Whether it is in the totals by question.")
        self.is_counted.clicked.connect(self._count)
        self.export = button("Export CSV…", "Save this table for a spreadsheet.", "primary")
        self.export.clicked.connect(self._export)
        self._lay_out(choose_folder)
        self.resize(shell.size() * 0.92)
        # At start-up Qt would centre it on a window that has no place yet.
        self.move(shell.screen().availableGeometry().center() - self.rect().center())

    @property
    def report(self) -> ResultsReport | None:
        """None on the page of skipped files."""
        return [*REPORTS.values(), None][self.pages.checkedId()]

    @property
    def lesson(self) -> LessonResults:
        return self.lessons[self.choice.currentIndex()]

    def read(self, folder: Path) -> None:
        self.folder, self._wanted = folder, self.lesson.title if self.lessons else None
        self.setWindowTitle(f"Results in {one_line(folder.name or str(folder))} – Fitboard")
        self._show(NOTHING, {})
        self.worker.submit(partial(_marked, folder))
        self.worker.hurry()
        self._tell_progress()
        self._progress.start()

    def done(self, result: int) -> None:
        self.worker.cancel()
        self._progress.stop()
        super().done(result)

    def _lay_out(self, choose_folder: Callable[[], None]) -> None:
        again = button("Read again", "Read the folder again, for files that have come since.")
        again.clicked.connect(lambda: self.read(self.folder))
        other = button("Another folder…")
        other.clicked.connect(lambda: choose_folder())
        close = button("Close")
        close.clicked.connect(self.reject)
        top, bottom = box(None, vertical=False, spacing=6), box(None, vertical=False, spacing=6)
        for page in self.pages.buttons():
            top.addWidget(page)
        top.addSpacing(12)
        top.addWidget(self.choice, 1)
        bottom.addWidget(self.is_counted)
        bottom.addStretch(1)
        for widget in (other, again, self.export, close):
            bottom.addWidget(widget)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        split.addWidget(self.view)
        split.addWidget(self.details)
        split.setSizes([3000, 1000])
        rows = box(self, vertical=True, spacing=8, margin=12)
        rows.addLayout(top)
        for line in (self.status, self.problems):
            line.setMinimumWidth(1)  # or a long file name would widen the window
            rows.addWidget(line)
        rows.addWidget(split, 1)
        rows.addWidget(label(NOT_TAMPER_PROOF, "note", wrap=True))
        rows.addLayout(bottom)
        for widget in self.findChildren(QPushButton):
            widget.setAutoDefault(False)

    def _tell_progress(self) -> None:
        self.status.setText(f"Reading the files… {self.worker.fraction:.0%}")

    def _take(self, job: Job) -> None:
        if self.worker.busy:  # another folder has been chosen since
            return
        self._progress.stop()
        outcome = job.outcome
        if isinstance(outcome, InputError):
            self.status.setText(str(outcome))
        elif isinstance(outcome, Exception):
            raise outcome
        elif isinstance(outcome, tuple):
            self._show(*outcome)

    def _show(self, marked: MarkedFolder, tables: _Tables) -> None:
        self.marked, self.lessons, self._tables = marked, list(marked.lessons), tables
        self.choice.clear()
        for at, lesson in enumerate(self.lessons):
            files = count(len(lesson.submissions), "file")
            self.choice.addItem(left_to_right(f"{lesson.title} ({files})"))
            if lesson.title == self._wanted:
                self.choice.setCurrentIndex(at)
        problems = [each.file for each in marked.skipped if each.is_problem]
        names = listed([f"“{_end_of(name)}”" for name in problems[:3]], len(problems))
        self.problems.setText(left_to_right(f"Could not be read: {names}. See Skipped."))
        self.problems.setVisible(bool(problems))
        self.skipped.setText(f"Skipped ({len(marked.skipped):,})")
        for page in self.pages.buttons():
            page.setEnabled(bool(marked.skipped if page is self.skipped else self.lessons))
        (self.pages.button(0) if self.lessons else self.skipped).setChecked(True)
        self._show_page()

    def _show_page(self) -> None:
        report, skipped = self.report, self.marked.skipped
        if report is None:
            self.view.show_table(skipped_table(skipped) if skipped else EMPTY)
        else:
            self.view.show_table(self._table(report), self._muted())
        self.choice.setEnabled(report is not None)
        self.export.setEnabled(report is not None)
        self._tell_overview()

    def _table(self, report: ResultsReport) -> ResultsTable:
        key = self.choice.currentIndex(), report
        if key not in self._tables:
            self._tables[key] = report.table(self.lesson)
        return self._tables[key]

    def _muted(self) -> set[int]:
        files = self.lesson.submissions if self.report is BY_STUDENT else ()
        return {row for row, each in enumerate(files) if each in self.lesson.uncounted}

    def _tell_overview(self) -> None:
        if not self.lessons:
            self.status.setText(f"There are no results here that can be read. {HOW_TO_HAND_IN}")
            return
        others = len(self.lessons) - 1
        more = f" The list above has {count(others, 'other lesson')}." * bool(others)
        self.status.setText(overview(self.lesson) + more)

    def _describe(self) -> None:
        row = self.view.chosen
        lines = [] if row is None else self.view.rows.table.describe(row).split("\n")
        self.details.setPlainText("\n".join(MARK + left_to_right(line) for line in lines))
        self.is_counted.setVisible(row is not None and self.report is BY_STUDENT)
        self.is_counted.setChecked(row not in self.view.rows.muted)

    def _count(self, is_counted: bool) -> None:
        if (row := self.view.chosen) is None:
            return
        at = self.choice.currentIndex()
        self.lessons[at] = self.lesson.counting(self.lesson.submissions[row], is_counted)
        self._tables = {key: table for key, table in self._tables.items() if key[0] != at}
        self.view.update_table(self._table(BY_STUDENT), self._muted())
        self._tell_overview()

    def _export(self) -> None:
        if (report := self.report) is None:
            return
        lesson = self.lesson
        with reporting(self):
            title = f"{lesson.title}, {report.title.lower()}"
            folder = self.folder if self.folder.is_dir() else self.folder.parent
            path = pickers.file_to_save(self, folder, title, "CSV", ".csv")
            wait_for(self, "Exporting…", lambda m: write_csv(path, report.columns(lesson), m))
            self.status.setText(left_to_right(f"{overview(lesson)} Exported to {path}."))


def _end_of(file: str) -> str:
    return file if len(file) <= 60 else f"…{file[-59:]}"
