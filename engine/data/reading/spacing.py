"""Text whose columns are divided by runs of spaces."""

import re
from collections import Counter
from collections.abc import Sequence

from engine.data.reading.number_text import is_number

_WORD = re.compile(r'"[^"]*"|\S+')
_WIDE_GAP = re.compile(r"\s{2,}|\t")


def mixes_tabs_and_spaces(lines: Sequence[str]) -> bool:
    """Whether spaces divide the cells too, in lines that hold tabs."""
    by_tabs = [line.split("\t") for line in lines]
    has_run_of_numbers = any(
        sum(map(is_number, cell.split())) == len(cell.split()) > 1 and not is_number(cell)
        for cells in by_tabs
        for cell in cells
    )
    widths = Counter(map(len, by_tabs)), Counter(len(_WORD.findall(line)) for line in lines)
    regular_by_tabs, regular_by_words = (max(counts.values()) for counts in widths)
    return has_run_of_numbers and regular_by_words >= regular_by_tabs


class Spacing:
    """Learns from the first lines how many columns there are, and where they lie."""

    def __init__(self, lines: Sequence[str]) -> None:
        widths = Counter(
            width
            for line in lines
            for width in {len(_WORD.findall(line)), len(_WIDE_GAP.split(line.strip()))}
            if width > 1
        )
        self._width = max(widths, key=lambda width: (widths[width], width), default=0)
        full = [_WORD.finditer(line) for line in lines if len(_WORD.findall(line)) == self._width]
        self._spans = [
            (min(word.start() for word in words), max(word.end() for word in words))
            for words in zip(*full, strict=True)
        ]

    def quoted(self, line: str) -> str:
        """The line, with quotation marks round any cell that is empty or holds a space."""
        count = len(line.split())
        if count != self._width and '"' not in line and _WIDE_GAP.search(line):
            cells = _WIDE_GAP.split(line.strip()) if count > self._width else self._placed(line)
            if len(cells) == self._width:
                return " ".join(f'"{cell}"' for cell in cells)
        return line.replace("\t", " ").strip()

    def _placed(self, line: str) -> list[str]:
        """A short line's words, each in the column that it stands in; none if that is unclear."""
        cells = [""] * self._width
        for word in _WORD.finditer(line):
            columns = [
                column
                for column, (start, end) in enumerate(self._spans)
                if word.start() < end and start < word.end()
            ]
            if len(columns) != 1 or cells[columns[0]]:
                return []
            cells[columns[0]] = word[0]
        return cells
