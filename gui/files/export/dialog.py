"""Asks which views to export, in which format, and how wide."""

from dataclasses import dataclass

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from engine.data.typed import typed_number
from engine.errors import InputError
from gui.board.frame import Frame
from gui.files.export.figure import height_for
from gui.files.export.formats import FORMATS, GIF, PNG, Format
from gui.views.catalogue import VIEWS
from gui.views.plotting.view import View
from gui.widgets.basics import box, describe, label


@dataclass(frozen=True)
class ExportOptions:
    view: str | None = None  # its key; None for all
    kind: Format = PNG
    width: int = PNG.width
    to_clipboard: bool = False


def views_offered(frame: Frame) -> list[type[View]]:
    return [view for view in VIEWS if view.is_on(frame.board)]


class FigureDialog(QDialog):
    def __init__(self, parent: QWidget, frame: Frame, last: ExportOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a figure")
        self._frame, self.order = frame, last
        self.views, self.formats, self.pixels = QComboBox(), QComboBox(), QLineEdit()
        offered = views_offered(frame)
        if len(offered) > 1:
            self.views.addItem("All views", None)
        for view in offered:
            self.views.addItem(view.title, view.key)
        wanted = frame.board.display.maximised or last.view
        self.views.setCurrentIndex(max(0, self.views.findData(wanted)))
        self.formats.addItems([kind.title for kind in FORMATS])
        self.formats.setCurrentIndex(FORMATS.index(last.kind))
        self.pixels.setText(str(last.width))
        self.note = label(role="note", wrap=True)
        self.note.setMinimumSize(self.fontMetrics().size(0, "\n".join(["n" * 44] * 3)))

        form = QFormLayout()
        for title, widget, hint in (
            ("View", self.views, "One view fills the figure; all are laid out as in the window."),
            ("Format", self.formats, "SVG and PDF stay sharp at any size; a GIF plays the run."),
            ("Width", self.pixels, "In pixels. Text and lines grow with the figure."),
        ):
            describe(widget, title, hint)
            form.addRow(title, widget)
        buttons = QDialogButtonBox()
        roles = QDialogButtonBox.ButtonRole
        self.save = buttons.addButton("Save…", roles.AcceptRole)
        self.copy = buttons.addButton("Copy", roles.ActionRole)
        buttons.addButton("Cancel", roles.RejectRole)
        describe(self.copy, "Copy", "Put a PNG picture on the clipboard.")
        rows = box(self, vertical=True, spacing=12, margin=18)
        rows.addLayout(form)
        rows.addWidget(self.note)
        rows.addWidget(buttons)
        self.save.setDefault(True)

        buttons.accepted.connect(lambda: self._finish(to_clipboard=False))
        self.copy.clicked.connect(lambda: self._finish(to_clipboard=True))
        buttons.rejected.connect(self.reject)
        self.formats.currentIndexChanged.connect(self._change_format)
        self.pixels.textChanged.connect(self._explain)
        self._kind = last.kind
        self._explain()

    def _change_format(self, index: int) -> None:
        old, self._kind = self._kind, FORMATS[index]
        if self._kind.width != old.width:
            self.pixels.setText(str(self._kind.width))
        self._explain()

    def _width(self) -> int:
        # Pixels are whole, so a comma can only be a thousands separator.
        typed = typed_number(self.pixels.text().replace(",", ""))
        return self._kind.checked_width(round(typed))

    def _explain(self) -> None:
        ready, timeline = False, self._frame.timeline
        try:
            width = self._width()
        except InputError as error:
            text = str(error)
        else:
            ready, text = True, f"{width:,} × {height_for(width):,} pixels, the shape of a slide."
            if self._kind is GIF and timeline.last:
                text += f" The run plays for {timeline.pace.seconds:.2g} s, pauses and repeats."
            elif self._kind is GIF:
                ready = False
                text = "There are no steps to animate. Fit with gradient descent or Newton."
        self.note.setText(text)
        self.save.setEnabled(ready)
        self.copy.setEnabled(ready and self._kind is PNG)

    def _finish(self, to_clipboard: bool) -> None:
        self.order = ExportOptions(
            self.views.currentData(), self._kind, self._width(), to_clipboard
        )
        self.accept()
