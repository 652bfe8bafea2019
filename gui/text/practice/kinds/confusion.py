"""A confusion matrix, and the shares that are read from it."""

from dataclasses import astuple

import numpy as np

from engine.comparisons.roc import roc_curve
from engine.models.predictor import log_odds
from gui.board.board import Board
from gui.board.keys import Shown
from gui.board.practice.boards import board_of, held_at
from gui.board.practice.marking import Part, Rule, Slip
from gui.text.pieces import Equation
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws
from gui.text.practice.problem import KINDS, Problem, require
from gui.text.practice.writing import line, numeral, over, row

ROWS, BAND = 12, 6  # the table is written in two bands
# In the order of `Confusion`, so that a cell's index is 2 × actual + predicted.
CELLS = ("TN", "FP", "FN", "TP")
TITLES = ("True negatives", "False positives", "False negatives", "True positives")
ASKED = (3, 1, 2, 0)
SHARES = {  # the cells above the line, and those below it
    "Accuracy": (("TP", "TN"), ("TP", "FP", "FN", "TN")),
    "Precision": (("TP",), ("TP", "FP")),
    "Recall": (("TP",), ("TP", "FN")),
}


@KINDS.register
class ConfusionMatrix(Problem):
    key, title = "confusion", "A confusion matrix"
    reveals = frozenset({Shown.THRESHOLD, "mistakes"})

    def __init__(self, draws: Draws) -> None:
        percent = draws.one_of((30, 40, 50, 50, 60, 70))
        self.threshold = percent / 100
        self.p = draws.rising([each for each in range(5, 100, 5) if each != percent], ROWS) / 100
        self.y = (draws.numbers(range(-15, 115), ROWS) < 100 * self.p).astype(np.float64)
        self.cells = (2 * self.y + (self.p > self.threshold)).astype(int)
        require(len({0, *np.bincount(self.cells, minlength=4)}) == 5)  # all different, and none 0
        self.scores = log_odds(self.p, 0.0)
        roc = roc_curve(self.scores, self.y)
        self.counts = dict(zip(CELLS, astuple(roc.confusion(self.threshold)), strict=True))
        self.at_half = astuple(roc.confusion(0.5))
        require(self._share("Accuracy") > 0.5)

    def statement(self, style: Conventions) -> str:
        return (
            f"A model gives each point a probability p of class {style.positive}, the positive "
            f"class. It predicts that class when p ≥ {numeral(self.threshold)}. "
            "The true class is y. On the plot, x is the score."
        )

    def table(self, style: Conventions) -> list[list[str]]:
        bands = (slice(start, start + BAND) for start in range(0, ROWS, BAND))
        pairs = ((row("p", self.p[band]), ["y", *style.labels(self.y[band])]) for band in bands)
        return [cells for pair in pairs for cells in pair]

    def parts(self, style: Conventions) -> list[Part]:
        return [*(self._cell_part(style, at) for at in ASKED), *map(self._share_part, SHARES)]

    def _meaning(self, style: Conventions, at: int) -> str:
        side = "≥" if at % 2 else "<"
        return f"p {side} {numeral(self.threshold)} and y = {style.notation.labels[at // 2]}"

    def _cell_part(self, style: Conventions, at: int) -> Part:
        counts, hint = (
            list(self.counts.values()),
            f"Count the points with {self._meaning(style, at)}.",
        )
        slips = [
            Slip(counts[other], f"This is the number of {TITLES[other].lower()}. {hint}")
            for other in range(4)
            if other != at
        ]
        if self.at_half[at] not in counts:
            slips.append(
                Slip(self.at_half[at], f"This is the count for a threshold of 0.5. {hint}")
            )
        return Part(CELLS[at], f"{TITLES[at]}, {CELLS[at]}", counts[at], hint, slips)

    def _share(self, name: str) -> float:
        top, bottom = (sum(self.counts[cell] for cell in cells) for cells in SHARES[name])
        return float(top / bottom)

    def _share_part(self, name: str) -> Part:
        top, bottom = SHARES[name]
        hint = f"Divide {' + '.join(top)} by {' + '.join(bottom)}."
        slips = [
            Slip(self._share(other), f"This is the {other.lower()}. {hint}")
            for other in SHARES
            if other != name
        ]
        if len(bottom) == len(CELLS):
            slips.append(Slip(1 - self._share(name), f"This is the share that is wrong. {hint}"))
        else:
            slips.append(Slip(self.counts["TP"] / ROWS, f"This divides by all the points. {hint}"))

        def from_counts(*counts: float) -> float:
            return sum(counts[bottom.index(cell)] for cell in top) / sum(counts)

        rule = Rule(bottom, from_counts)
        return Part(name.lower(), name, self._share(name), hint, slips, rule, is_share=True)

    def formulas(self, style: Conventions) -> list[Equation]:
        return [
            *(line(TITLES[at], f"{CELLS[at]}:  {self._meaning(style, at)}") for at in ASKED),
            *(line(name, over(*map(" + ".join, cells))) for name, cells in SHARES.items()),
        ]

    def working(self, style: Conventions) -> list[Equation]:
        cells = [
            line(
                f"{TITLES[at]}: {self._meaning(style, at)}",
                *(CELLS[at], "=", self.counts[CELLS[at]]),
                f" (p = {', '.join(map(numeral, self.p[self.cells == at]))})",
            )
            for at in ASKED
        ]
        shares = [
            line(
                name,
                *(over(*map(" + ".join, sides)), "="),
                over(*(sum(self.counts[cell] for cell in side) for side in sides)),
                *("=", self._share(name)),
            )
            for name, sides in SHARES.items()
        ]
        return cells + shares

    def board(self) -> Board:
        board = held_at(board_of(self.scores, self.y, "logistic"), np.array([1.0, 0.0]))
        return board.with_display(threshold=self.threshold)
