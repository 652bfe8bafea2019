"""A lesson, once read: stages, each a board with some words and perhaps a task."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gui.board.board import Board
from gui.board.lessons.checks import Check
from gui.board.lessons.measures import Moment
from gui.board.lessons.prose import Prose
from gui.board.notation import Notation


@dataclass(frozen=True)
class Guess:
    question: Prose
    choices: tuple[str, ...]
    correct: int


@dataclass(frozen=True)
class Answer:
    """What "Show me" does."""

    board: Board
    step: int | None
    plays: bool
    pointer: tuple[float, float] | None


@dataclass(frozen=True)
class Task:
    text: Prose
    hint: Prose
    checks: tuple[Check, ...]
    answer: Answer

    def is_met(self, moment: Moment) -> bool:
        return all(check.holds(moment) for check in self.checks)


@dataclass(frozen=True)
class Stage:
    title: str
    board: Board
    step: int | None  # None: the last
    text: Prose
    formula: Prose
    guess: Guess | None
    task: Task | None
    after: Prose  # shown once the task is met or, without one, the guess is made

    def texts(self) -> Iterator[tuple[str, Prose]]:
        """Each text, with its key in the file."""
        yield from (("text", self.text), ("formula", self.formula), ("after", self.after))
        if self.guess:
            yield "question", self.guess.question
        if self.task:
            yield from (("task", self.task.text), ("hint", self.task.hint))


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    notation: Notation | None  # None: whichever the user has chosen
    stages: tuple[Stage, ...]
