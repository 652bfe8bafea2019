"""`fitboard export`, and whether each kind of file shows what the window's painting does."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageSequence
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from gui.board import presets
from gui.board.board import Board
from gui.board.columns import fitted_to_data
from gui.board.solution import solve_board
from gui.files.export import stills
from gui.files.export.figure import Figure
from gui.files.export.subject import Subject
from gui.panels.view_grid import views_on
from gui.widgets.theme import Theme
from main import main

ROOT = Path(__file__).parents[3]
TABLE = str(ROOT / "resources" / "datasets" / "challenger.csv")
LESSON = """
[[stage]]
data = "line"
settings = { solver = "gd" }
step = 2

[[stage]]
step = 5
"""
pytestmark = pytest.mark.usefixtures("qapp")


def blurred(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    picture = Image.frombytes("RGBA", image.size().toTuple(), bytes(image.constBits()))
    small = picture.convert("RGB").resize((960, 540), Image.Resampling.BOX)
    return np.asarray(small.filter(ImageFilter.GaussianBlur(3)), dtype=int)


@pytest.mark.parametrize("shape", ["blobs", "outlier", "plane"])
def test_an_enlarged_picture_matches_the_windows_own_painting(shape):
    board = presets.started_from(Board(), shape).with_settings(solver="gd")
    with Figure(Subject(board, solve_board(board), tuple(views_on(board)), Theme(), 4)) as figure:
        figure.session.settle()
        screen = blurred(figure.film_frame())
        assert np.abs(blurred(figure.still(2880)) - screen).max() < 45


def test_a_drawing_of_timestamps_keeps_its_points_in_place():
    board = presets.started_from(Board(), "line")
    x = board.table["x"]
    table = board.table.with_column(x.holding(x.values + 1.7e9))
    board = fitted_to_data(Board(table, board.roles))
    with Figure(Subject(board, solve_board(board), tuple(views_on(board)[:1]), Theme())) as figure:
        picture, drawing = figure.still(1920), stills.svg(figure, 1920)
    drawn = QImage(picture.size(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(drawing).render(painter)
    plot = np.s_[60:440, 100:900]
    assert np.abs(blurred(drawn) - blurred(picture))[plot].max() < 30


def test_it_needs_no_display(tmp_path):
    wrong = {**os.environ, "DISPLAY": "nonsense", "QT_QPA_PLATFORM": "xcb"}
    wrong = wrong if sys.platform == "linux" else None
    command = [sys.executable, "main.py", "export", TABLE, "-o", tmp_path / "a.PNG"]
    done = subprocess.run(command, cwd=ROOT, env=wrong, capture_output=True, text=True)
    guess = 'fitboard: No target was named, so "O-ring damage" is a guess.\n'
    assert (done.returncode, done.stderr) == (0, guess)
    with Image.open(tmp_path / "a.PNG") as picture:
        assert picture.size == (1920, 1080)


def test_a_gif_has_the_same_markers_on_a_dense_screen(tmp_path):
    def middle(density):
        path = tmp_path / f"{density}.gif"
        options = ["--solver", "gd", "--max-steps", "1", "--view", "data", "-o", path]
        command = [sys.executable, "main.py", "export", "resources/datasets/anscombe-1.csv"]
        dense = {**os.environ, "QT_SCALE_FACTOR": density}
        subprocess.run([*command, *options], cwd=ROOT, env=dense, capture_output=True, check=True)
        with Image.open(path) as film:
            width, height = film.size  # text is hinted by density, so the edges are left out
            box = width // 6, height // 5, width, height * 3 // 4
            return np.asarray(film.convert("RGB").crop(box), dtype=int)

    assert np.abs(middle("2") - middle("1")).max() < 20


def test_a_lesson_gives_its_first_stage(tmp_path):
    (tmp_path / "a.toml").write_text(LESSON)
    assert main(["export", str(tmp_path / "a.toml"), "-o", str(tmp_path / "a.svg")]) == 0
    assert ">Gradient descent: step 2 of " in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_dropped_rows_and_a_failed_fit_are_mentioned(tmp_path, capsys):
    (tmp_path / "t.csv").write_text("x,y\n1,0\n2,0\n3,\n5,1\n7,1\n")
    assert main(["export", str(tmp_path / "t.csv"), "-o", str(tmp_path / "a.png")]) == 0
    said = capsys.readouterr().err
    assert "1 of 5 rows" in said
    assert "separable" in said


def test_a_pdf_is_one_slide(tmp_path):
    assert main(["export", TABLE, "-o", str(tmp_path / "a.pdf")]) == 0
    assert b"/MediaBox [0 0 960.000000 540.000000]" in (tmp_path / "a.pdf").read_bytes()


def test_column_names_stay_text_in_a_drawing(tmp_path):
    name = "<b>a & b</b>"
    (tmp_path / "t.csv").write_text(f"{name},y\x01z\n1,2\n2,3.5\n4,4\n")
    assert main(["export", str(tmp_path / "t.csv"), "-o", str(tmp_path / "a.svg")]) == 0
    texts = ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")
    assert name in [text.text.strip() for text in texts]


def test_an_animation_is_paced_like_playback_and_holds_its_end(tmp_path):
    options = ["--solver", "gd", "--max-steps", "2", "--width", "480"]
    assert main(["export", TABLE, *options, "-o", str(tmp_path / "a.gif")]) == 0
    with Image.open(tmp_path / "a.gif") as film:
        frames = [
            (frame.info["duration"], frame.convert("RGB").getpixel((1, 1)))
            for frame in ImageSequence.Iterator(film)
        ]
    durations, corners = zip(*frames, strict=True)
    assert len(frames) > 30
    assert durations[-1] >= 2500
    assert sum(durations) == 700 + 1750 + 2500
    assert set(corners) == {(255, 255, 255)}


def test_the_closed_form_makes_a_gif_of_its_stages(tmp_path):
    assert main(["export", TABLE, "--model", "linear", "-o", str(tmp_path / "a.gif")]) == 0
    with Image.open(tmp_path / "a.gif") as film:
        assert film.n_frames > 4


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("old.jpg", [], ".png, .svg, .pdf or .gif"),
        ("old.png", ["--width", "0"], "from 320 to 8,000"),
        ("old.gif", ["--width", "4000"], "from 320 to 1,920"),
        ("old.png", ["--x", "nothing"], "nothing"),
        ("missing/new.png", [], "Cannot write"),
    ],
)
def test_a_refusal_leaves_every_file_alone(tmp_path, capsys, name, options, words):
    (tmp_path / "old.png").write_text("mine")
    assert main(["export", TABLE, *options, "-o", str(tmp_path / name)]) == 2
    assert words in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old.png": "mine"}
