"""Asks what to export, in which shape and format, beside a preview."""

from dataclasses import replace

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QSizePolicy,
    QWidget,
)

from engine.data.typed import typed_number
from engine.errors import InputError
from gui.board.timeline import timeline_of
from gui.files.export.footer import played_text
from gui.files.export.formats import FORMATS, GIF
from gui.files.export.options import ExportOptions
from gui.files.export.pages import PAGES
from gui.files.export.preview import Preview
from gui.files.export.shapes import SHAPES, Layout
from gui.files.export.subject import Subject
from gui.widgets.basics import box, describe, label

CROWDED_HEIGHT = 900  # laid out taller than this, text is under 9 points on a slide


class FigureDialog(QDialog):
    def __init__(self, parent: QWidget, subject: Subject, last: ExportOptions) -> None:
        """`subject` has every view that is turned on."""
        super().__init__(parent)
        self.setWindowTitle("Export a figure")
        self.options, self.to_clipboard = last, False
        self._subject, self._timeline = subject, timeline_of(subject.board, subject.solution)
        self.views, self.shapes, self.formats = QComboBox(), QComboBox(), QComboBox()
        self.pixels, self.trail = QLineEdit(), QCheckBox("Trail of earlier fits")
        self.preview, self.note = Preview(subject.theme), label(role="note", wrap=True)
        self._fill_in(last)
        self._lay_out()
        self.views.currentIndexChanged.connect(self._change_views)
        self.shapes.currentIndexChanged.connect(
            lambda: self._change(shape=SHAPES[self.shapes.currentData()])
        )
        self.formats.currentIndexChanged.connect(self._change_format)
        self.trail.clicked.connect(lambda on: self._change(trail=on))
        self.pixels.textEdited.connect(self._change_width)
        self.finished.connect(self.preview.stop)
        self._problem = ""  # with the width that is typed
        self._change_views()

    def _fill_in(self, last: ExportOptions) -> None:
        views = self._subject.views
        if len(views) > 1:
            self.views.addItem("All views", None)
        pages = [page for page in PAGES if self._timeline.fit and page.applies(self._subject.board)]
        for each in (*views, *pages):
            self.views.addItem(each.title, str(each.key))
        wanted = self._subject.board.display.maximised or next(iter(last.views), None)
        self.views.setCurrentIndex(max(0, self.views.findData(wanted)))
        self.views.setMaxVisibleItems(self.views.count())
        for shape in SHAPES.values():
            self.shapes.addItem(shape.title, shape.key)
        self.shapes.setCurrentIndex(self.shapes.findData(last.shape.key))
        self.formats.addItems([kind.title for kind in FORMATS])
        self.formats.setCurrentIndex(FORMATS.index(last.kind))

    def _lay_out(self) -> None:
        form = QFormLayout()
        for title, widget, hint in (
            ("Show", self.views, "All the views that are turned on, one of them, or a tab's page."),
            ("Shape", self.shapes, "Most slides are 16:9. Older projectors are 4:3."),
            ("Format", self.formats, "SVG and PDF stay sharp at any size. A GIF moves."),
            ("Width", self.pixels, "In pixels. Text and lines grow with the figure."),
        ):
            describe(widget, title, hint)
            form.addRow(title, widget)
        describe(self.trail, self.trail.text(), "The solver's last few steps, as faint lines.")
        form.addRow("", self.trail)
        buttons, roles = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        self.save = buttons.addButton("Save…", roles.AcceptRole)
        self.copy = buttons.addButton("Copy", roles.ActionRole)
        buttons.addButton("Cancel", roles.RejectRole)
        describe(self.copy, "Copy", "Put the figure on the clipboard, as a picture.")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.copy.clicked.connect(self._copy)
        side = box(None, vertical=True, spacing=12)
        side.addLayout(form)
        side.addWidget(self.note)
        side.addStretch(1)
        side.addWidget(buttons)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        columns = box(self, vertical=False, spacing=18, margin=18)
        columns.addWidget(self.preview, 1)
        columns.addLayout(side)
        self.save.setDefault(True)

    def _change_views(self) -> None:
        key = self.views.currentData()
        self._change(views=(key,) if key else ())

    def _change_format(self, index: int) -> None:
        kind = FORMATS[index]
        if (kind is GIF) != (self.options.kind is GIF):  # which has defaults of its own
            self.options, self._problem = replace(self.options, width=None, trail=None), ""
        self._change(kind=kind)

    def _change_width(self, text: str) -> None:
        try:
            # Pixels are whole, so a comma can only be a thousands separator.
            width = round(typed_number(text.replace(",", "")))
            self.options.kind.check_width(width)
        except InputError as error:
            self._problem = str(error)
            self._change()
        else:
            self._problem = ""
            self._change(width=width)

    def _change(self, **changes: object) -> None:
        self.options = options = replace(self.options, **changes)  # type: ignore[arg-type]
        subject, is_film = self._subject.with_options(options), options.kind is GIF
        width = options.width_for(len(subject.views))
        if not (self._problem or "width" in changes):
            self.pixels.setText(str(width))
        self.trail.setEnabled(subject.can_have_trail)
        self.trail.setChecked(subject.has_trail)
        problem = self._problem
        if is_film and not self._timeline.played.last:
            problem = "There is nothing to play yet. Choose another format, or add points."
        self.note.setText(problem or self._remarks(subject, width))
        self.save.setEnabled(not problem)
        self.copy.setEnabled(not (problem or is_film))
        self.preview.show_figure(subject, is_film)

    def _remarks(self, subject: Subject, width: int) -> str:
        shape, timeline = subject.shape, self._timeline
        remarks = [f"{width:,} × {shape.height_for(width):,} pixels."]
        if self.options.kind is GIF:
            seconds = f"{timeline.played.seconds:.2g}"
            remarks.append(f"It plays {played_text(timeline)} in {seconds} s, waits and repeats.")
        natural = Layout.of(len(subject.views), shape).natural_width(shape)
        if shape.height_for(natural) > CROWDED_HEIGHT:
            remarks.append("With so many views, the text is small for a slide. Try one at a time.")
        return " ".join(remarks)

    def _copy(self) -> None:
        self.to_clipboard = True
        self.accept()
