"""The manual writes a menu path as **File → Open**."""

import re

from tests.test_manual import DOCS, ROOT, prose


def paths_under(menu, above=()):
    for action in menu.actions():
        path = (*above, action.text().replace("&", "").removesuffix("…"))
        yield " → ".join(path)
        if action.menu():
            action.menu().aboutToShow.emit()
            yield from paths_under(action.menu(), path)


def test_every_menu_path_is_in_the_window(user):
    real = set(paths_under(user.window.menuBar()))
    menus = "|".join(path for path in real if "→" not in path)
    text = "\n".join(map(prose, [ROOT / "README.md", *DOCS]))
    written = set(re.findall(rf"\*\*((?:{menus}) → .+?)\*\*", text))
    assert "File → Open" in written
    assert written - real == set()
    assert re.findall(rf"(?<![*\w])(?:{menus}) → \w+|\b(?:{menus}) > \w+", text) == []
