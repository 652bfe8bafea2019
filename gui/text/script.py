"""A NumPy script that repeats a fit. It holds only the parts that the fit's settings call for."""

import textwrap
from collections.abc import Sequence

import numpy as np

from engine import Fit, Status
from engine.data.table import Column, Kind
from engine.errors import InputError
from engine.models.loss_scale import scale_of
from engine.models.model import MODELS
from engine.models.penalties import penalties_of, penalty_choice, smooth_part
from engine.solvers.solver import SOLVERS, Script
from engine.statistics.loss_value import loss_name, objective_name
from gui.board.board import Board
from gui.board.formula import formula_of
from gui.board.solution import Solution
from gui.text.left_out import left_out_notes
from gui.text.script_decimals import IN_DECIMALS, needs_decimals, orthogonal_columns
from gui.text.script_functions import constant, functions

MOST_INLINE_CELLS = 600  # a larger table goes in a file beside the script


def script_data(fit: Fit, solution: Solution) -> list[Column]:
    """The numbers that the script reads: the fitted rows, then any that were held out."""
    parts = [part for part in (solution.sample, solution.test) if part]
    for part in parts:
        part.check_can_be_written_out()
    data = np.concatenate([np.column_stack([part.X, part.y]) for part in parts])
    target = solution.board.roles.response.name
    names = (" ".join(name.split()) for name in (*fit.names, target))  # the header is one line
    columns = [Column(*each) for each in zip(names, data.T, strict=True)]
    counts = [part.counts for part in parts if part.counts is not None]
    return [*columns, Column("count", np.concatenate(counts))] if counts else columns


def script(fit: Fit, solution: Solution, data: Sequence[Column] | str) -> str:
    """`data` is `script_data`, or the name of a CSV file of it. Users' text is always quoted."""
    settings, solver = fit.settings, fit.solver
    tested = solution.test is not None and len(solution.test.y) > 0
    assert solver is not None
    if (own := solver.script()) is None:
        raise InputError(f"{solver.title} has no script to export.", "Choose another solver.")
    precise, scaled = needs_decimals(fit), settings.scale or solver.is_exact
    shifted = _needs_shift(fit) and not precise
    title = f"{solver.setup.model.title} regression by {solver.phrase}"
    imports = ["from itertools import combinations_with_replacement" + ", product" * shifted]
    imports = imports * (settings.degree > 1) + ["from pathlib import Path"] * isinstance(data, str)
    imports = ["from decimal import Decimal, getcontext"] * precise + imports
    blocks = [
        f'"""{title}, exported from Fitboard. It needs only NumPy."""',
        "\n".join(imports),
        "import numpy as np",
        _constants(fit, own),
        _data(fit, solution.board, data, tested),
        _design(fit, shifted),
        _deviations(fit, shifted) if penalty_choice(settings)[1] else "",
        orthogonal_columns(fit) if precise else _scaling(fit, shifted) if scaled else "",
        functions(solver.setup, own, scaled),
        "\n".join(filter(None, (_start(fit, scaled), own.source))),
        _results(fit, scaled, tested, precise),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _needs_shift(fit: Fit) -> bool:
    """Powers of a feature far from zero, such as a year, are too alike to solve for directly."""
    assert fit.setup is not None
    X, settings = fit.setup.design.X, fit.settings
    if settings.degree == 1 or not SOLVERS[settings.solver].is_exact:
        return False
    reach, half_range = np.abs(X).max(axis=0), np.ptp(X, axis=0) / 2
    return bool((reach / 1e3 ** (1 / settings.degree) > half_range).any())


def _constants(fit: Fit, own: Script) -> str:
    settings, penalties = fit.settings, penalties_of(fit.settings)
    values: dict[str, float] = {"DEGREE": settings.degree} if settings.degree > 1 else {}
    values |= {constant(penalty): strength for penalty, strength in penalties.items()}
    lines = [
        f"{name} = {np.asarray(value).item()!r}"
        for name, value in {**values, **own.constants}.items()
    ]
    if smooth := smooth_part(penalties):
        bounds = (
            constant(p) + f" * {p.max_curvature / 2:g}" * (p.max_curvature != 2) for p in smooth
        )
        lines.append(f"STRENGTH = {' + '.join(bounds)}  # of the penalty, as a multiple of w @ w")
    if not SOLVERS[settings.solver].parts:
        ending = "separated classes have no best fit" if fit.separated else fit.status
        lines.append(f"STEPS = {fit.step_count}  # as in Fitboard ({ending.replace('_', ' ')})")
    return "\n".join(lines)


def _start(fit: Fit, scaled: bool) -> str:
    """Where terms repeat others, an exact solver leaves them at zero."""
    solver, lines = fit.solver, []
    assert solver is not None
    if not solver.parts:
        start = "np.zeros(len(names))"
        if fit.settings.start is not None:
            values = [float(value) for value in fit.settings.start]
            start = f"np.linalg.solve(to_units, {values})" if scaled else f"np.array({values})"
        lines.append(f"theta = {start}")
    if solver.is_exact and (redundant := sorted(map(int, solver.setup.redundant))):
        lines.append(f"used = np.delete(np.arange(len(names)), {redundant})  # others repeat")
        lines += ["theta = np.linalg.lstsq(X[:, used], X @ theta, rcond=None)[0]"] * (
            not solver.parts
        )
        lines.append("X, to_units = X[:, used], to_units[:, used]")
    return "\n".join(lines)


def _data(fit: Fit, board: Board, data: Sequence[Column] | str, tested: bool) -> str:
    roles = board.roles
    lines = [f"features = {list(fit.names)!r}", f"target = {roles.response.name!r}"]
    if not board.is_plain or roles.target_transform:
        lines.append(f"# The columns are the terms of {formula_of(board)!r}.")
    for name in (*board.numeric_features, roles.target):
        column = board.table[name]
        if column.kind is Kind.DATE:
            lines.append(f"# {name!r} is in days since 1970-01-01.")
        elif column.is_category:
            lines.append(f"# In {name!r}, 0 is {column.labels[0]!r} and 1 is {column.labels[1]!r}.")
    lines += [f"# {note}" for note in left_out_notes(board)]
    counted = ", then how many points it stands for" * bool(roles.weights)
    lines.append(f"# Each row has the features, then the target{counted}.")
    if isinstance(data, str):
        lines.append(f"file = Path(__file__).with_name({data!r})")
        lines.append('data = np.loadtxt(file, delimiter=",", skiprows=1, encoding="utf-8")')
    else:
        rows = np.column_stack([column.values for column in data]).tolist()
        # The rows are joined by spaces and have none inside, so lines break only between them.
        text = " ".join(f"[{','.join(repr(v).removesuffix('.0') for v in row)}]," for row in rows)
        wrapped = textwrap.wrap(text, 84, break_long_words=False, break_on_hyphens=False)
        spaced = ("    " + line.replace(", ", ",").replace(",", ", ").rstrip() for line in wrapped)
        lines += ["data = np.array([", *spaced, "], dtype=float)"]
    if roles.weights:
        lines.append("data = np.repeat(data[:, :-1], data[:, -1].astype(int), axis=0)")
    if tested:
        lines.append(f"data, held_out = data[:{fit.rows}], data[{fit.rows}:]")
    return "\n".join([*lines, "x, y = data[:, :-1], data[:, -1]", "n = len(y)"])


def _design(fit: Fit, shifted: bool) -> str:
    intercept = fit.settings.intercept
    ones = ", and a last one of ones for the intercept" * intercept
    if fit.settings.degree == 1:
        names = '[*features, "intercept"]' if intercept else "features"
        matrix = "np.column_stack([x, np.ones(len(x))])" if intercept else "x"
        lines = [f"names = {names}"]
    else:
        factors = "x[:, term].prod(axis=1)"
        lines = [
            "# A term lists the features that it multiplies: [0, 0] is the square of the first.",
            "terms = [",
            "    list(term)",
            "    for power in range(1, DEGREE + 1)",
            "    for term in combinations_with_replacement(range(len(features)), power)",
            "]" + " + [[]]" * intercept,
            'names = ["*".join(features[i] for i in term) or "intercept" for term in terms]',
        ]
        if shifted:
            moved = "term" if intercept else "term[1:]"
            factors = f"(x - centre)[:, {moved}].prod(axis=1)"
            factors = factors if intercept else f"x[:, term[0]] * {factors}"
            lines += [
                "# Powers of values far from zero are nearly alike, so use powers of x - centre.",
                "centre = x.mean(axis=0)",
                "multiply_out = np.zeros((len(terms), len(terms)))",
                "for column, term in enumerate(terms):",
                f"    for picks in product([True, False], repeat=len({moved})):",
                f"        kept = {'' if intercept else 'term[:1] + '}"
                f"[i for i, pick in zip({moved}, picks) if pick]",
                f"        rest = [i for i, pick in zip({moved}, picks) if not pick]",
                "        multiply_out[terms.index(kept), column] += np.prod(-centre[rest])",
            ]
        matrix = f"np.column_stack([{factors} for term in terms])"
    lines += ["", "", "def design(x):", f'    """A column for each term{ones}."""']
    return "\n".join([*lines, f"    return {matrix}", "", "", "X = design(x)"])


def _deviations(fit: Fit, shifted: bool) -> str:
    lines = ["# The penalty is on each coefficient times the standard deviation of its term."]
    terms = "plain" if shifted else "X"
    if shifted:
        lines.append("plain = np.column_stack([x[:, term].prod(axis=1) for term in terms])")
    lines.append(f"deviation = {terms}.std(axis=0)")
    lines.append(
        f"deviation[deviation <= 1e-14 * abs({terms}.mean(axis=0))] = 1  # constant columns"
    )
    return "\n".join(lines)


def _scaling(fit: Fit, shifted: bool) -> str:
    settings = fit.settings
    why = "rounding does less harm" if SOLVERS[settings.solver].is_exact else "descent is quicker"
    lines = [f"# Scale the columns, so that {why}. to_units @ theta is in the data's units."]
    square = "X.var(axis=0)" if settings.intercept else "(X**2).mean(axis=0)"
    if smooth_part(penalties_of(settings)):
        square += f" + {2 / MODELS[settings.model].losses[0].max_curvature:g} * STRENGTH"
        square += " * deviation**2" * settings.standardise
    lines.append(f"spread = np.sqrt({square})")
    if fit.rank < len(fit.terms) + settings.intercept:
        lines.append("spread[spread <= 1e-14 * abs(X.mean(axis=0))] = 1  # constant columns")
    if settings.intercept:
        lines += ["mean = X.mean(axis=0)", "mean[-1], spread[-1] = 0, 1"]
        lines += ["X = (X - mean) / spread", "to_units = np.diag(1 / spread)"]
        lines.append("to_units[-1] -= mean / spread")
    else:
        lines += ["X = X / spread", "to_units = np.diag(1 / spread)"]
    if shifted:
        lines.append("to_units = multiply_out @ to_units")
    return "\n".join(lines)


def _results(fit: Fit, scaled: bool, tested: bool, precise: bool) -> str:
    settings = fit.settings
    name = loss_name(settings)
    lines = [
        f"parameters = {'to_units @ ' * scaled}theta",
        'print("Fit of", target)',
        "for name, value in zip(names, parameters):",
        '    print(f"{name:>20}  {value:.10g}")',
        f'print("{objective_name(settings)}:", {scale_of(settings).python("loss(theta)", "n")})',
    ]
    if tested:
        rows = "design(held_out[:, :-1])"
        if precise:
            rows = IN_DECIMALS.format("held_out[:, :-1]")
        elif scaled:
            rows = f"({rows} - mean) / spread" if settings.intercept else f"{rows} / spread"
        if fit.solver and fit.solver.is_exact and fit.solver.setup.redundant:
            rows = f"({rows})[:, used]"
        lines.append(f"test_loss = mean_loss({rows} @ theta, held_out[:, -1])")
        lines.append(f'print("held-out {name}:", test_loss)')
    if fit.separated or fit.status is Status.RANK_DEFICIENT:
        lines.append('print("No single fit is best, so rounding can change these parameters.")')
    found = ", ".join(f"{value:.10g}" for value in fit.steps.parameters[-1])
    note = textwrap.wrap(f"Fitboard found {found}.", 96, break_on_hyphens=False)
    return "\n".join([*lines, *(f"# {line}" for line in note)])
