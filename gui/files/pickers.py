"""The system's file dialogs. Each raises Cancelled if the user chooses nothing."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from engine.errors import Cancelled
from gui.board.request import BOARD_SUFFIX
from gui.files.messages import ask

_TABLES = "*.csv *.tsv *.tab *.txt *.dat *.data *.xlsx *.xlsm *.xls *.ods *.sav *.zsav *.dta *.arff"
_STEM_BYTES = 200  # most disks allow a name 255
_OPENED = (
    f"Boards, tables and lessons (*{BOARD_SUFFIX} {_TABLES} *.toml *.fitresults)",
    f"Boards (*{BOARD_SUFFIX})",
    f"Tables ({_TABLES})",
    "All files (*)",
)


def file_to_open(parent: QWidget, folder: Path) -> Path:
    name, _ = QFileDialog.getOpenFileName(parent, "Open", str(folder), ";;".join(_OPENED))
    if not name:
        raise Cancelled
    return Path(name)


def folder_to_open(parent: QWidget, caption: str, folder: Path) -> Path:
    if name := QFileDialog.getExistingDirectory(parent, caption, str(folder)):
        return Path(name)
    raise Cancelled


def board_name(parent: QWidget, folder: Path, title: str) -> Path:
    return file_to_save(parent, folder, title[:60], "Boards", BOARD_SUFFIX)


def file_to_save(parent: QWidget, folder: Path, title: str, kind: str, suffix: str) -> Path:
    """It always ends in `suffix`, so that saving cannot overwrite a file of another kind."""
    stem = re.sub(r'[\x00-\x1f\\/:*?"<>|]', " ", title)
    stem = stem.encode(errors="replace")[:_STEM_BYTES].decode(errors="ignore").strip()
    name, _ = QFileDialog.getSaveFileName(
        parent, "Save", str(folder / f"{stem}{suffix}"), f"{kind} (*{suffix})"
    )
    if not name:
        raise Cancelled
    if name.lower().endswith(suffix):
        return Path(name)
    path = Path(name + suffix)
    question = f"{path.name} already exists."
    if path.exists() and ask(parent, question, ["Replace it", "Cancel"]) == "Cancel":
        raise Cancelled
    return path
