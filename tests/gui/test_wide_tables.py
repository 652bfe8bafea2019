"""What is put off for a wide table is there when the user gets to it."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from gui.board.request import Request

COLUMNS = 130
LONG_NAME = "a name that needs a wide column"


@pytest.fixture
def path(tmp_path):
    names = [*(f"c{at}" for at in range(COLUMNS - 2)), LONG_NAME, "y"]
    values = np.random.default_rng(0).normal(size=(200, COLUMNS)) + np.arange(COLUMNS)
    np.savetxt(tmp_path / "wide.csv", values, "%.3f", ",", header=",".join(names), comments="")
    return tmp_path / "wide.csv"


def test_the_preview_fits_a_column_when_it_is_scrolled_to(user, dialogs, path):
    def look(dialog):
        preview, bar = dialog.preview, dialog.preview.horizontalScrollBar()
        before = preview.columnWidth(COLUMNS - 1)
        bar.setValue(bar.maximum())
        QApplication.processEvents()
        assert preview.columnWidth(COLUMNS - 1) > 1.5 * before
        dialogs.press(dialog, "Fit")

    dialogs.expect(look)
    user.window.documents.open(path)


def test_predict_gets_a_filled_field_for_every_feature(user, path):
    user.window.documents.start(Request(path, y="y"))
    user.use(user.board.with_display(tab="predict"))
    fields = user.tab("predict").fields
    user.wait_until(lambda: len(fields.fields) == COLUMNS - 1, seconds=20)
    assert tuple(fields.fields) == user.board.roles.features
    shown = [float(field.text().replace("−", "-")) for field in fields.fields.values()]
    assert shown == pytest.approx(range(COLUMNS - 1), abs=0.6)
