"""Mutations of the shipped lessons: each opens, or gets a clear message.

Set FITBOARD_FUZZ to a number of mutations for a longer run.
"""

import contextlib
import os
import random
import re
import tomllib
from pathlib import Path

import tomli_w

from engine import InputError
from gui.board.lessons.format import LESSON_KEYS, STAGE_KEYS, read_lesson
from gui.board.lessons.judging import Judge
from gui.board.lessons.measures import MEASURES
from gui.board.lessons.moment import moment_of
from gui.board.lessons.prose import plain
from gui.board.lessons.questions import marked
from gui.lessons.library import built_in
from gui.lessons.validation import validate
from gui.text.lesson_text import filled, quoted
from gui.widgets.theme import Theme

ROUNDS = int(os.environ.get("FITBOARD_FUZZ", 150))
SOURCES = [listing.path.read_text(encoding="utf-8") for listing in built_in()]
EVERY_KEY = (Path(__file__).parents[2] / "fixtures/lessons/every-key.toml").read_text("utf-8")
VALUES = [
    *(0, -1, 2, 0.5, 10**30, 1e308, -1e99, 1e-320, float("nan"), float("inf"), True),
    *("", " ", "default", "none", "last", "logistic", "linear", "class", "plane", "\0", "x" * 5000),
    *("{", "{slope", "$", "$\\frac$", "$x^$", "$\\left($", "**", "loss < loss", "step = 1e999"),
    *([], [[]], [0], [0, 0], [[0, 0]], [[1, 1, 1]], [[1e99, -1e99], [0, 0]], ["x"], ["y", "x"]),
    *({}, {"shape": []}, {"x": [0, 0]}, {"theta": 1}, {"model": []}, {"table": {"columns": []}}),
    *({"target": "class"}, {"features": []}, {"up": "default"}, {"size": 2.5}, {"degree": 10}),
    *({"shape": "rings"}, {"held": {"q": 1}}, {"landscape_pair": [7, 9]}, {"intercept": False}),
    *(
        "all",
        "marks",
        "2%",
        "1/0",
        "9^9^9",
        "{= 1/0}",
        "{= (}",
        "{vif[}",
        "{lower[Hours]}",
        "vif[x]",
    ),
    *(
        [{}],
        [{"value": "loss", "why": 1}],
        [{"when": "moved > 0", "say": "{coverage}"}],
        {"Yes": []},
    ),
]


def with_new_value(text, chance):
    lesson = tomllib.loads(text)
    holder = chance.choice([lesson, *lesson["stage"]])
    key = chance.choice([*holder, *(LESSON_KEYS if holder is lesson else (*holder, *STAGE_KEYS))])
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


def test_the_sample_lesson_has_every_key():
    lesson = tomllib.loads(EVERY_KEY)
    assert {*lesson} == {*LESSON_KEYS}
    assert {key for stage in lesson["stage"] for key in stage} == {*STAGE_KEYS}


def test_a_mutated_lesson_opens_or_is_explained(qapp, tmp_path):
    path, opened = tmp_path / "mutant.toml", 0
    for seed in range(ROUNDS):
        chance = random.Random(seed)
        mutate = chance.choice([with_new_value, with_new_value, with_new_lines, with_new_bytes])
        path.write_bytes(mutate(EVERY_KEY if seed % 2 else chance.choice(SOURCES), chance))
        try:
            lesson = read_lesson(path, "A student")
            validate(lesson, Theme())
        except InputError as error:
            assert re.match(r"mutant\.toml[,:] ", error.what) and error.remedy, seed
            continue
        opened += 1
        stage = chance.choice(lesson.stages)
        answered = stage.task.answer.board if stage.task else stage.board
        for board in (answered, chance.choice(lesson.stages).board):
            moment = moment_of(board, None, (1.0, 1.0), stage.board)
            if stage.task:
                said = Judge(stage, stage.task).objection(moment)
                assert board is not answered or "without" not in str(said)[:20], seed
        assert not any("nan" in quoted(name, moment) for name in MEASURES), seed
        assert not any(re.search(r"\bnan\b", plain(filled(p, moment))) for _, p in stage.texts())
        if stage.number_question:
            with contextlib.suppress(InputError):
                assert marked(stage.number_question, "1/3", moment).value == 1 / 3
    assert 0 < opened < ROUNDS
