"""What views, overlays and tabs have in common: the user can turn them on where they apply."""

from enum import StrEnum
from typing import ClassVar

from gui.board.board import Board
from gui.session.session import Session
from gui.widgets.controls import Control


class Group(StrEnum):
    """Where a feature's switch is listed."""

    MAIN = "Show"
    VIEWS = "More views"
    OVERLAYS = "More"
    TRY = "Try it yourself"
    COMPARE = "Compare"


class Feature:
    key: ClassVar[str]  # its name in `Display.shown`, and so in saved files
    title: ClassVar[str] = ""
    hint: ClassVar[str] = ""  # one sentence, shown on hover
    group: ClassVar[Group | None] = None  # None: it has no switch, and is on wherever it applies

    @classmethod
    def applies(cls, board: Board) -> bool:
        return True

    @classmethod
    def is_on(cls, board: Board) -> bool:
        return (cls.group is None or board.shows(cls.key)) and cls.applies(board)

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        """Its options: a view has them under a button, and an overlay under the data plot."""
        return []
