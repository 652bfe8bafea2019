"""The Working's table of the steps so far."""

from engine import Fit
from engine.numerals import number
from engine.solvers.first_order import FirstOrderSolver
from engine.statistics.loss_value import beyond_rounding, loss_factor, objective_name
from engine.statistics.row_by_row import MOST_TERMS
from gui.board.frame import Frame
from gui.text.equation import extents_of, raw_polynomial
from gui.text.parameters import parameter_name, parameter_order
from gui.text.working_notes import meaning_of_parameters, sentence
from gui.text.working_table import Cells, Heading, WorkingTable


def step_table(frame: Frame, fit: Fit) -> WorkingTable:
    board, solver, steps = frame.board, fit.solver, fit.steps
    assert solver is not None and fit.setup is not None
    order, extents, factor = (
        parameter_order(board)[: MOST_TERMS + 1],
        extents_of(board),
        loss_factor(fit),
    )
    names = [parameter_name(board, index) for index in order]
    has_gradient = isinstance(solver, FirstOrderSolver) and solver.yields_gradient
    scaled, trace = has_gradient and fit.settings.scale, steps.trace
    targets = fit.setup.design.y

    def row(index: int) -> Cells:
        step = steps[index]
        shown = raw_polynomial(step.predictor, extents)
        values = shown.coefficients[order].tolist(), shown.spreads[order].tolist()
        loss = step.loss if board.classifies else beyond_rounding(step.loss, targets)
        cells = [f"{index:,}", *map(number, *values), number(factor * loss, least=6)]
        if has_gradient and trace is not None:
            vectors = [trace[index, 0]] * scaled + [trace[index + 1, 1]]
            for vector in vectors:
                floor = 1e-13 * abs(vector).max() * scaled  # a rounded 0, as in the equations
                cells += [number(0.0 if abs(v) < floor else v) for v in vector[order].tolist()]
        if steps.searches:
            cells.append(number(step.fraction) if index < len(steps) - 1 else "")
        return cells

    headings = [Heading("step", "Step 0 is the start.")]
    headings += [Heading(name, "A parameter, in the data's own units.") for name in names]
    headings.append(Heading("loss L", "The loss at this step, with any penalty."))
    hint = "The parameter that the solver moves, with its features scaled."
    headings += [Heading(f"scaled {name}", hint) for name in names] * scaled
    hint = "An entry of the gradient at this step, from which the next step is made."
    headings += [Heading(f"∂L/∂{name}", hint) for name in names] * has_gradient
    hint = "How much of the full step backtracking keeps, on the way to the next."
    headings += [Heading("share t", hint)] * bool(steps.searches)
    notes = [
        meaning_of_parameters(frame),
        f"L = {objective_name(fit.settings)}",
        f"η = {number(fit.rate)}" * (fit.rate is not None),
        "the gradient is by the scaled parameters" * scaled,
        "each gradient is from its step's batch" * bool(has_gradient and fit.setup.batch_rows),
        f"the first {len(order)} of {board.parameter_count:,} parameters are listed"
        * (len(order) < board.parameter_count),
    ]
    return WorkingTable(
        sentence(notes),
        tuple(headings),
        (frame.fit_step or 0) + 1,
        lambda start, stop: [row(index) for index in range(start, stop)],
        ends_at_playhead=True,
    )
