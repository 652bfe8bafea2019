"""Line icons on a 24-unit grid, drawn in the theme's colours."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_SOLID = 'fill="currentColor"'
_SHAPES = {
    "play": f'<path {_SOLID} d="M8 5v14l11-7z"/>',
    "pause": f'<path {_SOLID} d="M7 5h3v14H7zM14 5h3v14h-3z"/>',
    "first": f'<path {_SOLID} d="M6 6v12M18 6v12l-8-6z"/>',
    "last": f'<path {_SOLID} d="M18 6v12M6 6v12l8-6z"/>',
    "back": '<path d="M15 5l-7 7 7 7"/>',
    "forward": '<path d="M9 5l7 7-7 7"/>',
    "down": '<path d="M5 9l7 7 7-7"/>',
    "point": f'<circle {_SOLID} cx="10" cy="14" r="4"/><path d="M18 3v6M15 6h6"/>',
    "spray": '<path stroke-width="3.4" d="M6 8h.1M12 5h.1M18 8h.1M12 12h.1M5 15h.1M19 15h.1M11 19h.1"/>',  # noqa: E501
    "erase": '<path d="M9 20l-5-5L14 5l7 7-8 8zM8 11l7 7M13 20h7"/>',
    "select": '<path stroke-dasharray="2 4" d="M4 4h16v16H4z"/>',
    "flip": '<path d="M4 8h15l-4-4M20 16H5l4 4"/>',
    "pan": '<path d="M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3"/>',
    "fit": f'<path d="M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5"/><circle {_SOLID} cx="12" cy="12" r="1.5"/>',  # noqa: E501
    "undo": '<path d="M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-3"/>',
    "redo": '<path d="M16 5l4 4-4 4M20 9H10a5 5 0 000 10h3"/>',
    "clear": '<path d="M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13"/>',
    "options": '<path d="M4 7h16M4 17h16M9 4v6M15 14v6"/>',
    "add": '<path d="M12 5v14M5 12h14"/>',
    "freeze": '<path d="M3 15L21 4"/><path stroke-dasharray="1 4" d="M3 20l18-5"/>',
    "pen": '<path d="M4 20l1-5L16 4l4 4L9 19zM14 6l4 4"/>',
    "hide": '<path d="M2 12c5-8 15-8 20 0-5 8-15 8-20 0zM4 20L20 4"/><circle cx="12" cy="12" r="2.5"/>',  # noqa: E501
    "close": '<path d="M6 6l12 12M18 6L6 18"/>',
    "grow": '<path d="M14 5h5v5M19 5l-6 6M10 19H5v-5M5 19l6-6"/>',
    "shrink": '<path d="M19 10h-5V5M14 10l6-6M5 14h5v5M10 14l-6 6"/>',
    "class-0": f'<circle {_SOLID} cx="12" cy="12" r="6"/>',
    "class-1": f'<path {_SOLID} d="M12 5l7 13H5z"/>',
    "class-2": f'<path {_SOLID} d="M7 7h10v10H7z"/>',
    "class-3": f'<path {_SOLID} d="M12 4l6 8-6 8-6-8z"/>',
}


def icon(name: str, colour: str, disabled: str | None = None) -> QIcon:
    result = QIcon(_pixmap(name, colour))
    if disabled:
        result.addPixmap(_pixmap(name, disabled), QIcon.Mode.Disabled)
    return result


def _pixmap(name: str, colour: str) -> QPixmap:
    svg = (
        f'<svg viewBox="0 0 24 24"><g color="{colour}" fill="none" stroke="{colour}" '
        f'stroke-width="2" stroke-linecap="round" stroke-linejoin="round">{_SHAPES[name]}</g></svg>'
    )
    pixmap = QPixmap(96, 96)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    return pixmap
