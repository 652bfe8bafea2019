"""The dialog behind "Add this board as the next stage"."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLineEdit, QPlainTextEdit, QToolTip

from engine.errors import InputError
from engine.numerals import listed
from gui.board import edits
from gui.board.board import Board
from gui.board.lessons import writing
from gui.board.lessons.format import MAX_TITLE
from gui.board.request import is_lesson
from gui.lessons.validation import validate
from gui.panels.column_ticks import UNTICKED, ColumnTicks
from gui.text.bidi import left_to_right
from gui.widgets.basics import box, button, describe, label, tooltip
from gui.widgets.shell import Shell

SUFFIX = ".toml"
HELP = "The text may hold **bold**, $maths$ and live numbers such as {slope} or {loss}."


class StageDialog(QDialog):
    """A mistake leaves it open, with all that was typed."""

    added = Signal(Path)
    play_asked = Signal(Path, int)  # the lesson, and the stage to begin at

    def __init__(self, window: Shell, path: Path | None) -> None:
        super().__init__(window)
        self.shell, session, theme = window, window.session, window.theme
        self.board, self.step = session.board, session.playback.bookmark
        self.setWindowTitle("Add this board as the next stage")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.file = QLineEdit(str(path or Path.home() / f"My lesson{SUFFIX}"))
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
            validate(lesson, self.shell.theme)
            writing.save(path, text)
        except InputError as error:
            self.problem.setText(str(error))
            return
        self.added.emit(path)
        self.accept()
        if play:
            self.play_asked.emit(path, len(lesson.stages) - 1)
        else:
            window, news = self.shell, f"Added stage {len(lesson.stages)} to {path.name}"
            QToolTip.showText(window.geometry().center(), tooltip(news), window, msecShowTime=2500)
