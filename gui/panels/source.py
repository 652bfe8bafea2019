"""The side panel's Data section: something to start from, and the generator's settings."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from engine.data.examples import EXAMPLES
from engine.data.generators import MAX_SEED, MAX_SIZE, MAX_STRETCH, MIN_SIZE, MIN_STRETCH, SHAPES
from engine.numerals import count
from gui.board import presets
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Offer
from gui.panels.columns import column_controls
from gui.session.session import Session
from gui.text.readouts import drop_reason
from gui.views.topics import keeping_topic
from gui.widgets.controls import (
    Bind,
    Button,
    CommandButton,
    Control,
    ControlRow,
    DropDownList,
    Item,
    Note,
    Spec,
)
from gui.widgets.popover import PopoverButton
from gui.widgets.slider import Scale, Slider

SOURCES = {key: source.title for sources in (SHAPES, EXAMPLES) for key, source in sources.items()}


def source_controls(session: Session) -> Iterator[Control]:
    yield ExampleChoice(session)
    hint = "The columns to fit, those on the axes, and where the data came from."
    columns = Spec("columns", "Columns", hint, lambda board: not board.drawn)
    hint = "How many points are generated, and how noisy they are."
    recipe = Spec("", "Settings", hint, generated)
    hint = "Open the Table, to type the points' values."
    typing = Spec(Offer.DATA, "Type in points", hint, lambda b: b.drawn and not generated(b))
    hint = "Read a table from a CSV, Excel or other file."
    opening = Spec(Offer.DATA, "Open a file…", hint, lambda board: not generated(board))
    seed = _recipe("seed")
    spec = Spec("resample", "New sample", "Draw fresh points from the same pattern.", generated)
    yield ControlRow(
        session,
        lambda: (
            PopoverButton(session, columns, lambda: _loaded(session)),
            PopoverButton(session, recipe, lambda: _generator(session)),
            CommandButton(session, typing, "type-in"),
            Button(session, spec, lambda board: seed.set(board, (seed.get(board) + 1) % MAX_SEED)),
            CommandButton(session, opening, "open"),
        ),
    )
    yield Note(session, _provenance, lines=2)


def generated(board: Board) -> bool:
    return board.recipe is not None


def _loaded(session: Session) -> Iterator[Control]:
    yield from column_controls(session)
    yield Note(session, lambda frame: "" if frame.board.is_guided else _provenance(frame))


def _generator(session: Session) -> Iterator[Control]:
    def tilts(board: Board) -> bool:
        return board.recipe is not None and SHAPES[board.recipe.shape].tilts

    slider = partial(Slider, one_line=True)
    scale = Scale(5, 10_000, 66, log=True, whole=True, limits=(MIN_SIZE, MAX_SIZE))
    hint = f"How many points to generate; type a number for up to {MAX_SIZE:,}."
    yield slider(session, Spec("size", "Points", hint, generated), _recipe("size"), scale)
    hint = "How far the points stray from the true pattern."
    yield slider(session, Spec("noise", "Noise", hint, generated), _recipe("noise"), Scale(0, 1))
    spec = Spec("stretch", "Stretch", "How much longer than wide both clouds are.", tilts)
    yield slider(
        session, spec, _recipe("stretch"), Scale(1, 5, 40, limits=(MIN_STRETCH, MAX_STRETCH))
    )
    spec = Spec("tilt", "Tilt (°)", "Turns both clouds, once they are stretched.", tilts)
    yield slider(session, spec, _recipe("tilt"), Scale(-90, 90, 36))


class ExampleChoice(DropDownList):
    def __init__(self, session: Session) -> None:
        spec = Spec(Offer.DATA, "Load an example", "Generated points, or a real data set.")
        options = [Item(key, title) for key, title in SOURCES.items()]
        super().__init__(session, spec, Bind(_source, with_example), lambda _: options, False)
        self.combo.setPlaceholderText("Load an example…")

    def edit(self, bind: Bind, value: Any, merge: object = None) -> None:
        self.session.data_picked.emit(bind.set(self.session.board, value), f"Load {SOURCES[value]}")
        self.sync(self.session.frame)  # the user may have cancelled


def with_example(board: Board, key: str) -> Board:
    return keeping_topic(board, presets.started_from(board, key))


def _source(board: Board) -> str | None:
    if board.recipe:
        return board.recipe.shape
    return presets.example_key(board)


def _recipe(name: str) -> Bind:
    def regenerate(board: Board, value: Any) -> Board:
        if board.recipe is None or getattr(board.recipe, name) == value:
            return board
        return presets.with_recipe(board, replace(board.recipe, **{name: value}))

    return Bind(lambda board: getattr(board.recipe, name), regenerate)


def _provenance(frame: Frame) -> str:
    board, solution = frame.board, frame.solution
    if board.drawn or not (board.title or board.credit):
        return ""
    rows = count(len(board.table), "row")
    if solution is not None and solution.dropped:
        rows += f", {solution.dropped:,} left out for {drop_reason(board.roles)}"
    return f"{rows}. {board.credit or board.title}"
