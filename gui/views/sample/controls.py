"""The options that the views of other samples share."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QSizePolicy

from engine.numerals import count
from gui.board.board import Board
from gui.board.options.sample import MOST_SAMPLES, MOST_SEED
from gui.board.sample_sources import SOURCES, source_of
from gui.board.samples import shown_parameter, with_options
from gui.session.sampling import Sampling
from gui.session.session import Session
from gui.text.parameters import parameter_order
from gui.views.landscape_axes import parameter_titles
from gui.widgets.basics import button, describe
from gui.widgets.controls import Bind, Control, DropDownList, Item, Spec

_COUNTS = 1, 10, 20, 100, 200, 1000, MOST_SAMPLES
_AGAIN = "Draw again", "Draw different samples."
_STOP = "Stop", "Keep the samples so far, and draw no more."


class DrawAgain(Control):
    """While a long job is filling in, it stops that instead."""

    def __init__(self, session: Session, key: str) -> None:
        super().__init__(session, Spec(key))
        self.sampling, self.button = Sampling.of(session), button(*_AGAIN)
        self.button.clicked.connect(self._press)
        self.rows.addWidget(self.button)
        self.sampling.arrived.connect(self._relabel)
        session.interacted.connect(self._relabel)  # which comes after the views have drawn

    def _relabel(self) -> None:
        title, hint = _STOP if self.sampling.is_filling_in else _AGAIN
        if title != self.button.text():
            self.button.setMinimumWidth(self.button.sizeHint().width())
            self.button.setText(title)
            describe(self.button, title, hint)

    def _press(self) -> None:
        board = self.session.board
        if self.button.text() == _STOP[0]:
            self.sampling.stop()
        else:
            seed = (board.display.sample.seed + 1) % MOST_SEED
            self.session.apply(with_options(board, seed=seed))


class ShortList(DropDownList):
    """Only as wide as its words, so that the controls fit on one row."""

    span = 0

    def __init__(
        self, session: Session, spec: Spec, bind: Bind, options: Callable[[Board], list[Item]]
    ) -> None:
        super().__init__(session, spec, bind, options, titled=False)
        self.combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.combo.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)


def _sources(board: Board) -> list[Item]:
    return [Item(each.key, each.title) for each in SOURCES.values() if each.applies(board)]


def _counts(board: Board) -> list[Item]:
    return [Item(n, count(n, "sample")) for n in sorted({*_COUNTS, board.display.sample.count})]


def sample_controls(session: Session, key: str) -> list[Control]:
    source = Bind(lambda b: source_of(b).key, lambda b, value: with_options(b, source=value))
    number = Bind(lambda b: b.display.sample.count, lambda b, n: with_options(b, count=n))
    kinds = (
        "Fresh samples come from a generator whose points you have not edited. The bootstrap "
        "draws your own points again. Shuffling the target shows what chance alone gives."
    )
    how_many = Spec(key, "Number of samples", "How many to draw and fit.")
    return [
        ShortList(session, Spec(key, "Kind of sample", kinds), source, _sources),
        ShortList(session, how_many, number, _counts),
        DrawAgain(session, key),
    ]


def _parameters(board: Board) -> list[Item]:
    titles = parameter_titles(board)
    return [Item(index, titles[index]) for index in parameter_order(board)]


def _with_parameter(board: Board, index: int) -> Board:
    is_intercept = board.settings.intercept and index == board.parameter_count - 1
    return with_options(board, parameter=-1 if is_intercept else index)


def parameter_control(session: Session, key: str) -> Control:
    hint = "The coefficient that is followed from sample to sample."
    spec = Spec(key, "Coefficient", hint, lambda board: board.parameter_count > 1)
    return DropDownList(session, spec, Bind(shown_parameter, _with_parameter), _parameters)
