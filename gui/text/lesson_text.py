"""A lesson's text, with the present numbers in place of its placeholders."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from engine import Status
from engine.numerals import number
from gui.board.board import Board
from gui.board.lessons.expressions import evaluate
from gui.board.lessons.measures import MEASURES, likelihood_at, measure
from gui.board.lessons.moment import Moment, needed
from gui.board.lessons.prose import WORDS, Piece, Prose, Style
from gui.board.notation import Notation, subscript
from gui.text.equation import extents_of, raw_polynomial

NO_VALUE = "…"
_PARAMETERS = {"slope": 0, "second_slope": 1, "intercept": -1}


def filled(prose: Prose, moment: Moment, stand_in: str = "") -> tuple[Piece, ...]:
    """In the board's notation. A `stand_in` takes the place of every number."""
    board = moment.frame.board

    def fill(piece: Piece) -> Piece:
        name = piece.text
        words = WORDS[name](board) if name in WORDS else stand_in or quoted(name, moment)
        return Piece(words, bold=piece.bold)

    pieces = _renumbered(prose.versions[board.display.notation], board)
    return tuple(fill(p) if p.style is Style.PLACEHOLDER else p for p in pieces)


def _renumbered(pieces: tuple[Piece, ...], board: Board) -> tuple[Piece, ...]:
    """A lesson numbers the intercept last, unless its text has a parameter 0 already."""
    notation, last = board.display.notation, board.parameter_count
    new = notation.number(last - 1, last, board.settings.intercept)
    if new == last or tuple(_with_number(pieces, notation, 0, last)) != pieces:
        return pieces
    return tuple(_with_number(pieces, notation, last, new))


def _with_number(
    pieces: tuple[Piece, ...], notation: Notation, old: int, new: int
) -> Iterator[Piece]:
    """Change one parameter's subscript, in maths and after the placeholder {param}."""
    in_maths = rf"(?<={re.escape(notation.latex)} _)(\{{{old}\}}|{old}(?!\d))"
    in_words = rf"^{subscript(old)}(?![₀-₉])"
    for before, piece in pairwise((Piece(""), *pieces)):
        if piece.style in (Style.MATHS, Style.DISPLAY):
            yield replace(piece, text=re.sub(in_maths, str(new), piece.text))
        elif (before.style, before.text) == (Style.PLACEHOLDER, "param"):
            yield replace(piece, text=re.sub(in_words, subscript(new), piece.text))
        else:
            yield piece


def quoted(name: str, moment: Moment) -> str:
    """A measure as it reads in a sentence."""
    value = measure(name, moment) if name in MEASURES else evaluate(name, moment)
    if value is None:
        return NO_VALUE
    if name == "likelihood":  # a float may be too small to hold it
        return str(likelihood_at(moment).product)
    if name in ("steps", "rival_steps") and value == math.inf:
        run = moment.fit if name == "steps" else needed(moment.frame.timeline.rival)
        return (
            "infinitely many" if run.status is Status.DIVERGED else f"at least {run.step_count:,}"
        )
    if isinstance(value, str):
        return value.replace("_", " ")
    if isinstance(value, int):
        return f"{value:,}"
    return number(value, _spread(name, moment))


def _spread(name: str, moment: Moment) -> float:
    """So that a number has the digits that it has on the plots."""
    board = moment.frame.board
    if name in _PARAMETERS:
        return float(raw_polynomial(moment.predictor, extents_of(board)).spreads[_PARAMETERS[name]])
    columns = {
        "mean": board.roles.target,
        "boundary": board.roles.across,
        "probe_x": board.roles.across,
    }
    return board.table[columns[name]].spread if name in columns else math.inf
