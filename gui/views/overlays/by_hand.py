"""The user's own fit, and the handles that set it."""

import numpy as np
from PySide6.QtCore import Qt

from engine.geometry.contours import NO_PATH
from engine.geometry.curves import segments
from gui.board.frame import Frame
from gui.board.guess import with_guess
from gui.board.keys import Shown
from gui.board.parameter_ranges import boundary_level
from gui.session.interaction import Interaction
from gui.session.session import Session
from gui.text.losses import score_card
from gui.views.overlays.by_hand_controls import by_hand_controls
from gui.views.overlays.fit import outline
from gui.views.overlays.handles import Grip, Handle, handles
from gui.views.overlays.overlay import Overlay
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.dots import Dots
from gui.views.plotting.items import DOTTED, Line
from gui.views.plotting.label import Label
from gui.views.plotting.view import Gesture, Pointer, View
from gui.widgets.controls import Control
from gui.widgets.feature import Group

REACH = 14
# Discs and triangles are data, and squares residuals. For each grip: its symbol, size and name.
LOOKS = {
    Grip.BEND: ("d", 24, "drag up or down"),
    Grip.TURN: ("d", 24, "turn"),
    Grip.MOVE: ("+", 24, "move"),
    Grip.STEEPEN: ("star", 26, "steepen"),
}


class ByHand(Overlay):
    key, title, group, z = Shown.BY_HAND, "Fit it by hand", Group.TRY, 70
    hint = "Set the parameters yourself, and see how near you can get to the best loss."

    def __init__(self, view: View) -> None:
        super().__init__(view)
        theme, colours = self.theme, self.theme.palette
        self.line = self.add(Line(theme.pen(colours.accent, 2, DOTTED)))
        self.arms = self.add(Line(theme.pen(colours.accent, 1.5, DOTTED), pairs=True))
        self.dots = {
            grip: self.add(
                Dots(symbol, theme.px(size), colours.paper, theme.pen(colours.accent, 2.5))
            )
            for grip, (symbol, size, _) in LOOKS.items()
        }
        self.tip = self.add(Label(theme, boxed=True))
        self.handles: list[Handle] = []
        self._held: tuple[int, float, float] | None = None  # a handle in the hand, and its place

    @classmethod
    def controls(cls, session: Session) -> list[Control]:
        return by_hand_controls(session)

    def draw(self, frame: Frame) -> list[LegendEntry]:
        guess, view, accent = frame.timeline.by_hand, self.view, self.theme.palette.accent
        if guess is None:
            return []
        left_behind = frame.predictor is not guess
        aspect, level = (
            view.box.width() / view.box.height(),
            boundary_level(guess, frame.board.threshold),
        )
        state = guess, frame.points.section, view.ranges, aspect, level
        if self.memo.changed("handles", state, left_behind, self._held):
            self.handles = handles(*state)
            self.line.set(*(outline(frame, guess, view.ranges) if left_behind else NO_PATH))
            self._draw_handles(frame.board.is_plane, frame.board.classifies)
        grips = dict.fromkeys(handle.grip for handle in self.handles)
        keys = [
            LegendEntry(LOOKS[grip][2], accent, symbol=LOOKS[grip][0], hollow=True)
            for grip in grips
        ]
        if "loss" in frame.board.display.omitted:
            return keys
        return [*keys, LegendEntry(score_card(frame), accent if left_behind else "", DOTTED)]

    def highlight(self, frame: Frame, interaction: Interaction) -> None:
        pointer = interaction.pointer if self.session.gesture is None else None
        index = self._under(Pointer(*pointer)) if pointer else None
        if index is None:
            self.tip.set()
        else:
            self.session.interact(hover=None)  # a press would take the handle, not a point under it
            handle = self.handles[index]
            self.tip.beside(LOOKS[handle.grip][2], handle.x, handle.y, self.theme.px(REACH))

    def press(self, frame: Frame, at: Pointer) -> Gesture | None:
        index = self._under(at) if at.button is Qt.MouseButton.LeftButton else None
        if index is None:
            return None
        session, handle, guess = self.session, self.handles[index], frame.timeline.by_hand
        session.interact(pointer=None, hover=None)

        def move(to: Pointer) -> None:
            board = session.board
            if board.roles != frame.board.roles or (
                guess and board.parameter_count != guess.basis.size
            ):
                return  # a key changed the model in mid-drag
            x, y = handle.x + to.x - at.x, handle.y + to.y - at.y
            self._held = index, x if board.classifies else handle.x, y
            session.apply(with_guess(board, handle.dragged(x, y)), "Fit by hand")

        def finish() -> None:
            self._held = None

        return Gesture(move, finish)

    def _under(self, at: Pointer) -> int | None:
        x, y = (np.array([getattr(handle, axis) for handle in self.handles]) for axis in "xy")
        return self.view.nearest(at, x, y, REACH)

    def _draw_handles(self, in_plane: bool, classifies: bool) -> None:
        places = np.array([(handle.x, handle.y) for handle in self.handles]).reshape(-1, 2)
        grips = [handle.grip for handle in self.handles]
        if self._held and self._held[0] < len(grips):
            # These handles may sit anywhere along the fit, so they stay under the hand.
            index, x, y = self._held
            if in_plane or not classifies:
                places[index] = x, y
            elif grips[index] is Grip.STEEPEN:
                places[index] = x, min(max(y, 0.0), 1.0)
        for grip, dots in self.dots.items():
            dots.set(*places[[at for at, each in enumerate(grips) if each is grip]].T)
        hub = in_plane and Grip.MOVE in grips
        self.arms.set(*(segments(*places[grips.index(Grip.MOVE)], *places.T) if hub else NO_PATH))
