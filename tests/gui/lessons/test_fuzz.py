"""Mutations of the shipped lessons: each opens, or gets a clear message.

Set FITBOARD_FUZZ to a number of mutations for a longer run.
"""

import os
import random
import re
import tomllib

import tomli_w

from engine import InputError
from gui.board.frame import Frame
from gui.board.lessons.format import STAGE_KEYS, read_lesson
from gui.board.lessons.measures import MEASURES
from gui.board.lessons.moment import Moment
from gui.board.points import points_of
from gui.board.solution import solve_board
from gui.board.timeline import timeline_of
from gui.lessons.library import built_in
from gui.lessons.validation import validate
from gui.text.lesson_text import quoted
from gui.widgets.theme import Theme

ROUNDS = int(os.environ.get("FITBOARD_FUZZ", 150))
SOURCES = [listing.path.read_text(encoding="utf-8") for listing in built_in()]
VALUES = [
    *(0, -1, 2, 0.5, 10**30, 1e308, -1e99, 1e-320, float("nan"), float("inf"), True),
    *("", " ", "default", "none", "last", "logistic", "linear", "class", "plane", "\0", "x" * 5000),
    *("{", "{slope", "$", "$\\frac$", "$x^$", "$\\left($", "**", "loss < loss", "step = 1e999"),
    *([], [[]], [0], [0, 0], [[0, 0]], [[1, 1, 1]], [[1e99, -1e99], [0, 0]], ["x"], ["y", "x"]),
    *({}, {"shape": []}, {"x": [0, 0]}, {"theta": 1}, {"model": []}, {"table": {"columns": []}}),
    *({"target": "class"}, {"features": []}, {"up": "default"}, {"size": 2.5}, {"degree": 10}),
    *({"shape": "rings"}, {"held": {"q": 1}}, {"landscape_pair": [7, 9]}, {"intercept": False}),
]


def with_new_value(text, chance):
    lesson = tomllib.loads(text)
    holder = chance.choice(lesson["stage"])
    key = chance.choice([*holder, *STAGE_KEYS])
    while isinstance(inner := holder[key] if key in _keys(holder) else None, dict | list):
        if not inner or chance.random() < 0.3:
            break
        holder, key = inner, chance.choice(list(_keys(inner)))
    holder[key] = chance.choice(VALUES)
    return tomli_w.dumps(lesson).encode()


def _keys(holder):
    return holder if isinstance(holder, dict) else range(len(holder))


def with_new_lines(text, chance):
    lines = text.splitlines()
    at = chance.randrange(len(lines))
    lines[at : at + chance.randrange(3)] = chance.sample(chance.choice(SOURCES).splitlines(), 1)
    return "\n".join(lines).encode()


def with_new_bytes(text, chance):
    data = bytearray(text.encode())
    at = chance.randrange(len(data))
    data[at : at + chance.choice([0, 1, 1, 9, 9999])] = chance.randbytes(chance.randrange(3))
    return bytes(data)


def test_a_mutated_lesson_opens_or_is_explained(qapp, tmp_path):
    path, opened = tmp_path / "mutant.toml", 0
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        mutate = chance.choice([with_new_value, with_new_value, with_new_lines, with_new_bytes])
        path.write_bytes(mutate(chance.choice(SOURCES), chance))
        try:
            lesson = read_lesson(path)
            validate(lesson, Theme())
        except InputError as error:
            assert re.match(r"mutant\.toml[,:] ", error.what) and error.remedy, seed
            continue
        opened += 1
        board = chance.choice(lesson.stages).board
        timeline = timeline_of(board, solve_board(board))
        moment = Moment(Frame(board, points_of(board), timeline, timeline.last, False), (1.0, 1.0))
        assert not any("nan" in quoted(name, moment) for name in MEASURES), seed
    assert 0 < opened < ROUNDS
