"""The sheet of shortcuts, the glossary and the About box."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QTextBrowser

from gui.text.glossary import terms
from gui.text.version import name_and_version
from gui.widgets.basics import box
from gui.widgets.commands import MENUS, key_name
from gui.widgets.shell import Shell


def _on_the_plot() -> list[tuple[str, str]]:
    control, shift = (key_name(f"{name}+A").removesuffix("A") for name in ("Ctrl", "Shift"))
    return [
        ("Click", "Add a point, or use the chosen tool"),
        ("Right-click, or a two-finger click", "Add a point of the other class"),
        (f"{shift}click", "Add a point to the selection"),
        ("Wheel or pinch", "Zoom"),
        (f"Middle drag or {control}arrows", "Pan"),
        (f"{shift}arrows", "Move the selected points, or else the pointer"),
        (key_name("Return"), "Click at the pointer"),
        (key_name("Shift+Return"), "Right-click at the pointer"),
        (key_name("Tab"), "Go to the next control or view"),
    ]


def shortcuts(window: Shell) -> None:
    groups = {"On the plot": _on_the_plot(), **{menu: [] for menu in MENUS}}
    for command in window.commands.declared.values():
        if command.keys:
            title = f"{command.title} tool" if command.menu == "Edit/Tool" else command.title
            groups[command.menu.partition("/")[0]].append((command.shortcut_text, title))
    rows = []
    for heading, entries in groups.items():
        rows += [f"<tr><td colspan=2><h3>{heading}</h3></td></tr>"] * bool(entries)
        rows += [
            f"<tr><td><b>{html.escape(keys)}</b></td><td>{html.escape(what)}</td></tr>"
            for keys, what in entries
        ]
    _sheet(window, "Keys and mouse", rows)


def glossary(window: Shell, at: str = "") -> None:
    rows = [
        f'<tr><td><a name="{html.escape(name)}"></a><b>{html.escape(name)}</b></td>'
        f"<td>{html.escape(meaning)}</td></tr>"
        for name, meaning, _ in sorted(terms(), key=lambda term: term.name.casefold())
    ]
    _sheet(window, "Glossary", rows).scrollToAnchor(at)


def _sheet(window: Shell, title: str, rows: list[str]) -> QTextBrowser:
    dialog = QDialog(window)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    sheet = QTextBrowser()
    sheet.setAccessibleName(title)
    sheet.setHtml(f"<table cellpadding=4>{''.join(rows)}</table>")
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout = box(dialog, vertical=True, spacing=8, margin=12)
    layout.addWidget(sheet)
    layout.addWidget(buttons)
    dialog.resize(min(window.theme.px(660), window.width()), round(window.height() * 0.85))
    dialog.show()
    return sheet


def about(window: Shell) -> None:
    text = (
        f"{name_and_version()}\n\n"
        "Linear and logistic regression, step by step. It never uses the network.\n\n"
        "Built with Qt for Python (LGPL), pyqtgraph and NumPy. "
        "Each real data set is credited in the side panel."
    )
    dialog = QMessageBox(QMessageBox.Icon.NoIcon, "About Fitboard", text, parent=window)
    dialog.setIconPixmap(window.windowIcon().pixmap(window.theme.px(64)))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()
