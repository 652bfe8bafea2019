"""The results file: one student's work on one lesson, as JSON. docs/results.md describes it."""

import json
import re
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from engine.errors import InputError
from engine.numerals import shortened
from gui.board.formats.atomic import replacing
from gui.board.lessons.personal import MAX_NAME, name_key

SUFFIX = ".fitresults"
FORMAT = 1
MAX_BYTES = 4 * 2**20  # the longest lesson, with every answer that can be kept, takes less
MAX_TEXT = 300  # of a question, a task or a slip; a longer one is cut
HEAD_BYTES = 512  # enough to tell a results file from any other

_Text = Annotated[str, Meta(max_length=MAX_TEXT)]
_Count = Annotated[int, Meta(ge=0, le=10**9)]
_MARKER = re.compile(r'\s*\{\s*"fitboard_results"')
# Control characters, halves of characters, and marks that reorder the text after them.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SAVE_AGAIN = "Ask the student to save it again."


def one_line(text: str) -> str:
    """Text that cannot disturb a table or a terminal."""
    return _UNSAFE.sub(" ", text)


class _Part(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A folder has many thousands, and collecting garbage among them would pause the window."""

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            value = getattr(self, name)
            if isinstance(value, str) and not value.isprintable():
                msgspec.structs.force_setattr(self, name, one_line(value))


class GivenAnswer(_Part, frozen=True):
    text: _Text  # the choice, or the number as it was typed
    right: bool
    value: float | None = None  # of a typed number
    slip: _Text = ""  # the `value` of the lesson's slip that it matches
    why: _Text = ""  # what the lesson says about that slip


class QuestionResult(_Part, frozen=True):
    text: _Text
    answers: Annotated[tuple[GivenAnswer, ...], Meta(max_length=100)] = ()  # oldest first
    show_me: _Count = 0
    own_numbers: bool = False  # the right answer may differ from student to student

    @property
    def is_right_first_time(self) -> bool:
        """Show me gives the answer away, and the file does not say when it was used."""
        return bool(self.answers) and self.answers[0].right and not self.show_me

    @property
    def is_right(self) -> bool:
        return any(answer.right for answer in self.answers)


class TaskResult(_Part, frozen=True):
    text: _Text
    passed: bool = False  # in an attempt without Show me
    tries: _Count = 0
    hints: _Count = 0
    show_me: _Count = 0


class StageResult(_Part, frozen=True):
    number: Annotated[int, Meta(ge=1, le=1000)]
    id: _Text
    title: _Text
    done: bool  # it has its tick
    question: QuestionResult | None = None
    task: TaskResult | None = None


class Results(_Part, frozen=True):
    fitboard_results: int
    name: Annotated[str, Meta(max_length=MAX_NAME)]
    lesson: _Text
    lesson_version: Annotated[str, Meta(pattern=r"^[0-9a-f]{8}\Z")]
    stages: Annotated[tuple[StageResult, ...], Meta(min_length=1, max_length=100)]

    @property
    def stages_done(self) -> int:
        return sum(stage.done for stage in self.stages)

    @property
    def questions(self) -> list[QuestionResult]:
        return [stage.question for stage in self.stages if stage.question]

    @property
    def tasks(self) -> list[TaskResult]:
        return [stage.task for stage in self.stages if stage.task]

    @property
    def show_me(self) -> int:
        return sum(q.show_me for q in self.questions) + sum(t.show_me for t in self.tasks)


class _Header(msgspec.Struct):
    fitboard_results: int


def write_results(path: Path, results: Results) -> None:
    with replacing(path) as draft:
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(results), indent=1) + b"\n")


def begins_as_results(head: bytes) -> bool:
    """Whatever the file is now called."""
    return bool(_MARKER.match(head.decode(json.detect_encoding(head), errors="ignore")))


def parse_results(data: bytes) -> Results:
    """Raises InputError. A text editor may have saved the file again, in UTF-8 or UTF-16."""
    if not data.strip():
        raise InputError("It is empty.", _SAVE_AGAIN)
    if len(data) > MAX_BYTES:
        raise InputError("It is too large to be a results file.", _SAVE_AGAIN)
    try:
        text = data.decode(json.detect_encoding(data))
        version = msgspec.json.decode(text, type=_Header).fitboard_results
        results = msgspec.json.decode(text, type=Results) if version == FORMAT else None
    except msgspec.ValidationError as error:
        raise _damaged(shortened(one_line(str(error)), 120)) from error
    except (ValueError, RecursionError) as error:
        raise _damaged("cut short, or not JSON") from error
    if version > FORMAT:
        raise InputError("It was saved by a newer Fitboard.", "Update Fitboard to read it.")
    if results is None:
        raise _damaged("its format is unknown")
    if not name_key(results.name):
        raise _damaged("it has no name")
    if len({stage.id for stage in results.stages}) < len(results.stages):
        raise _damaged("it has a stage twice")
    return results


def _damaged(reason: str) -> InputError:
    return InputError(f"It is damaged: {reason}.", _SAVE_AGAIN)
