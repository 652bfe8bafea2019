import numpy as np
import pytest

from gui.board import presets
from gui.board.board import Board
from gui.board.solution import solve_board
from gui.board.stops import MOST_PRESSES, stops
from gui.board.timeline import timeline_of
from gui.window.clicker import Clicker

LESSON = r"""
title = "Guess first"

[[stage]]
title = "Where is the line?"
data = { shape = "line", size = 12 }
settings = { solver = "gd", scale = false }
step = 0
hide_fit = true
text = "Guess."
derivation = '''
a = b

b = c'''
after = "The slope is {slope}."

[[stage]]
title = "At the end"

[[stage]]
title = "Part of the way"
step = 2
"""


@pytest.fixture
def hall(user):
    user.choose("reduce-motion")
    user.keys("F5")
    user.wait_until(lambda: not user.window.appearance.after_resize.isActive())
    return user


@pytest.fixture
def lesson(hall, tmp_path):
    (path := tmp_path / "lesson.toml").write_text(LESSON, encoding="utf-8")
    hall.window.lessons.open(path)
    hall.settle()
    return hall


def seen(user):
    """Read from the window, and not from the clicker's own idea of where it is."""
    workspace = user.window.workspace
    return (
        user.window.lessons.playing.index,
        workspace.transport.counter.text(),
        workspace.guide.derivation.lines_shown,
        user.message,
        user.view().heading.text if user.view().isVisible() else "",
    )


def walk(user, key):
    places = [seen(user)]
    while True:
        user.keys(key)
        if seen(user) == places[-1]:
            return places
        places.append(seen(user))


@pytest.mark.parametrize("lecture", ["lecture-a", "lecture-b"])
def test_page_up_retraces_a_lecture_and_no_stage_is_long(hall, lecture):
    hall.choose(f"lesson-{lecture}")
    places = walk(hall, "PgDown")
    presses = np.bincount([place[0] for place in places])
    assert len(presses) == len(hall.window.lessons.playing.lesson.stages)
    assert presses.min() >= 1 and presses.max() <= MOST_PRESSES + 1

    # With no presses to take back, Page Up must find its own way.
    hall.window.findChild(Clicker).presses.clear()
    assert walk(hall, "PgUp") == places[::-1]

    at = 0
    for move in np.random.default_rng(0).choice([1, -1], 40, p=[0.65, 0.35]):
        hall.keys("PgDown" if move > 0 else "PgUp")
        at = min(max(at + move, 0), len(places) - 1)
        assert seen(hall) == places[at]


def test_a_stage_reveals_then_derives_then_runs(lesson):
    places = walk(lesson, "Alt+Down")
    last = lesson.frame.fit.step_count
    assert [place[:3] for place in places[:7]] == [
        (0, "hidden", 0),
        *((0, f"step 0 of {last:,}", lines) for lines in range(3)),
        (0, f"step 1 of {last:,}", 2),
        (0, f"step {last:,} of {last:,}", 2),
        (1, f"step {last:,} of {last:,}", 0),
    ]
    lesson.window.findChild(Clicker).presses.clear()
    assert walk(lesson, "Alt+Up") == places[::-1]


def test_a_derivation_gains_ink_line_by_line_and_is_whole_for_a_student(lesson):
    def inked_rows():
        image = lesson.window.workspace.guide.derivation.grab().toImage()
        pixels = np.array(image.constBits()).reshape(image.height(), -1, 4)
        return int((pixels != pixels[0, 0]).any(axis=(1, 2)).sum())

    rows = []
    for _ in range(3):
        lesson.keys("PgDown")
        rows.append(inked_rows())
    assert 0 == rows[0] < rows[1] < rows[2]
    lesson.keys("PgUp", "PgUp", "Esc")
    assert lesson.window.workspace.guide.derivation.lines_shown is None and inked_rows() > rows[1]


def test_each_key_takes_back_the_other_from_between_the_stops(hall):
    hall.use(presets.started_from(hall.board, "line").with_settings(solver="gd", scale=False))
    between = min(set(range(20)) - set(stops(hall.session.timeline)))
    hall.session.playback.go_to(between)
    for keys in (("PgDown", "PgDown", "PgUp", "PgUp"), ("PgUp", "PgDown")):
        hall.keys(keys[0])
        assert hall.frame.step != between
        hall.keys(*keys[1:])
        assert hall.frame.step == between
    hall.keys("Q", "PgDown")
    assert hall.frame.fit is not None and hall.frame.step == between
    hall.keys("PgUp")
    assert hall.frame.fit is None


def test_presses_in_mid_solve_are_not_lost(lesson, monkeypatch):
    places = walk(lesson, "PgDown")
    monkeypatch.setattr("gui.session.solving.INLINE_CELLS", 0)
    lesson.window.lessons.playing.go_to(0)
    assert lesson.session.solving.busy
    for _ in range(8):
        lesson.window.commands["page-down"].trigger()
    lesson.wait_until(lambda: seen(lesson) == places[8], seconds=20)


@pytest.mark.parametrize("shape", ["line", "sigmoid", "blobs", "separable"])
@pytest.mark.parametrize("rate", [None, 1e-5, 0.25, 30.0])
def test_the_stops_are_few_and_in_order(shape, rate):
    board = presets.started_from(Board(), shape)
    board = board.with_settings(solver="gd", scale=False, rate=rate, max_steps=300)
    timeline = timeline_of(board, solve_board(board))
    for first in (0, 3, timeline.last):
        for presses in range(1, MOST_PRESSES):
            found = stops(timeline, first, presses)
            assert found == sorted(set(found)) and len(found) <= presses + 1
            assert (found[0], found[-1]) == (min(first, timeline.last), timeline.last)


def test_no_stop_is_spent_on_the_tail_where_nothing_moves():
    board = presets.started_from(Board(), "sigmoid")
    board = board.with_settings(solver="gd", scale=False, rate=0.25)
    timeline = timeline_of(board, solve_board(board))
    found, gaps = stops(timeline), timeline.fit.steps.gaps
    assert found[:2] == [0, 1] and len(found) == MOST_PRESSES
    assert gaps[found[-2]] > 1e-3 * gaps[0]
