"""The tab that works through the present step, with the user's own numbers."""

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtWidgets import QApplication

from engine import Fit, Predictor
from engine.models.penalties import penalties_of
from engine.numerals import number, shortened
from engine.solvers.working_digits import shown
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Shown
from gui.board.notation import Notation
from gui.board.timeline import YOUR_FIT
from gui.panels.page import PageTab
from gui.session.cost import is_quick
from gui.session.deferred import Deferred
from gui.session.guard import guarded
from gui.session.session import Session
from gui.text.equation import Extents, extents_of
from gui.text.pieces import Equation, as_latex
from gui.text.working import guess_equations, step_equations
from gui.widgets.equation_page import EquationPage
from gui.widgets.theme import Theme
from gui.widgets.typeset import load_typesetter

LONGEST_NAME = 24


@guarded
class WorkingTab(PageTab):
    key, title = Shown.WORKING, "Working"
    hint = "The arithmetic of the present step, with your own numbers."

    def __init__(self, session: Session, theme: Theme) -> None:
        self.sheet = EquationPage(theme)
        copy = "Copy as LaTeX", "Copy these equations, for notes or slides."
        super().__init__(session, theme, self.sheet, copy)
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText(self.copied()))
        self.work: Deferred[list[Equation]] = Deferred(session, self)
        self.work.arrived.connect(self.refresh)
        self.sheet.laid_out.connect(self._show_current)
        self.scroller.installEventFilter(self)

    def draw(self, frame: Frame) -> None:
        fit, board, part = frame.fit, frame.board, frame.timeline.part(frame.step)
        if fit is None:
            self.work.clear()
            self.show_nothing(frame)
            return
        guess = frame.timeline.by_hand if part == YOUR_FIT else None
        index = board.solver.parts.index(part) if part and not guess else frame.fit_step or 0
        moment = fit, guess, index, board.display.notation, extents_of(board)
        # The first request also loads the typesetter, which the window should not wait for.
        at_once = self.sheet.has_typeset and is_quick(frame)
        self.work.request(moment, lambda _: _equations(*moment), at_once)
        if (equations := self.work.result) is None:
            self.show_nothing(frame)
            return
        self.show_page(_notes(frame, fit), not (self.work.busy or frame.updating))
        steady = self.session.playback.moving or self.session.gesture is not None
        bar = self.scroller.verticalScrollBar().sizeHint().width()
        room = QSize(self.width() - bar, self.scroller.maximumViewportSize().height())
        if self.memo.changed("sheet", equations, room, steady):
            self.sheet.set(equations, room, steady)
            if not steady:
                self.sheet.setAccessibleDescription(as_latex("", equations))

    def copied(self) -> str:
        return as_latex(self.notes.text(), self.sheet.equations)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.refresh()
        return False

    def _show_current(self) -> None:
        """Bring a new stage into view, and otherwise leave the page where the user put it."""
        current = next((block for block in self.sheet.blocks if block.equation.current), None)
        if self.memo.changed("stage", current and current.equation.caption) and current:
            middle, height = (
                round(self.sheet.zoom * v)
                for v in (current.rect.center().y(), current.rect.height())
            )
            self.scroller.ensureVisible(0, middle, 0, height // 2)


def _equations(
    fit: Fit, guess: Predictor | None, index: int, notation: Notation, extents: Extents
) -> list[Equation]:
    load_typesetter()
    if guess is not None:
        return guess_equations(fit, guess, notation, extents)
    return step_equations(fit, index, notation, extents)


def _notes(frame: Frame, fit: Fit) -> str:
    """What the symbols stand for."""
    settings, notation = fit.settings, frame.board.display.notation
    listed = ["…" if at is None else _quoted(frame.terms[at]) for at in shown(len(fit.terms))]
    symbol, scaled = notation.symbol, settings.scale and frame.board.has_steps
    weights = f"the weight{'s' * (len(listed) > 1)} of {', '.join(listed)}"
    notes = [
        f"{symbol} holds {weights}" + ", then the intercept" * settings.intercept,
        _meaning_of_y(frame.board),
        f"n = {fit.rows:,}"
        + ", with each row repeated by its count" * bool(frame.board.roles.counts),
    ]
    if frame.board.classifies and (not notation.signed or frame.board.solver.uses_hessian):
        notes.append(f"p = σ(X{symbol})")
    if penalties := penalties_of(settings):
        diagonal = ("1/scale², …" if scaled else "1, …") + ", 0" * settings.intercept
        notes += [
            f"{each.strength.symbol or each.key} = {number(value)}"
            for each, value in penalties.items()
        ]
        notes += [f"D = diag({diagonal})"] * any(each.is_quadratic for each in penalties)
    if scaled:
        notes.append(f"X and {symbol} are in scaled coordinates")
    return "; ".join(notes) + "."


def _meaning_of_y(board: Board) -> str:
    column = board.roles.response.of(board.table)
    name = _quoted(column.name)
    low, high = (board.display.notation if board.classifies else Notation.THETA).labels
    if board.roles.trials:
        return f"each trial is a point, with y = {high} for a success and {low} for a failure"
    if column.meaning != column.name:
        return f"y is {high} where {name} is {_quoted(column.labels[1])}, and {low} elsewhere"
    return f"the vector y is the column {name}" + f", as {low} or {high}" * board.classifies


def _quoted(name: str) -> str:
    """Quotation marks tell a column called y from the symbol y."""
    return f"“{shortened(name, LONGEST_NAME)}”"
