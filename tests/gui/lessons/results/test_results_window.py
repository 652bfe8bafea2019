"""Homework in the real window: played, handed in, marked and exported."""

import json
import threading

import numpy as np
import openpyxl
import pytest
import tomli_w
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.board.formats.board_format import VERSION, board_to_dict
from gui.board.results import folder as folders
from gui.text.bidi import MARK
from gui.window.main_window import MainWindow
from tests.gui.dialogs import Dialogs
from tests.gui.lessons.results.students import (
    HOMEWORK,
    csv_rows,
    hand_in,
    lesson_for,
    results,
)
from tests.gui.user import LEFT, PLAIN, User

STAGES = [
    {
        "title": "Sign",
        "jitter": 3,
        "question": "Do more hours go with a higher mark?",
        "choices": ["Yes", "No"],
        "correct": "Yes",
    },
    {
        "title": "Predict",
        "question": "What mark does the line predict for 10 hours?",
        "correct": "10 * slope + intercept",
        "slips": [{"value": "10 * slope", "why": "You left out the intercept."}],
    },
    {"title": "Look", "text": "The slope is {slope}."},
    {
        "title": "Curve",
        "controls": ["degree"],
        "task": "Fit a cubic.",
        "hint": "Raise the degree.",
        "check": "degree = 3",
        "answer": {"settings": {"degree": 3}},
    },
]


def naming(name):
    def answer(dialog):
        dialog.field.setText(name)
        QTest.keyClick(dialog.field, Qt.Key.Key_Return)

    return answer


def answer_with(user, value):
    field = user.find("Your answer")
    field.selectAll()
    QTest.keyClicks(field, f"{value:.2f}")
    user.press("Check my answer")


def marking(user, dialogs, folder):
    dialogs.expect(folder)
    user.choose("open-results")
    window = user.window.results.marking
    user.wait_until(lambda: not window.worker.busy)
    return window


def on_screen(window):
    """Each row as {heading: text}, with its name under the empty heading."""
    model = window.view.model()
    columns = range(model.columnCount())
    headings = ["", *(model.headerData(at, Qt.Orientation.Horizontal) for at in columns)]
    rows = (
        [
            model.headerData(row, Qt.Orientation.Vertical),
            *(model.index(row, at).data() for at in columns),
        ]
        for row in range(model.rowCount())
    )
    return [dict(zip(headings, (t.replace(MARK, "") for t in row), strict=True)) for row in rows]


def click_row(window, row):
    view = window.view
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, QPoint(5, view.rowViewportPosition(row) + 5))


def click_heading(window, column):
    header = window.view.horizontalHeader()
    spot = QPoint(header.sectionViewportPosition(column) + 20, 8)
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, spot)


def export(window, dialogs, path):
    dialogs.expect(path)
    Dialogs.press(window, "Export CSV…")
    return csv_rows(path.with_suffix(".csv"))


@pytest.fixture
def homework(user, dialogs, tmp_path):
    """A lesson on the lecturer's spreadsheet, with own numbers."""
    book = openpyxl.Workbook()
    for row in [("Hours", "Mark"), (1, 38), (2, 41), (4, 50), (5, 62), (7, 66), (9, 80)]:
        book.active.append(row)
    book.save(tmp_path / "marks.xlsx")
    dialogs.expect("Fit")
    user.window.documents.open(tmp_path / "marks.xlsx")
    first = {**STAGES[0], "board": {"fitboard": VERSION, **board_to_dict(user.board)}}
    lesson = {"title": "Hours and marks", "personal": True, "stage": [first, *STAGES[1:]]}
    (path := tmp_path / "homework.toml").write_text(tomli_w.dumps(lesson), encoding="utf-8")
    return path


def test_three_students_hand_in_and_are_marked(user, dialogs, homework, tmp_path):
    (box := tmp_path / "handed in").mkdir()
    typed = {}

    def play(name, guess, with_intercept, degrees):
        student = User(MainWindow(tmp_path / f"home {len(typed)}"))
        dialogs.expect(naming(name))
        student.window.documents.open(homework)
        student.settle()
        student.press(guess)
        student.press("Next ›")
        table = student.board.table
        slope, intercept = np.polyfit(table["Hours"].values, table["Mark"].values, 1)
        typed[name] = [10 * slope + intercept * share for share in with_intercept]
        for value in typed[name]:
            answer_with(student, value)
        student.press("Next ›")
        student.press("Next ›")
        for degree in degrees:
            student.type("Degree", degree)
        for name_of_button in () if degrees else ("Hint", "Show me"):
            student.press(name_of_button)
        student.press("Recap ›")
        dialogs.expect(box / f"file {len(typed)}")
        student.press("Save my results…")
        notice = student.window.documents.notice.words.text().replace(MARK, "")
        User.leave(student.window)
        return notice

    assert "3 of 3 stages done" in play("Ana", "Yes", [1], ["3"])
    assert "2 of 3 stages done" in play("王伟", "No", [0, 1], ["2", "4", "3"])
    assert "results of =سارة, with 0 of 3" in play("=سارة", "No", [0], [])
    assert typed["王伟"][0] != typed["=سارة"][0]
    assert str(tmp_path) not in json.dumps(json.loads((box / "file 1.fitresults").read_bytes()))
    (box / "cut.fitresults").write_bytes((box / "file 1.fitresults").read_bytes()[:99])

    window = marking(user, dialogs, box)
    assert [(row[""], row["Stages\ndone"], row["4. Curve\nTask"]) for row in on_screen(window)] == [
        ("=سارة", "0 of 3", "Show me"),
        ("Ana", "3 of 3", "✓ 1 try"),
        ("王伟", "2 of 3", "✓ 3 tries"),
    ]
    assert "cut.fitresults" in window.problems.text()
    rows = export(window, dialogs, box / "students")
    expected = {
        "name": ["'=سارة", "Ana", "王伟"],
        "stages done": ["0", "3", "2"],
        "right first time": ["0", "2", "0"],
        "tasks passed": ["0", "1", "1"],
        "Show me": ["1", "0", "0"],
        "1. Sign: first answer": ["No", "Yes", "No"],
        "2. Predict: answers": ["1", "1", "2"],
        "2. Predict: right in the end": ["0", "1", "1"],
        "4. Curve: tries": ["0", "1", "3"],
        "4. Curve: hints": ["1", "0", "0"],
    }
    assert {key: [row[key] for row in rows] for key in expected} == expected
    firsts = [float(row["2. Predict: first answer"]) for row in rows]
    assert firsts == pytest.approx([typed[n][0] for n in ("=سارة", "Ana", "王伟")], abs=0.0051)

    Dialogs.press(window, "By question")
    wrong = ["2 students: “No”", "2 students: the slip 10 * slope", ""]
    assert [row["Commonest wrong answer"] for row in on_screen(window)] == wrong
    keys = "stage", "right first time", "right in the end", "Show me", "students who gave it"
    assert [
        [row[key] for key in keys] for row in export(window, dialogs, box / "questions.csv")
    ] == [
        ["1", "1", "1", "0", "2"],
        ["2", "1", "2", "0", "2"],
        ["4", "1", "2", "1", ""],
    ]


def test_saving_asks_for_the_name_once_and_can_be_cancelled(user, dialogs, write, tmp_path):
    user.window.commands.sync()
    assert not user.window.commands["save-results"].isEnabled()
    user.window.documents.open(write(HOMEWORK))
    dialogs.expect("Cancel", naming("Ana/Bo"), "Cancel", tmp_path / "mine")
    for _ in range(3):
        user.choose("save-results")
    assert json.loads((tmp_path / "mine.fitresults").read_bytes())["name"] == "Ana/Bo"


def test_a_student_can_open_their_own_file_and_keeps_their_board(user, tmp_path):
    hand_in(tmp_path, "bo.fitresults", results("Bo"))
    user.click(1, 1)
    user.window.documents.open(hand_in(tmp_path, "ana.fitresults", results("Ana", ["No"])))
    window = user.window.results.marking
    user.wait_until(lambda: not window.worker.busy)
    assert [(row[""], row["2. Guess\nQuestion"]) for row in on_screen(window)] == [("Ana", "✗ No")]
    assert len(user.board.table) == 1


def test_a_preview_has_no_results(user, dialogs):
    user.window.lessons.preview(lesson_for(HOMEWORK), 0)
    dialogs.expect("OK")
    user.choose("save-results")
    assert "preview records nothing" in dialogs.texts[0]


def test_sorting_details_and_counting_a_file(user, dialogs, tmp_path):
    box = tmp_path / "box"
    hand_in(box, "a", results("<b>Ana</b>", ["No"], [11]))
    hand_in(box, "b", results("Wei", ["Yes"], [11.7], tries=2, passed=True))
    hand_in(box, "c", results("Wei", ["Yes"]))
    window = marking(user, dialogs, box)
    assert "2 files counted. 1 not counted" in window.status.text()
    for order in ("acb", "bca", "abc"):
        click_heading(window, 0)
        assert "".join(row["File"] for row in on_screen(window)) == order
    click_row(window, 0)
    assert "<b>Ana</b>, in a" in window.details.toPlainText()
    click_heading(window, 0)
    click_row(window, 1)
    assert "b has the same name" in window.details.toPlainText()
    assert not window.is_counted.isChecked()
    QTest.mouseClick(window.is_counted, LEFT, PLAIN, QPoint(8, window.is_counted.height() // 2))
    assert window.is_counted.isChecked() and "Wei, in c" in window.details.toPlainText()
    assert [row["Note"] for row in on_screen(window)] == ["", "Same name", "Same name"]
    assert [row["counted"] for row in export(window, dialogs, tmp_path / "out")] == ["1"] * 3
    Dialogs.press(window, "By question")
    assert on_screen(window)[0]["Right\nfirst time"] == "2 of 3"
    assert not window.is_counted.isVisible()


def test_an_empty_folder_explains_and_reading_again_keeps_the_lesson(user, dialogs, tmp_path):
    def read_again():
        Dialogs.press(window, "Read again")
        user.wait_until(lambda: not window.worker.busy)

    (box := tmp_path / "box").mkdir()
    (box / "notes.txt").touch()
    window = marking(user, dialogs, box)
    assert "no results" in window.status.text() and not window.export.isEnabled()
    assert on_screen(window) == [
        {"": "notes.txt", "Why it was skipped": "It is not a results file."}
    ]
    hand_in(box, "a", results("Ana"))
    hand_in(box, "b", results("Bo", source=HOMEWORK.replace("Homework 1", "Homework 2")))
    read_again()
    user.pick("Lesson", "Homework 2 (1 file)")
    read_again()
    assert [row[""] for row in on_screen(window)] == ["Bo"]
    box.rename(tmp_path / "moved")
    read_again()
    assert "Cannot open" in window.status.text() and on_screen(window) == []


def test_input_goes_on_while_the_files_are_read(user, tmp_path, monkeypatch):
    def slowly(data):
        assert may_go_on.wait(30)
        return parse(data)

    may_go_on, parse = threading.Event(), folders.parse_results
    monkeypatch.setattr(folders, "parse_results", slowly)
    hand_in(tmp_path / "box", "a", results("Ana"))
    user.window.results.open(tmp_path / "box")
    window = user.window.results.marking
    user.click(1, 1)
    assert len(user.board.table) == 1 and QApplication.activeModalWidget() is None
    assert window.status.text().startswith("Reading")
    may_go_on.set()
    user.wait_until(lambda: not window.worker.busy)
    assert [row[""] for row in on_screen(window)] == ["Ana"]
