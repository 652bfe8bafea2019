"""Exporting from the window, through its real dialogs."""

import csv
import runpy

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.data.generators import Recipe
from gui.board import presets
from gui.files.export.figure import Figure
from gui.files.export.formats import FORMATS, GIF, PNG, SVG
from gui.files.export.subject import Subject
from gui.panels.view_grid import views_on
from gui.text import narration
from gui.widgets.theme import PALETTES
from gui.widgets.waiting import ProgressDialog
from tests.calculator import calculate
from tests.gui.dialogs import Dialogs


def order(kind=PNG, view=None, width=None, objection=None, shape="16:9", button=None):
    """An answer to the figure's dialog."""

    def fill_in(dialog):
        dialog.views.setCurrentIndex(dialog.views.findData(view))
        dialog.shapes.setCurrentIndex(dialog.shapes.findData(shape))
        dialog.formats.setCurrentIndex(FORMATS.index(kind))
        if width:
            dialog.pixels.selectAll()
            QTest.keyClicks(dialog.pixels, width)
        assert dialog.save.isEnabled() == (objection is None)
        assert (objection or "pixels") in dialog.note.text()
        if button:
            Dialogs.press(dialog, button)
        else:
            QTest.keyClick(dialog, Qt.Key.Key_Escape if objection else Qt.Key.Key_Return)

    return fill_in


@pytest.fixture
def out(tmp_path):
    (folder := tmp_path / "out").mkdir()
    return folder


def descend(user, shape="blobs", steps=12):
    user.load(shape)
    user.use(user.board.with_settings(solver="gd", max_steps=steps))


def test_a_figure_has_the_screens_step_numbers_and_ticks(user, dialogs, out):
    descend(user)
    user.session.playback.aim(3)
    user.settle()
    board = user.board
    dialogs.expect(order(SVG, view="data"), out / "fit")
    user.choose("export-figure")
    drawing = (out / "fit.svg").read_text(encoding="utf-8")
    assert f">{narration.equation_texts(user.frame)[0]}<" in drawing
    assert ">Gradient descent: step 3 of 12<" in drawing
    assert all(f">{text}<" in drawing for _, text in user.view().y_axis.marks)
    assert (user.board, user.frame.step) == (board, 3)


def test_a_picture_is_a_slide_in_the_windows_theme(user, dialogs, out):
    user.load("line")
    user.choose("theme-dark")
    dialogs.expect(order(width="1,280"), out / "fit.png")
    user.choose("export-figure")
    with Image.open(out / "fit.png") as picture:
        assert picture.size == (1280, 720)
        assert bytes(picture.getpixel((2, 2))[:3]).hex() == PALETTES["dark"].paper[1:]


def test_the_figure_goes_to_the_clipboard(user):
    user.load("line")
    user.keys("Ctrl+Shift+C")
    assert QApplication.clipboard().image().size().toTuple() == (1920, 1080)
    QApplication.clipboard().clear()


def test_what_cannot_be_exported_is_explained(user, dialogs, out):
    user.load("line")
    for answers in (
        [order(width="99999", objection="from 320 to 8,000")],
        [order(width="wide", objection="not a number")],
        [order(), out / "a.jpg", "OK"],
    ):
        dialogs.expect(*answers)
        user.choose("export-figure")
    assert ".png, .svg, .pdf or .gif" in dialogs.texts[0]
    assert not list(out.iterdir())


def test_an_animation_is_made_and_can_be_cancelled(user, dialogs, out):
    descend(user, steps=1)
    dialogs.expect(order(GIF, width="320"), out / "run.gif")
    user.choose("export-figure")
    with Image.open(out / "run.gif") as film:
        assert film.n_frames > 10
    descend(user, steps=100)

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), ProgressDialog):
            dialogs.press(dialog, "Cancel")
            watch.stop()

    watch = QTimer(interval=20, timeout=cancel)
    watch.start()
    dialogs.expect(order(GIF), out / "long.gif")
    user.choose("export-figure")
    assert [path.name for path in out.iterdir()] == ["run.gif"]


def test_the_tables_hold_the_step_on_show(user, dialogs, out):
    descend(user, "line")
    user.session.playback.aim(2)
    tables = {}
    for name in ("points", "steps"):
        dialogs.expect(out / name)
        user.choose(f"export-{name}")
        with (out / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            tables[name] = list(csv.DictReader(file))
    mean = np.mean([float(row["squared error"]) for row in tables["points"]])
    assert mean == pytest.approx(user.frame.loss_value.mean)
    assert mean == pytest.approx(float(tables["steps"][2]["mean squared error"]))


def test_a_large_table_goes_beside_the_script_and_replaces_nothing(user, dialogs, out):
    user.use(presets.from_recipe(Recipe("blobs", 1000)).showing("holdout"))
    (out / "fit data.csv").write_text("mine")
    dialogs.expect(out / "fit.py")
    user.choose("export-script")
    result = runpy.run_path(str(out / "fit.py"))
    assert result["parameters"] == pytest.approx(user.frame.fit.steps.parameters[-1], rel=1e-9)
    assert (len(result["y"]), len(result["held_out"])) == (
        user.frame.fit.rows,
        1000 - len(result["y"]),
    )
    assert (out / "fit data.csv").read_text() == "mine"
    assert len((out / "fit.py").read_text(encoding="utf-8").splitlines()) < 90


def test_each_frame_of_a_gif_is_the_still_of_its_step(user, dialogs, out):
    descend(user, "sigmoid", steps=3)
    user.keys("End")
    dialogs.expect(order(GIF), out / "run.gif")
    user.choose("export-figure")
    frame, stills = user.frame, []
    for step in range(4):
        views = tuple(views_on(frame.board))
        subject = Subject(frame.board, frame.solution, views, user.window.theme, step)
        with Figure(subject, 960) as figure:
            predictor, loss = frame.fit.steps[step].predictor, frame.fit.steps[step].loss
            data, losses, _ = figure.views
            typed = calculate(data.heading.text, x=np.arange(-9.0, 9))
            assert typed == pytest.approx(predictor.predict(np.arange(-9.0, 9)), abs=1e-3)
            assert float(losses.heading.text.split()[-1]) == pytest.approx(loss, rel=1e-3)
            stills.append(headings(Image.fromqimage(figure.film_frame())))
    with Image.open(out / "run.gif") as film:
        frames = [headings(each) for each in ImageSequence.Iterator(film)]
    nearest = [min(range(4), key=lambda k: np.abs(stills[k] - each).sum()) for each in frames]
    assert nearest == sorted(nearest) and set(nearest) == {0, 1, 2, 3}
    assert all(np.abs(stills[k] - each).max() < 60 for k, each in zip(nearest, frames, strict=True))


def headings(picture):
    return np.asarray(picture.convert("L"), dtype=int)[:32]
