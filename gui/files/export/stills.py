"""A figure as the bytes of a PNG, SVG or PDF file."""

import re

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from gui.files.export.figure import Figure
from gui.files.export.paint_device import with_whole_lines

PDF_PIXELS_PER_INCH = 144  # so that the default width fills a 13⅓ inch slide


def png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(figure: Figure, width: int) -> bytes:
    buffer, size = QBuffer(), QSize(width, figure.shape.height_for(width))
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    drawing.setOutputDevice(buffer)
    drawing.setResolution(96)
    drawing.setSize(size)
    drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
    drawing.setTitle(figure.views[0].title)
    drawing.setDescription("Made with Fitboard")
    with QPainter(drawing) as painter:
        figure.paint_still(painter, width)
    text = with_whole_lines(bytes(buffer.data().data()))
    # Where the font is missing, a viewer would otherwise fall back on one with serifs.
    return re.sub(rb'(font-family="[^"]*)', rb"\1, sans-serif", text)


def pdf(figure: Figure, width: int) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    page = QPdfWriter(buffer)
    page.setCreator("Fitboard")
    page.setResolution(PDF_PIXELS_PER_INCH)
    inches = QSizeF(width, figure.shape.height_for(width)) / PDF_PIXELS_PER_INCH
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    page.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exactly))
    page.setPageMargins(QMarginsF())
    with QPainter(page) as painter:
        figure.paint_still(painter, width)
    return bytes(buffer.data().data())
