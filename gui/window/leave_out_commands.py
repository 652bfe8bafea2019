"""The Edit menu's commands that leave points out of the fit and put them back."""

from collections.abc import Iterator
from functools import partial

from gui.session.leaving_out import LEAVE_OUT, PUT_BACK
from gui.session.session import Session
from gui.widgets.commands import Command


def leave_out_commands(session: Session) -> Iterator[Command]:
    for key, title, shortcut, edit in (
        ("leave-out", "Leave the selected points out of the fit", "O", LEAVE_OUT),
        ("put-back", "Put points back into the fit", "Shift+O", PUT_BACK),
    ):
        run, enabled = partial(edit.run, session), partial(edit.is_enabled, session)
        yield Command(key, title, "Edit", run, (shortcut,), edit.hint, section=3, enabled=enabled)
