"""Formulas that Qt can paint, and users' words made safe to put in them."""

import math
import re
from functools import lru_cache
from importlib import import_module
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from engine.errors import InputError

MAX_LENGTH = 4000  # characters of LaTeX
MAX_NAME_LENGTH = 48
_MAX_EXTENT = 200  # in font sizes

_ESCAPES = {
    **{character: "\\" + character for character in "{}$%&#_"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()} | {
    "{}": "",
    "\\ ": " ",
    "-": "\N{HYPHEN}",  # ziamath draws the ASCII one as a rule
}
_JOINERS = "\u200c\u200d"  # invisible, but part of Persian and Indic spelling

_PIECE = "|".join(map(re.escape, _UNESCAPES)) + r"|[^{}\\]"
_TEXT = re.compile(rf"(\\text(?:bf|it|rm)?)\s*\{{((?:{_PIECE})*+)\}}")
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|[{}]")
_NESTING = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}
# A few macros that call each other can expand without bound.
_DEFINITIONS = {r"\def", r"\newcommand", r"\newenvironment", r"\DeclareMathOperator"}


class Formula:
    """A typeset formula. Lengths are in logical pixels; the baseline is measured from the top."""

    def __init__(self, svg: str) -> None:
        self._renderer = QSvgRenderer(svg.encode())
        self._images: dict[float, QImage] = {}
        box = self._renderer.viewBoxF()
        self.width, self.height, self.baseline = box.width(), box.height(), -box.top()

    def paint(self, painter: QPainter, top_left: QPointF) -> None:
        """Draw outlines, which stay sharp in an SVG or a PDF."""
        self._renderer.render(painter, QRectF(top_left, QSizeF(self.width, self.height)))

    def image(self, device_pixel_ratio: float) -> QImage:
        """The formula on a clear background; far quicker to redraw than `paint`."""
        if device_pixel_ratio not in self._images:
            image = QImage(
                math.ceil(self.width * device_pixel_ratio),
                math.ceil(self.height * device_pixel_ratio),
                QImage.Format.Format_ARGB32_Premultiplied,
            )
            image.setDevicePixelRatio(device_pixel_ratio)
            image.fill(Qt.GlobalColor.transparent)
            with QPainter(image) as painter:
                self.paint(painter, QPointF())
            self._images[device_pixel_ratio] = image
        return self._images[device_pixel_ratio]


@lru_cache(maxsize=256)
def typeset(latex: str, colour: str, size_px: float, inline: bool = False) -> Formula:
    """Typeset LaTeX maths, given without dollar signs."""
    if len(latex) > MAX_LENGTH:
        raise InputError(
            f"A formula is longer than {MAX_LENGTH:,} characters.", "Split it into shorter ones."
        )
    source = _TEXT.sub(_as_character_references, latex)
    _check_structure(source)

    from gui.widgets.typeset_svg import to_svg

    formula = Formula(to_svg(source if source.strip() else r"\ ", colour, size_px, inline))
    if not all(0 < length <= _MAX_EXTENT * size_px for length in (formula.width, formula.height)):
        raise InputError(
            "A formula is blank or too large to draw.", "Check its groups and spacing."
        )
    return formula


def load_typesetter() -> None:
    """Do the slow part of the first formula now. It may be called from any thread."""
    import_module("gui.widgets.typeset_svg")


def maths_font(size_px: int) -> QFont:
    """The formulas' own typeface, for numbers that change too often to be typeset."""
    from gui.widgets.typeset_svg import font_family

    font = QFont(font_family())
    font.setPixelSize(size_px)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def text(name: str) -> str:
    """LaTeX that shows `name` literally, here and in a LaTeX document. Long names are cut short."""
    if len(name) > MAX_NAME_LENGTH:
        name = name[: MAX_NAME_LENGTH - 1] + "…"
    visible = (c if c.isprintable() or c in _JOINERS else " " for c in name)
    escaped = "".join(_ESCAPES.get(character, character) for character in visible)
    without_dashes = re.sub("-(?=-)", "-{}", escaped)  # LaTeX would join -- into one
    return rf"\text{{{without_dashes}}}"


def _as_character_references(match: re.Match[str]) -> str:
    """ziamath knows no escapes inside \\text, and reads what is there as XML."""
    command, body = match.groups()
    literal = "".join(_UNESCAPES.get(piece, piece) for piece in re.findall(_PIECE, body))
    references = "".join(f"&#{ord(character)};" for character in literal or "\N{HAIR SPACE}")
    return f"{command}{{{references}}}"


def _check_structure(latex: str) -> None:
    tokens = _TOKEN.findall(latex)
    if defined := _DEFINITIONS.intersection(tokens):
        raise InputError(f"A formula cannot use {min(defined)}.", "Write the formula out in full.")
    depths = list(accumulate((_NESTING.get(token, 0) for token in tokens), initial=0))
    if min(depths) < 0 or depths[-1] != 0:
        raise InputError(
            "A formula has a group that is not opened or not closed.",
            r"Pair each { with }, \left with \right, and \begin with \end.",
        )
