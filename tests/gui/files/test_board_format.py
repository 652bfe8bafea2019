import json
import tomllib
from dataclasses import replace

import numpy as np
import pytest
import tomli_w

from engine.data.examples import EXAMPLES
from engine.data.generators import SHAPES, Recipe
from engine.data.table import Column, Kind, Table
from engine.errors import InputError
from engine.settings import Settings
from gui.board import presets
from gui.board.board import Board
from gui.board.display import Display
from gui.board.formats.board_format import board_from_dict, board_to_dict, read_board, write_board
from gui.board.formats.opening import board_for
from gui.board.notation import Notation
from gui.board.request import Request
from gui.board.roles import Roles
from tests.gui.board_fuzz import VERSION_1, fuzz


def bits(board):
    return [(c.name, c.kind, c.labels, c.values.tobytes()) for c in board.table.columns]


def assert_same(one, other):
    assert bits(one) == bits(other)
    assert replace(one, table=other.table) == other


def test_version_1_always_opens(user):
    board, step = read_board(VERSION_1)
    start = (1e-9, *[0.0] * 8)
    descent = (1e-19, 0.5, 4, 7, "squared", False, start, 50)
    assert board == Board(
        board.table,
        Roles(("hours", "sleep", "day"), "réussi", "hours", "sleep", "réussi"),
        Settings("logistic", "gd", 2, False, 0.01, False, *descent),
        Settings("logistic", "newton", ridge=0.1),
        test_share=0.25,
        split_seed=3,
        recipe=Recipe("blobs", 12, 0.5, 9, 30.0, 2.0),
        drawn=False,
        title="Revision",
        credit="Made up for this test",
        display=Display(
            shown=frozenset({"loss", "margins", "holdout", "threshold"}),
            tab="table",
            maximised="data",
            ranges={"hours": (-1, 11), "sleep": (3, 10)},
            held={"day": 20010},
            notation=Notation.BETA,
            threshold=0.4,
            neighbours=3,
            landscape_pair=(0, 2),
            camera=(10, 40),
            controls=frozenset({"points", "solver", "table"}),
        ),
    )
    hours, sleep, day, passed = board.table.columns
    assert (hours.values[0], day.values[1], day.kind) == (0.1 + 0.2, 20003.5, Kind.DATE)
    assert np.isnan(sleep.values[3])
    assert passed.labels == ("non", "oui")
    user.window.documents.open(VERSION_1)
    user.settle()
    assert user.frame.step == step == 5


@pytest.mark.parametrize("rows", [0, 300, 5000])
def test_a_file_keeps_every_bit(tmp_path, rows):
    noise = np.random.default_rng(rows).integers(0, 2**64, rows, dtype=np.uint64).view(np.float64)
    edges = np.resize([-0.0, 5e-324, 1.7976931348623157e308, np.nan, 1 / 3], rows)
    columns = Column('<b>"é\n', np.where(np.isfinite(noise), noise, 1)), Column("y", edges)
    board = Board(Table(columns), Roles((columns[0].name,), "y", columns[0].name, None, None))
    write_board(tmp_path / "a.fitboard", board, 7)
    read, step = read_board(tmp_path / "a.fitboard")
    assert_same(read, board)
    assert step == 7


@pytest.mark.parametrize("key", [*SHAPES, *EXAMPLES])
def test_a_board_goes_through_toml(key):
    board = presets.started_from(Board(), key)
    assert_same(board_from_dict(tomllib.loads(tomli_w.dumps(board_to_dict(board)))), board)


def table(*columns):
    return {"table": {"columns": [{"name": "x", "values": [1]}, *columns]}}


@pytest.mark.parametrize(
    ("data", "named"),
    [
        ({"setings": {}}, "setings"),
        ({"settings": {"degree": "two"}}, "settings.degree"),
        ({"settings": {"degree": 10**9}}, "settings.degree"),
        ({"settings": {"start": [1]}}, "settings.start"),
        ({"settings": {"max_steps": 10**12}}, "step limit"),
        ({"settings": {"model": "logistic", "solver": "gd"}}, "roles.target"),
        ({"pinned": {"rate": -1}}, "pinned"),
        ({"roles": {"target": "q"}}, "roles.target"),
        ({"roles": {"features": ["x", "y"]}}, "roles.features"),
        ({"roles": {"label": "y"}}, "roles.label"),
        ({"recipe": {"shape": "line", "size": 10**10}}, "size"),
        ({"display": {"ranges": {"x": [2, 1]}}}, "display.ranges.x"),
        ({"display": {"held": {"x": float("nan")}}}, "display.held.x"),
        ({"display": {"threshold": 1.5}}, "display.threshold"),
        (table(), "two columns"),
        (table({"name": "x", "values": [1]}), "one name"),
        (table({"name": "y", "values": [1, 2]}), "columns[1].values"),
        (table({"name": "y", "values": "AAAA"}), "cut short"),
        (table({"name": "y", "values": [float("inf")]}), "infinity"),
        (table({"name": "y", "values": [2], "kind": "class"}), "only 0, 1"),
    ],
)
def test_a_refusal_names_what_is_wrong(data, named):
    with pytest.raises(InputError) as refusal:
        board_from_dict(data)
    assert named in refusal.value.what


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "damaged"),
        ("[" * 100_000, "damaged"),
        ('{"name": "other"}', "not a Fitboard board"),
        (json.dumps({"fitboard": 3, "boards": []}), "newer Fitboard"),
    ],
    ids=["empty", "deep", "foreign", "newer"],
)
def test_a_file_that_is_no_board_says_so(tmp_path, text, cause):
    (tmp_path / "a.fitboard").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_board(tmp_path / "a.fitboard")


def test_options_go_on_top_of_a_board():
    board, step = board_for(Request(VERSION_1, x=("HOURS",), y="sleep", settings={"degree": 3}))
    assert (board.roles.features, board.roles.target, step) == (("hours",), "sleep", None)
    assert (board.settings.model, board.settings.degree) == ("linear", 3)
    assert board_for(Request(settings={"model": "logistic"}))[0].has_classes
    with pytest.raises(InputError, match="no closed form"):
        board_for(Request(VERSION_1, settings={"solver": "closed-form"}))


def test_a_mutated_board_opens_or_is_refused(user, tmp_path):
    opened, refused = fuzz(user, tmp_path, range(150))
    assert opened > 10
    assert refused > 10
