"""The data and the fit: the canvas that points are clicked into."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent

from engine.geometry.section import level_gap
from engine.geometry.spans import inside
from gui.board import edits
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Offer, Shown
from gui.session.guard import guarded
from gui.session.interaction import Interaction, Tool
from gui.session.session import Session
from gui.text import narration
from gui.text.readouts import axis_title, held_text
from gui.views.overlays.choice import drawn_overlays, emphasised, opacity
from gui.views.overlays.overlay import Overlay
from gui.views.overlays.snap import grid_decimals
from gui.views.plotting.axis import ticker_for
from gui.views.plotting.captions import LegendEntry, Prompt
from gui.views.plotting.view import DIRECTIONS, Gesture, Pointer, View
from gui.views.tools import Tools
from gui.widgets.basics import button
from gui.widgets.feature import Feature, Group
from gui.widgets.theme import Theme

KEY_PIXELS = 12
CURSORS = {Tool.PAN: Qt.CursorShape.OpenHandCursor, Tool.SELECT: Qt.CursorShape.ArrowCursor}


class OriginalAxes(Feature):
    key, title, group = Shown.ORIGINAL_AXES, "Original axes", Group.MAIN
    hint = "Show the columns in their own units, and not as the logs or roots that are fitted."

    @classmethod
    def applies(cls, board: Board) -> bool:
        roles = board.roles
        return any(roles.scale_of(name).changes_values for name in (roles.across, roles.vertical))


@guarded
class DataView(View):
    key, title = "data", "The data and the fit"
    heading_size, has_title = 1.4, False

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__(session, theme)
        self._axes_for: object = None
        self.overlays: dict[type[Overlay], Overlay] = {}
        self.active: list[Overlay] = []
        self.tools = Tools(self)
        self.prompt = Prompt(theme)
        self.scene().addItem(self.prompt)
        self.typing = button("Type in points", "Open the Table, to type the points' values.")
        self.typing.setParent(self)
        self.typing.hide()
        self.typing.clicked.connect(lambda: session.command_asked.emit("type-in"))

    def draw(self, frame: Frame) -> None:
        board = frame.board
        kinds = drawn_overlays(board, self.session.playback.fit_hidden)
        if self.memo.changed("overlays", kinds, board.roles):
            self._switch_overlays(kinds)
        self._fix_axes(board)
        keys = self._draw_overlays(frame)
        self.set_keys(keys, keep_room=True)
        if self._fix_axes(board):  # the legend took another line
            self._draw_overlays(frame)
        equation, shorter = narration.equation_texts(frame) or ("", "")
        if frame.updating:
            marked = [f"{text}   updating…".strip() for text in (equation, shorter)]
            self.heading.set(marked[0], self.theme.palette.muted, marked[1])
        else:
            # A generator's name, such as “Curve”, would hint at a hidden fit.
            title = "" if self.session.playback.fit_hidden else board.title
            unsolved = narration.unknowns_text(frame) if frame.fit and not equation else title
            self.heading.set(equation or unsolved, shorter=shorter)
        is_empty = not len(board.table) and frame.predictor is None
        self.prompt.set(narration.prompt(frame), self.box.geometry(), centred=is_empty)
        self.typing.setVisible(is_empty and self.is_live and not board.is_guided)
        if is_empty:
            self.typing.adjustSize()
            corner = self.box.geometry().bottomRight().toPoint() - self.typing.rect().bottomRight()
            self.typing.move(corner - QPoint(1, 1) * self.theme.px(10))

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        for overlay in self.active:
            overlay.highlight(frame, interaction)
        shape = CURSORS.get(interaction.tool, Qt.CursorShape.CrossCursor)
        if interaction.hover is not None and interaction.tool in (Tool.POINT, Tool.SELECT):
            shape = Qt.CursorShape.SizeAllCursor
        if self.memo.changed("cursor", shape):
            self.viewport().setCursor(shape)

    def description(self, frame: Frame) -> str:
        return " ".join(
            [narration.data_description(frame), *(k.text + "." for k in self.legend.keys)]
        )

    def press(self, at: Pointer) -> Gesture | None:
        frame = self.session.frame
        taken = (overlay.press(frame, at) for overlay in reversed(self.active))
        if gesture := next(filter(None, taken), None):
            return gesture
        return self.tools.press(at) if frame.board.offers(Offer.POINTS) else None

    def end_gesture(self) -> None:
        """A point placed where the axes were only widened must stay in sight in any shape."""
        edited = self.session.gesture is not None and self.isVisible()
        super().end_gesture()
        board = self.session.board
        if edited and self._axes_for == (board.view, board.roles):
            marks = self.session.frame.points.drawn
            if (
                inside(marks.x, marks.y, self.ranges) & ~inside(marks.x, marks.y, board.view)
            ).any():
                self.session.apply(edits.looking_at(board, *self.ranges))

    def hover(self, at: Pointer | None) -> None:
        brushing = self.session.interaction.tool in (Tool.SPRAY, Tool.ERASE)
        row = None if brushing else self.tools.row_under(at)
        self.session.interact(hover=row, pointer=at and (at.x, at.y), by_keys=False)

    def zoom(self, at: Pointer, factor: float) -> None:
        self.session.apply(edits.zoomed(self.session.board, factor, (at.x, at.y)))

    def nudge(self, dx: int, dy: int) -> None:
        """Move the selected points or, with none, the pointer."""
        session, board = self.session, self.session.board
        across, up = (d * unit * KEY_PIXELS for d, unit in zip((dx, dy), self.pixel, strict=True))
        if board.shows(Shown.SNAP):
            across, up = (d * 10.0**-n for d, n in zip((dx, dy), grid_decimals(self), strict=True))
        if board.has_class_axis and not board.roles.trials:
            up = dy
        if (levels := board.coding.levels.get(board.roles.across)) is not None:
            across = dx * level_gap(levels)
        if (selection := session.interaction.selection) and board.offers(Offer.POINTS):
            rows = np.array(selection)
            moved = self.tools.on_grid(edits.moved(board, rows, across, up), rows)
            session.apply(moved, "Move points", merge=selection)
            return
        (left, right), (bottom, top) = self.ranges
        x, y = self._key_pointer()
        at = Pointer(min(max(x + across, left), right), min(max(y + up, bottom), top))
        self.hover(at)
        session.interact(by_keys=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session, modifiers = self.session, Qt.KeyboardModifier
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            other = event.modifiers() & modifiers.ShiftModifier
            button = Qt.MouseButton.RightButton if other else Qt.MouseButton.LeftButton
            x, y = self._key_pointer()
            self.begin_gesture(Pointer(x, y, button))
            self.end_gesture()
            session.interact(pointer=(x, y), by_keys=True)
        elif event.key() in DIRECTIONS and event.modifiers() & modifiers.ControlModifier:
            dx, dy = np.multiply(DIRECTIONS[event.key()], self.pixel) * 4 * KEY_PIXELS
            session.apply(edits.panned(session.board, float(dx), float(dy)))
        else:
            super().keyPressEvent(event)

    def _key_pointer(self) -> tuple[float, float]:
        (left, right), (bottom, top) = self.ranges
        return self.session.interaction.pointer or ((left + right) / 2, (bottom + top) / 2)

    def _switch_overlays(self, kinds: list[type[Overlay]]) -> None:
        self.overlays |= {kind: kind(self) for kind in kinds if kind not in self.overlays}
        self.active = [self.overlays[kind] for kind in kinds]
        for overlay in self.overlays.values():
            overlay.switch(overlay in self.active)
        self.reserve_legend()

    def _draw_overlays(self, frame: Frame) -> list[LegendEntry]:
        keys, subject = [], frame.board.display.subject
        for overlay in self.active:
            strength = opacity(overlay, self.active, subject)
            overlay.items.setOpacity(strength)
            keys += emphasised(overlay.draw(frame), strength, self.theme)
        if self.memo.changed("held", frame.points):
            self._held = held_text(frame.board)
        return [*keys, LegendEntry(self._held)] if self._held else keys

    def _fix_axes(self, board: Board) -> bool:
        """Set the axes, to one scale if that wastes little room. True if anything moved."""
        roles, rails = board.roles, board.has_class_axis
        square = board.is_plane and board.shows(Shown.PERPENDICULARS) and board.classifies
        names = roles.across, roles.vertical
        x_title, up_title = (axis_title(board, name) for name in names)
        kinds = [board.table[name].kind for name in names], board.coding
        state = board.view, x_title, up_title, kinds, square, self.legend.rect.height()
        if not self.memo.changed("view", state):
            return False
        self._axes_for = board.view, roles
        self.x_axis.ticker, self.y_axis.ticker = (ticker_for(board, name) for name in names)
        if rails or board.coding.levels.keys() & names:
            self.set_axes(board.view, x_title, up_title)
        else:
            self.set_axes_to_scale(board.view, x_title, up_title, 8 if square else 1.5)
        return True
