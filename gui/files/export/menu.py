"""The commands that export. The work behind them is loaded when one is first chosen."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from gui.files.documents import Documents
from gui.panels.view_grid import ViewGrid
from gui.widgets.commands import Command

if TYPE_CHECKING:
    from gui.files.export.actions import Exporter

MENU, SECTION = "File/Export", 5


class Exports(QObject):
    def __init__(self, documents: Documents, view_grid: Callable[[], ViewGrid]) -> None:
        super().__init__(documents)
        self.documents, self.session, self._view_grid = documents, documents.session, view_grid
        documents.window.commands.add(self._commands())

    @cached_property
    def exporter(self) -> "Exporter":
        from gui.files.export.actions import Exporter

        return Exporter(self.documents, self._view_grid)

    def _commands(self) -> list[Command]:
        session = self.session

        def has_fit() -> bool:
            return session.timeline.fit is not None

        return [
            Command(
                "export-figure",
                "Figure or animation…",
                MENU,
                lambda: self.exporter.figure(),
                ("Ctrl+E",),
                "Save views, the Working or the Summary for a slide: PNG, SVG, PDF or GIF.",
                section=SECTION,
            ),
            Command(
                "export-points",
                "Points and predictions as CSV…",
                MENU,
                lambda: self.exporter.points(),
                hint="Save every row, with its prediction and its residual or margin at this step.",
                section=SECTION,
                enabled=lambda: len(session.board.table) > 0,
            ),
            Command(
                "export-steps",
                "Steps as CSV…",
                MENU,
                lambda: self.exporter.steps(),
                hint="Save the loss and the parameters at each of the solver's steps.",
                section=SECTION,
                enabled=has_fit,
            ),
            Command(
                "export-script",
                "NumPy script…",
                MENU,
                lambda: self.exporter.script(),
                hint="Save a short Python program that repeats this fit with this solver.",
                section=SECTION,
                enabled=has_fit,
            ),
            Command(
                "copy-figure",
                "Copy figure",
                "Edit",
                lambda: self.exporter.copy(),
                ("Ctrl+Shift+C",),
                "Copy the views on show as a picture, ready to paste on a slide.",
                section=SECTION,
            ),
        ]
