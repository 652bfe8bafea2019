from dataclasses import fields

import pytest

from engine.settings import Settings
from gui.board.board import Board
from gui.board.display import Display
from gui.board.formats.board_format import board_from_dict
from gui.board.roles import Roles
from tests.benchmarks import kills
from tests.gui.board_fuzz import fuzz_formulas, originals


def test_the_board_fuzzer_starts_from_every_key():
    boards = [file["board"] for file in originals()]
    for file in originals():
        board_from_dict(file["board"], file["fitboard"])
    assert {key for board in boards for key in board} == {each.name for each in fields(Board)}
    for name, kind in (("display", Display), ("settings", Settings), ("roles", Roles)):
        parts = [board[name] for board in boards]
        parts += [board.get("pinned", {}) for board in boards if kind is Settings]
        missing = {each.name for each in fields(kind)} - {key for part in parts for key in part}
        assert missing <= {"tab", "extra"}  # each mutation sets one; the other is for extensions


def test_a_mutated_formula_works_or_is_refused(user, tmp_path):
    taken, refused = fuzz_formulas(user, tmp_path, range(40))
    assert taken > 2
    assert refused > 2


@pytest.mark.parametrize("seed", [7, 10, 14])  # one for each kind of work but a board
def test_a_kill_damages_no_lesson_progress_or_results(qapp, tmp_path, seed):
    assert kills.kill_one(seed, tmp_path, longest=0.5).damaged == 0
