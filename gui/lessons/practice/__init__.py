"""Practice in the window. Its problems are in `gui.text.practice`."""
