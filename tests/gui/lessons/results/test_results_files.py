import json
import os
import re
import zipfile
from pathlib import Path

import pytest

from engine.data.reading.progress import unwatched
from engine.errors import Cancelled, InputError
from gui.board.lessons.record import Record
from gui.board.results import folder as folders
from gui.board.results.format import MAX_BYTES, parse_results
from gui.board.results.handing_in import lesson_version, results_of
from gui.board.results.marking import mark_folder
from gui.lessons.library import built_in
from gui.text.results.reports import BY_QUESTION, BY_STUDENT
from gui.text.results.words import overview
from tests.gui.lessons.results import fuzzer
from tests.gui.lessons.results.students import (
    HOMEWORK,
    PERSONAL,
    exported,
    hand_in,
    lesson_for,
    only_lesson,
    renamed,
    results,
)


def a_class(folder, *works):
    for number, work in enumerate(works):
        hand_in(folder, f"{number}.fitresults", work)
    return only_lesson(folder)


def counted(folder):
    return [each.file for each in only_lesson(folder).counted]


def test_a_file_holds_the_work_and_nothing_else(tmp_path):
    work = results("Ana", ["No"], [11, "117/10"], tries=3, hints=1, passed=True)
    path = hand_in(tmp_path, "a.fitresults", work)
    why = "You left out the intercept."
    assert json.loads(path.read_bytes()) == {
        "fitboard_results": 1,
        "name": "Ana",
        "lesson": "Homework 1",
        "lesson_version": lesson_version(HOMEWORK),
        "stages": [
            {"number": 2, "id": "Guess", "title": "Guess", "done": False, "question": {
                "text": "Can one point reverse the slope?",
                "answers": [{"text": "No", "right": False}],
            }},
            {"number": 3, "id": "Predict", "title": "Predict", "done": True, "question": {
                "text": "With slope {slope}, what is $y$ at x = 5?",
                "answers": [
                    {"text": "11", "right": False, "value": 11, "slip": "5 * slope", "why": why},
                    {"text": "117/10", "right": True, "value": 11.7},
                ],
            }},
            {"number": 4, "id": "Tip", "title": "Tip", "done": True, "task": {
                "text": "Make the slope negative.", "passed": True, "tries": 3, "hints": 1,
            }},
        ],
    }  # fmt: skip
    assert parse_results(path.read_bytes()) == work


def test_the_example_in_the_manual_can_be_read():
    manual = (Path(__file__).parents[4] / "docs" / "results.md").read_text(encoding="utf-8")
    work = parse_results(re.search(r"```json\n(.*?)```", manual, re.DOTALL)[1].encode())
    assert (work.stages_done, len(work.questions), len(work.tasks)) == (1, 1, 1)


@pytest.mark.parametrize("listing", built_in(), ids=lambda listing: listing.path.stem)
def test_each_built_in_lesson_can_be_handed_in(listing, tmp_path):
    lesson = lesson_for(listing.path.read_text(encoding="utf-8"))
    work = results_of(lesson, Record(), "Ana")
    assert len(work.stages) == sum(bool(s.question or s.task) for s in lesson.stages)
    if work.stages:
        assert parse_results(hand_in(tmp_path, "a", work).read_bytes()) == work


def test_the_version_follows_what_is_asked_and_not_how_it_is_explained():
    version = lesson_version(HOMEWORK)
    reworded = "# A comment\n" + HOMEWORK.replace("Four points", "Some points")
    assert lesson_version(reworded.replace("\n", "\r\n")) == version
    for old, new in (("[3, 8]", "[3, 9]"), ("0.05", "0.5"), ("slope < 0", "slope < 1")):
        assert lesson_version(HOMEWORK.replace(old, new)) != version
    assert len({results(name, source=PERSONAL).lesson_version for name in ("Ana", "Bo")}) == 1


def test_a_download_from_a_platform_is_read_by_content(tmp_path):
    ana = hand_in(tmp_path, "Ana_71_assignsubmission_file_/Ana.fitresults", results("Ana"))
    hand_in(tmp_path, "bo_late_402_991_homework.txt", results("Bo"))
    for name, encoding in (("Cy", "utf-16"), ("Di", "utf-8-sig")):
        text = ana.read_text(encoding="utf-8").replace("Ana", name).replace("\n", "\r\n")
        (tmp_path / name).write_bytes(text.encode(encoding))
    (tmp_path / "__MACOSX").mkdir()
    (tmp_path / "__MACOSX" / "._Ana.fitresults").write_bytes(b"\0\5\x16\7")
    hand_in(tmp_path, ".Trash/old.fitresults", results("Old"))
    (tmp_path / "homework.toml").write_text(HOMEWORK)
    (tmp_path / "blank.txt").touch()
    for name, member in (("essay.docx", "word/document.xml"), ("ed.zip", "Ed.fitresults")):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.write(ana, member)
    marked = mark_folder(tmp_path, unwatched)
    assert [s.results.name for s in marked.lessons[0].counted] == ["Ana", "Bo", "Cy", "Di"]
    assert [(each.file, each.is_problem) for each in marked.skipped] == [
        ("ed.zip", True),
        *((name, False) for name in ("blank.txt", "essay.docx", "homework.toml")),
    ]
    assert "Unpack it" in marked.skipped[0].reason


@pytest.mark.skipif(os.name != "posix", reason="pipes, links and names that are not text")
def test_odd_entries_neither_hang_nor_raise(tmp_path):
    hand_in(tmp_path, os.fsdecode(b"caf\xe9\n.fitresults"), results("Ana"))
    os.mkfifo(tmp_path / "pipe.fitresults")
    (tmp_path / "circle").symlink_to(tmp_path)
    (tmp_path / "gone.fitresults").symlink_to(tmp_path / "nothing")
    marked = mark_folder(tmp_path, unwatched)
    assert [each.file for each in marked.skipped] == [
        "gone.fitresults",
        "circle",
        "pipe.fitresults",
    ]
    assert exported(BY_STUDENT, marked.lessons[0], tmp_path)[0]["file"] == "caf  .fitresults"


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data[:200], "cut short"),
        (lambda data: b"\x89PNG" + data, "not JSON"),
        (lambda data: data + b" " * MAX_BYTES, "too large"),
        (lambda data: data.replace(b'results": 1', b'results": 2'), "newer Fitboard"),
        (lambda data: data.replace(b'results": 1', b'results": 0'), "format is unknown"),
        (lambda data: data.replace(b'"Bo"', b'" \\n"'), "no name"),
        (lambda data: data.replace(b'"tries": 2', b'"tries": -2'), "tries"),
        (lambda data: data.replace(b'"id": "Tip"', b'"id": "Guess"'), "a stage twice"),
    ],
)
def test_a_damaged_file_is_named_and_skipped(tmp_path, damage, reason):
    hand_in(tmp_path, "ana.fitresults", results("Ana"))
    path = hand_in(tmp_path, "late/bo.fitresults", results("Bo", tries=2))
    path.write_bytes(damage(path.read_bytes()))
    (skipped,) = mark_folder(tmp_path, unwatched).skipped
    assert (skipped.file, skipped.is_problem) == ("late/bo.fitresults", True)
    assert reason in skipped.reason and counted(tmp_path) == ["ana.fitresults"]


def test_a_folder_that_is_missing_or_huge_is_refused_and_reading_can_stop(tmp_path, monkeypatch):
    def give_up(fraction):
        raise Cancelled

    a_class(tmp_path, results("Ana"), results("Bo"))
    with pytest.raises(InputError, match="Cannot open"):
        mark_folder(tmp_path / "nowhere", unwatched)
    with pytest.raises(Cancelled):
        mark_folder(tmp_path, give_up)
    monkeypatch.setattr(folders, "MAX_FILES", 1)
    with pytest.raises(InputError, match="more than 1 files"):
        mark_folder(tmp_path, unwatched)


EARLY = results("Wei Zhang", ["No"], tries=1)
LATE = results("wei  ZHANG", ["No", "Yes"], [11.7], tries=4, passed=True)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a": EARLY, "b": LATE, "c": LATE}, ["b"]),
        ({"wei_1/a": LATE, "wei_1/b": EARLY}, ["wei_1/a"]),
        ({"a": EARLY, "late/b": LATE}, ["late/b"]),
        ({"wei_1/try 1/a": EARLY, "wei_1/try 2/a": LATE}, ["wei_1/try 2/a"]),
        ({"wei_1/a": LATE, "wei_2/a": LATE}, ["wei_1/a", "wei_2/a"]),
        ({"a": results("Wei Zhang", ["Yes"]), "b": LATE}, ["a", "b"]),
        ({"a": results("Wei Zhang", ["No"], hints=1), "b": LATE}, ["a", "b"]),
        ({"a": results("Wei Zhang", ["No"], tries=2, passed=True), "b": LATE}, ["a", "b"]),
    ],
)
def test_an_earlier_save_is_told_from_a_namesake(tmp_path, files, expected):
    for file, work in files.items():
        hand_in(tmp_path, file, work)
    lesson = only_lesson(tmp_path)
    rows = exported(BY_STUDENT, lesson, tmp_path)
    assert len(rows) == len(files)
    assert [row["file"] for row in rows[: len(expected)]] == expected
    notes = ["Same name"] * 2 if len(expected) > 1 else ["", *["Copy or earlier save"] * 2]
    assert [row["note"] for row in rows] == notes[: len(rows)]
    assert sum(int(row["counted"]) for row in rows) == len(expected)
    assert exported(BY_QUESTION, lesson, tmp_path)[0]["students"] == str(len(expected))


def test_lessons_are_apart_and_versions_share_only_the_table_of_students(tmp_path):
    changed = HOMEWORK.replace("[3, 8]", "[3, 9]").replace('"Tip"', '"Turn"')
    other = HOMEWORK.replace("Homework 1", "Homework 2")
    works = [results("Ana", numbers=[3]), results("Bo", numbers=[3], tries=2)]
    works += [results("Cy", numbers=[3], source=changed), results("Ana", source=other)]
    for number, work in enumerate(works):
        hand_in(tmp_path, str(number), work)
    first, second = mark_folder(tmp_path, unwatched).lessons
    assert (first.title, second.title, len(second.counted)) == ("Homework 1", "Homework 2", 1)
    assert "2 versions" in overview(first)
    students = exported(BY_STUDENT, first, tmp_path)
    assert [row["4. Tip: tries"] for row in students] == ["0", "2", ""]
    assert [row["3. Predict: first answer"] for row in students] == ["3"] * 3
    rows = [row for row in exported(BY_QUESTION, first, tmp_path) if row["title"] == "Predict"]
    assert [(row["version"], row["students who gave it"]) for row in rows] == [
        (lesson_version(HOMEWORK), "2"),
        (lesson_version(changed), "1"),
    ]


def test_a_lesson_with_no_title_is_one_lesson_under_any_file_name(tmp_path):
    source = HOMEWORK.replace('title = "Homework 1"', "")
    files = {"Ana": "hw (1).toml", "Bo": "hw.toml", "Cy": "hw.toml"}
    works = (results_of(lesson_for(source, "", f), Record(), name) for name, f in files.items())
    assert a_class(tmp_path, *works).title == "hw"


def test_the_commonest_wrong_answer_counts_each_student_once(tmp_path):
    lesson = a_class(
        tmp_path,
        results("Ana", ["=Maybe", "=Maybe", "=Maybe", "Yes"], [9, 9, 11.7], tries=1, passed=True),
        results("Bo", ["No"], ["1/2", 11], tries=4, passed=True),
        results("Cy", ["No", "Yes"], [0.5, 11.01], shown=2),
        results("Di", ["Yes"], [11.7], reveals=1),
        results("Ed", ["Yes"], [11.72], tries=10),
    )  # fmt: skip
    keys = "tried", "right first time", "right in the end", "Show me", "median tries"
    rows = exported(BY_QUESTION, lesson, tmp_path)
    assert [[float(row[key]) for key in keys] for row in rows] == [
        [5, 2, 4, 0, 1],
        [5, 1, 3, 1, 2],
        [4, 1, 2, 1, 4],
    ]
    assert [row[-1].text for row in BY_QUESTION.table(lesson).rows] == [
        "2 students: “No”",
        "2 students each: 1/2 and 11 (the slip 5 * slope)",
        "",
    ]


def test_with_own_numbers_only_slips_are_compared(tmp_path):
    def slipped(name):
        table = lesson_for(PERSONAL, name).stages[0].board.table
        x, y = table["x"].values, table["y"].values
        slope = (x - x.mean()) @ y / ((x - x.mean()) ** 2).sum()
        return results(name, ["No"], [1000, f"{5 * slope:.2f}"], source=PERSONAL)

    works = [slipped("Ana"), slipped("Bo"), results("Cy", ["No"], [1000], source=PERSONAL)]
    assert len({work.questions[1].answers[-1].value for work in works}) == 3
    table = BY_QUESTION.table(a_class(tmp_path, *works))
    assert [row[-1].text for row in table.rows[:2]] == [
        "3 students: “No”",
        "2 students: the slip 5 * slope",
    ]
    assert "You left out the intercept." in table.describe(1)
    assert "no listed slip, from 3 students" in table.describe(1)


def test_names_in_any_script_stay_text_in_the_csv(tmp_path):
    names = ["=HYPERLINK(A1)", '@a";=1', "Ana", "Émile", "Fay", "Ольга", "علی\u200cرضا", "王伟"]
    work = results("", ["=Maybe"], ["-1/2"])
    rows = exported(
        BY_STUDENT, a_class(tmp_path, *(renamed(work, n) for n in names[::-1])), tmp_path
    )
    assert [row["name"] for row in rows] == [f"'{name}" for name in names[:2]] + names[2:]
    assert rows[0]["2. Guess: first answer"] == "'=Maybe"
    assert float(rows[0]["3. Predict: first answer"]) == -0.5


def test_fuzzed_folders_are_marked_or_named(tmp_path):
    sources, seeds = fuzzer.originals(), range(60)
    read = sum(fuzzer.fuzz(tmp_path / str(seed), seed, sources) for seed in seeds)
    assert 0.2 < read / (len(seeds) * fuzzer.FILES) < 0.8
