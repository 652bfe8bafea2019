"""The export dialog's preview, shapes, pages and trail, and what an animation plays."""

import itertools
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from gui.board import presets
from gui.board.board import Board
from gui.board.formats.board_format import write_board
from gui.board.notation import Notation
from gui.board.options.sample import SAMPLE_VIEWS, SampleOptions
from gui.board.solution import solve_board
from gui.files.export import stills
from gui.files.export.figure import Figure
from gui.files.export.footer import footer_text
from gui.files.export.formats import FORMATS, GIF, SVG
from gui.files.export.shapes import FOOTER, MAIN_VIEW, SHAPES, SIDE_VIEW, Layout
from gui.files.export.subject import CONTENTS, Subject
from gui.text.report import Report
from gui.widgets.theme import Theme
from main import main
from tests.gui.files.test_export_command import TABLE, blurred
from tests.gui.files.test_exports import descend, order

pytestmark = pytest.mark.usefixtures("qapp")


def texts(path):
    return [each.text.strip() for each in ElementTree.parse(path).findall(".//{*}text")]


def grey(picture, size=(240, 180)):
    picture = picture if isinstance(picture, Image.Image) else Image.fromqimage(picture)
    return np.asarray(picture.convert("L").resize(size, Image.Resampling.BOX), dtype=int)


def subject_of(board, *keys, **more):
    return Subject(board, solve_board(board), [CONTENTS[key] for key in keys], Theme(), **more)


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_any_number_of_views_tile_the_figure_and_are_readable(shape):
    for views in range(1, 21):
        layout = Layout.of(views, shape)
        width = layout.natural_width(shape)
        height = shape.height_for(width) - FOOTER
        covered, boxes = np.zeros((height, width), int), list(layout.boxes(width, height))
        assert len(boxes) == views
        for box, least in zip(boxes, [MAIN_VIEW, *[SIDE_VIEW] * (views - 1)], strict=True):
            covered[box.top : box.bottom, box.left : box.right] += 1
            assert box.right - box.left >= least[0] - 1 and box.bottom - box.top >= least[1] - 1
        assert (covered == 1).all()


def test_the_preview_follows_the_choices_and_is_what_is_saved(user, dialogs, tmp_path):
    descend(user)
    seen = []

    def look(dialog):
        for view, shape in (None, "16:9"), ("summary", "square"), ("loss", "4:3"):
            dialog.views.setCurrentIndex(dialog.views.findData(view))
            dialog.shapes.setCurrentIndex(dialog.shapes.findData(shape))
            assert not dialog.preview.is_fresh  # so the choice did not wait for the drawing
            user.wait_until(lambda: dialog.preview.is_fresh)
            seen.append(dialog.preview.image)
        dialogs.press(dialog, "Save…")

    dialogs.expect(look, tmp_path / "a.png")
    user.choose("export-figure")
    ratios = [each.width() / each.height() for each in seen]
    assert ratios == pytest.approx([16 / 9, 1, 4 / 3], abs=0.01)
    with Image.open(tmp_path / "a.png") as saved:
        assert saved.size == (1920, 1440)
        assert np.abs(grey(saved) - grey(seen[-1])).mean() < 1


def test_the_preview_of_an_animation_moves(user, dialogs):
    descend(user, steps=2)
    pictures = set()

    def has_moved(preview):
        if preview.is_fresh:
            pictures.add(grey(preview.image).tobytes())
        return len(pictures) > 2

    def watch(dialog):
        assert not dialog.trail.isChecked()
        dialog.formats.setCurrentIndex(FORMATS.index(GIF))
        assert dialog.trail.isChecked() and "2 steps" in dialog.note.text()
        user.wait_until(lambda: has_moved(dialog.preview))
        dialogs.press(dialog, "Cancel")

    dialogs.expect(watch)
    user.choose("export-figure")
    assert len(pictures) == 3


def test_an_empty_board_has_nothing_to_play(user, dialogs):
    dialogs.expect(order(GIF, objection="nothing to play"))
    user.choose("export-figure")
    assert not dialogs.answers


def test_a_still_has_the_trail_only_if_it_is_asked_for(tmp_path):
    board = presets.started_from(Board(), "line").with_settings(solver="gd", rate=0.001)
    pictures = {}
    for shown, options in itertools.product((True, False), ((), ("--trail",), ("--no-trail",))):
        write_board(tmp_path / "a.fitboard", board.showing("trail", shown), 4)
        words = [str(tmp_path / "a.fitboard"), "--width", "480", "-o", str(tmp_path / "a.png")]
        assert main(["export", *words, *options]) == 0
        pictures.setdefault((tmp_path / "a.png").read_bytes(), set()).add(options)
    assert list(pictures.values()) == [{(), ("--no-trail",)}, {("--trail",)}]


def test_the_summary_is_drawn_as_text_with_the_windows_numbers(user, dialogs, tmp_path):
    user.load("blobs")
    dialogs.expect(order(SVG, view="summary"), tmp_path / "a.svg")
    user.choose("export-figure")
    report = Report.at(user.board, user.frame.solution.sample, user.frame.fit)
    cells = {cell for table in report.tables() for column in table for cell in column.cells}
    assert len(cells) > 30 and cells - {""} <= set(texts(tmp_path / "a.svg"))


def test_the_summary_follows_the_notation(user, dialogs, tmp_path):
    user.load("line")
    for notation in Notation:
        user.use(user.board.with_display(notation=notation))
        dialogs.expect(order(SVG, view="summary"), path := tmp_path / f"{notation.name}.svg")
        user.choose("export-figure")
        assert (texts(path).index("intercept") < texts(path).index("x")) == (
            notation.order(2, True) == [1, 0]
        )


def test_the_working_is_drawn_in_outlines_with_its_numbers(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n2,5\n4,4\n")
    for suffix in ("svg", "pdf"):
        output = str(tmp_path / f"a.{suffix}")
        assert main(["export", str(tmp_path / "t.csv"), "--view", "working", "-o", output]) == 0
    assert {"21", "7", "28", "11"} <= set(texts(tmp_path / "a.svg"))  # XᵀX and Xᵀy
    for text in ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text"):
        assert ("STIX" in text.get("font-family")) == (float(text.get("fill-opacity")) == 0)
    assert b"<image" not in (tmp_path / "a.svg").read_bytes()
    assert b"/Subtype /Image" not in (tmp_path / "a.pdf").read_bytes()


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize("page", ["working", "summary"])
def test_a_long_page_is_whole(page, shape):
    board = presets.started_from(Board(), "blobs").with_settings(degree=8, ridge=0.1)
    with Figure(subject_of(board, page, shape=shape)) as figure:
        figure.settle()
        picture = np.asarray(Image.fromqimage(figure.still(figure.width())).convert("L"))
    rows, columns = np.nonzero(picture < 200)
    assert 8 < rows.min() < picture.shape[0] / 2 < rows.max() < picture.shape[0] - 8
    assert 8 < columns.min() < picture.shape[1] / 2 < columns.max() < picture.shape[1] - 8


def test_the_rows_of_the_working_come_with_their_sums(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,2\n2,5\n4,4\n")
    words = [str(tmp_path / "t.csv"), "--view", "working-rows", "-o", str(tmp_path / "a.svg")]
    assert main(["export", *words]) == 0
    assert {"Working: row by row", "16", "10", "21", "28"} <= set(texts(tmp_path / "a.svg"))


def test_a_page_goes_to_the_clipboard(user, dialogs):
    user.load("line")
    dialogs.expect(order(view="working", shape="square", button="Copy"))
    user.choose("export-figure")
    picture = QApplication.clipboard().image()
    QApplication.clipboard().clear()
    assert picture.size().toTuple() == (1920, 1920)
    assert grey(picture)[30:].min() < 200


def test_the_footer_counts_what_the_playhead_does():
    line = presets.started_from(Board(), "line")
    sampled = line.showing(min(SAMPLE_VIEWS)).with_display(sample=SampleOptions(count=7))
    stages = line.solver.parts
    for board, last, start, end in (
        (line.with_settings(solver="gd", max_steps=9), 9, "Gradient descent: step 2 of 9", ""),
        (line, len(stages) - 1, "Closed form: part 3 of ", f"{stages[2][1:]}."),
        (sampled, 7, "Sample 2 of 7", ""),
    ):
        with Figure(subject_of(board, "data"), 320) as figure:
            figure.move_to(2)
            text = footer_text(figure.session.frame)
            assert figure.pace.last == last and text.startswith(start) and text.endswith(end)


def test_a_view_that_the_fit_lacks_is_refused(tmp_path, capsys):
    words = [TABLE, "--model", "linear", "--view", "roc", "-o", str(tmp_path / "a.png")]
    assert main(["export", *words]) == 2
    assert "Choose from data, loss" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("key", CONTENTS)
def test_each_view_is_the_same_in_a_drawing_as_in_an_animation(key):
    shapes = [presets.started_from(Board(), shape) for shape in ("line", "blobs")]
    boards = [*shapes, *(each.with_settings(degree=2, lasso=0.01) for each in shapes)]
    board = next(filter(CONTENTS[key].applies, boards)).showing(key)
    with Figure(subject_of(board, key)) as figure:
        figure.settle()
        frame, drawing = blurred(figure.film_frame()), stills.svg(figure, 1920)
        still = figure.still(1920)
    # Where the font has no bold face, Qt thickens it less in a larger picture.
    assert np.abs(blurred(still) - frame).max() < 55 < np.ptp(frame)
    assert not re.search(rb"\b(nan|inf)\b", re.sub(rb'base64,[^"]*', b"", drawing))
    assert len(ElementTree.fromstring(drawing).findall(".//{*}text")) > 3
