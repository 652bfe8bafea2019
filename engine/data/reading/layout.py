"""Find the table among a sheet's first rows: its columns' names, and where its data start."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from engine.data.reading.cells import Row
from engine.data.reading.header import VALUE, WORD, Head
from engine.data.reading.limits import check_shape
from engine.data.reading.words import spell
from engine.errors import InputError

HEAD_ROWS = 200


@dataclass(frozen=True, slots=True)
class Layout:
    names: tuple[str, ...]  # one for each column, and empty where the file gives none
    header_row: int | None  # 0: there is none; None: the format declares the names
    first_line: int  # of the data
    labelled: tuple[int, ...] = ()  # columns that seem to repeat a few words
    lower_rows: tuple[Row, ...] = ()  # of the header, between `header_row` and the data
    aliases: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # by column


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
        below = Head([row for row in rows if row.line >= header_row])
        whole = Head(rows)
        above = [rows[index] for index in whole.rows_above(len(rows) - len(below.rows))]
        return _under_header(below, 0, above, split_at_commas)
    found = Head(rows)
    header = found.header() if header_row is None else None
    if header is None:
        return _without_header(found)
    above = [rows[index] for index in found.rows_above(header)]
    return _under_header(found, header, above, split_at_commas)


def _under_header(head: Head, index: int, above: Sequence[Row], split_at_commas: bool) -> Layout:
    rows = head.rows
    names = [spell(cell) for cell in rows[index].cells]
    lower = [rows[i] for i in takewhile(head.continues_header, range(index + 1, len(rows)))]
    body = rows[index + 1 + len(lower) :]
    aliases: dict[int, tuple[str, ...]] = {}
    if names[0] == "#" and all(len(row.cells) < len(names) for row in body):
        del names[0]  # the header is a comment
    elif _has_row_names(head, len(names), body, split_at_commas):
        names.insert(0, "")
    else:
        if head.completes_names(index) or (not head.follows_gap(index) and head.is_wide(index - 1)):
            # A cell merged over two header rows keeps its name in the upper one.
            for column, cell in enumerate(rows[index - 1].cells[: len(names)]):
                names[column] = names[column] or spell(cell)
        for row in (*above, *lower):
            for column, text in enumerate(map(spell, row.cells)):
                aliases[column] = aliases.get(column, ()) + (text,) * bool(text)
    first_line = body[0].line if body else rows[-1].line + 1
    return Layout(
        tuple(names), rows[index].line, first_line, _labelled(head), tuple(lower), aliases
    )


def _has_row_names(head: Head, name_count: int, body: Sequence[Row], split_at_commas: bool) -> bool:
    """R writes no name above the row names, so its header is one cell short."""
    if not body or head.filled[-1] != name_count:
        return False
    firsts = [spell(row.cells[0]) for row in body]
    rest = (spell(cell).lstrip("-") for row in body for cell in row.cells[1:])
    counting = any(firsts == [str(n + start) for n in range(len(body))] for start in (0, 1))
    return (
        all(len(row.cells) == name_count + 1 for row in body)
        and len(set(firsts)) == len(firsts)
        and (counting or head.typical[0] == WORD)
        # Whole numbers alone could be the halves of unquoted decimal commas.
        and not (split_at_commas and all(map(str.isdigit, rest)))
    )


def _without_header(head: Head) -> Layout:
    first = head.first_data
    while first and (head.is_wide(first - 1) or VALUE in head.among_values(first - 1)):
        first -= 1
    width = Counter(len(row.cells) for row in head.rows[first:]).most_common(1)[0][0]
    names = ("",) * max(width, head.filled[-1] + 1)
    return Layout(names, 0, head.rows[first].line, _labelled(head))


def _labelled(head: Head) -> tuple[int, ...]:
    return tuple(
        column
        for column, letter in enumerate(head.typical)
        if letter == WORD
        and 2 * len({tuple(row.cells[column : column + 1]) for row in head.rows}) < len(head.rows)
    )
