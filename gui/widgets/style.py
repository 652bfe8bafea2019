"""Dressing Qt's widgets in a theme."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QWidget

import resources
from gui.widgets.theme import Theme, mix


def dress(window: QWidget, theme: Theme) -> None:
    """Style a window, and with it every child and dialog of it."""
    colours = theme.palette
    shade = "dark" if colours.is_dark else "light"
    images = {
        name: resources.path("style", f"{name}-{shade}.svg").as_posix()
        for name in ("tick", "dot", "chevron")
    }
    lengths = {f"p{length}": max(1, theme.px(length)) for length in range(1, 25)}
    template = Template(resources.path("style", "window.qss").read_text(encoding="utf-8"))
    tint = mix(colours.paper, colours.accent, 0.14)
    sheet = template.safe_substitute(asdict(colours), **images, **lengths, tint=tint)
    window.setPalette(_palette(theme))
    window.setStyleSheet(sheet)


def _palette(theme: Theme) -> QPalette:
    colours, role = theme.palette, QPalette.ColorRole
    palette = QPalette(QColor(colours.panel), QColor(colours.panel))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colours.text),
        ((role.Base, role.ToolTipBase), colours.paper),
        ((role.AlternateBase,), colours.panel),
        ((role.Highlight, role.Link, role.Accent), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
        ((role.PlaceholderText,), colours.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette
