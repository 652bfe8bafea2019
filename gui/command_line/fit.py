"""`fitboard fit`: print the fit of a table or a board, and any analyses of it."""

import argparse
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from engine.data.formula.sampling import dropped_for_terms
from engine.data.reading import read_file
from engine.errors import InputError
from engine.models.penalties import Lasso
from engine.result import Status
from engine.types import Indices
from gui.board.formats.opening import board_for, table_board
from gui.board.request import Request, is_board, is_lesson
from gui.command_line import analyses
from gui.command_line.analyses import Analysis
from gui.command_line.console import print_all
from gui.text.console_tables import paragraphs
from gui.text.report import Report


def run(request: Request, arguments: argparse.Namespace) -> bool:
    """Whether the fit converged, and each analysis could be made."""
    report, row_numbers = _report(request, arguments.file)
    values, text = report.as_object(), [report.as_text()]
    complete = report.fit.status is Status.CONVERGED
    for key, title, make in _asked_for(arguments, report, row_numbers):
        try:
            analysis = make()
        except InputError as error:
            complete, analysis = False, Analysis({"problem": str(error)}, [[str(error)]])
        values[key] = analysis.values
        text.append(paragraphs([[title, "-" * len(title)], *analysis.text]))
    print_all(json.dumps(values, indent=2) if arguments.json else "\n\n".join(text))
    return complete


def _report(request: Request, path: Path) -> tuple[Report, Indices]:
    """And the number of each row of the table, as the user's editor or the Table tab shows it."""
    if is_lesson(path):
        raise InputError(f"{path.name} is a lesson.", "Name a table or a board to fit.")
    if is_board(path):
        board = board_for(request)[0]
        notes = dropped_for_terms(board.table, board.roles)
        return Report.of(board, notes), np.arange(1, len(board.table) + 1)
    imported = table_board(request, read_file(path, request.reading))
    return Report.of(imported.board, imported.command_line_notes), imported.choice.lines


def _asked_for(
    given: argparse.Namespace, report: Report, row_numbers: Indices
) -> Iterator[tuple[str, str, Callable[[], Analysis]]]:
    """The key in JSON, the title and the work of each analysis."""
    folds = given.cross_validate
    if given.diagnose:
        yield "diagnostics", "Diagnostics", partial(analyses.diagnostics, report, row_numbers)
    if given.bootstrap:
        yield "bootstrap", "Bootstrap", partial(analyses.bootstrapped, report, given.bootstrap)
    if folds:
        yield (
            "cross_validation",
            "Cross-validation",
            partial(analyses.cross_validated, report, folds),
        )
    if given.penalty_path or given.strengths:
        path = partial(
            analyses.path, report, given.penalty_path or Lasso.key, given.strengths, folds
        )
        yield "penalty_path", "Penalty path", path
