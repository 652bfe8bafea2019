"""What the window says about the present frame."""

import numpy as np

from engine import Fit, Status
from engine.data.formula.sampling import could_be_counts, dropped_for_terms, meeting_conditions
from engine.numerals import count, number
from engine.solvers.solver import SOLVERS
from engine.statistics.loss_value import loss_factor
from gui.board.board import Board
from gui.board.frame import Frame
from gui.board.keys import Offer, Shown
from gui.board.presets import unlabelled_count
from gui.text.equation import equations, extents_of
from gui.text.readouts import (
    positive_text,
    target_text,
)


def run_names(board: Board) -> tuple[str, str]:
    """What to call the run and its rival in a race."""
    own = board.solver.title
    if board.pinned is None or board.pinned.solver == board.settings.solver:
        return own, "Pinned run"
    return own, SOLVERS[board.pinned.solver].title


def prompt(frame: Frame) -> str:
    """The next thing to do, while there is nothing to fit yet."""
    board, solution = frame.board, frame.solution
    if solution is None or frame.fit is not None or solution.error or frame.timeline.is_hidden:
        return _level_plane(frame) * board.offers(Offer.POINTS)
    fitted, (low, high) = solution.sample.y, board.class_names
    if not board.offers(Offer.POINTS):
        return ""
    if not len(board.table):
        if board.is_plane and not board.classifies:
            name = board.name_of(board.roles.target)
            return f"Click to add a point. Its height, {name}, is the number above the plot."
        if not board.classifies:
            return "Click anywhere to add a point."
        if board.is_plane:
            return "Click to add a point, and right-click to add one of the other class."
        return f"Click high up for class {high}, or low down for class {low}."
    if board.left_out and len(fitted) < 2:
        return "Too few points are in the fit. Press Shift+O to put back those that are left out."
    if not len(fitted):
        if unlabelled_count(board):
            heights = board.table[board.roles.up or ""]
            if not board.drawn and could_be_counts(heights):
                return (
                    f"These points have no classes. Label them by height or, if {heights.name} "
                    "counts successes, choose Linear and then “A row is” in the Terms tab."
                )
            return "These points have no classes yet. Label them by height, or click new ones."
        if solution.test is not None and len(solution.test.y):
            return "Every point is held out for testing. Add some more."
        if board.is_plane and not board.table[board.roles.vertical].has_values:
            return (
                f"These points have no {board.name_of(board.roles.vertical)}, so they are not on "
                "this plot. Click new ones, or type values in the Table."
            )
        if board.is_plane and not board.has_classes:
            name = board.name_of(board.roles.target)
            return f"These points have no {name} yet. Click them with the Height tool."
        if board.roles.where and not meeting_conditions(board.table, board.roles).any():
            return "No row meets every condition. Change them in the Terms tab."
        if solution.dropped and (
            notes := dropped_for_terms(board.table, board.roles, names=board.shown_names)
        ):
            return notes[0]
        if board.display.tab == "table":
            return "No row is complete yet. Type a value in each column of the Table."
        return "No row has a value in every column of the fit. Click to add a point."
    if not board.classifies:
        return "Add another point: a fit needs at least two."
    missing = low if fitted[0] else high
    where = "right-click places the other class" if board.is_plane else None
    return f"Now add a point of class {missing}: {where or _height_hint(bool(fitted[0]))}."


def _level_plane(frame: Frame) -> str:
    board, solution, fit = frame.board, frame.solution, frame.fit
    is_surface = board.is_plane and not board.has_classes
    if not (is_surface and solution and fit and fit.rows < 1000) or np.ptp(solution.sample.y):
        return ""
    name = board.name_of(board.roles.target)
    return f"Every point has the same {name}. Type another {name} above the plot, then add a point."


def _height_hint(low: bool) -> str:
    return "click low down" if low else "click high up"


def outcome(frame: Frame) -> str:
    """One sentence under the transport. A run's ending is not given away before the end."""
    board, solution, fit = frame.board, frame.solution, frame.fit
    if solution is None:
        return "Solving…" if frame.updating else "The solve was cancelled. Press Play to try again."
    if frame.timeline.is_hidden:
        return "The fit is hidden. Make a guess, then reveal it."
    if fit is None:
        return solution.error or prompt(frame)
    if level := _level_plane(frame):
        return level
    if frame.timeline.series and fit.status is Status.CONVERGED:
        return frame.timeline.series.hint(board)
    if frame.at_end:
        return _ending(frame, fit)
    if frame.step_predictor is not None and frame.step_predictor is frame.timeline.by_hand:
        invitation = " Press Play, and the solver goes on from it."
        return "This is your own fit." + invitation * board.offers(Offer.SOLVER)
    if part := frame.timeline.part(frame.step):
        numbers = " Working shows the numbers." * (board.display.tab != Shown.WORKING)
        return f"Part {frame.step + 1}: {part}.{numbers}"
    if frame.step == 0:
        symbol = board.display.notation.symbol
        if board.settings.start is not None:
            return "This is where the solver starts. Press Play to watch it."
        state = "there is no boundary yet" if board.classifies else "the fit is flat"
        return f"At the start {symbol} = 0, so {state}. Guess where it will go, then press Play."
    if fit.status in (Status.SEPARABLE, Status.QUASI_SEPARABLE):
        return fit.message
    return _last_move(frame)


def _ending(frame: Frame, fit: Fit) -> str:
    """In a race the counter follows the longer run, so each is named with its own steps."""
    if (rival := frame.timeline.rival) is None:
        return fit.message
    own, other = run_names(frame.board)
    verb = {Status.CONVERGED: "took", Status.DIVERGED: "diverged after"}.get(
        rival.status, "stopped after"
    )
    took = f"{verb} {count(rival.step_count, 'step')}" if frame.at_end else "is still going"
    return f"{own}: {fit.message} {other} {took}."


def _last_move(frame: Frame) -> str:
    fit, step = frame.fit, frame.fit_step
    if fit is None or not step or step < frame.step:
        return _ending(frame, fit) if fit else ""  # it has finished, and its rival has not
    change = float(fit.steps.losses[step] - fit.steps.losses[step - 1])
    if abs(change) <= 1e-14 * fit.steps.losses[step]:
        return "This step barely changed the loss."
    share = fit.steps[step - 1].fraction
    cut = f" Backtracking cut it to {number(share)} of a full step." if share < 1 else ""
    verb = "raised" if change > 0 else "lowered"
    return f"This step {verb} the loss by {number(loss_factor(fit) * abs(change))}.{cut}"


def is_trouble(frame: Frame) -> bool:
    """Whether the outcome on show is a failure, and not just a fact about the data."""
    if frame.fit is None:
        return bool(frame.solution and frame.solution.error)
    return frame.at_end and frame.fit.status is Status.DIVERGED


def counter(frame: Frame) -> str:
    timeline = frame.timeline
    if frame.fit is None:
        return "hidden" if timeline.is_hidden else "no steps yet"
    if timeline.series:
        return f"{timeline.series.noun} {int(frame.playhead):,} of {timeline.series_length:,}"
    if timeline.last < len(timeline.parts):
        return f"part {frame.step + 1} of {timeline.last + 1}" if timeline.last else "no steps"
    return f"step {frame.step:,} of {timeline.last:,}"


def own_step(frame: Frame) -> str:
    """As `counter`, for the board's own run, which in a race may be the shorter."""
    if frame.fit is None or frame.timeline.parts:
        return counter(frame)
    return f"step {frame.fit_step:,} of {frame.fit.step_count:,}"


def equation_texts(frame: Frame) -> list[str]:
    """The longest first; none without a fit."""
    board, predictor = frame.board, frame.step_predictor
    if predictor is None:
        return []
    outcome = positive_text(board) if board.classifies else target_text(board)
    brief = board.roles.response.written_with("ŷ")
    return equations(
        predictor, board.coding.symbols, extents_of(board), outcome, brief, board.display.notation
    )


def unknowns_text(frame: Frame) -> str:
    """The equation with its parameters as symbols, before the closed form has found them."""
    board, size = frame.board, frame.board.parameter_count
    notation, intercept, terms = (
        board.display.notation,
        board.settings.intercept,
        (*frame.terms, ""),
    )
    parts = (
        f"{notation.parameter(index, size, intercept)} {terms[index]}".strip()
        for index in notation.order(size, intercept)
    )
    return f"{board.roles.response.written_with('ŷ')} = {' + '.join(parts)}"


def data_description(frame: Frame) -> str:
    """The data plot in words, for a screen reader."""
    board = frame.board
    axes = f"{board.name_of(board.roles.vertical)} against {board.name_of(board.roles.across)}"
    fit = (
        f"At {own_step(frame)}: {equation_texts(frame)[0]}."
        if frame.step_predictor
        else prompt(frame)
    )
    return f"{count(len(board.table), 'point')}, {axes}. {fit}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
