"""Find the table among a sheet's first rows: its header, and where its data start."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine.data.reading.cells import Cell, Row
from engine.data.reading.dates import is_date
from engine.data.reading.limits import check_shape
from engine.data.reading.numbers import is_number
from engine.data.reading.words import is_missing_number, spell
from engine.errors import InputError

HEAD_ROWS = 200

# A row's shape has one of these letters for each cell.
VALUE, WORD, MISSING, EMPTY = "v", "w", "m", " "
_UNIT = re.compile(
    r"[(\[].*[)\]]|(?:in|per|out of) .{1,12}|:?-+:?|[%$€£¥]|°[CF]?"
    r"|[kcmµμn]?[mgslLWVAJN][²³23]?|\w{1,4}/\w{1,4}"
    r"|(?i:units?|min|sec|h|hrs?|hours|days|years|yrs?|lbs?|ft|in|mph|mpg|k?pa|k?hz|kwh|kcal"
    r"|ppm|mol|mm ?hg|bpm|rpm|psi|bar|ohms?|volts|amps|newtons|percent|marks|points|weeks|months"
    r"|minutes|mins|secs|miles|inches|pounds|dollars|euros"
    r"|eur|usd|gbp|deg ?[cf]|pcs|(?:centi|kilo|milli)?(?:met(?:re|er)|gram|second)s)"
)
_NO_RESULT = re.compile(
    r"abs(?:ent)?\.?|pending|tb[acd]|withdr[ae]wn?|exempt|dn[fs]", re.IGNORECASE
)
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True, slots=True)
class Layout:
    names: tuple[str, ...]  # one for each column, and empty where the file gives none
    header_row: int  # 0: there is none
    first_line: int  # of the data
    labelled: tuple[int, ...]  # columns that seem to repeat a few words


@lru_cache(maxsize=4096)
def shape_of(cell: Cell) -> str:
    if not isinstance(cell, str) or is_number(cell):
        return VALUE
    text = spell(cell)
    if not text:
        return EMPTY
    return MISSING if is_missing_number(text) else VALUE if is_date(text) else WORD


def find_layout(head: Sequence[Row], header_row: int | None, *, split_at_commas: bool) -> Layout:
    check_shape(len(head), max((len(row.cells) for row in head), default=0))
    rows = [row for row in head if any(map(spell, row.cells))]
    if not rows:
        raise InputError("There is nothing to read: it is empty.", "Choose one that holds a table.")
    if header_row:
        if header_row not in [row.line for row in rows]:
            raise InputError(
                f"Row {header_row} cannot be the header: it is empty, or too far down.",
                f"Give the number of the row with the column names, within the first {HEAD_ROWS}.",
            )
        return _Head([row for row in rows if row.line >= header_row], split_at_commas).under_header(
            0
        )
    found = _Head(rows, split_at_commas)
    header = found.header() if header_row is None else None
    return found.without_header() if header is None else found.under_header(header)


class _Head:
    """The first rows that are not empty, compared with the most typical of them."""

    def __init__(self, rows: Sequence[Row], split_at_commas: bool) -> None:
        self.rows, self.split_at_commas = rows, split_at_commas
        width = max(len(row.cells) for row in rows)
        self.shapes = ["".join(map(shape_of, row.cells)).ljust(width) for row in rows]
        loss_value = Counter(reversed(self.shapes))
        self.typical = max(
            loss_value,
            key=lambda shape: (VALUE in shape, loss_value[shape] * len(shape.replace(EMPTY, ""))),
        )
        self.filled = [i for i, letter in enumerate(self.typical) if letter != EMPTY]
        self.valued = [i for i, letter in enumerate(self.typical) if letter == VALUE]
        self.first_data = self._first_data()

    def _first_data(self) -> int:
        full = [i for i in range(len(self.rows)) if set(self._among_values(i)) <= {VALUE}]
        # Details such as "Rows, 40" look like data, until a gap and a header follow them.
        for seen, index in enumerate(full[:10]):
            if 0 < seen < len(full) / 2 and self._follows_gap(index - 1) and self._names(index - 1):
                above = self.shapes[full[0]]
                if above.lstrip().startswith(WORD) and len(self.valued) == 1:
                    return index
        return full[0]

    def _among_values(self, index: int) -> str:
        return "".join(self.shapes[index][i] for i in self.valued)

    def _follows_gap(self, index: int) -> bool:
        return index == 0 or self.rows[index].line > self.rows[index - 1].line + 1

    def _is_wide(self, index: int) -> bool:
        """Unlike a title. The corner above the row names is often empty."""
        filled = [self.shapes[index][i] != EMPTY for i in self.filled]
        return 2 * sum(filled) > len(filled) or (len(filled) > 1 and all(filled[1:]))

    def _names(self, index: int) -> bool:
        cells = self._among_values(index)
        row = self.rows[index].cells
        if len(cells) > 1 and index and len(set(row)) == 1:
            return False  # "pending, pending" is a row of data
        no_results = [_NO_RESULT.fullmatch(spell(cell)) for cell in row]
        if index and sum(map(bool, no_results)) >= max(cells.count(WORD), 1):
            return False  # and so is "Ann, absent, absent"
        return self._is_wide(index) and VALUE not in cells and WORD in self.shapes[index]

    def _completes_names(self, index: int) -> bool:
        """The lower of two header rows, which names the columns under a merged cell."""
        if self._follows_gap(index):
            return False
        upper, lower = (
            "".join(self.shapes[row][i] for i in self.filled) for row in (index - 1, index)
        )
        pairs = set(zip(upper, lower, strict=True))
        return (
            upper.count(WORD) > 1
            and VALUE not in upper + lower
            and (EMPTY, WORD) in pairs
            and (EMPTY, EMPTY) not in pairs
        )

    def _is_units(self, index: int) -> bool:
        texts = list(filter(None, map(spell, self.rows[index].cells)))
        units = sum(_UNIT.fullmatch(text) is not None for text in texts)
        return VALUE not in self._among_values(index) and 2 * units > len(texts)

    def _names_are_numbers(self, index: int) -> bool:
        """As in "country, 2023, 2024", and in the ", 0, 1" of an unnamed data frame."""
        texts = [spell(cell) for cell in self.rows[index].cells]
        if len(texts) < 3 or index + 1 == len(self.rows):
            return False
        below = [spell(cell) for cell in self.rows[index + 1].cells[1:]]
        years = all(map(_YEAR.fullmatch, texts[1:])) and not any(map(_YEAR.fullmatch, below))
        return years or texts == ["", *map(str, range(len(texts) - 1))]

    def header(self) -> int | None:
        if not self.valued:
            return next(filter(self._is_wide, range(len(self.rows))))
        top = self.first_data
        for index in range(max(top - 1, 0), top + 1):
            if self._names_are_numbers(index) and not (index and self._names(index - 1)):
                return index
        for index in reversed(range(top)):
            names = self._names(index) or self._completes_names(index)
            if names and WORD in self._among_values(index):
                if index and not self._follows_gap(index) and self._names(index - 1):
                    return index - 1 if self._is_units(index) else index
                return index
        # Some names are numbers, or the header is one name short.
        for index in reversed(range(top)):
            shape = self.shapes[index]
            if WORD in self._among_values(index) and len(shape.replace(EMPTY, "")) > 1:
                return index
        return None

    def under_header(self, index: int) -> Layout:
        names = [spell(cell) for cell in self.rows[index].cells]
        first = index + 1
        while first < len(self.rows) and self.valued and self._is_units(first):
            first += 1
        if names[0] == "#" and all(len(row.cells) < len(names) for row in self.rows[first:]):
            del names[0]  # the header is a comment
        elif self._has_row_names(len(names), self.rows[first:]):
            names.insert(0, "")
        elif self._completes_names(index) or (
            not self._follows_gap(index) and self._is_wide(index - 1)
        ):
            # A cell merged over two header rows keeps its name in the upper one.
            for column, above in enumerate(self.rows[index - 1].cells[: len(names)]):
                names[column] = names[column] or spell(above)
        first_line = (
            self.rows[first].line if first < len(self.rows) else self.rows[first - 1].line + 1
        )
        return Layout(tuple(names), self.rows[index].line, first_line, self._labelled())

    def _has_row_names(self, name_count: int, body: Sequence[Row]) -> bool:
        """R writes no name above the row names, so its header is one cell short."""
        if not body or self.filled[-1] != name_count:
            return False
        firsts = [spell(row.cells[0]) for row in body]
        rest = (spell(cell).lstrip("-") for row in body for cell in row.cells[1:])
        counting = any(firsts == [str(n + start) for n in range(len(body))] for start in (0, 1))
        return (
            all(len(row.cells) == name_count + 1 for row in body)
            and len(set(firsts)) == len(firsts)
            and (counting or self.typical[0] == WORD)
            # Whole numbers alone could be the halves of unquoted decimal commas.
            and not (self.split_at_commas and all(map(str.isdigit, rest)))
        )

    def without_header(self) -> Layout:
        first = self.first_data
        while first and (self._is_wide(first - 1) or VALUE in self._among_values(first - 1)):
            first -= 1
        width = Counter(len(row.cells) for row in self.rows[first:]).most_common(1)[0][0]
        names = ("",) * max(width, self.filled[-1] + 1)
        return Layout(names, 0, self.rows[first].line, self._labelled())

    def _labelled(self) -> tuple[int, ...]:
        return tuple(
            column
            for column, letter in enumerate(self.typical)
            if letter == WORD
            and 2 * len({tuple(row.cells[column : column + 1]) for row in self.rows})
            < len(self.rows)
        )
