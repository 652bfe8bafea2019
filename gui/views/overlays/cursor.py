"""What the user is about to do, and to which points."""

import numpy as np

from gui.board.edits import positions
from gui.board.frame import Frame
from gui.board.groups import groups
from gui.board.keys import Offer
from gui.board.points import MAX_MARKERS
from gui.board.thinning import evenly
from gui.session.interaction import Interaction, Tool
from gui.text.readouts import point_lines
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.brushes import BRUSH_RADIUS
from gui.views.plotting.dots import CLASS_SYMBOLS, Dots, marker_size
from gui.views.plotting.highlight import Highlight
from gui.views.plotting.items import DOTTED
from gui.views.plotting.view import View
from gui.widgets.theme import translucent


class Cursor(Overlay):
    key, z = "cursor", 80

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme, colours = self.theme, self.theme.palette
        self.mark = Highlight(view)
        self.selected = self.add(Dots("s", 1, None, theme.pen(colours.accent, 2)))
        self.brush = self.add(Dots("o", 1, None, theme.pen(colours.muted, 1.5)))
        self.cross = self.add(Dots("crosshair", theme.px(18), None, theme.pen(colours.text, 1.5)))
        self.ghosts = [
            self.add(
                Dots(symbol, theme.px(17), translucent(colour, 0.2), theme.pen(colour, 0, DOTTED))
            )
            for symbol, colour in zip(CLASS_SYMBOLS, colours.classes, strict=True)
        ]

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        board = frame.board
        if self.memo.changed("selection", frame.points, interaction.selection):
            some = evenly(len(interaction.selection), MAX_MARKERS)
            rows = np.array([interaction.selection[index] for index in some], dtype=np.intp)
            size = marker_size(self.theme, len(frame.points.drawn)) + self.theme.px(9)
            self.selected.set(*positions(board, rows), size)
        if interaction.hover is None:
            self.mark.hide()
        else:
            x, y = positions(board, np.array([interaction.hover]))
            dragging = self.session.gesture is not None
            self.mark.show(
                x[0], y[0], "" if dragging else "\n".join(point_lines(frame, interaction.hover))
            )
        self._draw_tool(frame, interaction)

    def _draw_tool(self, frame: Frame, interaction: Interaction) -> None:
        board, tool = frame.board, interaction.tool
        placing = (
            board.has_classes and tool in (Tool.POINT, Tool.SPRAY) and interaction.hover is None
        )
        placing = placing and board.offers(Offer.POINTS) and not groups(board)
        state = interaction.pointer, interaction.by_keys, interaction.new_class, tool, placing
        if not self.memo.changed("tool", state):
            return
        for item in (self.brush, self.cross, *self.ghosts):
            item.set()
        if interaction.pointer is None:
            return
        x, y = interaction.pointer
        if interaction.by_keys:
            self.cross.set(x, y)
        if tool in BRUSH_RADIUS and board.offers(Offer.POINTS):
            self.brush.set(x, y, 2 * self.theme.px(BRUSH_RADIUS[tool]))
        if placing and board.is_plane:
            self.ghosts[interaction.new_class].set(x, y)
        elif placing:
            self.ghosts[y >= 0.5].set(x, float(y >= 0.5))
