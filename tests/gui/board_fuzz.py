"""Seeded mutations of board files and formulas. Each must be refused, or work in the window."""

import copy
import json
import random
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from engine.errors import InputError
from gui.board import presets
from gui.board.board import Board
from gui.board.formats.board_format import board_to_dict, read_board, write_board
from gui.board.formula import formula_of, specification_of, with_formula
from gui.board.ghost import Ghost
from gui.board.leaving_out import left_out
from gui.board.notation import Notation
from gui.board.options.check import CheckOptions
from gui.panels.switches import SWITCHED
from gui.panels.tabs import TABS
from gui.text.working_pages import WORKING_PAGES
from gui.views.topics import TOPICS, with_topic
from tests.gui import random_checks
from tests.survey import MODELS, survey_board

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "boards" / "version-1.fitboard"
NUMBERS = [0, 1, -1, 2, 3, 10, 999, 0.5, 1e-9, 1e12, 2**31, 2**62, 10**400]
EXTREMES = [5e-324, 1e-300, 1e-100, 1e100, 1e300, -1e300, 1.7e308, 1 - 1e-16, float("nan")]
WORDS = ["", "x", "y", "class", "date", "gd", "newton", "logistic", "<b>$x^", "\0", "\ud800", "[*]"]
WORDS += ["log", "sqrt", "category", "number", "format", "mode", "hours", "n", "passed", "<"]
WORDS += ["adam", "sum", "half-mean", "beta0", "rows", "steps", "samples", "folds", "shuffle"]
WORDS += ["bootstrap", "lasso", "ridge", "neighbours", "misclassified", "qq", "paths", "predict"]
TOKENS = [*"~+-*:^/().,`|01", "2", "99", "1e308", "0.5", "^2", "^-1", "- 1", "I(", "C(", "log("]
TOKENS += ["sqrt(", "poly(", "cbind(", "hours", "format", "mode", "passed", "n", "year", "é", "\0"]
OTHERS = [None, True, False, [], {}, [[]], [0, 1], "w" * 5000]


def with_every_key(board, topic):
    """Nothing is left at a default that the file would leave out."""
    across, up = board.roles.across, board.roles.vertical
    (left, right), (low, high) = board.view
    stroke = (left, low), (right, high)
    ghost = Ghost("Frozen 1", "a line", (board.scale(across), board.scale(up)), (stroke,))
    board = left_out(with_topic(board, topic), [1, 2])
    board = board.with_settings(solver="adam", max_steps=12, rate=0.05, batch_size=16)
    pinned = replace(board.settings, solver="gd", start=(0.1,) * board.parameter_count)
    board = board.with_settings(solver="coordinate", lasso=0.1) if topic.key == "choose" else board
    board = board.with_settings(solver="newton") if topic.key in ("check", "sample") else board
    return replace(board, ghosts=(ghost,), pinned=pinned).with_display(
        held={across: right},
        predict_at={across: right},
        notation=Notation.BETA_ZERO,
        landscape_pair=(0, 1),
        check=CheckOptions(against=across),
        sample=replace(board.display.sample, count=12),
        omitted=frozenset({"loss"}),
        controls=frozenset({"degree", "terms"}) if topic.key == "fit" else None,
        maximised="landscape" if topic.key == "solve" else None,
    )


@cache
def originals():
    boards = [presets.started_from(Board(), key) for key in ("line", "sigmoid", "blobs", "plane")]
    boards += [board.with_settings(solver="gd", max_steps=30) for board in boards]
    files = [{"fitboard": 1, "step": 2, "board": board_to_dict(board)} for board in boards]
    newer = [survey_board(pick) for pick in range(len(MODELS))]
    newer += [with_every_key(each, topic) for each in (*boards[:4], newer[1]) for topic in TOPICS]
    files += [{"fitboard": 2, "step": None, "board": board_to_dict(board)} for board in newer]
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
    display["shown"] += [feature.key for feature in SWITCHED if chance.random() < 0.15]
    display["working_page"] = chance.choice(WORKING_PAGES).key
    display["tab"] = chance.choice([None, *(tab.key for tab in TABS)])
    for _ in range(chance.choice([1, 1, 2, 3])):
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
        elif isinstance(old, bool):
            holder[key] = not old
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
        _look_at(user, board, step, path)
    return opened, len(seeds) - opened


def mutated_formula(chance):
    parts = re.findall(r"\w+\(?|\S", chance.choice(MODELS)["formula"])
    for _ in range(chance.randint(1, 3)):
        at, name = chance.randrange(len(parts) + 1), chance.choice(survey_board(0).table.names)
        if chance.random() < 0.5:
            parts[at : at + chance.randint(0, 1)] = [chance.choice([*TOKENS, name, ""])]
        else:
            form = chance.choice(["{}", "{}", "log({})", "C({})", "I({}^9)", "I(1/{})", "(.)^2"])
            parts += [chance.choice("+-*:"), form.format(name)]
    return " ".join(parts)


def fuzz_formulas(user, folder, seeds):
    """How many were taken, and how many refused."""
    taken = 0
    for chance in map(random.Random, seeds):
        try:
            board = with_formula(survey_board(chance.randrange(100)), mutated_formula(chance))
        except InputError:
            continue
        taken += 1
        again = with_formula(board, formula_of(board))
        assert _terms(again) == _terms(board), formula_of(board)
        board = with_topic(board, chance.choice(TOPICS)).with_display(tab=chance.choice(TABS).key)
        _look_at(user, board, None, folder / "formula.fitboard")
    return taken, len(seeds) - taken


def _terms(board):
    """An interaction is the same in any order."""
    return board.roles.response, [set(term) for term in specification_of(board).all_terms]


def _look_at(user, board, step, path):
    user.session.open(board, step)
    user.settle()
    random_checks.has_caught_up(user.session, seconds=0.5)
    user.window.repaint()
    random_checks.check_words(user.window)
    write_board(path, board, step)
    assert board_to_dict(read_board(path)[0]) == board_to_dict(board)
