"""The Edit, Data and Play menus, and the part of View that belongs to the board."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from engine.data.examples import EXAMPLES
from engine.data.generators import SHAPES
from gui.board import edits, presets
from gui.board.board import Board
from gui.board.columns import fitted_to_data
from gui.board.display import UNZOOMED
from gui.board.groups import groups
from gui.board.keys import Offer, Shown
from gui.board.notation import Notation
from gui.panels.source import with_example
from gui.session.interaction import Tool
from gui.session.playback import SPEEDS
from gui.session.session import Session
from gui.views.overlays.ghosts import with_ghost
from gui.views.overlays.snap import SnapGrid
from gui.widgets.commands import Command

TOOLS = {
    Tool.POINT: ("Point", "P", "Click to add a point; drag one to move it"),
    Tool.SPRAY: ("Spray", "S", "Hold and move to spray a cloud of points"),
    Tool.ERASE: ("Erase", "E", "Hold and move to remove points"),
    Tool.SELECT: ("Select", "V", "Drag a box around points, then move or delete them"),
    Tool.FLIP: (
        "Flip",
        "X",
        "Click a point to swap its class, or to give it the chosen height or group",
    ),
    Tool.PAN: ("Pan", "H", "Drag the axes; the wheel zooms, and the middle button always pans"),
}


def board_commands(session: Session) -> Iterator[Command]:
    for part in (_editing, _tools, _data, _playing, _looking):
        yield from part(session)


def _change(
    session: Session, change: Callable[[Board], Board], label: str = ""
) -> Callable[[], None]:
    return lambda: session.apply(change(session.board), label)


def _editing(session: Session) -> Iterator[Command]:
    def editable() -> bool:
        return session.board.offers(Offer.POINTS) and len(session.board.table) > 0

    def selected() -> bool:
        return editable() and bool(session.interaction.selection)

    def flip(board: Board) -> Board:
        interaction = session.interaction
        return edits.flipped(board, np.array(interaction.selection), interaction.new_class)

    def select_next(direction: int) -> None:
        selection, rows = session.interaction.selection, len(session.board.table)
        row = (selection[-1] + direction if selection else min(direction, 0)) % rows
        session.interact(selection=(row,), hover=row)

    edit = partial(Command, menu="Edit")
    yield edit(
        "undo",
        "Undo",
        run=session.undo,
        keys=("Ctrl+Z",),
        icon="undo",
        enabled=lambda: session.history.undo_label is not None,
        text=lambda: f"Undo {(session.history.undo_label or '').lower()}".strip(),
    )
    yield edit(
        "redo",
        "Redo",
        run=session.redo,
        keys=("Ctrl+Shift+Z", "Ctrl+Y"),
        icon="redo",
        enabled=lambda: session.history.redo_label is not None,
        text=lambda: f"Redo {(session.history.redo_label or '').lower()}".strip(),
    )
    select = partial(edit, section=2, enabled=editable)
    yield select(
        "select-all",
        "Select all",
        run=lambda: session.interact(selection=tuple(range(len(session.board.table)))),
        keys=("Ctrl+A",),
    )
    yield select("select-next", "Select the next point", run=partial(select_next, 1), keys=("N",))
    yield select(
        "select-previous",
        "Select the previous point",
        run=partial(select_next, -1),
        keys=("Shift+N",),
    )
    yield select(
        "deselect",
        "Select none",
        run=lambda: session.interact(selection=(), hover=None),
        keys=("Ctrl+Shift+A",),
        enabled=selected,
    )
    yield edit(
        "delete",
        "Delete the selected points",
        run=_change(session, lambda b: edits.deleted(b, session.interaction.selection), "Delete"),
        keys=("Del", "Backspace"),
        section=3,
        enabled=selected,
    )
    yield edit(
        "flip-selected",
        "Flip the selected points' class",
        run=_change(session, flip, "Flip"),
        keys=("Shift+X",),
        section=3,
        enabled=lambda: selected() and session.board.has_classes,
    )
    yield edit(
        "clear",
        "Clear",
        run=_change(session, edits.cleared, "Clear"),
        keys=("Ctrl+Backspace",),
        hint="Remove every point; Undo brings them back",
        icon="clear",
        section=3,
        enabled=editable,
    )


def _tools(session: Session) -> Iterator[Command]:
    def usable(tool: Tool) -> bool:
        board = session.board
        return tool is not Tool.FLIP or board.has_classes or board.is_plane or bool(groups(board))

    def in_hand(tool: Tool) -> bool:
        return session.interaction.tool is tool

    for tool, (title, key, hint) in TOOLS.items():
        yield Command(
            tool.value,
            title,
            "Edit/Tool",
            partial(session.interact, tool=tool),
            (key,),
            hint,
            icon=tool.value,
            section=4,
            enabled=partial(usable, tool),
            checked=partial(in_hand, tool),
        )
    yield Command(
        "other-class",
        "Place the other class",
        "Edit",
        lambda: session.interact(new_class=1 - session.interaction.new_class),
        ("C",),
        section=4,
        enabled=lambda: session.board.has_classes and session.board.is_plane,
    )
    yield Command(
        "next-group",
        "Place the next group",
        "Edit",
        lambda: session.interact(
            new_group=(session.interaction.new_group + 1) % len(groups(session.board))
        ),
        ("G",),
        section=4,
        enabled=lambda: bool(groups(session.board)),
    )


def _data(session: Session) -> Iterator[Command]:
    def offered() -> bool:
        return session.board.offers(Offer.DATA)

    def pick(key: str, title: str) -> None:
        session.data_picked.emit(with_example(session.board, key), f"Load {title}")

    for menu, sources in (("Generate", SHAPES), ("Real data", EXAMPLES)):
        for key, source in sources.items():
            load = partial(pick, key, source.title)
            yield Command(f"data-{key}", source.title, f"Data/{menu}", load, enabled=offered)
    yield Command(
        "snap",
        SnapGrid.title,
        "Data",
        _change(session, lambda board: board.showing(Shown.SNAP, not board.shows(Shown.SNAP))),
        ("R",),
        SnapGrid.hint,
        section=1,
        checked=lambda: session.board.shows(Shown.SNAP),
    )
    yield Command(
        "freeze",
        "Freeze this fit",
        "Edit",
        lambda: session.apply(with_ghost(session.frame), "Freeze this fit"),
        ("K",),
        "Keep this fit on the plot, to compare it with the fit after any change",
        section=5,
        enabled=lambda: session.frame.step_predictor is not None and not session.frame.updating,
    )
    yield Command(
        "label",
        "Label by height",
        "Data",
        _change(session, presets.labelled_by_height, "Label by height"),
        ("L",),
        "Give the points that have no class one: the higher half against the lower",
        section=2,
        enabled=lambda: (
            session.board.offers(Offer.POINTS) and presets.unlabelled_count(session.board) > 0
        ),
    )


def _playing(session: Session) -> Iterator[Command]:
    playback = session.playback

    def play() -> None:
        if session.frame.solution is None and not session.solving.busy:
            session.solve()
        playback.toggle()

    def change_speed(by: int) -> None:
        playback.set_speed(SPEEDS[max(0, min(SPEEDS.index(playback.speed) + by, len(SPEEDS) - 1))])

    move = partial(Command, menu="Play", enabled=lambda: playback.pace.last > 0)
    yield move(
        "play",
        "Play",
        run=play,
        keys=("Space",),
        hint="Play or pause",
        enabled=lambda: playback.pace.last > 0 or session.timeline.solution is None,
        text=lambda: "Pause" if playback.playing else "Play",
    )
    for key, title, run, shortcuts in (
        ("first", "First step", lambda: playback.go_to(0), ("Home", "[")),
        ("back", "Step back", lambda: playback.step_by(-1), ("Left",)),
        ("forward", "Step forward", lambda: playback.step_by(1), ("Right",)),
        ("last", "Last step", lambda: playback.go_to(playback.pace.last), ("End", "]")),
    ):
        yield move(key, title, run=run, keys=shortcuts, icon=key, section=1)
    yield Command("faster", "Faster", "Play", partial(change_speed, 1), ("Up",), section=3)
    yield Command("slower", "Slower", "Play", partial(change_speed, -1), ("Down",), section=3)
    yield Command(
        "cancel",
        "Cancel the solve",
        "Play",
        session.cancel_solve,
        ("Ctrl+.",),
        section=4,
        enabled=lambda: session.solving.busy,
    )


def _looking(session: Session) -> Iterator[Command]:
    def uses(notation: Notation) -> bool:
        return session.board.display.notation is notation

    view = partial(Command, menu="View")
    yield view(
        "fit-to-data",
        "Fit to data",
        run=_change(session, lambda b: fitted_to_data(b).with_display(landscape_zoom=UNZOOMED)),
        keys=("F",),
        hint="Set the axes to show every point",
        icon="fit",
    )
    for notation in Notation:
        yield Command(
            f"notation-{notation.value}",
            notation.menu_title,
            "View/Notation",
            _change(session, partial(Board.with_display, notation=notation)),
            section=3,
            checked=partial(uses, notation),
        )
