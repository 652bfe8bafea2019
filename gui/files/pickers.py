"""The system's file dialogs. Each raises Cancelled if the user chooses nothing."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from engine.errors import Cancelled
from gui.board.request import BOARD_SUFFIX
from gui.files.messages import ask

_TABLES = "*.csv *.tsv *.tab *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods *.sav *.zsav *.dta *.arff"
_BOARDS = f"Boards (*{BOARD_SUFFIX})"
_OPENED = (
    f"Boards, tables and lessons (*{BOARD_SUFFIX} {_TABLES} *.toml)",
    _BOARDS,
    f"Tables ({_TABLES})",
    "All files (*)",
)


def file_to_open(parent: QWidget, folder: Path) -> Path:
    name, _ = QFileDialog.getOpenFileName(parent, "Open", str(folder), ";;".join(_OPENED))
    if not name:
        raise Cancelled
    return Path(name)


def board_name(parent: QWidget, folder: Path, title: str) -> Path:
    """It always ends in .fitboard, so that saving cannot overwrite the table that was read."""
    stem = re.sub(r'[\x00-\x1f\\/:*?"<>|]', " ", title)[:60].strip()
    name, _ = QFileDialog.getSaveFileName(
        parent, "Save", str(folder / f"{stem}{BOARD_SUFFIX}"), _BOARDS
    )
    if not name:
        raise Cancelled
    if name.lower().endswith(BOARD_SUFFIX):
        return Path(name)
    path = Path(name + BOARD_SUFFIX)
    question = f"{path.name} already exists."
    if path.exists() and ask(parent, question, ["Replace it", "Cancel"]) == "Cancel":
        raise Cancelled
    return path
