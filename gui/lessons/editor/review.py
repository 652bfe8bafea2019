"""What is unfinished or doubtful in a draft, said in the editor's own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QTimer, Signal

from engine.errors import InputError
from gui.board.lessons.boards import PERSONAL, Shared
from gui.board.lessons.expressions import evaluate
from gui.board.lessons.format import TASK_KEYS, read_stage
from gui.board.lessons.judging import Judge
from gui.board.lessons.lesson import Lesson, NumberQuestion, Stage, Task
from gui.board.lessons.moment import moment_of
from gui.board.lessons.questions import QUESTION_KEYS
from gui.board.lessons.writing.draft import BOARD_KEYS, Draft
from gui.board.lessons.writing.sections import Values
from gui.board.notation import Notation
from gui.lessons.editor.editing import Editing
from gui.lessons.editor.offered import catalogue, missing_controls
from gui.lessons.editor.words import Condition, conditions_in
from gui.lessons.validation import validate
from gui.session.worker import Job, Worker
from gui.text.lesson_text import NO_VALUE, quoted
from gui.widgets.shell import Shell

PAUSE_MS = 300  # in typing, before the review and the typesetting
STUDENT = "a sample student"
TEXT, BOARD, CONTROLS, QUESTION, TASK, AFTER = (
    *("Text", "Board", "Controls"),
    *("Question", "Task", "After"),
)
# Each key's page and field.
FIELDS = {
    "title": (TEXT, "Title"),
    "text": (TEXT, "Text"),
    "formula": (TEXT, "Formula"),
    "derivation": (TEXT, "Derivation"),
    "subset": (BOARD, "Points for each student"),
    "jitter": (BOARD, "Move each point by up to"),
    "controls": (CONTROLS, "Controls"),
    "question": (QUESTION, "Question"),
    "choices": (QUESTION, "Choices"),
    "why": (QUESTION, "Why"),
    "correct": (QUESTION, "Right answer"),
    "tolerance": (QUESTION, "Accepted within"),
    "slips": (QUESTION, "Wrong answers that you expect"),
    "task": (TASK, "What to do"),
    "check": (TASK, "It is done when"),
    "answer": (TASK, "Show me"),
    "hint": (TASK, "Hint"),
    "wrong": (TASK, "Wrong moves that you expect"),
    "after": (AFTER, "What it showed"),
    "recap": (AFTER, "For the recap"),
    "id": (AFTER, "Name in the results"),
}
# In place of remedies that speak of the file.
_REMEDIES = {
    "answer": "Record it again.",
    "tolerance": "Type a number such as 0.05, or a percentage such as 2%.",
    "subset": "Type a whole number, from 2 to the number of points.",
    "jitter": "Type a positive number, such as 0.5.",
}


@dataclass(frozen=True)
class Problem:
    page: str
    text: str
    is_error: bool = True  # the stage cannot be played or saved; otherwise it is a warning


@dataclass(frozen=True)
class Reviewed:
    stage: Stage  # with an error, only its title and its board
    problems: tuple[Problem, ...]

    @property
    def error(self) -> Problem | None:
        return next((problem for problem in self.problems if problem.is_error), None)


class Reviewer(Worker):
    """Reviews each new draft in the background."""

    reviewed = Signal()

    def __init__(self, editing: Editing, window: Shell) -> None:
        super().__init__(window.session)
        self.editing, self.window = editing, window
        self.draft: Draft | None = None  # the one that `stages` are of
        self.stages: list[Reviewed] = []
        self._doubts: dict[object, tuple[object, tuple[Problem, ...]]] = {}
        catalogue()  # it makes widgets, so it must not first be called in the background
        self.finished.connect(self._arrive)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._ask)
        editing.changed.connect(self._pause.start)
        self._ask()

    def lesson(self, path: Path) -> Lesson:
        """The draft as it can be played. This waits for the review."""
        draft = self.editing.caught_up()
        if draft is not self.draft:
            self._ask()
            self.wait()
        notation = draft.head.values.get("notation")
        student = _student(draft)
        stages = tuple(each.stage for each in self.stages)
        notation = Notation(notation) if notation else None
        return Lesson(path, draft.title, notation, stages, student is not None, student or "")

    def close(self) -> None:
        self._pause.stop()
        super().close()

    def latest(self) -> list[Reviewed | None]:
        """For each stage of the present draft. Until its own arrives, an edit keeps the last."""
        present = self.editing.draft.stages
        earlier = self.draft.stages if self.draft else ()
        known = dict(zip(earlier, self.stages, strict=True))
        by_place = self.stages if len(earlier) == len(present) else [None] * len(present)
        return [known.get(stage, last) for stage, last in zip(present, by_place, strict=True)]

    def _ask(self) -> None:
        self._pause.stop()
        draft = self.editing.draft
        self.submit(lambda monitor: (draft, [*self._reviews(draft)]))

    def _reviews(self, draft: Draft) -> Iterator[Reviewed]:
        shared, before = Shared(draft.stored.tables, _student(draft)), list[Stage]()
        known = self._doubts
        doubts: dict[object, tuple[object, tuple[Problem, ...]]] = {}
        for index, each in enumerate(draft.stages):
            stage, errors = _read(each.values, before, shared)
            own = [draft.origin(index).get(name) for name in PERSONAL]
            key = each.section, id(each.board), shared.student, *own
            # The board is kept with its result, so that no other can take its id.
            doubts[key] = known.get(key) or (each.board, (*_doubts(each.values, stage),))
            before.append(stage)
            yield Reviewed(stage, errors or doubts[key][1])
        self._doubts = doubts

    def _arrive(self, job: Job) -> None:
        if isinstance(job.outcome, Exception):
            raise job.outcome
        assert isinstance(job.outcome, tuple)
        self.draft, stages = job.outcome
        self.stages = [*map(self._validated, stages)]
        self.reviewed.emit()

    def _validated(self, reviewed: Reviewed) -> Reviewed:
        """Typesetting is done on the window's thread."""
        try:
            validate(Lesson(Path("_"), "", None, (reviewed.stage,)), self.window.theme)
        except InputError as error:
            return Reviewed(reviewed.stage, (_problem(error),))
        return reviewed


def _student(draft: Draft) -> str | None:
    return STUDENT if draft.head.values.get("personal") else None


def _read(values: Values, before: list[Stage], shared: Shared) -> tuple[Stage, tuple[Problem, ...]]:
    if not (problems := (*_unfinished(values),)):
        try:
            return read_stage({**values}, before, shared), ()
        except InputError as error:
            problems = (_problem(error),)
    words = {"title": values.get("title", ""), "text": "This stage is not finished."}
    board = {key: value for key, value in values.items() if key in BOARD_KEYS}
    own = {key: value for key, value in values.items() if key in PERSONAL}
    for keys in ({**board, **own}, board):
        try:
            return read_stage({**words, **keys}, before, shared), problems
        except InputError:
            continue
    return read_stage(words, before, shared), problems


def _problem(error: InputError) -> Problem:
    match = re.fullmatch(r"(?:_, stage 1, )?`(\w+)`(?:, `[^`]*`)*: (.*)", error.what, re.DOTALL)
    if match is None or match[1] not in FIELDS:
        page = AFTER if "`id`" in error.what else BOARD
        return Problem(page, str(error).replace("the `id`", "the name").replace("`", ""))
    page, field = FIELDS[match[1]]
    what = match[2].replace("This is not what the key holds.", "")
    return Problem(
        page, f"{field}: {what} {_REMEDIES.get(match[1], error.remedy)}".replace("  ", " ")
    )


def _unfinished(values: Values) -> Iterator[Problem]:
    has_question, has_task = ({*keys} & {*values} for keys in (QUESTION_KEYS, TASK_KEYS))
    if has_question:
        yield from (Problem(QUESTION, text) for text in _unfinished_question(values))
    if has_task:
        yield from (Problem(TASK, text) for text in _unfinished_task(values))
    if "after" in values and not (has_question or has_task or values.get("hide_fit")):
        words = "“What it showed” follows a question or a task. Add one, or delete that text."
        yield Problem(AFTER, words)


def _unfinished_question(values: Values) -> Iterator[str]:
    choices = values.get("choices")
    if not values.get("question"):
        yield "Type the question."
    if choices is None:
        if values.get("correct", "") == "":
            yield "Give the right answer."
        if any(s.get("value", "") == "" or not s.get("why") for s in values.get("slips", ())):
            yield "Give each wrong answer a value and an explanation."
    elif not all(choices):
        yield "Type each choice."
    elif len({*choices}) < len(choices):
        yield "Two choices are the same. Change one."
    elif values.get("correct") not in choices:
        yield "Mark the right choice, with the round button before it."


def _unfinished_task(values: Values) -> Iterator[str]:
    def is_whole(conditions: list[Condition]) -> bool:
        return bool(conditions) and all(map(all, conditions))

    if not values.get("task"):
        yield "Type what the student must do."
    if not is_whole(conditions_in(values.get("check"))):
        yield "Say when the task is done: choose what to test, and give a value."
    if not values.get("answer"):
        yield "Record Show me."
    moves = values.get("wrong", ())
    if not all(move.get("say") and is_whole(conditions_in(move.get("when"))) for move in moves):
        yield "Give each wrong move a condition, and something to say."


def _doubts(values: Values, stage: Stage) -> Iterator[Problem]:
    if question := stage.number_question:
        yield from (Problem(QUESTION, text, False) for text in _number_doubts(stage, question))
    if task := stage.task:
        yield from (Problem(TASK, text, False) for text in _task_doubts(values, stage, task))
        controls = stage.board.display.controls
        if controls is not None:
            for key in missing_controls([*controls], stage.board, task.answer.board):
                words = f"The student needs “{catalogue()[key].title}” for the task. Tick it."
                yield Problem(CONTROLS, words, False)


def _number_doubts(stage: Stage, question: NumberQuestion) -> Iterator[str]:
    start = moment_of(stage.board, stage.step)
    if (right := evaluate(question.correct, start)) is None:
        yield "The right answer has no value on this board."
        return
    for slip in question.slips:
        value = evaluate(slip.value, start)
        if value is not None and question.tolerance.accepts(value, right):
            yield f"The wrong answer “{slip.value}” is so close that it would be marked right."


def _task_doubts(values: Values, stage: Stage, task: Task) -> Iterator[str]:
    judge, answer = Judge(stage, task), task.answer
    if judge.passes(moment_of(stage.board, stage.step)):
        yield "The task is already met when the stage begins. Change the condition or the board."
    end = moment_of(answer.board, answer.step, answer.pointer, stage.board)
    for condition, check in zip(conditions_in(values["check"]), task.checks, strict=True):
        if not check.holds(end):
            found = "" if condition.is_word else quoted(condition.name, end)
            reason = " It has no value." if found == NO_VALUE else found and f" It is {found}."
            yield f"Show me does not meet “{condition.sentence}”.{reason}"
    if any(move.holds(end) for move in task.wrong):
        yield "Show me makes one of your wrong moves."
