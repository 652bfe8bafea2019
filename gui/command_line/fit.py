"""`fitboard fit`: print the fit of a table or a board."""

import argparse
import json
import os
import sys

from engine.data.formula.sampling import dropped_for_terms
from engine.data.reading import read_file
from engine.errors import InputError
from engine.result import Status
from gui.board.formats.opening import board_for, table_board
from gui.board.request import Request, is_board, is_lesson
from gui.text.report import Report


def run(request: Request, arguments: argparse.Namespace) -> bool:
    """Whether the fit converged."""
    path, as_json = arguments.file, arguments.json
    if is_lesson(path):
        raise InputError(f"{path.name} is a lesson.", "Name a table or a board to fit.")
    if is_board(path):
        board = board_for(request)[0]
        report = Report.of(board, dropped_for_terms(board.table, board.roles))
    else:
        imported = table_board(request, read_file(path, request.reading))
        report = Report.of(imported.board, imported.command_line_notes)
    try:
        print(json.dumps(report.as_object(), indent=2) if as_json else report.as_text(), flush=True)
    except BrokenPipeError:  # as under `| head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return report.fit.status is Status.CONVERGED
