"""Seeded mutations of board files. Each must be refused, or open in the real window."""

import copy
import json
import random
from functools import cache
from pathlib import Path

from engine.errors import InputError
from gui.board import presets
from gui.board.board import Board
from gui.board.formats.board_format import board_to_dict, read_board
from gui.panels.switches import SWITCHED
from gui.panels.tabs import TABS
from tests.survey import MODELS, survey_board

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "boards" / "version-1.fitboard"
NUMBERS = [0, 1, -1, 2, 3, 10, 999, 0.5, 1e-9, 1e12, 2**31, 2**62, 10**400]
EXTREMES = [5e-324, 1e-300, 1e-100, 1e100, 1e300, -1e300, 1.7e308, 1 - 1e-16, float("nan")]
WORDS = ["", "x", "y", "class", "date", "gd", "newton", "logistic", "<b>$x^", "\0", "\ud800", "[*]"]
WORDS += ["log", "sqrt", "category", "number", "format", "mode", "hours", "n", "passed", "<"]
OTHERS = [None, True, False, [], {}, [[]], [0, 1], "w" * 5000]


@cache
def originals():
    boards = [presets.started_from(Board(), key) for key in ("line", "sigmoid", "blobs", "plane")]
    boards += [board.with_settings(solver="gd", max_steps=30) for board in boards]
    files = [{"fitboard": 1, "step": 2, "board": board_to_dict(board)} for board in boards]
    with_terms = (board_to_dict(survey_board(pick)) for pick in range(len(MODELS)))
    files += [{"fitboard": 2, "step": 2, "board": board} for board in with_terms]
    return [*files, json.loads(VERSION_1.read_bytes())]


def _places(value):
    keys = list(value) if isinstance(value, dict) else range(min(len(value), 4))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def mutated(files, seed):
    chance = random.Random(seed)
    content = copy.deepcopy(chance.choice(files))
    display = content["board"]["display"]
    display["shown"] += [feature.key for feature in SWITCHED if chance.random() < 0.25]
    display["tab"] = chance.choice([None, *(tab.key for tab in TABS)])
    for _ in range(chance.randint(1, 3)):
        places = list(_places(content))
        holder, key = chance.choice(places)
        old, roll = holder[key], chance.random()
        if roll < 0.15:
            del holder[key]
        elif roll < 0.25:
            other, other_key = chance.choice(places)
            holder[key] = copy.deepcopy(other[other_key])
        elif roll < 0.35:
            holder[key] = copy.deepcopy(chance.choice(OTHERS))
        elif isinstance(old, list) and all(isinstance(item, float) for item in old):
            factor = chance.choice(EXTREMES)
            holder[key] = [item * factor for item in old]
        else:
            holder[key] = chance.choice(WORDS if isinstance(old, str) else NUMBERS + EXTREMES)
    data = bytearray(json.dumps(content).encode())
    if chance.random() < 0.1:
        at = chance.randrange(len(data))
        data[at : at + chance.choice([1, 5, len(data)])] = chance.randbytes(1)
    return data


def fuzz(user, folder, seeds):
    """How many were opened, and how many refused."""
    files, path, opened = originals(), folder / "mutant.fitboard", 0
    for seed in seeds:
        path.write_bytes(mutated(files, seed))
        try:
            board, step = read_board(path)
        except InputError:
            continue
        opened += 1
        user.session.open(board, step)
        user.settle()
        user.window.repaint()
    return opened, len(seeds) - opened
