"""A lesson, once read: stages, each a board with some words and perhaps a question and a task."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gui.board.board import Board
from gui.board.lessons.checks import Check
from gui.board.lessons.moment import Moment
from gui.board.lessons.prose import Prose
from gui.board.notation import Notation


@dataclass(frozen=True)
class Guess:
    """A question with choices."""

    question: Prose
    choices: tuple[str, ...]
    correct: int
    why: Mapping[str, Prose] = field(default_factory=dict)  # by choice; some may have none


@dataclass(frozen=True)
class Slip:
    value: float | str  # a number, or arithmetic on measures
    why: Prose


@dataclass(frozen=True)
class Tolerance:
    amount: float = 0.01
    is_relative: bool = True

    def accepts(self, typed: float, right: float) -> bool:
        reach = self.amount * (abs(right) if self.is_relative else 1)
        # Rounding must not fail an answer that is exactly at the limit, or a right answer of 0.
        return abs(typed - right) <= reach + 1e-12 * max(abs(right), 1)


@dataclass(frozen=True)
class NumberQuestion:
    """A question that takes a typed number. Its measures are of the stage as it begins."""

    question: Prose
    correct: float | str  # a number, or arithmetic on measures
    tolerance: Tolerance = Tolerance()
    slips: tuple[Slip, ...] = ()


@dataclass(frozen=True)
class Answer:
    """What "Show me" does."""

    board: Board
    step: int | None
    plays: bool
    pointer: tuple[float, float] | None


@dataclass(frozen=True)
class WrongMove:
    when: tuple[Check, ...]
    say: Prose

    def holds(self, moment: Moment) -> bool:
        return all(check.holds(moment) for check in self.when)


@dataclass(frozen=True)
class Task:
    text: Prose
    hint: Prose
    checks: tuple[Check, ...]
    answer: Answer
    wrong: tuple[WrongMove, ...] = ()
    allow: frozenset[str] = frozenset()  # as in the file; `changes.allowed` adds the defaults

    def is_met(self, moment: Moment) -> bool:
        """Whether the checks hold, however that came about."""
        return all(check.holds(moment) for check in self.checks)


@dataclass(frozen=True)
class Stage:
    title: str
    board: Board
    step: int | None  # None: the last
    text: Prose
    formula: Prose
    question: Guess | NumberQuestion | None
    task: Task | None
    after: Prose  # shown once the question is answered and the task is met
    recap: Prose  # for the lesson's last page, if the student should look at the stage again
    derivation: Prose  # lines of maths, which appear one by one in presenter mode
    hides_fit: bool  # it begins with the fit hidden
    id: str  # as in the file, which may give none
    key: str  # names it in a student's record: its id, its title or "Stage 3"; unique in a lesson

    @property
    def guess(self) -> Guess | None:
        return self.question if isinstance(self.question, Guess) else None

    @property
    def number_question(self) -> NumberQuestion | None:
        return self.question if isinstance(self.question, NumberQuestion) else None

    def texts(self) -> Iterator[tuple[str, Prose]]:
        """Each text, with its key in the file."""
        yield from (("text", self.text), ("formula", self.formula), ("after", self.after))
        yield from (("derivation", self.derivation), ("recap", self.recap))
        if self.question:
            yield "question", self.question.question
        if self.guess:
            yield from (("why", why) for why in self.guess.why.values())
        if self.number_question:
            yield from (("slips", slip.why) for slip in self.number_question.slips)
        if self.task:
            yield from (("task", self.task.text), ("hint", self.task.hint))
            yield from (("wrong", move.say) for move in self.task.wrong)


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    notation: Notation | None  # None: whichever the user has chosen
    stages: tuple[Stage, ...]
    personal: bool = False  # each student gets their own numbers
    student: str = ""  # whose numbers these are, if it is personal
    source: str = field(default="", repr=False, compare=False)  # the text of its file
