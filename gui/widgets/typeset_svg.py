"""LaTeX to SVG by ziamath. Slow to import, so `typeset.py` loads it at the first formula."""

import re
import warnings
from functools import cache
from importlib.resources import files
from typing import Any
from xml.etree import ElementTree

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF, QPainterPath

from engine.errors import InputError

# ziamath finds its font by a call that some versions of Python deprecate.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    import ziamath
    from ziafont.fonttypes import BBox
    from ziamath.nodes.mnumber import Mtext
    from ziamath.tex import tex2mml

ziamath.config.svg2 = False  # Qt draws none of the glyphs in SVG 2's symbols

_OUTLINE_SIZE = 200  # outlines are flattened at this many pixels, then scaled down
_MAX_LAYOUTS = 12_000  # a 7 × 7 matrix takes a thousand
_ROWS = {"math", "mrow", "mtd", "msqrt", "menclose", "mpadded", "mphantom"}


class _AnyScriptText(Mtext, tag="mtext"):  # type: ignore[misc, call-arg]
    """Text whose script the maths font lacks, such as Chinese or Arabic, is outlined by Qt."""

    _outline: QPainterPath | None = None

    def _setup(self, **options: Any) -> None:
        if all(self.font.glyphindex(character) for character in self.string):
            super()._setup(**options)
            return
        font = QFont()
        font.setPixelSize(_OUTLINE_SIZE)
        self._outline = QPainterPath()
        self._outline.addText(0, 0, font, self.string)
        self._scale = self.glyphsize / _OUTLINE_SIZE
        ink, width = (
            self._outline.boundingRect(),
            QFontMetricsF(font).horizontalAdvance(self.string),
        )
        self.bbox = BBox(*(self._scale * edge for edge in (0, width, -ink.bottom(), -ink.top())))

    def draw(self, x: float, y: float, svg: ElementTree.Element) -> Any:
        if self._outline is None:
            return super().draw(x, y, svg)
        contours = (
            " ".join(f"{point.x():.1f},{point.y():.1f}" for point in contour.toList())
            for contour in self._outline.toSubpathPolygons()
        )
        if path := "".join(f"M{contour}Z" for contour in contours):
            placed = f"translate({x} {y}) scale({self._scale})"
            ElementTree.SubElement(svg, "path", d=path, transform=placed, fill=self.style.mathcolor)
        return x + self.bbox.xmax, y


@cache
def font_family() -> str:
    """Lend Qt the font that ziamath sets formulas in."""
    data = files("ziamath.fonts").joinpath("STIXTwoMath-Regular.ttf").read_bytes()
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFontFromData(data))[0]


def to_svg(latex: str, colour: str, size_px: float, inline: bool) -> str:
    # The converter drops a last row that ends in an empty cell.
    latex = re.sub(r"(?<!\\)&\s*(?=\\end)", "&{}", latex)
    try:
        mathml = ElementTree.fromstring(tex2mml(latex, inline))
        _check_contents(mathml)
        _loosen_tables(mathml)
        mathml.set("mathcolor", colour)
        return str(ziamath.Math(mathml, size_px).svg())
    except InputError:
        raise
    except Exception as error:  # its parsers raise errors of many unrelated kinds
        raise InputError(
            "A formula could not be read as LaTeX.",
            "Check that every command, ^ and _ has its arguments.",
        ) from error


def _loosen_tables(mathml: ElementTree.Element) -> None:
    """By default rows almost touch, and a row such as 1  −2 reads as a subtraction."""
    for table in mathml.findall(".//{*}mtable"):
        table.attrib.setdefault("columnspacing", "0.6em")
    for cell in mathml.findall(".//{*}mtd"):
        ElementTree.SubElement(cell, "mspace", height="0.52em", depth="0.1em")


def _check_contents(mathml: ElementTree.Element) -> None:
    for identifier in mathml.iterfind(".//{*}mi"):
        # The converter passes a command that it does not know through as a variable's name.
        if (identifier.text or "").startswith("\\") and identifier.text != "\\":
            raise InputError(
                f"A formula uses the unknown command {identifier.text}.", "Check its spelling."
            )
    if _layouts(mathml) > _MAX_LAYOUTS:
        raise InputError("A formula is too intricate to typeset.", "Split it into simpler ones.")


def _layouts(element: ElementTree.Element) -> int:
    """ziamath lays out what is in a row twice, so its time doubles with each level of nesting."""
    passes = 2 if element.tag.rpartition("}")[2] in _ROWS else 1
    return 1 + passes * sum(map(_layouts, element))
