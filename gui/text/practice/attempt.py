"""One problem in progress: what has been typed, how it was marked, and what may be shown."""

from dataclasses import replace

from engine.solvers.first_order import with_loss_scale
from gui.board.board import Board
from gui.board.practice.marking import Mark, Part, Verdict, marks
from gui.text.pieces import Equation
from gui.text.practice import kinds  # noqa: F401
from gui.text.practice.conventions import Conventions
from gui.text.practice.problem import make_problem
from gui.text.practice.writing import numeral


class Attempt:
    def __init__(self, kind: str, number: int, style: Conventions) -> None:
        self.problem, self.number = make_problem(kind, number), number
        self.texts: dict[str, str] = {}  # by each part's key
        self.marks: dict[str, Mark] = {}  # of the texts that are as they were when checked
        self.shows_formulas = False
        self.is_over = False  # it has been solved, or the working was asked for
        self.restyle(style)

    def restyle(self, style: Conventions) -> None:
        """A mark is kept only if it was right and still is."""
        self.style, self.parts = style, self.problem.parts(style)
        found = marks(self.parts, self.texts)
        self.marks = {
            key: mark
            for key, mark in self.marks.items()
            if mark.verdict is found[key].verdict is Verdict.RIGHT
        }

    def type(self, key: str, text: str) -> None:
        self.texts[key] = text
        self.marks.pop(key, None)

    def check(self) -> None:
        self.marks = marks(self.parts, self.texts)
        self.is_over |= self.is_solved

    def verdict(self, part: Part) -> Verdict:
        return self.marks[part.key].verdict if part.key in self.marks else Verdict.EMPTY

    @property
    def is_solved(self) -> bool:
        return self.next_part is None

    @property
    def has_wrong(self) -> bool:
        return Verdict.WRONG in map(self.verdict, self.parts)

    @property
    def next_part(self) -> Part | None:
        """The first that needs correcting or, with none, the first that is not done."""
        open_parts = [part for part in self.parts if self.verdict(part) is not Verdict.RIGHT]
        return min(open_parts, key=lambda part: self.verdict(part) is Verdict.EMPTY, default=None)

    def feedback(self, part: Part) -> str:
        """Nothing, unless the part's answer needs correcting."""
        if self.verdict(part) in (Verdict.RIGHT, Verdict.EMPTY):
            return ""
        answer = f" The answer is {numeral(part.value)}." * self.is_over
        return self.marks[part.key].words + answer

    @property
    def equations(self) -> list[Equation]:
        if self.is_over:
            return self.problem.working(self.style)
        return self.problem.formulas(self.style) if self.shows_formulas else []

    @property
    def hides_fit(self) -> bool:
        return not (self.is_over or self.problem.gives_fit)

    def board(self) -> Board:
        """Until the problem is over, a solver takes no step."""
        board = self.problem.board().with_display(notation=self.style.notation)
        settings = with_loss_scale(board.settings, self.style.scale.key, len(board.table))
        if self.is_over:
            return replace(board, settings=settings).with_display(shown=self.problem.reveals)
        return replace(board, settings=replace(settings, max_steps=0))
