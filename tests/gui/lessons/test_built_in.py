"""Every stage of every shipped lesson, played in the real window."""

import math
import re
from pathlib import Path

import pytest

from gui.board.lessons.format import read_lesson
from gui.board.lessons.measures import MEASURES
from gui.board.lessons.moment import Moment
from gui.board.lessons.prose import WORDS, plain
from gui.board.lessons.quantities import knn_error
from gui.board.solution import solve_board
from gui.lessons.library import built_in
from gui.panels.names import names
from gui.text.lesson_text import NO_VALUE, filled

ROOT = Path(__file__).parents[3]


def solved(lesson, stage, answered=False):
    found = read_lesson(ROOT / "resources" / "lessons" / f"{lesson}.toml").stages[stage - 1]
    return solve_board(found.task.answer.board if answered else found.board)


@pytest.mark.parametrize("listing", built_in(), ids=lambda each: each.path.stem)
def test_each_task_is_unmet_at_first_and_met_after_show_me(user, listing):
    user.window.lessons.open(listing.path)
    playing = user.window.lessons.playing
    for stage in playing.lesson.stages:
        user.settle()
        assert playing.attempt.stage is stage
        assert user.frame.fit is not None
        assert (stage.task is None) == listing.is_lecture
        assert NO_VALUE not in plain(filled(stage.text, playing.moment)), stage.title
        if stage.guess:
            user.press(stage.guess.choices[0])
        if stage.task:
            assert not stage.task.is_met(Moment(user.frame)), stage.title
            assert stage.task.hint and stage.after
            user.press("Show me")
            if user.session.playback.playing:
                user.keys("End")
            assert playing.attempt.is_done, stage.title
            assert NO_VALUE not in plain(filled(stage.after, playing.attempt.met_at)), stage.title
        user.window.lessons.next_stage()


@pytest.mark.parametrize("point", [(0, 2), (2, 1)])
def test_either_middle_point_will_do_for_the_residuals(user, point):
    user.window.lessons.open(ROOT / "resources" / "lessons" / "02-normal-equations.toml", 4)
    user.settle()
    user.drag(point, (point[0], 5))
    assert user.window.lessons.playing.attempt.is_done


def test_no_k_beats_the_line_on_the_straight_pattern():
    found = solved("03-line-or-neighbours", 2)
    line = ((found.test.y - found.fit.predict(found.test.X)) ** 2).mean()
    assert all(knn_error(found.sample, found.test, k) > line for k in range(1, 36))


def test_newton_behaves_as_its_lesson_says():
    slopes = solved("09-newton", 2).fit.steps.parameters[:, 0]
    errors = [float(f"{error:.0e}") for error in abs(slopes[2:6] - slopes[-1])]
    assert errors == [0.06, 0.007, 0.0001, 0.00000003]
    scaled, raw = (solved("09-newton", 4, answered).fit for answered in (False, True))
    assert scaled.step_count == raw.step_count
    first, *rest = (step.fraction for step in solved("09-newton", 6, answered=True).fit.steps)
    assert first < 1 and set(rest) == {1}


def test_the_odds_of_damage_grow_tenfold_in_ten_degrees():
    slope = solved("05-line-to-probability", 5).fit.coefficients[0]
    assert math.exp(-10 * slope) == pytest.approx(10, rel=0.05)


def test_the_manual_lists_the_whole_vocabulary_and_its_example_opens(user, write):
    manual = (ROOT / "docs" / "writing-lessons.md").read_text(encoding="utf-8")
    assert {*MEASURES, *WORDS, *names().controls} <= set(re.findall(r"`\{?([\w-]+)\}?`", manual))
    user.window.lessons.open(write(manual.split("```toml\n")[1].split("```")[0]))
    user.settle()
    user.press("Yes")
    user.press("Show me")
    assert user.window.lessons.playing.attempt.is_done
