"""Undo and redo, as a list of boards within a memory limit."""

from dataclasses import dataclass, replace

from gui.board.board import Board

MAX_ENTRIES = 2_000
MAX_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Entry:
    board: Board
    label: str  # the edit that made this board
    gesture: object = None
    new_bytes: int = 0  # in columns that the entry before does not share
    replaces_view: bool = False


class History:
    def __init__(self, board: Board) -> None:
        self._entries = [Entry(board, "")]
        self._index = 0

    @property
    def board(self) -> Board:
        return self._entries[self._index].board

    @property
    def undo_label(self) -> str | None:
        return self._entries[self._index].label if self._index else None

    @property
    def redo_label(self) -> str | None:
        following = self._entries[self._index + 1 : self._index + 2]
        return following[0].label if following else None

    def amend(self, board: Board) -> None:
        """Change the present board without an undo entry."""
        self._entries[self._index] = replace(self._entries[self._index], board=board)

    def push(self, board: Board, label: str, gesture: object = None) -> None:
        """Record an edit. Edits in a row that share a `gesture` make one entry."""
        del self._entries[self._index + 1 :]
        if gesture is not None and self._index and self._entries[-1].gesture == gesture:
            label = self._entries.pop().label
        before = self._entries[-1].board
        shared = {id(column.values) for column in before.table.columns}
        size = sum(c.values.nbytes for c in board.table.columns if id(c.values) not in shared)
        self._entries.append(Entry(board, label, gesture, size, board.seen_as(before) != board))
        total = sum(entry.new_bytes for entry in self._entries[1:])
        while len(self._entries) > 2 and (total > MAX_BYTES or len(self._entries) > MAX_ENTRIES):
            del self._entries[0]
            total -= self._entries[0].new_bytes
        self._index = len(self._entries) - 1

    def undo(self) -> None:
        if self.undo_label is not None:
            self._move(self._index - 1)

    def redo(self) -> None:
        if self.redo_label is not None:
            self._move(self._index + 1)

    def _move(self, index: int) -> None:
        """Views and zoom stay as they are, unless the edit itself changed them."""
        seen = self.board
        crossed = self._entries[max(index, self._index)]
        self._index = index
        self._entries[index] = replace(self._entries[index], gesture=None)
        if not crossed.replaces_view:
            self.amend(self.board.seen_as(seen))
