"""The tab that works through the present step, with the user's own numbers."""

from PySide6.QtCore import QEvent, QObject, QSize

from engine import Fit, Predictor, Solver
from engine.equation import Extents
from engine.numerals import number
from engine.wording import Notation
from gui.guard import guarded
from gui.maths.derivation import Derivation
from gui.maths.pieces import Equation, as_latex, shown
from gui.maths.sheet import Sheet
from gui.panels.page import PageTab
from gui.state.board import Board
from gui.state.deferred import Deferred
from gui.state.effort import is_quick
from gui.state.frame import Frame
from gui.state.session import Session
from gui.state.timeline import Stage
from gui.theme import Theme
from gui.typeset import load_typesetter

LONGEST_NAME = 24


@guarded
class WorkingTab(PageTab):
    key, title = "working", "Working"
    hint = "The arithmetic of the present step, with your own numbers."

    def __init__(self, session: Session, theme: Theme) -> None:
        self.sheet = Sheet(theme)
        copy = "Copy as LaTeX", "Copy these equations, for notes or slides."
        super().__init__(session, theme, self.sheet, copy)
        self.work: Deferred[list[Equation]] = Deferred(session, self)
        self.work.arrived.connect(self.refresh)
        self.sheet.laid_out.connect(self._show_current)
        self.scroller.installEventFilter(self)

    def draw(self, frame: Frame) -> None:
        fit, notation, stage = (
            frame.fit,
            frame.board.display.notation,
            frame.timeline.stage(frame.step),
        )
        if fit is None:
            self.work.clear()
            self.show_nothing(frame)
            return
        guess = frame.timeline.by_hand if stage is Stage.BY_HAND else None
        moment = fit, notation, frame.board.extents, stage, guess, frame.fit_step or 0
        # The first request also loads the typesetter, which the window should not wait for.
        at_once = self.sheet.has_typeset and is_quick(fit)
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
    fit: Fit,
    notation: Notation,
    extents: Extents,
    stage: Stage | None,
    guess: Predictor | None,
    step: int,
) -> list[Equation]:
    load_typesetter()
    derivation = Derivation(fit, notation, extents)
    if guess is not None:
        return derivation.of_guess(guess)
    return derivation.of_stage(stage) if stage else derivation.of_step(step)


def _notes(frame: Frame, fit: Fit) -> str:
    """What the symbols stand for."""
    settings, notation = fit.settings, frame.board.display.notation
    listed = ["…" if at is None else _quoted(frame.terms[at]) for at in shown(len(fit.terms))]
    symbol, scaled = notation.symbol, settings.scale and frame.board.has_steps
    weights = f"the weight{'s' * (len(listed) > 1)} of {', '.join(listed)}"
    notes = [
        f"{symbol} holds {weights}" + ", then the intercept" * settings.intercept,
        _meaning_of_y(frame.board),
        f"n = {fit.rows:,}",
    ]
    if frame.board.is_logistic and (notation is Notation.THETA or settings.solver is Solver.NEWTON):
        notes.append(f"p = σ(X{symbol})")
    if settings.ridge:
        diagonal = ("1/scale², …" if scaled else "1, …") + ", 0" * settings.intercept
        notes += [f"λ = {number(settings.ridge)}", f"D = diag({diagonal})"]
    if scaled:
        notes.append(f"X and {symbol} are in scaled coordinates")
    return "; ".join(notes) + "."


def _meaning_of_y(board: Board) -> str:
    column = board.table[board.roles.target]
    name = _quoted(column.name)
    low, high = (board.display.notation if board.is_logistic else Notation.THETA).labels
    if column.meaning != column.name:
        return f"y is {high} where {name} is {_quoted(column.labels[1])}, and {low} elsewhere"
    return f"the vector y is the column {name}" + f", as {low} or {high}" * board.is_logistic


def _quoted(name: str) -> str:
    """Quotation marks tell a column called y from the symbol y."""
    return f"“{name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + '…'}”"
