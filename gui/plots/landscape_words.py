"""The landscape's headings and legend."""

from dataclasses import replace

from engine import Fit, Solver, Status
from engine.landscape.ground import MOST_ROWS, Ground
from engine.numerals import number
from engine.race import same_loss
from engine.tally import loss_name
from gui.plots.captions import Key
from gui.plots.items import DASHED
from gui.state.board import Board
from gui.state.narration import run_names
from gui.theme import Theme


def may_start(board: Board) -> bool:
    """Whether a click sets the start."""
    return board.offers("start" if board.has_steps else "by-hand") or board.shows("by-hand")


def heading(ground: Ground) -> str:
    settings = ground.fit.settings
    name = loss_name(settings) + (" + penalty" if settings.ridge else "")
    return f"{'Slice' if ground.is_slice else 'Landscape'} of {name}"


def notes(ground: Ground, to_scale: bool) -> str:
    fit, said = ground.fit, []
    if fit.optimum is None:
        said.append("no optimum")
    if ground.is_slice:
        said.append(f"others held at {'the optimum' if fit.optimum else 'the lowest step'}")
    if not (ground.is_curve or to_scale):
        said.append("unequal axes")
    if replace(ground, most_rows=MOST_ROWS).is_sampled:
        said.append("sampled rows")
    if fit.optimum and fit.condition and not ground.is_curve and len(said) < 2:
        said.append(f"condition {'' if said else 'number '}{number(fit.condition)}")
    return "; ".join(said)


def keys(
    board: Board, ground: Ground, rival: Fit | None, theme: Theme, roomy: bool, live: bool
) -> list[Key]:
    fit, colours = ground.fit, theme.palette
    solver, listed = fit.settings.solver, []
    if rival:
        own, other = run_names(board)
        other += "" if same_loss(fit.settings, rival.settings) else " (on another loss)"
        colour = theme.rival_colour(rival.settings.solver, solver)
        listed = [Key(own, theme.solver_colour(solver)), Key(other, colour, DASHED)]
        if not roomy:
            return listed
    if fit.optimum is not None:
        one = "an optimum" if fit.status is Status.RANK_DEFICIENT else "optimum"
        listed.append(Key(one, colours.text, symbol="star"))
    if board.has_steps or board.shows("by-hand"):
        listed.append(Key("→ −∇L"))
    if solver is Solver.NEWTON:
        listed.append(Key("quadratic", colours.newton, DASHED))
        if fit.steps.searches:
            listed.append(Key("rejected", colours.warning, symbol="x"))
    elif not live and board.has_steps:
        listed.append(Key("start", colours.text, symbol="s", hollow=True))
    elif live and may_start(board):
        what = "start (drag it)" if board.has_steps else "click to try a fit"
        listed.append(Key(what, colours.text, symbol="s", hollow=True))
    if board.has_steps and ground.is_slice and roomy:
        listed.append(Key("the path is a shadow on this slice"))
    return listed
