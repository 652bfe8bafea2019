"""Faults that need an unusual order of events."""

from PySide6.QtTest import QTest


def test_the_window_is_not_laid_out_afresh_under_a_question(user, dialogs):
    user.click(1.5, 2.5)
    workspace = user.window.workspace

    def answer_after_a_resize(dialog):
        user.window.resize(1900, 1000)
        QTest.qWait(400)
        assert user.window.workspace is workspace  # the list that asked is waiting for the answer
        dialogs.press(dialog, "Cancel")

    dialogs.expect(answer_after_a_resize)
    user.pick("Load an example", "Line")
    user.wait_until(lambda: user.window.workspace is not workspace, seconds=10)
    assert len(user.board.table) == 1
