"""Binding a control to one of the board's `CheckOptions`."""

from dataclasses import replace

from gui.widgets.controls import Bind


def check_option(name: str) -> Bind:
    return Bind(
        lambda board: getattr(board.display.check, name),
        lambda board, v: board.with_display(check=replace(board.display.check, **{name: v})),
    )
