from gui.board import edits, presets
from gui.board.board import Board
from gui.session import history
from gui.session.history import History


def test_undo_keeps_the_views_but_takes_back_the_axes_of_a_load():
    past = History(Board())
    past.push(edits.added(past.board, 1, 2, 0), "Add point")
    past.amend(past.board.showing("squares"))
    past.undo()
    assert past.board.shows("squares") and len(past.board.table) == 0
    past.push(presets.started_from(past.board, "galton"), "Load")
    past.undo()
    assert past.board.view == Board().view


def test_entries_share_unchanged_columns_and_stay_within_the_limit(monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 10 * 40 * 8)
    first = presets.started_from(Board(), "blobs")
    past = History(first)
    for row in range(30):
        past.push(edits.flipped(past.board, [row], 0), "Flip")
    assert past.board.table["x"].values is first.table["x"].values
    undone = 0
    while past.undo_label:
        past.undo()
        undone += 1
    assert undone == 10
