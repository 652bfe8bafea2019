from PySide6.QtWidgets import QApplication, QMenu


def submenu(action):
    """The menu that an action opens, if any. In PySide6 6.10, `action.menu()` spoils it."""
    menus = (each for each in QApplication.allWidgets() if isinstance(each, QMenu))
    return next((menu for menu in menus if menu.menuAction() is action), None)
