"""The dialog behind "Add this board as the next stage"."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLineEdit, QPlainTextEdit, QToolTip

import resources
from engine.data.reading.words import listed
from engine.errors import InputError
from engine.request import is_lesson
from gui.bidi import left_to_right
from gui.lessons import writing
from gui.lessons.format import MAX_TITLE
from gui.lessons.player import Lessons
from gui.lessons.vetting import vet
from gui.panels.column_ticks import UNTICKED, ColumnTicks
from gui.state import edits
from gui.state.board import Board
from gui.widgets import box, button, describe, label, tooltip

SUFFIX = ".toml"
HELP = "The text may hold **bold**, $maths$ and live numbers such as {slope} or {loss}."


class StageDialog(QDialog):
    """A mistake leaves it open, with all that was typed."""

    def __init__(self, lessons: Lessons) -> None:
        super().__init__(lessons.window)
        self.lessons, session, theme = lessons, lessons.session, lessons.window.theme
        self.board, self.step = session.board, session.playback.bookmark
        self.setWindowTitle("Add this board as the next stage")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.file = QLineEdit(str(self._usual_file()))
        self.title, self.formula = QLineEdit(maxLength=MAX_TITLE), QLineEdit()
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.formula.setPlaceholderText(r"LaTeX, such as \hat{y} = \param_1 x + \param_2")
        self.problem = label(role="warning", wrap=True)
        choose = button("Choose…", "A new file, or a lesson to add to.")
        choose.clicked.connect(self._choose)
        place = box(None, vertical=False, spacing=theme.px(4))
        place.addWidget(self.file, 1)
        place.addWidget(choose)
        describe(self.file, "Lesson file", "If the file exists, the stage goes at its end.")
        form = QFormLayout(self)
        form.addRow("Lesson file", place)
        for name, field in (("Title", self.title), ("Text", self.text), ("Formula", self.formula)):
            describe(field, name)
            form.addRow(name, field)
        form.addRow("", label(HELP, "note", wrap=True))
        self.columns, self.taken = ColumnTicks(self.board, "Further columns"), label(wrap=True)
        self.columns.itemChanged.connect(self._say_columns)
        self.columns.setMaximumHeight(theme.px(96))
        form.addRow("Columns", self.taken)
        form.addRow("Also take", self.columns)
        form.setRowVisible(self.columns, self.columns.count() > 0)
        self._say_columns()
        form.addRow(self.problem)
        row = box(None, vertical=False, spacing=theme.px(6))
        row.addStretch(1)
        for name, run in (
            ("Cancel", self.reject),
            ("Add and play", lambda: self._add(play=True)),
            ("Add", lambda: self._add(play=False)),
        ):
            widget = button(name)
            widget.setDefault(name == "Add")
            widget.clicked.connect(run)
            row.addWidget(widget)
        form.addRow(row)
        self.resize(theme.px(560), theme.px(420 + 100 * bool(self.columns.count())))
        self.title.setFocus()

    def _shared(self) -> Board:
        return edits.without_columns(self.board, self.columns.names(UNTICKED))

    def _say_columns(self) -> None:
        names = listed([f"“{name}”" for name in self._shared().table.names])
        self.taken.setText(left_to_right(f"Anyone with the lesson’s file can read {names}."))

    def _usual_file(self) -> Path:
        playing = self.lessons.playing
        if playing and playing.lesson.path.parent != resources.path("lessons"):
            return playing.lesson.path
        return self.lessons.draft or Path.home() / f"My lesson{SUFFIX}"

    def _choose(self) -> None:
        dialog = QFileDialog(self, "The lesson's file", self.file.text(), f"Lessons (*{SUFFIX})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # it is added to, not replaced
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(self.file.setText)
        dialog.open()

    def _add(self, play: bool) -> None:
        name = self.file.text().strip()
        path = Path(name if is_lesson(Path(name)) else name + SUFFIX)
        try:
            if not path.is_absolute():
                raise InputError("The lesson's file has no folder.", "Press Choose… to pick one.")
            text, lesson = writing.with_stage(
                path,
                self._shared(),
                self.step,
                title=self.title.text(),
                text=self.text.toPlainText(),
                formula=self.formula.text(),
            )
            vet(lesson, self.lessons.window.theme)
            writing.save(path, text)
        except InputError as error:
            self.problem.setText(str(error))
            return
        self.lessons.draft = path
        self.accept()
        if play:
            self.lessons.try_to_open(path, len(lesson.stages) - 1)
        else:
            window, news = self.lessons.window, f"Added stage {len(lesson.stages)} to {path.name}"
            QToolTip.showText(window.geometry().center(), tooltip(news), window, msecShowTime=2500)
