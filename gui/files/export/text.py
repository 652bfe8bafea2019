"""Writing the CSV files and the script. These touch no widget, so they can run in a thread."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from engine import Fit
from engine.data.table import Column
from engine.types import Monitor
from gui.board.formats.atomic import replacing
from gui.board.frame import Frame
from gui.board.solution import Solution
from gui.text.csv_tables import csv_pieces, influence_columns, point_columns, step_columns
from gui.text.script import MOST_INLINE_CELLS, script, script_data


def write_points(path: Path, frame: Frame, monitor: Monitor) -> None:
    test = frame.solution.test if frame.solution else None
    columns = point_columns(frame.board, frame.step_predictor, test)
    write_csv(path, [*columns, *influence_columns(frame.solution)], monitor)


def write_steps(path: Path, fit: Fit, monitor: Monitor) -> None:
    write_csv(path, step_columns(fit), monitor)


def write_script(path: Path, fit: Fit, solution: Solution, monitor: Monitor) -> Path | None:
    """Returns the file that a large table went to. Nobody was asked about it, so it is new."""
    data, beside = script_data(fit, solution), None
    with replacing(path) as draft:
        if len(data) * len(data[0].values) > MOST_INLINE_CELLS:
            names = (f"{path.stem} data{f' {n}' * (n > 1)}.csv" for n in count(1))
            beside = next(each for each in map(path.with_name, names) if not each.exists())
        source = script(fit, solution, beside.name if beside else data)
        draft.write_text(source, encoding="utf-8")
        if beside:
            write_csv(beside, data, monitor)
    return beside


def write_csv(path: Path, columns: Sequence[Column], monitor: Monitor) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(csv_pieces(columns, monitor))
