"""Every stage of every shipped lesson, played in the real window."""

import json
import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from gui.board import edits, presets
from gui.board.lessons.changes import changes_between
from gui.board.lessons.format import read_lesson
from gui.board.lessons.judging import Judge
from gui.board.lessons.measures import MEASURES
from gui.board.lessons.moment import moment_of
from gui.board.lessons.prose import WORDS
from gui.board.lessons.record import Standing
from gui.lessons.library import Progress, built_in
from gui.panels.names import names
from tests.gui.lessons.moves import MOVES
from tests.gui.lessons.student import Student

ROOT = Path(__file__).parents[3]
PATHS = {listing.path.stem: listing.path for listing in built_in()}
LESSONS = [listing.path.stem for listing in built_in() if not listing.is_lecture]
LECTURES = [listing.path.stem for listing in built_in() if listing.is_lecture]
TO_MINIMUM, TO_MAXIMUM = QSlider.SliderAction.SliderToMinimum, QSlider.SliderAction.SliderToMaximum

# Tasks such as "raise the degree to 10", which the end of a slider rightly meets.
ASK_FOR_AN_END = {
    "03": {1, 5, 6},
    "04": {3},
    "06": {4},
    "07": {4},
    "08": {4, 6},
    "10": {2},
    "12": {1, 2, 4},
    "13": {3},
    "14": {2},
}


@pytest.mark.parametrize("name", LESSONS)
def test_each_wrong_move_gets_a_word_and_the_right_one_passes(user, name):
    student = Student(user, PATHS[name])
    for stage, (*wrong_moves, right_move) in zip(
        student.playing.lesson.stages, MOVES[name], strict=True
    ):
        user.settle()
        assert student.attempt.stage is stage
        student.look("start")
        student.answer_wrongly_first()
        for number, move in enumerate(wrong_moves):
            move(user)
            assert not student.attempt.is_done, (stage.title, number)
            assert student.panel.card.objection.text(), (stage.title, number)
            user.press("Hint")
            student.look(number)
            student.reset()
        right_move(user)
        assert student.playing.record.of(stage).passed, stage.title
        student.look("end")
        if stage.guess:
            why = stage.guess.why[student.attempt.response.text]
            assert student.words(why) in student.panel.card.outcome.text()
        user.window.lessons.next_stage()


@pytest.mark.parametrize("name", LESSONS)
def test_show_me_does_each_task_and_earns_no_tick(user, name):
    student = Student(user, PATHS[name])
    for stage in student.playing.lesson.stages:
        user.settle()
        student.answer_rightly()
        assert not student.attempt.is_done, stage.title
        user.press("Show me")
        if user.session.playback.playing:
            user.keys("End")
        assert student.attempt.is_done, stage.title
        student.look("shown")
        assert student.playing.record.standing(stage) is Standing.LOOK_AGAIN
        user.window.lessons.next_stage()
    assert not user.window.lessons.progress.of(PATHS[name]).finished


@pytest.mark.parametrize("name", LESSONS)
def test_the_end_of_a_slider_passes_only_the_tasks_that_ask_for_it(user, name):
    student, passed = Student(user, PATHS[name]), set()
    for index in range(len(student.playing.lesson.stages)):
        student.playing.go_to(index)
        user.settle()
        student.answer_rightly()
        sliders = [s for s in user.window.workspace.side.findChildren(QSlider) if s.isVisible()]
        for slider in sliders:
            for end in (TO_MINIMUM, TO_MAXIMUM):
                if slider.accessibleName() == "Points" and end is TO_MAXIMUM:
                    user.type("Points", "2000")  # the far end is slow, and no different
                else:
                    slider.triggerAction(end)
                user.settle()
                user.keys("End")
                if student.attempt.is_done:
                    passed.add(index + 1)
                student.reset()
    assert passed == ASK_FOR_AN_END.get(name[:2], set())


def cheap_boards(stage):
    """Changes that may meet a check, and that the task does not ask for."""
    start, answer = stage.board, stage.task.answer.board
    yield "cleared", edits.deleted(start, range(len(start.table)))
    for shape in ("line", "outlier", "sigmoid", "separable", "blobs"):
        if not (start.recipe and start.recipe.shape == shape):
            yield shape, presets.started_from(answer, shape)
    if answer.numeric_features and answer.degree < 8:
        yield "degree 10", answer.with_degree(answer.highest_degree)
    for threshold in (0.01, 0.99) * answer.shows("threshold"):
        yield f"threshold {threshold}", answer.with_display(threshold=threshold)
    if len(answer.table) <= len(start.table):
        (left, _), (bottom, _) = answer.view
        yield "added", edits.added(answer, [left], [bottom], [0.0])
    if answer.settings.ridge == start.settings.ridge:
        yield "ridge", answer.with_settings(ridge=1.0)


@pytest.mark.parametrize("name", LESSONS)
def test_no_task_is_passed_by_other_points_or_extreme_settings(name):
    for stage in read_lesson(PATHS[name]).stages:
        judge, answer = Judge(stage, stage.task), stage.task.answer
        step = None if answer.plays else answer.step
        assert judge.passes(moment_of(answer.board, step, answer.pointer, stage.board))
        for what, board in cheap_boards(stage):
            moment = moment_of(board, step, answer.pointer, stage.board)
            assert judge.objection(moment), (stage.title, what)


@pytest.mark.parametrize("name", LESSONS)
def test_stepping_through_the_run_passes_only_the_tasks_that_ask_for_it(name):
    for stage in read_lesson(PATHS[name]).stages:
        if any(changes_between(stage.board, stage.task.answer.board)):
            judge = Judge(stage, stage.task)
            for step in (0, 1, 2, 3, None):
                assert not judge.passes(moment_of(stage.board, step, None, stage.board)), (
                    stage.title
                )


@pytest.mark.parametrize("name", LESSONS)
def test_every_stage_explains_itself(name):
    for stage in read_lesson(PATHS[name]).stages:
        assert stage.task.hint and stage.after and stage.recap, stage.title
        if guess := stage.guess:
            assert {*guess.why} == {*guess.choices} - {guess.choices[guess.correct]}, stage.title
        if stage.number_question:
            assert len(stage.number_question.slips) >= 2, stage.title


def test_pressing_next_earns_nothing(user):
    student = Student(user, PATHS["01-fit-a-line"])
    for _ in student.playing.lesson.stages:
        QTest.mouseClick(student.panel.forward, Qt.MouseButton.LeftButton)
        user.settle()
    stages, record = student.playing.lesson.stages, student.playing.record
    assert {record.standing(stage) for stage in stages} == {Standing.NOT_DONE}


def test_progress_from_before_lesson_2_grew_keeps_its_stages(tmp_path):
    name = "02-normal-equations"
    (tmp_path / "lessons.json").write_text(json.dumps({name: {"done": [0, 1, 5]}}))
    lesson = read_lesson(PATHS[name])
    record = Progress(tmp_path).of(PATHS[name]).brought_up_to_date(lesson)
    assert [s.title for s in lesson.stages if record.standing(s) is Standing.DONE] == [
        "Which way lowers the loss?",
        "Put the points in a matrix",
        "Points with the same x",
    ]


@pytest.mark.parametrize("name", LECTURES)
def test_a_lecture_has_its_numbers_once_the_fit_is_revealed(user, name):
    student = Student(user, PATHS[name])
    for stage in student.playing.lesson.stages:
        user.settle()
        assert stage.task is None and bool(stage.after) == stage.hides_fit
        if stage.hides_fit:
            student.look("hidden")
            user.keys("PgDown")
        assert user.frame.fit is not None
        student.look("revealed")
        user.window.lessons.next_stage()


def test_newtons_overshoot_stays_in_view(user):
    user.window.lessons.open(PATHS["lecture-a"], 17)
    user.settle()
    steps, ranges = user.frame.fit.steps, user.view("landscape").ranges
    misses = steps.parameters[:, 0] - user.frame.fit.optimum.parameters[0]
    assert (misses[1:] / misses[:-1] < 0).all() and abs(misses[-1]) > 3 * abs(misses[0])
    for values, (low, high) in zip(steps.parameters.T, ranges, strict=True):
        assert low < values.min() and values.max() < high


def test_read_outs_appear_only_once_they_are_explained(user):
    def said(name, index, view):
        user.window.lessons.open(PATHS[name], index)
        user.settle()
        return user.view(view).description(user.frame) + str(user.view(view).legend.keys)

    assert "loss" not in said("01-fit-a-line", 0, "data")
    assert "your loss" in said("01-fit-a-line", 1, "data")
    assert not re.search("∇|condition", said("01-fit-a-line", 2, "landscape"))
    assert not len(user.view("landscape").arrow.line.xData)
    assert "∇" in said("02-normal-equations", 0, "landscape")
    assert "condition number" in said("04-gradient-descent", 3, "landscape")
    for index, has_odds in ((1, False), (3, True)):
        said("05-line-to-probability", index, "data")
        user.hover(3, 0.3)
        assert ("odds" in user.overlay("probe").label.text) == has_odds


def test_the_manual_lists_the_whole_vocabulary_and_its_example_opens(user, write):
    manual = (ROOT / "docs" / "writing-lessons.md").read_text(encoding="utf-8")
    assert {*MEASURES, *WORDS, *names().controls} <= set(re.findall(r"`\{?([\w-]+)\}?`", manual))
    user.window.lessons.open(write(manual.split("```toml\n")[1].split("```")[0]))
    user.settle()
    user.press("Yes")
    user.press("Show me")
    assert user.window.lessons.playing.attempt.is_done
