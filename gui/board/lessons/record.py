"""What a student did in a lesson. It is kept between runs, and can be handed in."""

from enum import StrEnum
from typing import TYPE_CHECKING

import msgspec

if TYPE_CHECKING:  # start-up reads the records, and need not wait for the rest
    from gui.board.lessons.lesson import Lesson, Stage

MOST_RESPONSES = 50  # to one question; beyond this the newest replaces the one before it


class Response(msgspec.Struct, frozen=True, omit_defaults=True):
    """One answer to a question."""

    text: str  # the choice, or the number as it was typed
    is_right: bool
    value: float | None = None  # the typed number
    slip: str | None = None  # the `value` of the listed slip that it matches, as in the file


class StageRecord(msgspec.Struct, frozen=True, omit_defaults=True):
    responses: tuple[Response, ...] = ()  # oldest first
    reveals: int = 0  # uses of Show me on a question that takes a number
    tries: int = 0  # changes to the board while the task was open, up to the first pass
    hints: int = 0
    shown: int = 0  # uses of Show me on the task
    passed: bool = False  # the student did the task, in an attempt without Show me
    is_old: bool = False  # it was passed in a version that kept no answers

    @property
    def is_answered(self) -> bool:
        """Whether the question has had a right answer, at the first try or later."""
        return any(response.is_right for response in self.responses)

    def with_response(self, response: Response) -> "StageRecord":
        kept = self.responses[: MOST_RESPONSES - 1]
        return msgspec.structs.replace(self, responses=(*kept, response))


class Standing(StrEnum):
    NOTHING_ASKED = "nothing asked"
    NOT_DONE = "not done"
    LOOK_AGAIN = "look again"  # it had only wrong answers, or Show me did the task
    DONE = "done"


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    """One student's work on one lesson."""

    stage: int = 0  # where to open it next
    done: frozenset[int] = frozenset()  # passed tasks, as older versions wrote them
    finished: bool = False  # it has earned its tick
    reached_end: bool = False
    stages: dict[str, StageRecord] = {}  # by `Stage.key`

    def of(self, stage: "Stage") -> StageRecord:
        return self.stages.get(stage.key, StageRecord())

    def with_stage(self, stage: "Stage", record: StageRecord) -> "Record":
        return msgspec.structs.replace(self, stages={**self.stages, stage.key: record})

    def brought_up_to_date(self, lesson: "Lesson") -> "Record":
        """Older versions kept only the positions of the tasks that were passed."""
        places = {str(at + 1) for at in self.done}
        old = {
            stage.key: StageRecord(passed=True, is_old=True)
            for number, stage in enumerate(lesson.stages, start=1)
            if stage.task and (stage.id or str(number)) in places
        }
        return msgspec.structs.replace(self, done=frozenset(), stages=old | self.stages)

    def standing(self, stage: "Stage") -> Standing:
        if not (stage.question or stage.task):
            return Standing.NOTHING_ASKED
        own = self.of(stage)
        is_answered = not stage.question or own.is_answered or own.is_old
        if is_answered and (own.passed or not stage.task):
            return Standing.DONE
        has_answered = not stage.question or own.responses or own.reveals
        is_revealed = has_answered and (not stage.task or own.passed or own.shown)
        return Standing.LOOK_AGAIN if is_revealed else Standing.NOT_DONE

    def earns_tick(self, lesson: "Lesson") -> bool:
        """Whether the lesson asks for something, and all of it is done."""
        return {*map(self.standing, lesson.stages)} - {Standing.NOTHING_ASKED} == {Standing.DONE}
