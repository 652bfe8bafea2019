"""Telling a student's earlier file from the file of another student with the same name.

A file has no date and no identifier. But a record only grows, so a later file holds all the work
of an earlier one.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from engine.types import Monitor
from gui.board.lessons.personal import name_key
from gui.board.results.folder import Submission
from gui.board.results.format import QuestionResult, Results, StageResult, TaskResult

_NO_QUESTION, _NO_TASK = QuestionResult(""), TaskResult("")


def own_folders(submissions: Sequence[Submission]) -> dict[Submission, str]:
    """For each file, the outermost subfolder that holds one name only, or "" if there is none.

    Many platforms give each student a folder, so files in two such folders are from two students.
    """
    names = defaultdict(set)
    for submission in submissions:
        name = name_key(submission.results.name)
        for folder in _folders(submission.file):
            names[folder].add(name)
    return {
        submission: next((f for f in _folders(submission.file) if len(names[f]) == 1), "")
        for submission in submissions
    }


def superseded(
    namesakes: Sequence[Submission], folders: dict[Submission, str], monitor: Monitor
) -> dict[Submission, Submission]:
    """Of files with one name and lesson: each copy or earlier save, and the later file."""
    kept: list[Submission] = []
    found = {}
    for each in sorted(namesakes, key=lambda each: -_amount(each.results)):
        monitor(1.0)
        folder = folders[each]
        near = (other for other in kept if not folder or folders[other] in ("", folder))
        if later := next((k for k in near if _includes(k.results, each.results)), None):
            found[each] = later
        else:
            kept.append(each)
    return found


def _folders(file: str) -> Iterator[str]:
    return (file[:at] for at, character in enumerate(file) if character == "/")


def _counts(stage: StageResult) -> tuple[int, ...]:
    question, task = stage.question or _NO_QUESTION, stage.task or _NO_TASK
    asked = len(question.answers), question.show_me
    return (*asked, task.passed, task.tries, task.hints, task.show_me)


def _amount(results: Results) -> int:
    return sum(sum(_counts(stage)) for stage in results.stages)


def _includes(later: Results, earlier: Results) -> bool:
    stages = {stage.id: stage for stage in later.stages}
    return all(
        _continues(stages[old.id], old) if old.id in stages else not any(_counts(old))
        for old in earlier.stages
    )


def _continues(new: StageResult, old: StageResult) -> bool:
    answers = zip(*((stage.question or _NO_QUESTION).answers for stage in (new, old)), strict=False)
    if any(now.text != then.text for now, then in answers):
        return False
    if old.task and new.task and old.task.passed and old.task.tries != new.task.tries:
        return False  # tries are counted only up to the first pass
    return all(now >= then for now, then in zip(_counts(new), _counts(old), strict=True))
