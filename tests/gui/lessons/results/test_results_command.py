import subprocess
import sys
from pathlib import Path

import pytest

from main import main
from tests.gui.lessons.results.students import HOMEWORK, csv_rows, hand_in, results


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "class"
    hand_in(folder, "a", results("Ana", ["Yes"], [11.7], tries=2, passed=True))
    hand_in(folder, "b", results("王伟", ["No"], [11], shown=1))
    (folder / "cut.fitresults").write_text('{"fitboard_results": 1, "na')
    (folder / "notes.txt").write_text("Marks are due on Friday.")
    return folder


def test_it_prints_both_tables_and_names_what_it_skips(folder, capsys):
    assert main(["results", str(folder)]) == 0
    out, err = capsys.readouterr()
    assert "Ana   3 of 3       2 of 2            0        a\n" in out
    assert "王伟  0 of 3       0 of 2            1        b\n" in out
    assert "1 student: 11 (the slip 5 * slope)" in out
    assert "notes.txt" in out and "not tamper-proof" in out
    assert "skipped cut.fitresults. It is damaged" in err


def test_it_writes_csv_for_one_lesson(folder, tmp_path, capsys):
    command = ["results", str(folder), "--csv", str(path := tmp_path / "marks.csv")]
    assert main(command) == 0
    assert [(r["name"], r["stages done"]) for r in csv_rows(path)] == [("Ana", "3"), ("王伟", "0")]
    hand_in(folder, "c", results("Cy", source=HOMEWORK.replace("Homework 1", "Homework 10")))
    assert main(command) == 2 and "Choose one with --lesson" in capsys.readouterr().err
    assert main([*command, "--lesson", "Homework 1", "--by", "question"]) == 0
    assert [row["right in the end"] for row in csv_rows(path)] == ["1", "1", "1"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["nowhere"], "Cannot open nowhere"),
        (["notes.txt"], "no results"),
        ([".", "--lesson", "Ridge"], "The folder has “Homework 1”"),
        ([".", "--csv", "a"], "must end in .csv"),
        ([], "FOLDER"),
    ],
)
def test_bad_input_gets_a_sentence(folder, capsys, monkeypatch, words, said):
    monkeypatch.chdir(folder)
    assert main(["results", *words]) == 2
    assert said in capsys.readouterr().err


def test_it_needs_no_qt(folder):
    code = "import sys, main; sys.exit(main.main(sys.argv[1:]) or 'PySide6' in sys.modules)"
    command = [sys.executable, "-c", code, "results", str(folder)]
    done = subprocess.run(command, cwd=Path(__file__).parents[4], capture_output=True)
    assert done.returncode == 0 and b"3 of 3" in done.stdout
