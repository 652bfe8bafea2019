"""Tell a sheet's header rows from its titles and its data."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from engine.data.reading.cells import Cell, Row
from engine.data.reading.dates import is_date
from engine.data.reading.number_text import is_number
from engine.data.reading.times import is_time
from engine.data.reading.words import is_missing_number, key, spell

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
_TYPE_OR_ROLE = re.compile(
    r"(?i:continuous|discrete|numeric|nominal|categorical|string|meta|ignore)|class|[cdi]|<\w{3,4}>"
)
_NO_RESULT = re.compile(
    r"abs(?:ent)?\.?|pending|tb[acd]|withdr[ae]wn?|exempt|dn[fs]", re.IGNORECASE
)
_YEAR = re.compile(r"(?:19|20)\d\d")


@lru_cache(maxsize=4096)
def shape_of(cell: Cell) -> str:
    if not isinstance(cell, str) or is_number(cell):
        return VALUE
    text = spell(cell)
    if not text:
        return EMPTY
    if is_missing_number(text):
        return MISSING
    return VALUE if is_date(text) or is_time(text) else WORD


class Head:
    """The first rows that are not empty, compared with the most typical of them."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        width = max(len(row.cells) for row in rows)
        self.shapes = ["".join(map(shape_of, row.cells)).ljust(width) for row in rows]
        tally = Counter(reversed(self.shapes))
        self.typical = max(
            tally,
            key=lambda shape: (VALUE in shape, tally[shape] * len(shape.replace(EMPTY, ""))),
        )
        self.filled = [i for i, letter in enumerate(self.typical) if letter != EMPTY]
        self.valued = [i for i, letter in enumerate(self.typical) if letter == VALUE]
        self.first_data = self._first_data()

    def _first_data(self) -> int:
        full = [i for i in range(len(self.rows)) if set(self.among_values(i)) <= {VALUE}]
        # Details such as "Rows, 40" look like data, until a gap and a header follow them.
        for seen, index in enumerate(full[:10]):
            if 0 < seen < len(full) / 2 and self.follows_gap(index - 1) and self._names(index - 1):
                above = self.shapes[full[0]]
                if above.lstrip().startswith(WORD) and len(self.valued) == 1:
                    return index
        return full[0]

    def among_values(self, index: int) -> str:
        return "".join(self.shapes[index][i] for i in self.valued)

    def follows_gap(self, index: int) -> bool:
        return index == 0 or self.rows[index].line > self.rows[index - 1].line + 1

    def is_wide(self, index: int) -> bool:
        """Unlike a title. The corner above the row names is often empty."""
        filled = [self.shapes[index][i] != EMPTY for i in self.filled]
        return 2 * sum(filled) > len(filled) or (len(filled) > 1 and all(filled[1:]))

    def _names(self, index: int) -> bool:
        cells = self.among_values(index)
        row = self.rows[index].cells
        if len(cells) > 1 and index and len(set(row)) == 1:
            return False  # "pending, pending" is a row of data
        no_results = [_NO_RESULT.fullmatch(spell(cell)) for cell in row]
        if index and sum(map(bool, no_results)) >= max(cells.count(WORD), 1):
            return False  # and so is "Ann, absent, absent"
        is_words = self.is_wide(index) and VALUE not in cells and WORD in self.shapes[index]
        return is_words and not (index and self._shares_a_label(index))

    def _shares_a_label(self, index: int) -> bool:
        """Whether it holds a word that rows of data hold in the same column, as "treated" may."""
        data = [row for i, row in enumerate(self.rows) if VALUE in self.among_values(i)]
        return any(
            sum(row.cells[place : place + 1] == [cell] for row in data) > 1
            for place, cell in enumerate(self.rows[index].cells)
            if self.typical[place] == WORD == self.shapes[index][place]
        )

    def completes_names(self, index: int) -> bool:
        """The lower of two header rows, which names the columns under a merged cell."""
        if self.follows_gap(index):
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

    def _describes_columns(self, index: int) -> bool:
        """A row of units, types or roles."""
        texts = list(filter(None, map(spell, self.rows[index].cells)))
        units = sum(bool(_UNIT.fullmatch(t) or _TYPE_OR_ROLE.fullmatch(t)) for t in texts)
        return VALUE not in self.among_values(index) and 2 * units > len(texts)

    def _names_are_numbers(self, index: int) -> bool:
        """As in "country, 2023, 2024", and in the ", 0, 1" of an unnamed data frame."""
        texts = [spell(cell) for cell in self.rows[index].cells]
        if len(texts) < 3 or index + 1 == len(self.rows):
            return False
        below = [spell(cell) for cell in self.rows[index + 1].cells[1:]]
        years = all(map(_YEAR.fullmatch, texts[1:])) and not any(map(_YEAR.fullmatch, below))
        return years or texts == ["", *map(str, range(len(texts) - 1))]

    def continues_header(self, index: int) -> bool:
        """Whether a row that is just below a header row is one too."""
        if not self.valued or index >= self.first_data:
            return False
        is_names = self._names(index) and WORD in self.among_values(index)
        return is_names or self._describes_columns(index)

    def rows_above(self, index: int) -> list[int]:
        """The rows of names that stand directly above a row, from the top."""
        above = []
        while not self.follows_gap(index) and VALUE not in self.among_values(index - 1):
            index -= 1
            first = next(filter(None, map(spell, self.rows[index].cells)))
            is_remark = first.startswith("#") or first.endswith(":")
            if self._names(index) and not is_remark:
                above.append(index)
        return above[::-1]

    def _first_complete(self, last: int) -> int | None:
        """Of the header rows down to `last`, the first that names every column distinctly."""
        rows = [*self.rows_above(last), last]
        named = [
            place
            for place, letter in enumerate(self.shapes[last])
            if letter != EMPTY
            or (place in self.filled and any(self.shapes[row][place] != EMPTY for row in rows))
        ]
        for index in rows:
            cells = self.rows[index].cells
            names = {key(spell(cells[place])) for place in named if place < len(cells)} - {""}
            is_units = index != rows[0] and self._describes_columns(index)
            if len(names) == len(named) and not is_units:
                return index
        return None

    def header(self) -> int | None:
        """The row that names the columns."""
        if not self.valued:
            return next(filter(self.is_wide, range(len(self.rows))))
        top = self.first_data
        for index in range(max(top - 1, 0), top + 1):
            if self._names_are_numbers(index) and not (index and self._names(index - 1)):
                return index
        for index in reversed(range(top)):
            names = self._names(index) or self.completes_names(index)
            if names and WORD in self.among_values(index):
                if (complete := self._first_complete(index)) is not None:
                    return complete
                if index and not self.follows_gap(index) and self._names(index - 1):
                    return index - 1 if self._describes_columns(index) else index
                return index
        # Some names are numbers, or the header is one name short.
        for index in reversed(range(top)):
            shape = self.shapes[index]
            if WORD in self.among_values(index) and len(shape.replace(EMPTY, "")) > 1:
                return index
        return None
