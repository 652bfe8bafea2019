"""The fixtures were saved by the first release, which also worked out their numbers."""

import json
from pathlib import Path

import pytest

from gui.board.formats.board_format import board_to_dict, read_board, write_board
from gui.board.solution import solve_board

FIXTURES = Path(__file__).parents[2] / "fixtures"
NUMBERS = json.loads((FIXTURES / "version-1-numbers.json").read_text())


def assert_numbers(solution, expected):
    assert solution.fit.steps.parameters[-1] == pytest.approx(expected["parameters"], rel=1e-9)
    assert (solution.test.rows.tolist() if solution.test else []) == expected["held out"]


def assert_holds(new, old):
    """Later versions may add keys."""
    for key, value in old.items():
        if isinstance(value, dict):
            assert_holds(new[key], value)
        else:
            assert new[key] == value


@pytest.mark.parametrize("name", ["drawn", "imported"])
def test_a_board_opens_whole_and_saves_as_version_2(name, tmp_path):
    old = FIXTURES / "boards" / f"version-1-{name}.fitboard"
    write_board(new := tmp_path / "new.fitboard", *read_board(old))
    board = read_board(new)[0]
    assert json.loads(new.read_text())["fitboard"] == 2
    assert board.drawn == (name == "drawn")
    assert_holds(board_to_dict(board), json.loads(old.read_text())["board"])
    assert_numbers(solve_board(board), NUMBERS[name])


def test_a_lesson_gives_the_same_numbers_at_every_stage(user):
    user.window.lessons.open(FIXTURES / "lessons" / "version-1.toml")
    for expected in NUMBERS["lesson"]:
        user.settle()
        assert_numbers(user.frame.solution, expected)
        user.choose("next-stage")
