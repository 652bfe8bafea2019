"""From a score to odds and a probability, and back."""

import math
from functools import cache

import numpy as np

import engine
from engine.models.logistic import sigmoid
from engine.models.predictor import threshold_score
from engine.types import Floats
from gui.board.board import Board
from gui.board.practice.boards import board_of, held_at
from gui.board.practice.marking import Part, Rule, Slip
from gui.text.pieces import Equation, Symbols
from gui.text.practice.conventions import Conventions
from gui.text.practice.draws import Draws
from gui.text.practice.problem import KINDS, Problem, require
from gui.text.practice.slips import POWER_OF_TEN, base_ten
from gui.text.practice.writing import added, factor, line, numeral, operands, over

CLASSES = np.array([0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1, 1], dtype=np.float64)
ODDS, PROBABILITY = Symbols(r"\text{odds}=e^f"), Symbols(r"p=\frac{\text{odds}}{1+\text{odds}}")
FROM_PROBABILITY, LOG_ODDS = Symbols(r"\text{odds}=\frac{p}{1-p}"), Symbols(r"f=\log(\text{odds})")


def _probability(odds: float) -> float:
    return odds / (1 + odds)


@cache
def _scores() -> Floats:
    """Points at these scores have the model itself as their best fit."""
    places = np.arange(float(len(CLASSES)))
    return engine.fit(places, CLASSES, model="logistic").at(math.inf).score(places)


class OnOneFeature(Problem):
    reveals = frozenset({"prediction-mark"})
    x: float

    def __init__(self, draws: Draws) -> None:
        slope = draws.one_of((-2, -1.5, -0.8, -0.5, -0.4, 0.4, 0.5, 0.8, 1.5, 2))
        self.theta = np.array([slope, draws.one_of(range(-6, 7)) / 2])

    def model(self, style: Conventions) -> str:
        return (
            f"A logistic model has the score f = {style.score()}, with {style.values(self.theta)}."
        )

    def board(self) -> Board:
        slope, intercept = self.theta
        board = board_of((_scores() - intercept) / slope, CLASSES, "logistic", also_x=self.x)
        return held_at(board, self.theta).with_display(predict_at={"x": self.x})


@KINDS.register
class Odds(OnOneFeature):
    key, title = "odds", "Odds and probability"

    def __init__(self, draws: Draws) -> None:
        super().__init__(draws)
        self.x = float(draws.one_of(range(-5, 7)))
        self.score = float(self.theta @ [self.x, 1])
        require(self.x and abs(self.score) < 3.01)
        self.odds, self.p = math.exp(self.score), float(sigmoid(self.score))

    def statement(self, style: Conventions) -> str:
        return (
            f"{self.model(style)}\nFind the odds and the probability of class {style.positive} "
            f"at x = {numeral(self.x)}. The odds ratio is what the odds are multiplied by when x "
            "rises by 1."
        )

    def parts(self, style: Conventions) -> list[Part]:
        (slope, intercept), f, odds, p = self.theta, self.score, self.odds, self.p
        weight, constant = style.name(0), style.name(1)
        exchanged = f"The two parameters are swapped. It is {weight} that multiplies x."
        return [
            Part(
                "score",
                "Score f",
                f,
                f"Multiply x by {weight}, then add {constant}.",
                [
                    Slip(slope * self.x, f"This leaves out the intercept. Add {constant}."),
                    Slip(intercept * self.x + slope, exchanged),
                ],
            ),
            Part(
                "odds",
                "Odds",
                odds,
                "The odds are e to the power of the score.",
                [
                    Slip(p, "This is the probability. The odds are p / (1 − p), or exp(f)."),
                    Slip(1 / odds, "These are the odds against, exp(−f). The odds are exp(f)."),
                    Slip(10**f, POWER_OF_TEN),
                    Slip(f, "This is the score, which is the log of the odds. Take exp(f)."),
                ],
                Rule(("score",), math.exp),
            ),
            Part(
                "probability",
                "Probability p",
                p,
                "Divide the odds by 1 plus the odds.",
                [
                    Slip(odds, "These are the odds. The probability is odds / (1 + odds)."),
                    Slip(
                        1 - p,
                        f"This is the probability of class {style.negative}. "
                        "Check the minus sign in 1 / (1 + exp(−f)).",
                    ),
                ],
                Rule(("odds",), _probability),
                is_share=True,
            ),
            Part(
                "ratio",
                "Odds ratio",
                math.exp(slope),
                f"The score changes by {weight}, so the odds are multiplied by exp({weight}).",
                [
                    Slip(slope, f"This is the change in the score. Take exp({weight})."),
                    Slip(10**slope, POWER_OF_TEN),
                    Slip(math.exp(-slope), "This is for a fall of 1 in x. Check the sign."),
                    Slip(odds * math.exp(slope), "These are the new odds. Divide by the old."),
                ],
            ),
        ]

    def formulas(self, style: Conventions) -> list[Equation]:
        return [
            line("The score is the log of the odds", ODDS),
            line("The probability", PROBABILITY, "=", Symbols(r"\frac{1}{1+e^{-f}}")),
            line("The odds ratio", f"exp({style.name(0)})"),
        ]

    def working(self, style: Conventions) -> list[Equation]:
        score, slope = added(style.products(self.theta, [self.x])), self.theta[0]
        (odds,) = operands(_probability, self.odds)
        return [
            line("1. The score", Symbols("f"), "=", score, "=", self.score),
            line("2. The odds", ODDS, "=", f"exp({numeral(self.score)})", "=", odds),
            line(
                "3. The probability",
                *(PROBABILITY, "=", over(odds, f"1 + {odds}"), "=", self.p),
            ),
            line(
                "4. The odds ratio",
                *(f"exp({style.name(0)})", "=", f"exp({numeral(slope)})", "=", math.exp(slope)),
            ),
        ]


@KINDS.register
class LogOdds(OnOneFeature):
    key, title = "log-odds", "Log-odds and the boundary"

    def __init__(self, draws: Draws) -> None:
        super().__init__(draws)
        self.p = draws.one_of((0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8, 0.9, 0.95))
        self.odds, self.score = self.p / (1 - self.p), threshold_score(self.p)
        self.x, self.boundary = self._x_at(self.score), self._x_at(0)

    def _x_at(self, score: float) -> float:
        return float((score - self.theta[1]) / self.theta[0])

    def statement(self, style: Conventions) -> str:
        return (
            f"{self.model(style)}\nAt some x, the probability of class {style.positive} is "
            f"p = {numeral(self.p)}. Find that x. Then find the boundary: the x at which p = 0.5."
        )

    def parts(self, style: Conventions) -> list[Part]:
        (slope, intercept), f, odds, p = self.theta, self.score, self.odds, self.p
        weight, constant = style.name(0), style.name(1)
        moved = f"A sign is wrong. Subtract {constant} from both sides, then divide by {weight}."
        return [
            Part(
                "odds",
                "Odds",
                odds,
                "Divide p by 1 − p.",
                [
                    Slip(p, "This is the probability. The odds are p / (1 − p)."),
                    Slip(1 / odds, "These are the odds against, (1 − p) / p. Turn them over."),
                ],
            ),
            Part(
                "score",
                "Score f, the log-odds",
                f,
                "Take the natural logarithm of the odds.",
                [base_ten(f), Slip(math.log(p), "This is log p. Take the log of the odds.")],
                Rule(("odds",), math.log),
            ),
            Part(
                "x",
                f"x at which p = {numeral(p)}",
                self.x,
                f"Solve f = {style.score()} for x.",
                [
                    Slip((f + intercept) / slope, moved),
                    Slip(self._x_at(p), "This sets the score equal to p. Use the log-odds."),
                ],
                Rule(("score",), self._x_at),
            ),
            Part(
                "boundary",
                "x at the boundary",
                self.boundary,
                f"There the score is 0, so solve {style.score()} = 0.",
                [
                    Slip(-self.boundary, moved),
                    Slip(self._x_at(0.5), "This sets the score to 0.5. At p = 0.5 the score is 0."),
                ],
            ),
        ]

    def formulas(self, style: Conventions) -> list[Equation]:
        return [
            line("The odds", FROM_PROBABILITY),
            line("The score, with the natural logarithm", LOG_ODDS),
            line(
                "The x for a score", Symbols("x"), "=", over(f"f − {style.name(1)}", style.name(0))
            ),
        ]

    def working(self, style: Conventions) -> list[Equation]:
        (slope, intercept), (score,) = self.theta, operands(self._x_at, self.score)
        odds = f"{numeral(self.p)}/{numeral(1 - self.p)}"

        def solved(caption: str, score: str, x: float) -> Equation:
            fraction = over(f"{score} − {factor(intercept)}", slope)
            return line(caption, Symbols("x"), "=", fraction, "=", x)

        return [
            line("1. The odds", FROM_PROBABILITY, "=", over(self.p, 1 - self.p), "=", self.odds),
            line("2. The score", LOG_ODDS, "=", f"log({odds})", "=", score),
            solved(f"3. Solve f = {style.score()} for x", score, self.x),
            solved("4. At the boundary the odds are 1, so f = 0", "0", self.boundary),
        ]
