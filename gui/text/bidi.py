"""Keeps a line in left-to-right order when a name in it is written from right to left."""

import re

MARK = "\N{LEFT-TO-RIGHT MARK}"
_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_WORDS = re.compile(rf"[{_LETTERS}]+(?:[ _\u200c\u200d]+[{_LETTERS}]+)*")


def left_to_right(text: str) -> str:
    """Without the marks, the numbers and signs between two Arabic names would be reversed."""
    return _WORDS.sub(rf"{MARK}\g<0>{MARK}", text) if _WORDS.search(text) else text
