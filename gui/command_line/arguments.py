"""The options of the command line, and the requests that they make."""

import argparse
from collections.abc import Iterable
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from engine.data.reading import DateOrder, ReadOptions
from engine.data.reading.options import DECIMAL_MARKS, SEPARATORS
from engine.errors import InputError
from engine.models.model import MODELS
from engine.models.penalties import PENALTIES, Lasso
from engine.settings import LOSS_SCALES, Settings
from engine.solvers.solver import SOLVERS
from engine.validation import extra_options, loss_keys
from gui.board.request import Request
from gui.files.export.formats import format_of
from gui.files.export.options import ExportOptions
from gui.files.export.shapes import SHAPES, WIDE
from gui.text.version import name_and_version

_DESCRIPTIONS = {
    "": "Open the window on a table, a board or a lesson. "
    "See also 'fitboard fit --help', 'fitboard export --help' and 'fitboard results --help'.",
    "fit": "Print the fit of a table or a board. "
    "Exits with 0 if it converged, 1 if not, 2 on bad input.",
    "export": "Write a figure of a table, a board or a lesson. Needs no display.",
}


def request_of(arguments: argparse.Namespace) -> Request:
    def given(names: Iterable[str]) -> dict[str, Any]:
        values = {name: getattr(arguments, name, None) for name in names}
        return {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in values.items()
            if value is not None
        }

    settings = given([*(each.name for each in fields(Settings)), *(o.key for o in extra_options())])
    if any(penalty.strength.key in settings for penalty in PENALTIES.values()):
        settings.setdefault("standardise", False)  # so that a λ means the same with any file
    return Request(
        arguments.file,
        ReadOptions(**given(field.name for field in fields(ReadOptions))),
        tuple(arguments.x or ()),
        arguments.y,
        arguments.positive,
        settings,
        arguments.formula,
        tuple(arguments.reference or ()),
        tuple(arguments.where or ()),
        arguments.counts,
        arguments.trials,
    )


def export_options_of(arguments: argparse.Namespace) -> ExportOptions:
    views, kind = tuple(dict.fromkeys(arguments.view or ())), format_of(arguments.output)
    return ExportOptions(views, kind, SHAPES[arguments.shape], arguments.width, arguments.trail)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *given: object) -> None:
        print(name_and_version())
        parser.exit()


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}.", f"See '{self.prog} --help'.")


def parser_for(command: str) -> argparse.ArgumentParser:
    parser = Parser(f"fitboard {command}".strip(), allow_abbrev=False)
    parser.description = _DESCRIPTIONS[command]
    parser.usage = f"%(prog)s {'FILE' if command else '[FILE]'} [options]"
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, nargs=None if command else "?")
    add("--version", action=_Version, nargs=0, help="print Fitboard's version and exit")
    if command == "fit":
        add("--json", action="store_true", help="print one JSON object")
        _add_analysis_options(parser)
    if command == "export":
        _add_figure_options(parser)
    _add_model_options(parser)
    _add_solver_options(parser)
    _add_reading_options(parser)
    return parser


def _add_analysis_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what else to print").add_argument
    add("--diagnose", action="store_true", help="leverage, residual and Cook's distance by row")
    counted = partial(add, nargs="?", type=_two_or_more)
    counted("--bootstrap", const=1000, metavar="SAMPLES", help="default: 1000 samples")
    counted("--cross-validate", const=10, metavar="FOLDS", help="default: 10 folds")
    hint = "the parameters at each λ, and with --cross-validate the loss (default: lasso)"
    add("--penalty-path", nargs="?", const=Lasso.key, choices=list(PENALTIES), help=hint)
    add("--strengths", type=float, nargs="+", metavar="LAMBDA", help="for --penalty-path")


def _two_or_more(word: str) -> int:
    if not (word.isdecimal() and int(word) >= 2):
        raise argparse.ArgumentTypeError(f"give a whole number from 2 up, not “{word}”")
    return int(word)


def _add_figure_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the figure").add_argument
    add("-o", "--output", type=Path, required=True, help="a .png, .svg, .pdf or .gif file")
    add("--view", action="append", metavar="NAME", help="such as data, loss, working or summary")
    add("--shape", choices=list(SHAPES), default=WIDE.key, help=f"default: {WIDE.key}")
    add("--width", type=int, metavar="PIXELS", help="the width of the figure")
    add(
        "--trail", action=argparse.BooleanOptionalAction, help="of earlier fits (default: in a GIF)"
    )


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what to fit").add_argument
    add("--x", action="append", metavar="COLUMN", help="a feature; repeat for more")
    add("--y", metavar="COLUMN", help="the target (default: the last column)")
    add("--formula", help="in place of --x and --y, as in R: 'log(y) ~ a * b + C(rank) + I(x^2)'")
    repeated = partial(add, action="append")
    repeated("--reference", metavar="COLUMN=LEVEL", help="that the other levels are compared with")
    repeated("--where", metavar="COLUMN=VALUE", help="only these rows; also !=, <, <=, >, >=")
    add("--counts", metavar="COLUMN", help="each row stands for this many")
    add("--trials", metavar="COLUMN", help="y counts successes out of this many")
    add("--positive", metavar="LABEL", help="the class to fit against the rest")
    add("--model", choices=list(MODELS), help="default: logistic if y has two values")
    add("--degree", type=int, metavar="N", help="of the polynomial (default: 1)")
    add("--intercept", action=argparse.BooleanOptionalAction, help="default: on")
    for key in PENALTIES:
        if hasattr(Settings, key):
            add(f"--{key}", type=float, metavar="LAMBDA", help=f"the {key} penalty (default: 0)")
    hint = "put the penalty on standardised terms (default: off)"
    add("--standardise", action=argparse.BooleanOptionalAction, help=hint)


def _add_solver_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how to solve").add_argument
    add("--solver", choices=list(SOLVERS), help="default: one that suits the model and penalty")
    add("--scale", action=argparse.BooleanOptionalAction, help="scale the features (default: on)")
    add("--rate", type=float, metavar="ETA", help="the learning rate (default: a safe one)")
    add("--loss-scale", choices=LOSS_SCALES, help="the loss that ETA refers to (default: mean)")
    add("--momentum", type=float, metavar="BETA", help="from 0 up to 1 (default: 0)")
    add("--batch-size", type=int, metavar="ROWS", help="rows in a step (default: all)")
    add("--seed", type=int, metavar="N", help="of the batches, samples and folds (default: 0)")
    add("--objective", choices=loss_keys(), help="of logistic descent (default: log-loss)")
    add("--backtracking", action=argparse.BooleanOptionalAction, help="in Newton (default: on)")
    add("--start", type=float, nargs="+", metavar="VALUE", help="parameters, the intercept last")
    add("--max-steps", type=int, metavar="N", help="stop after this many steps")
    for option in extra_options():
        add(f"--{option.key}", dest=option.key, type=float, help=option.hint.replace("%", "%%"))


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how to read a table (default: detect)").add_argument
    separators = {**SEPARATORS, r"\t": "\t"}
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1251")
    add(
        "--separator",
        type=lambda word: separators.get(word, word),
        help=f"{', '.join(SEPARATORS)} or any one character",
    )
    add("--decimal", type=lambda word: DECIMAL_MARKS.get(word, word), metavar="{point,comma}")
    add("--header-row", type=int, metavar="N", help="the row of column names, or 0 for none")
    add(
        "--date-order",
        type=lambda word: {order.value: order for order in DateOrder}.get(word, word),
        choices=[order.value for order in DateOrder],
        help="of the day, month and year",
    )
    add(
        "--missing",
        action="append",
        metavar="VALUE",
        help="a code for no value, COLUMN=VALUE, or none",
    )
    for verb, meaning in ("keep", "is data"), ("drop", "is not data"):
        hint = f"this row of the file {meaning}; repeat for more"
        add(f"--{verb}-row", dest=f"{verb}_rows", action="append", type=int, metavar="N", help=hint)
