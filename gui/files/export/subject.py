"""What a figure shows: which views or page, of which board, at which moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from engine.types import Span
from gui.board.board import Board
from gui.board.series import played
from gui.board.solution import Solution
from gui.files.export.formats import GIF
from gui.files.export.options import ExportOptions
from gui.files.export.pages import PAGES, Page
from gui.files.export.shapes import WIDE, Shape
from gui.views.catalogue import VIEWS
from gui.views.data import DataView
from gui.views.overlays.fit import Trail
from gui.views.plotting.view import View
from gui.widgets.theme import Theme

Content = type[View] | type[Page]
_ALL: tuple[Content, ...] = (*VIEWS, *PAGES)
CONTENTS = {each.key: each for each in _ALL}


@dataclass(frozen=True)
class Subject:
    board: Board
    solution: Solution
    views: Sequence[Content]
    theme: Theme
    playhead: int | None = None  # None: at the end
    ranges: tuple[Span, Span] | None = None  # of the data plot on screen
    shape: Shape = WIDE

    @property
    def can_have_trail(self) -> bool:
        return DataView in self.views and Trail.applies(self.board)

    @property
    def has_trail(self) -> bool:
        return self.can_have_trail and self.board.shows(Trail.key)

    def with_options(self, options: ExportOptions) -> Self:
        trail = options.trail
        if trail is None:
            trail = options.kind is GIF and self.board.shows(Trail.key) and not played(self.board)
        board = self.board.showing(Trail.key, trail)
        views = [CONTENTS[key] for key in options.views] or self.views
        for each in views:
            board = each.opened(board) if issubclass(each, Page) else board
        return replace(self, board=board, views=views, shape=options.shape)
