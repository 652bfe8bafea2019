"""The tables at the top of a lesson's file. Each is stored once, with only the columns in use."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Self

from engine.data.examples import EXAMPLES
from engine.data.generators import SHAPES
from engine.data.table import Table
from engine.errors import InputError
from gui.board.board import Board
from gui.board.formats.board_format import VERSION, board_from_dict, board_to_dict
from gui.board.lessons.boards import stored_tables
from gui.board.lessons.entries import Entries
from gui.board.lessons.format import MAX_BYTES
from gui.board.lessons.writing.differences import holds, plain
from gui.board.lessons.writing.sections import TABLES, Section, Values

MAX_CELLS = MAX_BYTES // 11  # a packed number takes 10.7 characters


@dataclass(frozen=True, eq=False)
class StoredTables:
    sections: Mapping[str, Section] = field(default_factory=dict)
    tables: Mapping[str, Table] = field(default_factory=dict)

    def with_sections(self, sections: Iterable[Section]) -> Self:
        named = {section.path[1]: section for section in sections}
        values = {TABLES: {name: section.values for name, section in named.items()}}
        read = stored_tables(Entries(values, [TABLES]))
        return type(self)({**self.sections, **named}, {**self.tables, **read})

    def storing(self, board: Board, stages: Sequence[Values]) -> tuple[Self, dict[str, Any]]:
        """These tables with the board's, and the value of `board` that names it."""
        _check_size(board.table)
        table = board_from_dict(board_to_dict(board)).table
        usual = plain(Board())
        keys = {k: v for k, v in plain(board).items() if v != usual.get(k) and k != "display"}
        keys = {"fitboard": VERSION, **keys, "roles": plain(board)["roles"], "drawn": board.drawn}
        keys["settings"] = plain(board)["settings"]
        name = next((name for name in self.tables if self._can_hold(name, table, stages)), None)
        stored = self
        if name is None:
            name = self._free_name(board.title)
            stored = self._with_table(name, table)
        elif further := [c for c in table.columns if c.name not in self.tables[name].names]:
            known = self.tables[name]
            stored = self._with_table(name, replace(known, columns=(*known.columns, *further)))
        return stored, {**keys, "table": name, "columns": [*table.names]}

    def pruned(self, before: Sequence[Values], after: Sequence[Values]) -> Self:
        """Without the tables and the columns that the stages have stopped using."""
        stored = self
        for name, table in self.tables.items():
            unused = self._taken(name, before) - self._taken(name, after)
            if unused and self._taken(name, after):
                stored = stored._with_table(name, table.without_columns(unused))
            elif unused:
                stored = type(self)(
                    {key: each for key, each in stored.sections.items() if key != name},
                    {key: each for key, each in stored.tables.items() if key != name},
                )
        return stored

    def _with_table(self, name: str, table: Table) -> Self:
        values = {"ids": None, **board_to_dict(Board(table))["table"]}
        section = self.sections.get(name) or Section.new((TABLES, name), {})
        return self.with_sections([section.with_values(values)])

    def _can_hold(self, name: str, table: Table, stages: Sequence[Values]) -> bool:
        """It gains columns only if no stage would gain them too."""
        known = self.tables[name]
        new = {*table.names} - {*known.names}
        if len(new) == len(table.names) or not holds(known, table.without_columns(new)):
            return False
        return not new or all(_columns(name, stage) != [] for stage in stages)

    def _taken(self, name: str, stages: Sequence[Values]) -> set[str]:
        lists = (columns for stage in stages if (columns := _columns(name, stage)) is not None)
        return {column for columns in lists for column in columns or self.tables[name].names}

    def _free_name(self, title: str) -> str:
        """`data` must go on finding the generators and the data sets."""
        stem, taken = title[:40] or "points", {*self.tables, *SHAPES, *EXAMPLES}
        names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
        return next(name for name in names if name not in taken)


def _columns(name: str, stage: Values) -> list[str] | None:
    """Those that a stage takes from this table: None for none, and an empty list for all."""
    board = stage.get("board", {})
    if board.get("table") == name:
        return [*board.get("columns", ())]
    return [] if stage.get("data") == name else None


def _check_size(table: Table) -> None:
    if len(table) * len(table.columns) > MAX_CELLS:
        raise InputError(
            f"This board has more than {MAX_CELLS:,} numbers, which a lesson cannot hold.",
            "Use fewer points or fewer columns.",
        )
