"""The landscape's headings and legend."""

from dataclasses import replace

from engine import Fit, Status
from engine.comparisons.race import same_loss
from engine.geometry.loss_slice import MOST_ROWS, LossSlice
from engine.numerals import number
from engine.solvers.solver import SOLVERS
from engine.statistics.loss_value import objective_name
from gui.board.board import Board
from gui.board.keys import Offer, Shown
from gui.text.narration import capitalised, run_names
from gui.views.plotting.captions import LegendEntry
from gui.views.plotting.items import DASHED
from gui.widgets.theme import Theme


def may_start(board: Board) -> bool:
    """Whether a click sets the start."""
    return board.offers(Offer.START if board.has_steps else Shown.BY_HAND) or board.shows(
        Shown.BY_HAND
    )


def has_arrow(board: Board) -> bool:
    return "gradient" not in board.display.omitted


def heading(loss_slice: LossSlice) -> str:
    name = objective_name(loss_slice.fit.settings)
    return f"Slice of {name}" if loss_slice.is_slice else capitalised(name)


def notes(board: Board, loss_slice: LossSlice, to_scale: bool) -> str:
    fit, said = loss_slice.fit, []
    if fit.optimum is None:
        said.append("no optimum")
    if loss_slice.is_slice:
        said.append(f"others held at {'the optimum' if fit.optimum else 'the lowest step'}")
    if not (loss_slice.is_curve or to_scale):
        said.append("unequal axes")
    if replace(loss_slice, most_rows=MOST_ROWS).is_sampled:
        said.append("sampled rows")
    is_wanted = "condition" not in board.display.omitted and len(said) < 2
    if is_wanted and fit.optimum and fit.condition and not loss_slice.is_curve:
        said.append(f"condition {'' if said else 'number '}{number(fit.condition)}")
    return "; ".join(said)


def keys(
    board: Board, loss_slice: LossSlice, rival: Fit | None, theme: Theme, roomy: bool, live: bool
) -> list[LegendEntry]:
    fit, colours = loss_slice.fit, theme.palette
    solver, listed = fit.settings.solver, []
    if rival:
        own, other = run_names(board)
        other += "" if same_loss(fit.settings, rival.settings) else " (on another loss)"
        colour = theme.rival_colour(rival.settings.solver, solver)
        listed = [LegendEntry(own, theme.solver_colour(solver)), LegendEntry(other, colour, DASHED)]
        if not roomy:
            return listed
    if fit.optimum is not None:
        one = "an optimum" if fit.status is Status.RANK_DEFICIENT else "optimum"
        listed.append(LegendEntry(one, colours.text, symbol="star"))
    if (board.has_steps or board.shows(Shown.BY_HAND)) and has_arrow(board):
        listed.append(LegendEntry("→ −∇L"))
    if SOLVERS[solver].uses_hessian:
        listed.append(LegendEntry("quadratic", theme.solver_colour(solver), DASHED))
        if fit.steps.searches:
            listed.append(LegendEntry("rejected", colours.warning, symbol="x"))
    elif not live and board.has_steps:
        listed.append(LegendEntry("start", colours.text, symbol="s", hollow=True))
    elif live and may_start(board):
        what = "start (drag it)" if board.has_steps else "click to try a fit"
        listed.append(LegendEntry(what, colours.text, symbol="s", hollow=True))
    if board.has_steps and loss_slice.is_slice and roomy:
        listed.append(LegendEntry("the path is projected onto this slice"))
    return listed
