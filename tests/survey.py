"""A made-up table with every kind of column, for the tests of formulas."""

import numpy as np
import pandas as pd

from engine.data.reading import read_text
from gui.board.formats.opening import table_board
from gui.board.request import Request

MODELS = [
    {"formula": "mark ~ hours * format"},
    {"formula": "log(pay) ~ sqrt(hours) + C(year)", "references": ("year=2",)},
    {"formula": "passed ~ hours + format + mode", "counts": "n"},
    {"formula": "right ~ hours + mode", "trials": "tries"},
    {"formula": "mark ~ format * mode", "where": ("hours>=2", "year!=3")},
    {"formula": "passed ~ log(hours) + mark"},
    {"formula": "mark ~ hours + I(hours^2) + format - 1", "counts": "n"},
    {"formula": "right ~ hours + mark", "trials": "tries"},
]


def survey(rows=90, seed=0):
    random = np.random.default_rng(seed)
    hours, kind = random.uniform(0.5, 12, rows).round(1), random.integers(0, 3, rows)
    tries = random.integers(1, 15, rows)
    chance = 1 / (1 + np.exp(1.5 - 0.25 * hours - 0.3 * kind))
    return pd.DataFrame(
        {
            "hours": hours,
            "format": np.array(["lecture", "online", "seminar"])[kind],
            "mode": random.choice(["day", "evening"], rows),
            "year": random.integers(1, 5, rows),
            "mark": (40 + 3 * hours + 6 * kind + random.normal(0, 5, rows)).round(1),
            "pay": np.exp(random.normal(2 + 0.1 * hours, 0.3)).round(2),
            "passed": np.where(random.random(rows) < chance, "yes", "no"),
            "n": random.integers(0, 6, rows),
            "tries": tries,
            "right": random.binomial(tries, chance),
        }
    )


def board_of(frame, **options):
    return table_board(Request(**options), read_text(frame.to_csv(index=False))).board


def survey_board(pick):
    return board_of(survey(), **MODELS[pick % len(MODELS)])
