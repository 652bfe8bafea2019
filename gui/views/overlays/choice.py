"""Which overlays are drawn, and which of them stands out."""

from collections.abc import Sequence
from dataclasses import replace

from gui.board.board import Board
from gui.session.session import Session
from gui.views.overlays import OVERLAYS
from gui.views.overlays.by_hand import ByHand
from gui.views.overlays.cursor import Cursor
from gui.views.overlays.fit import FitLine
from gui.views.overlays.overlay import Overlay
from gui.views.overlays.points import PointMarkers
from gui.views.overlays.probe import Probe
from gui.views.plotting.captions import LegendEntry
from gui.widgets.controls import Control, DropDownList, Item, Spec, display
from gui.widgets.feature import Group
from gui.widgets.theme import Theme

FADED = 0.3
NEVER_FADED = (PointMarkers, Cursor, Probe, ByHand)  # the data, and what the user is handling


def drawn_overlays(board: Board, fit_hidden: bool = False) -> list[type[Overlay]]:
    """A comparison finds a fit of its own, which would give a hidden one away."""
    on = (kind for kind in OVERLAYS if kind.is_on(board))
    return [kind for kind in on if not (fit_hidden and kind.group is Group.COMPARE)]


def opacity(overlay: Overlay, drawn: Sequence[Overlay], subject: str) -> float:
    """While the subject is on the plot, the others fade."""
    if overlay.key == subject or isinstance(overlay, NEVER_FADED):
        return 1.0
    return FADED if any(each.key == subject for each in drawn) else 1.0


def emphasised(keys: list[LegendEntry], strength: float, theme: Theme) -> list[LegendEntry]:
    """Legend entries, as faint as their marks."""
    if strength == 1:
        return keys
    return [replace(key, colour=key.colour and theme.faded(key.colour, strength)) for key in keys]


def subject_list(session: Session) -> Control:
    def items(board: Board) -> list[Item]:
        kinds = (kind for kind in drawn_overlays(board) if kind.group and kind not in NEVER_FADED)
        others = (Item(kind.key, kind.title) for kind in kinds)
        return [Item("", "Nothing"), Item(FitLine.key, "The fit"), *others]

    hint = "Make one thing the boldest on the plot, by fading the others."
    return DropDownList(session, Spec("", "Emphasise", hint), display("subject"), items)
