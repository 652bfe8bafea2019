"""What must be done before the window's modules are imported, for a quick start."""

import builtins
import gc

import PySide6  # noqa: F401


def prepare() -> None:
    gc.disable()  # start-up makes many objects and no garbage; `app.run` turns it on again
    # PySide reads the source of every later module, to look for options that Fitboard never uses.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
