"""The ways through a task that do not count, with no window."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine.data.table import Column, Table
from gui.board import edits, presets
from gui.board.leaving_out import left_out
from gui.board.lessons.format import parse_lesson
from gui.board.lessons.judging import Judge
from gui.board.lessons.moment import moment_of
from gui.board.lessons.point_edits import point_edits
from gui.board.lessons.prose import plain
from gui.text.lesson_text import filled

TIP = 'points = [[-4, -2], [0, 0], [2, 1.5], [4, 2]]\ncheck = "slope < 0"\n'
TIP += "answer.move = [[4, 4, -9]]\n"
RINGS = 'data = { shape = "rings", size = 80, noise = 0.6 }\ncheck = "mistakes < 8"\n'
RINGS += 'controls = ["degree"]\nanswer.settings.degree = 2\n'
WARN = 'data = "challenger"\nshow = ["threshold"]\ncheck = "missed = 0"\n'
WARN += "answer.display.threshold = 0.08\n"
BY_HAND = 'data = "line"\nshow = ["by-hand"]\ncheck = "loss_ratio < 1.1"\n'
BY_HAND += "answer.settings.start = [0.5, 1]\n"


def verdict(text, change, step=None):
    """For a move that meets the checks: None if it passes, or else what the student is told."""
    (stage,) = parse_lesson(f'[[stage]]\ntask = "Go."\n{text}', Path("mine.toml")).stages
    judge, moment = (
        Judge(stage, stage.task),
        moment_of(change(stage.board), step, None, stage.board),
    )
    assert stage.task.is_met(moment)
    said = judge.objection(moment)
    assert judge.passes(moment) == (said is None)
    return said if isinstance(said, str | None) else plain(filled(said, moment))


def dragged(board):
    return edits.moved(board, np.array([0]), 0, 12)


def with_point(board):
    return edits.added(board, 9, -20, 0)


def threshold(value):
    return lambda board: board.with_display(threshold=value)


@pytest.mark.parametrize(
    ("text", "change", "words"),
    [
        (TIP, with_point, "without adding points"),
        (TIP + 'controls = ["points"]', with_point, "without adding points"),
        (TIP, lambda b: dragged(edits.deleted(b, [1, 2])), "without removing points"),
        (TIP, lambda b: dragged(left_out(b, [1])), "without leaving points out"),
        (TIP, lambda b: presets.started_from(b, "challenger"), "not this task's points"),
        (TIP, lambda b: dragged(b).with_settings(ridge=1), "the ridge penalty"),
        (TIP, lambda b: dragged(b).with_degree(2), "changing the degree"),
        (RINGS, lambda b: b.with_degree(10), "higher than this task needs"),
        (RINGS, lambda b: presets.with_recipe(b, replace(b.recipe, size=10)), "other points"),
        (WARN, threshold(0.01), "much lower"),
        (
            RINGS + 'wrong = [{ when = "degree > 3", say = "{degree} is a lot." }]',
            lambda b: b.with_degree(4),
            "4 is a lot.",
        ),
    ],
)
def test_a_cheap_way_is_refused_with_a_reason(text, change, words):
    assert words in verdict(text, change)


@pytest.mark.parametrize(
    ("text", "change"),
    [
        (TIP, dragged),
        (TIP, lambda b: dragged(edits.deleted(b, [1]))),
        (TIP, lambda b: edits.zoomed(dragged(b), 2, (0, 0)).showing("landscape")),
        (TIP, lambda b: with_point(edits.deleted(b, [3]))),
        (TIP + 'allow = ["add"]', with_point),
        (TIP + 'allow = "all"', lambda b: presets.started_from(b, "challenger")),
        (TIP + 'controls = ["points", "lasso"]', lambda b: dragged(b).with_settings(lasso=0.01)),
        (RINGS, lambda b: b.with_degree(2)),
        (RINGS + 'allow = ["degree"]', lambda b: b.with_degree(4)),
        (RINGS + 'wrong = [{ when = "degree > 3", say = "No." }]', lambda b: b.with_degree(3)),
        (WARN, threshold(0.05)),
        (
            'data = "line"\ncheck = "points > 99"\nanswer.recipe.size = 100',
            lambda b: presets.with_recipe(b, replace(b.recipe, size=150)),
        ),
        (
            'data = "line"\ncheck = "solver = gd"\nanswer.settings.solver = "gd"',
            lambda b: b.with_settings(solver="gd", rate=0.01),
        ),
        (
            'data = "sigmoid"\ncheck = "model = linear"\nanswer.settings.model = "linear"',
            lambda b: presets.with_task(b, "linear", plane=False),
        ),
    ],
)
def test_an_intended_way_passes(text, change):
    assert verdict(text, change) is None


def test_the_solver_cannot_do_a_task_that_is_set_by_hand():
    def best(board):
        return board.with_settings(start=tuple(moment_of(board).predictor.parameters))

    assert "The solver found this fit" in verdict(BY_HAND, lambda board: board)
    wrong = 'wrong = [{ when = "slope != 0", say = "Tilted." }]'
    assert "The solver found this fit" in verdict(BY_HAND + wrong, lambda board: board)
    assert verdict(BY_HAND, best, step=0) is None
    assert verdict(BY_HAND + 'allow = ["play"]', lambda board: board) is None


@pytest.mark.parametrize("seed", range(20))
def test_edits_are_counted_whatever_the_order_of_the_rows(seed):
    random = np.random.default_rng(seed)
    old = random.integers(0, 4, (30, 2)).astype(float)  # with many ties
    moved, extra = random.integers(0, 5), random.integers(-5, 6)
    fresh = 10 + random.random((moved + max(extra, 0), 2))
    new = random.permutation(np.vstack([old[moved + max(-extra, 0) :], fresh]))
    tables = (Table((Column("x", t[:, 0].copy()), Column("y", t[:, 1].copy()))) for t in (old, new))
    assert point_edits(*tables) == (moved, max(extra, 0), max(-extra, 0))


def test_an_early_step_does_not_count_if_the_last_one_fails():
    text = TIP.replace("slope < 0", "slope < 0.1") + 'settings.solver = "gd"\n'
    assert "not the solver's last step" in verdict(text, lambda board: board, step=0)
    assert verdict(text, dragged, step=0) is None
    assert verdict(text + "answer.step = 0\n", lambda board: board, step=0) is None
