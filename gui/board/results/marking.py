"""A folder's results, sorted into lessons, and added up for each question and task."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from engine.types import Monitor
from gui.board.lessons.personal import name_key
from gui.board.results.folder import Skipped, Submission, read_folder
from gui.board.results.format import GivenAnswer, QuestionResult, StageResult, TaskResult
from gui.board.results.repeats import own_folders, superseded

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


@dataclass(frozen=True)
class WrongAnswer:
    answer: GivenAnswer  # as it was most often typed
    students: int


@dataclass(frozen=True)
class StageTotals:
    """One stage of one version of a lesson, with an entry for each student who is counted."""

    version: str
    stage: StageResult  # any one student's, for its number and its texts
    questions: tuple[QuestionResult, ...]
    tasks: tuple[TaskResult, ...]

    @cached_property
    def wrong_answers(self) -> list[WrongAnswer]:
        """The commonest first. A student counts once for each different one that they gave.

        Numbers that match one slip are one answer. With own numbers, no others can be compared.
        """
        given = defaultdict(list)
        for question in self.questions:
            wrong = (a for a in question.answers if not a.right)
            comparable = (a for a in wrong if a.slip or not question.own_numbers)
            for key, answers in _grouped(comparable, _meaning).items():
                given[key].append(answers[0])
        found = (WrongAnswer(_commonest(answers), len(answers)) for answers in given.values())
        return sorted(found, key=lambda wrong: (-wrong.students, wrong.answer.text))

    @property
    def other_wrong_answers(self) -> int:
        """The students with own numbers who gave a wrong answer that matches no slip."""
        own = (question for question in self.questions if question.own_numbers)
        return sum(any(not (a.right or a.slip) for a in question.answers) for question in own)


@dataclass(frozen=True)
class LessonResults:
    """Every file for one lesson, in all its versions."""

    title: str
    submissions: tuple[Submission, ...]  # by name; of those with one name, the counted come first
    superseded: Mapping[Submission, Submission]  # a copy or an earlier save, and the later file
    uncounted: frozenset[Submission]  # at first, those that are superseded

    @cached_property
    def counted(self) -> list[Submission]:
        return [each for each in self.submissions if each not in self.uncounted]

    @cached_property
    def versions(self) -> list[str]:
        """The commonest first."""
        found = Counter(each.results.lesson_version for each in self.submissions)
        return [version for version, _ in found.most_common()]

    @cached_property
    def namesakes(self) -> dict[Submission, int]:
        """For each counted file, how many other counted files have its name."""
        groups = _grouped(self.counted, _name).values()
        return {each: len(group) - 1 for group in groups for each in group}

    @cached_property
    def stage_totals(self) -> list[StageTotals]:
        """Versions are kept apart, since a question or its numbers may differ between them."""
        stages = defaultdict(list)
        for results in (each.results for each in self.counted):
            for stage in results.stages:
                stages[results.lesson_version, stage.id].append(stage)
        totals = (
            StageTotals(
                version,
                group[0],
                tuple(stage.question for stage in group if stage.question),
                tuple(stage.task for stage in group if stage.task),
            )
            for (version, _), group in stages.items()
        )
        return sorted(totals, key=lambda t: (self.versions.index(t.version), t.stage.number))

    def counting(self, submission: Submission, is_counted: bool) -> "LessonResults":
        others = self.uncounted - {submission}
        return replace(self, uncounted=others if is_counted else others | {submission})


@dataclass(frozen=True)
class MarkedFolder:
    lessons: tuple[LessonResults, ...]  # the one with most files first
    skipped: tuple[Skipped, ...]


def mark_folder(folder: Path, monitor: Monitor) -> MarkedFolder:
    """Raises InputError if the folder itself cannot be read."""
    contents = read_folder(folder, monitor)
    folders = own_folders(contents.submissions)
    # A lesson with no title takes its file's name, which a download may have changed.
    versions = _grouped(contents.submissions, lambda each: each.results.lesson_version)
    titles = {key: _commonest(s.results.lesson for s in group) for key, group in versions.items()}
    by_title = _grouped(contents.submissions, lambda each: titles[each.results.lesson_version])
    lessons = []
    for title, group in sorted(by_title.items(), key=lambda item: (-len(item[1]), item[0])):
        earlier = {}
        for namesakes in _grouped(group, _name).values():
            earlier.update(superseded(namesakes, folders, monitor))
        group.sort(key=earlier.__contains__)
        group.sort(key=_alphabetical)
        lessons.append(LessonResults(title, tuple(group), earlier, frozenset(earlier)))
    return MarkedFolder(tuple(lessons), contents.skipped)


def _name(submission: Submission) -> str:
    return name_key(submission.results.name)


def _alphabetical(submission: Submission) -> tuple[str, str]:
    """Émile comes with the Es."""
    name = _name(submission)
    letters = unicodedata.normalize("NFD", name)
    return "".join(letter for letter in letters if not unicodedata.combining(letter)), name


def _meaning(answer: GivenAnswer) -> tuple[str, str | float]:
    """0.5 and 1/2 are the same answer."""
    if answer.slip:
        return "slip", answer.slip
    return ("choice", answer.text) if answer.value is None else ("number", answer.value)


def _commonest(items: Iterable[_Key]) -> _Key:
    return Counter(items).most_common(1)[0][0]


def _grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
