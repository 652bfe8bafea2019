"""Long tables and wide ones, as boards and as each kind of file that can be written here."""

from functools import partial

import numpy as np
import pandas as pd
import pyreadstat

from engine.data.generators import Recipe
from engine.data.table import Column, Dataset, Kind, Table
from gui.board import presets
from gui.board.formats.board_format import write_board
from gui.board.request import BOARD_SUFFIX

SHAPES = {"linear": ("line", "plane"), "logistic": ("sigmoid", "blobs")}  # by number of features


def board_of(model, rows, features):
    """Generated where it can be, since some views need to know the truth."""
    if features <= len(SHAPES[model]):
        return presets.from_recipe(Recipe(SHAPES[model][features - 1], rows))
    random = np.random.default_rng(rows + features)
    X = random.normal(size=(features, rows)).round(4)
    y = (random.normal(size=features) @ X / features**0.5 + random.logistic(size=rows)).round(4)
    names = tuple(f"x{number}" for number in range(1, features + 1))
    target = Column("y", y) if model == "linear" else Column("y", (y > 0) * 1.0, Kind.CLASS)
    return presets.from_dataset(Dataset(Table((*map(Column, names, X), target)), names, "y"))


def _writing(suffix, write):
    def writer(board, stem):
        names = *board.roles.features, board.roles.target
        frame = pd.DataFrame({name: board.table[name].values.round(4) for name in names})
        write(frame, path := stem.with_suffix(suffix))
        return path

    return writer


def _arff(frame, path):
    attributes = "".join(f"@attribute {name} real\n" for name in frame)
    path.write_text(f"@relation t\n{attributes}@data\n{frame.to_csv(index=False, header=False)}")


def _board(board, stem):
    write_board(path := stem.with_suffix(BOARD_SUFFIX), board, None)
    return path


_text = partial(pd.DataFrame.to_csv, index=False)
WRITERS = {
    "csv": _writing(".csv", _text),
    "utf-16": _writing(".txt", partial(_text, sep="\t", encoding="utf-16")),
    "xlsx": _writing(".xlsx", lambda frame, path: frame.to_excel(path, index=False)),
    "sav": _writing(".sav", pyreadstat.write_sav),
    "dta": _writing(".dta", pyreadstat.write_dta),
    "arff": _writing(".arff", _arff),
    "board": _board,
}
