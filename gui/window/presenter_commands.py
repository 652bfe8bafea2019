"""Commands for the lecture hall: the clicker, the hidden fit, the pen and the blank screen."""

from collections.abc import Iterator
from functools import partial

from gui.lessons.player import Lessons
from gui.session.interaction import Tool
from gui.widgets.commands import Command
from gui.widgets.shell import Shell
from gui.window.appearance import Appearance
from gui.window.blank import Blank
from gui.window.clicker import Clicker


def presenter_commands(
    window: Shell, appearance: Appearance, lessons: Lessons
) -> Iterator[Command]:
    session, playback = window.session, window.session.playback
    pen, all_controls = appearance.pen, appearance.all_controls
    clicker = Clicker(appearance, lessons)
    pen.changed.connect(window.commands.sync)
    all_controls.changed.connect(window.commands.sync)
    for tool in Tool:
        window.commands[tool].triggered.connect(lambda: pen.take(False))

    def page(forwards: bool) -> None:
        if lessons.active:
            all_controls.close()  # it covers the lesson's text
        clicker.press(forwards)

    def hide_or_reveal() -> None:
        if playback.fit_hidden and session.timeline.by_hand and playback.step == 0:
            playback.go_to(playback.pace.last, glide=True)  # or only the guess would be on show
        else:
            playback.hide_fit(not playback.fit_hidden)

    def blank() -> None:
        playback.pause()
        Blank(window, worded=not appearance.presenting)

    play = partial(Command, menu="Play", section=2)
    yield play(
        "page-down",
        "Onwards: the next stop, then stage",
        run=partial(page, True),
        keys=("PgDown", "Alt+Down"),
    )
    yield play(
        "page-up",
        "Back: the last stop, then stage",
        run=partial(page, False),
        keys=("PgUp", "Alt+Up"),
    )
    present = partial(Command, menu="View/Presenting", section=6)
    yield present(
        "hide-fit",
        "Hide the fit",
        run=hide_or_reveal,
        keys=("Q",),
        hint="Hide the fit and all that gives it away, so that a class can guess; or reveal it",
        icon="hide",
        checked=lambda: playback.fit_hidden,
    )
    yield present(
        "all-controls",
        "All controls",
        run=lambda: all_controls.close() if all_controls.is_open else all_controls.open(),
        keys=("A",),
        hint="Open or close presenter mode's drawer, which has every control",
        icon="options",
        enabled=lambda: appearance.presenting,
        checked=lambda: all_controls.is_open,
    )
    yield present("blank", "Blank the screen", run=blank, keys=("B", "."))
    draw = partial(present, section=7)
    yield draw(
        "pen",
        "Pen",
        run=lambda: pen.take(not pen.in_hand),
        keys=("D",),
        hint="Draw over the plots. It changes no point",
        icon="pen",
        checked=lambda: pen.in_hand,
    )
    yield draw(
        "undo-stroke",
        "Undo the pen's last stroke",
        run=pen.undo,
        keys=("Z",),
        icon="undo",
        enabled=lambda: pen.can_undo,
    )
    yield draw(
        "clear-strokes",
        "Clear the pen's drawing",
        run=pen.clear,
        keys=("Shift+D",),
        icon="clear",
        enabled=lambda: bool(pen.strokes),
    )
