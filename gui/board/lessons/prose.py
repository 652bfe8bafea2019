"""A lesson's text: words, **bold**, $maths$ and {placeholders}. All else is literal."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum, auto

from engine.errors import InputError
from gui.board.board import Board
from gui.board.lessons.entries import Entries, within
from gui.board.lessons.expressions import TERM, Reference, read_expression, references
from gui.board.lessons.measures import MEASURES, suggestion
from gui.board.lessons.summary_measures import TERM_MEASURES
from gui.board.notation import Notation, completed

MAX_CHARACTERS = 4_000
WORDS: dict[str, Callable[[Board], str]] = {
    "param": lambda board: board.display.notation.symbol,
    "negative": lambda board: _class_names(board)[0],
    "positive": lambda board: _class_names(board)[1],
}
# As in Pandoc, a dollar sign beside a space or before a digit is money: "from $5 to $10".
_MARKUP = re.compile(
    r"(?P<escaped>\\[$*]|\{\{[A-Za-z_]\w*\}\})"
    r"|\$(?P<maths>(?![\s$])(?:\\.|[^$\\])+?)(?<!\s)\$(?!\d)"
    r"|(?<![\w*])\*\*(?P<bold>(?!\s)(?:[^*]|(?<= )\*(?= ))+?)(?<!\s)\*\*(?!\w)"
    r"|\{(?P<placeholder>[A-Za-z_]\w*)\}"
    rf"|\{{(?P<of_term>[A-Za-z_]\w*{TERM})\}}"
    r"|\{=(?P<arithmetic>[^{}]+)\}"
)
_PARAMETER = re.compile(r"\\param(?![a-zA-Z])")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f]")


class Style(Enum):
    WORDS = auto()
    MATHS = auto()
    DISPLAY = auto()  # maths on a line of its own
    PLACEHOLDER = auto()


@dataclass(frozen=True)
class Piece:
    text: str
    style: Style = Style.WORDS
    bold: bool = False


@dataclass(frozen=True)
class Prose:
    versions: Mapping[Notation, tuple[Piece, ...]]

    def __bool__(self) -> bool:
        return any(self.versions.values())

    def references(self) -> Iterator[Reference]:
        """The measures that it quotes as numbers."""
        for piece in (piece for version in self.versions.values() for piece in version):
            name = piece.text
            is_word = name in WORDS or (name in MEASURES and MEASURES[name].words)
            if piece.style is Style.PLACEHOLDER and not is_word:
                yield from references(read_expression(name))

    def formulas(self) -> set[Piece]:
        pieces = (piece for version in self.versions.values() for piece in version)
        return {piece for piece in pieces if piece.style in (Style.MATHS, Style.DISPLAY)}


def plain(pieces: tuple[Piece, ...]) -> str:
    return "".join(piece.text for piece in pieces)


def prose_at(entries: Entries, key: str, is_formula: bool = False) -> Prose:
    """Empty if the key is left out."""
    wanted = "text in quotes, or a table with one for each of theta and beta"
    texts = entries.get(key, str | dict[Notation, str], wanted, "")
    with within(f"`{key}`"):
        versions = dict.fromkeys(Notation, texts) if isinstance(texts, str) else completed(texts)
        return read_prose(versions, is_formula)


def read_prose(texts: Mapping[Notation, str], is_formula: bool = False) -> Prose:
    """A formula is LaTeX throughout, with or without dollar signs round it."""
    versions = {}
    for notation, text in texts.items():
        _check_characters(text)
        joined = "\n".join(paragraphs(text))
        if is_formula:
            lines = filter(None, (line.strip("$ ") for line in joined.split("\n")))
            versions[notation] = tuple(Piece(_latex(x, notation), Style.DISPLAY) for x in lines)
        else:
            versions[notation] = tuple(p for p in _pieces(joined, notation) if p.text)
    return Prose(versions)


def paragraphs(text: str) -> list[str]:
    """A blank line starts one, as does a line that starts with a bullet or a list's number."""
    is_list = len(re.findall(r"^[ \t]*\d+\. ", text, re.MULTILINE)) > 1
    # A lone number may end a sentence that was wrapped just before it.
    numbered = "" if is_list else "(?<=[.:?!])"
    parts = re.split(rf"\n\s*\n|\n(?=[ \t]*[-•] )|{numbered}\n(?=[ \t]*\d+\. )", text.strip())
    return [" ".join(part.split()) for part in parts]


def _check_characters(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"It is longer than {MAX_CHARACTERS:,} characters.", "Split it between stages."
        )
    if _CONTROL_CHARACTERS.search(text) or re.search(r"\t(heta|imes|op|ext|ilde|frac)", text):
        raise InputError(
            r"A backslash, as in \theta or \frac, was read as a control character.",
            "Put text with LaTeX in single quotes: '…' or '''…'''.",
        )


def _pieces(text: str, notation: Notation, bold: bool = False) -> Iterator[Piece]:
    position = 0
    for match in _MARKUP.finditer(text):
        yield Piece(text[position : match.start()], bold=bold)
        position = match.end()
        if escaped := match["escaped"]:
            yield Piece(escaped[1:] if escaped[0] == "\\" else escaped[1:-1], bold=bold)
        elif match["maths"]:
            yield Piece(_latex(match["maths"], notation), Style.MATHS)
        elif match["bold"]:
            yield from _pieces(match["bold"], notation, bold=True)
        elif match["of_term"] and not _is_meant_as_measure(match["of_term"]):
            yield Piece(match[0], bold=bold)
        elif source := match["of_term"] or match["arithmetic"]:
            read_expression(source.strip())
            yield Piece(source.strip(), Style.PLACEHOLDER, bold)
        else:
            yield Piece(_known(match["placeholder"]), Style.PLACEHOLDER, bold)
    yield Piece(text[position:], bold=bold)


def _is_meant_as_measure(text: str) -> bool:
    """{coeficient[x]} is a misspelling, but {x[i]} is text."""
    return bool(get_close_matches(text.partition("[")[0], TERM_MEASURES, cutoff=0.8))


def _known(name: str) -> str:
    if name not in MEASURES and name not in WORDS:
        raise InputError(
            f"There is no placeholder called {{{name}}}.",
            f"{suggestion(name, [*MEASURES, *WORDS])} For the braces themselves, write "
            f"{{{{{name}}}}}.",
        )
    return name


def _latex(source: str, notation: Notation) -> str:
    return _PARAMETER.sub(lambda _: f"{notation.latex} ", source)


def _class_names(board: Board) -> tuple[str, str]:
    return board.class_names if board.has_classes else board.display.notation.labels
