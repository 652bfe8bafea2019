"""One sentence for each technical term that the window uses."""

import re
import tomllib
from functools import cache, lru_cache
from typing import NamedTuple

import resources
from gui.board.board import Board

MOST_TERMS = 6


class Term(NamedTuple):
    name: str
    meaning: str
    finder: re.Pattern[str]


@cache
def terms() -> tuple[Term, ...]:
    entries = tomllib.loads(resources.path("glossary.toml").read_text(encoding="utf-8"))
    found = []
    for name, entry in entries.items():
        meaning, pattern = (entry, re.escape(name)) if isinstance(entry, str) else entry
        found.append(Term(name, meaning, re.compile(rf"(?<![a-z])(?:{pattern})", re.IGNORECASE)))
    return tuple(found)


def explained(text: str, board: Board) -> str:
    """A line for each of the terms in `text`. The user's own words are not terms."""
    text = _users_words(board.table.names, board.class_names, board.title).sub(" ", text)
    meanings = [term.meaning for term in terms() if term.finder.search(text)]
    return "\n".join(meanings[:MOST_TERMS])


@lru_cache(maxsize=1)
def _users_words(names: tuple[str, ...], classes: tuple[str, str], title: str) -> re.Pattern[str]:
    words = sorted(filter(None, (*names, *classes, title)), key=len, reverse=True)
    return re.compile(rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, words))})(?![A-Za-z])")
