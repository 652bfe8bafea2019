"""A lesson that is being written. Each edit makes a new draft, and keeps every other board."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from engine.errors import InputError
from gui.board.board import Board
from gui.board.lessons.boards import CHANGES, PERSONAL, SOURCES, Shared, stage_board
from gui.board.lessons.entries import Entries
from gui.board.lessons.format import MAX_STAGES
from gui.board.lessons.writing.differences import keys_between, same_board
from gui.board.lessons.writing.sections import STAGE, Section, Values, joined, split
from gui.board.lessons.writing.tables import StoredTables

BOARD_KEYS = (*SOURCES, *CHANGES)
UNTITLED = "My lesson"


@dataclass(frozen=True, eq=False)
class StageDraft:
    section: Section
    board: Board  # with all its controls, and before any student is given their own numbers

    @property
    def values(self) -> Values:
        return self.section.values


@dataclass(frozen=True, eq=False)
class Draft:
    head: Section
    stored: StoredTables
    stages: tuple[StageDraft, ...]

    @classmethod
    def of(cls, text: str) -> Self:
        """Its boards must be readable, but its questions and tasks may be unfinished."""
        head, tables, sections = split(text)
        stored = StoredTables().with_sections(tables)
        stages: list[StageDraft] = []
        for section in sections:
            previous = stages[-1].board if stages else None
            stages.append(StageDraft(section, _read(section.values, previous, stored)))
        return cls(head, stored, tuple(stages))

    @classmethod
    def new(cls, board: Board, values: Values) -> Self:
        head = Section.new((), {"title": UNTITLED, "notation": board.display.notation.value})
        stage = StageDraft(Section.new((STAGE,), values), board)
        return cls(head, StoredTables(), ())._arranged([(stage, {})])

    @property
    def title(self) -> str:
        return " ".join(self.head.values.get("title", "").split())

    @property
    def text(self) -> str:
        stages = (stage.section for stage in self.stages)
        return joined([self.head, *self.stored.sections.values(), *stages])

    def with_head(self, changes: Values) -> Self:
        return replace(self, head=self.head.with_values(changes))

    def with_values(self, index: int, changes: Values) -> Self:
        """For any keys but those that make the board. None deletes a key."""
        stages = [*self.stages]
        stages[index] = replace(stages[index], section=stages[index].section.with_values(changes))
        return replace(self, stages=tuple(stages))

    def with_board(self, index: int, board: Board) -> Self:
        stages = self._with_origins()
        stage, origin = stages[index]
        stages[index] = replace(stage, board=board), origin
        return self._arranged(stages)

    def with_stage_after(self, index: int, values: Values) -> Self:
        """The new stage has the same board."""
        if len(self.stages) >= MAX_STAGES:
            raise InputError(f"A lesson may have {MAX_STAGES} stages.", "Begin another lesson.")
        stages = self._with_origins()
        stage, origin = stages[index]
        stages.insert(index + 1, (StageDraft(Section.new((STAGE,), values), stage.board), origin))
        return self._arranged(stages)

    def without_stage(self, index: int) -> Self:
        stages = self._with_origins()
        del stages[index]
        return self._arranged(stages)

    def with_stage_moved(self, index: int, place: int) -> Self:
        stages = self._with_origins()
        stages.insert(place, stages.pop(index))
        return self._arranged(stages)

    def origin(self, index: int) -> Values:
        """The keys that its points come from, whether they are its own or an earlier stage's."""
        return self._with_origins()[index][1]

    def _with_origins(self) -> list[tuple[StageDraft, Values]]:
        found: list[tuple[StageDraft, Values]] = []
        for stage in self.stages:
            found.append((stage, _origin(stage.values, found[-1][1] if found else {})))
        return found

    def _arranged(self, wanted: Sequence[tuple[StageDraft, Values]]) -> Self:
        """Rewrite the keys of each stage that would no longer have its board."""
        before = [stage.values for stage in self.stages]
        earlier: list[StageDraft | None] = [None, *self.stages]
        followed = dict(zip(self.stages, earlier, strict=False))
        stored, inherited = self.stored, dict[str, Any]()
        stages: list[StageDraft] = []
        for stage, origin in wanted:
            previous = stages[-1] if stages else None
            is_new = stage not in followed
            if is_new or not (_only(stage.values, SOURCES) or followed[stage] is previous):
                carries_on = _origin(stage.values, inherited) == origin
                board = previous.board if previous else None
                written = _written(stage, origin, carries_on, board, stored)
                if written is None:
                    stored, source = stored.storing(stage.board, before)
                    written = _whole(stage, origin, source, stored)
                stage = written
            stages.append(stage)
            inherited = _origin(stage.values, inherited)
        after = [stage.values for stage in stages]
        return replace(self, stored=stored.pruned(before, after), stages=tuple(stages))


def _only(values: Values, keys: Sequence[str]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key in keys}


def _origin(values: Values, inherited: Values) -> dict[str, Any]:
    own = _only(values, (*SOURCES, *PERSONAL))
    return own if _only(values, SOURCES) else {**inherited, **own}


def _read(values: Values, previous: Board | None, stored: StoredTables) -> Board:
    entries = Entries(_only(values, BOARD_KEYS), BOARD_KEYS)
    return stage_board(entries, previous, Shared(stored.tables, None))


def _bases(stage: StageDraft, origin: Values, carries_on: bool) -> Iterator[Values]:
    """Keys that its board might be made from. Those that change the file least are first."""
    if carries_on:
        yield _only(stage.values, BOARD_KEYS)
        yield _only(stage.values, SOURCES)
    if _only(origin, SOURCES):
        yield origin
    if stage.board.recipe:
        yield {**_only(origin, PERSONAL), "data": asdict(stage.board.recipe)}


def _written(
    stage: StageDraft,
    origin: Values,
    carries_on: bool,
    previous: Board | None,
    stored: StoredTables,
) -> StageDraft | None:
    """None if the board needs a table of its own."""
    for base in _bases(stage, origin, carries_on):
        with suppress(InputError):
            start = _read(base, previous, stored)
            if start.table.names != stage.board.table.names:
                continue
            keys = {**base}
            for key, value in keys_between(start, stage.board).items():
                is_merged = isinstance(value, dict) and isinstance(keys.get(key), dict)
                keys[key] = {**keys[key], **value} if is_merged else value
            if same_board(board := _read(keys, previous, stored), stage.board):
                return _with_keys(stage, keys, board)
    return None


def _whole(stage: StageDraft, origin: Values, source: Values, stored: StoredTables) -> StageDraft:
    keys = {**_only(origin, PERSONAL), "board": source}
    start = _read(keys, None, stored)
    keys |= keys_between(start, replace(start, display=stage.board.display))
    return _with_keys(stage, keys, _read(keys, None, stored))


def _with_keys(stage: StageDraft, keys: Values, board: Board) -> StageDraft:
    return StageDraft(stage.section.with_values({**dict.fromkeys(BOARD_KEYS), **keys}), board)
