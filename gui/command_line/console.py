"""Printing on a console that lacks some characters, or into a pipe that closes early."""

import codecs
import errno
import io
import os
import sys
import unicodedata

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # Windows reports the second
_TYPED = {"−": "-", "–": "-", "‘": "'", "’": "'", "“": '"', "”": '"', "×": "x", "·": "*"}


def print_all(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        if error.errno not in _CLOSED_PIPE:
            raise
        # As under `| head`. Python would complain again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_on_any_console() -> None:
    codecs.register_error("fitboard", _spell_out)
    # Windows gives a pipe or a file its old code page, which has no Greek letters.
    is_code_page = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if is_code_page else None, errors="fitboard")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """Stand in for a character that the console lacks: R² becomes R^2, and λ lambda."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    name = unicodedata.name(character, "")
    plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    if name.startswith("GREEK") and "WITH" not in name:
        plain = name.split()[-1].lower().replace("lamda", "lambda")
    elif name.startswith("SUPERSCRIPT") and plain:
        plain = "^" + plain
    return _TYPED.get(character) or plain or ascii(character)[1:-1], error.start + 1
