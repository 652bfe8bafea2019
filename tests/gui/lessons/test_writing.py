"""Changing a lesson's file, with no window."""

import random
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from engine import InputError
from engine.data.table import Column, Dataset, Table
from gui.board import edits, presets
from gui.board.lessons.format import parse_lesson
from gui.board.lessons.writing.differences import answer_keys, changed, same_board
from gui.board.lessons.writing.draft import Draft
from gui.board.lessons.writing.sections import Section
from gui.lessons.library import built_in

COMMENTED = """\
# For week 3
title = "Mine"  # short

# About the first
[[stage]]
title = "One"
data = "line"  # a generator
fit = "y ~ x"
text = '''
[[stage]]
# not a comment'''
question = "Which?"
choices = [
    "A",  # the usual guess
    "B",
]
correct = "B"

[stage.settings]  # as in the notes
ridge = 0.5

# About the second
[[stage]]
title = "Two"
move = [[1, 0, 5]]

[[stage]]
title = "Three"
settings.degree = 2
"""
every_lesson = pytest.mark.parametrize("listing", built_in(), ids=lambda each: each.path.stem)


def stages(draft, student=""):
    return parse_lesson(draft.text, Path("mine.toml"), student).stages


def sheet(rows=6):
    values = np.random.default_rng(0).normal(size=(4, rows)).round(3)
    table = Table(tuple(map(Column, ("ID", "sleep", "hours", "mark"), values)))
    return replace(presets.from_dataset(Dataset(table, ("hours",), "mark")), title="marks")


@every_lesson
def test_a_file_that_is_not_edited_stays_as_it_is(listing):
    text = listing.path.read_text(encoding="utf-8")
    assert Draft.of(text).text == text


@every_lesson
def test_moving_and_deleting_stages_changes_no_board(listing):
    draft, chance = Draft.of(listing.path.read_text(encoding="utf-8")), random.Random(1)
    wanted = [*stages(draft)]
    for _ in range(4):
        index, place = chance.sample(range(len(wanted)), 2)
        draft = draft.with_stage_moved(index, place)
        wanted.insert(place, wanted.pop(index))
    draft = draft.without_stage(0)
    for old, new in zip(wanted[1:], stages(draft), strict=True):
        assert same_board(old.board, new.board) and (old.title, old.step) == (new.title, new.step)
        assert not old.task or same_board(old.task.answer.board, new.task.answer.board)


@every_lesson
def test_every_built_in_answer_could_have_been_recorded(listing):
    for stage in stages(Draft.of(listing.path.read_text(encoding="utf-8"))):
        if stage.task:
            end = stage.task.answer.board
            made = changed(stage.board, answer_keys(stage.board, end))
            assert (made.settings, made.display.shown) == (end.settings, end.display.shown)


def test_comments_and_other_keys_stay_and_a_stage_takes_its_own_along():
    draft = Draft.of(COMMENTED.replace("\n", "\r\n")).with_head({"title": "Ours"})
    draft = draft.with_values(0, {"choices": ["A", "B", "C"], "recap": "Look again."})
    draft = draft.with_board(0, draft.stages[0].board.with_settings(ridge=2.0))
    text = draft.with_stage_moved(1, 2).text
    for line in COMMENTED.splitlines():
        assert line.partition("#")[2] in text
    assert 'title = "Ours"  # short' in text and 'fit = "y ~ x"' in text
    assert text.index("Three") < text.index('# About the second\n[[stage]]\ntitle = "Two"')
    assert [stage.board.settings.ridge for stage in stages(draft)] == [2, 0.5, 0.5]


@pytest.mark.parametrize(
    "text",
    [r"\frac{1}{2}", "it's \\$5", "'''\n\"\"\"", "\nfirst", "a\n'", "# [", "\x1b\x00\x7f", "é\r\n"],
)
def test_any_text_reads_back(text):
    values = {"text": text, "why": {text: text}, "slips": [{"why": text}]}
    section = Section.new(("stage",), values).with_values({"title": "T", "text": text + "!"})
    assert tomllib.loads(section.text) == {"stage": [{**values, "title": "T", "text": text + "!"}]}


def test_stages_and_tables_without_headers_can_be_edited():
    columns = '[{ name = "a", values = [1, 2] }, { name = "b", values = [3, 5] }]'
    for tables in (f"tables.t.columns = {columns}", f"[tables]\nt.columns = {columns}"):
        draft = Draft.of(f'stage = [{{ data = "t" }}, {{ title = "B" }}]\n{tables} # mine')
        draft = draft.with_stage_moved(1, 0)
        assert [stage.board.table.names for stage in stages(draft)] == [("a", "b")] * 2
        assert "# mine" in draft.text


def test_a_sheet_is_stored_once_and_only_while_its_columns_are_used():
    whole = sheet()
    narrow = edits.without_columns(whole, ["ID", "sleep"])
    wide = edits.without_columns(whole, ["ID"]).with_roles(features=("hours", "sleep"))
    draft = Draft.new(narrow, {}).with_stage_after(0, {}).with_stage_after(1, {})
    draft = draft.with_board(1, wide)
    assert draft.text.count(str(whole.table["mark"].values.tolist())) == 1
    assert "ID" not in draft.text
    assert all(map(same_board, (s.board for s in stages(draft)), (narrow, wide, narrow)))
    assert "sleep" not in draft.without_stage(1).text


def test_a_deleted_row_leaves_the_file():
    board = sheet()
    secret = str(board.table["mark"].values[2])
    draft = Draft.new(board, {})
    assert secret in draft.text
    assert secret not in draft.with_board(0, edits.deleted(board, [2])).text


def test_a_moved_stage_keeps_each_students_own_numbers():
    draft = Draft.new(sheet(20), {}).with_stage_after(0, {}).with_head({"personal": True})
    draft = draft.with_values(0, {"subset": 5, "jitter": 1})
    old = stages(draft, "A")[1].board
    for new in (draft.with_stage_moved(1, 0), draft.without_stage(0)):
        assert len(old.table) == 5 and same_board(stages(new, "A")[0].board, old)


def test_what_cannot_be_written_is_refused():
    with pytest.raises(InputError, match="a lesson cannot hold"):
        Draft.new(sheet(60_000), {})
    with pytest.raises(InputError, match="cannot load other data"):
        answer_keys(sheet(), presets.started_from(sheet(), "line"))
