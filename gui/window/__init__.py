"""The main window, its menus and preferences. Only this folder joins the other parts up."""
