import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import QIcon, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

import resources
from engine.errors import InputError
from gui.widgets.typeset import MAX_LENGTH, text, typeset

pytestmark = pytest.mark.usefixtures("qapp")


def pixels(image):
    rgba = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(rgba.constBits()).reshape(rgba.height(), rgba.width(), 4)


def black(latex):
    return typeset(latex, "#000000", 24)


def outlines(formula):
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setViewBox(QRectF(0, 0, formula.width, formula.height))
    with QPainter(generator) as painter:
        formula.paint(painter, QPointF())
    return re.findall(r'<path [^>]* d="(M[^"]+)"', bytes(buffer.data().data()).decode())


def test_all_the_ink_has_the_colour():
    latex = r"\frac{\sqrt{x}}{\text{a-b}} + \begin{bmatrix}1\\2\end{bmatrix}"
    picture = pixels(typeset(latex, "#0072B2", 40).image(1))
    solid = picture[picture[..., 3] == 255]
    assert len(solid) > 300
    assert (solid[:, :3] == (0x00, 0x72, 0xB2)).all()


def test_letters_stand_on_the_baseline():
    formula = black("x^2")
    inked_rows = np.flatnonzero(pixels(formula.image(4))[..., 3].any(axis=1))
    assert inked_rows[-1] / 4 == pytest.approx(formula.baseline, abs=0.6)


def test_size_and_inline_style():
    total = r"\sum_{i=1}^n x_i"
    assert typeset(total, "#000000", 48).width == pytest.approx(2 * black(total).width, rel=0.05)
    assert typeset(total, "#000000", 24, inline=True).height < black(total).height


@pytest.mark.parametrize("row", ["&b", "b&"])
def test_a_row_with_an_empty_cell_is_kept(row):
    assert len(outlines(black(rf"\begin{{matrix}}a&b\\{row}\end{{matrix}}"))) == 3


def test_formulas_and_their_images_are_cached():
    assert black("a+b") is black("a+b")
    sharp = black("a+b").image(2)
    assert sharp is black("a+b").image(2)
    assert sharp.deviceIndependentSize().width() == pytest.approx(black("a+b").width, abs=1)


def test_paint_draws_the_image_at_the_given_corner():
    image = black("y").image(1)
    canvas = QImage(image.width() + 30, image.height() + 20, image.format())
    canvas.fill(Qt.GlobalColor.transparent)
    with QPainter(canvas) as painter:
        black("y").paint(painter, QPointF(30, 20))
    np.testing.assert_allclose(pixels(canvas)[20:, 30:, 3], pixels(image)[..., 3], atol=8)


@pytest.mark.parametrize(
    "name",
    [r"\frac{1}{2}", "}x^2{", "$5%", "a&b", "&amp;", "<mi>x</mi>", "a_1~#", "--||", "\\", "Рост"],
)
def test_a_name_is_drawn_one_outline_to_a_character(name):
    assert len(outlines(black(text(name)))) == len(name)


def test_scripts_outside_the_maths_font_are_not_drawn_as_identical_boxes():
    assert outlines(black(text("طول"))) != outlines(black(text("وزن")))


def test_names_are_escaped_for_a_latex_document():
    assert text("a_b $5 & 10%") == r"\text{a\_b \$5 \& 10\%}"
    assert text("\\{x}--\n") == r"\text{\textbackslash{}\{x\}-{}- }"


@pytest.mark.qt_log_ignore("OpenType support missing")  # a machine without a font for the script
@given(
    st.text(st.characters(exclude_categories=()) | st.sampled_from("\\{}$%&<>_^-| "), max_size=60)
)
def test_no_name_disturbs_the_formula_around_it(name):
    drawn = outlines(black(rf"\pi {text(name)} \pi"))
    assert drawn[-1].count(",") == drawn[0].count(",") == outlines(black(r"\pi"))[0].count(",")


@pytest.mark.parametrize("name", ["", " ", "\0", "\ud800", "\\" * 10_000], ids=range(5))
def test_blank_and_endless_names(name):
    assert not black(f"{text(name)}^2").image(1).isNull()


@pytest.mark.parametrize(
    ("latex", "complaint"),
    [
        (r"\frac{1}{2", "not closed"),
        (r"\left( x", "not closed"),
        (r"\frac{1}", "could not be read"),
        ("x^", "could not be read"),
        (r"\thetta", r"unknown command \thetta"),
        (r"\def\a{\a\a}\a", r"cannot use \def"),
        (r"\sqrt" * 40 + " x", "too intricate"),
        (r"a\hspace{99999em}b", "too large"),
        ("x" * (MAX_LENGTH + 1), "longer than"),
    ],
    ids=lambda value: value[:16],
)
def test_bad_latex_is_explained(latex, complaint):
    with pytest.raises(InputError, match=re.escape(complaint)):
        black(latex)


def test_ziamath_waits_for_the_first_formula():
    script = "import sys, gui.widgets.typeset; sys.exit('ziamath' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=resources.path("..")).returncode == 0


def test_the_icon_keeps_both_class_colours_when_small():
    icon = QIcon(str(resources.path("icons", "fitboard.svg")))
    colours = set(map(tuple, pixels(icon.pixmap(32).toImage()).reshape(-1, 4).tolist()))
    assert {(0x00, 0x72, 0xB2, 255), (0xD5, 0x5E, 0x00, 255)} <= colours
