"""The target and the features that are used where the user names none, and why others are not."""

from collections.abc import Collection, Sequence

import numpy as np

from engine.data.reading.identifiers import counts_rows, is_identifier
from engine.data.reading.labels import truth
from engine.data.reading.sheet import Content, Sheet, SheetColumn
from engine.data.reading.words import columns_named, quoted
from engine.errors import InputError
from engine.numerals import listed

_MOST_CLASSES = 50  # in a column that is taken as the target unasked
_QUANTITIES = (Content.NUMBER, Content.TIME)
_HIDDEN = "hidden in the workbook"
_IDENTIFIERS = "row numbers or identifiers"
_SPARSE = "too many empty cells"
_IF_CHOSEN = "which are used only if you choose them"


class Defaults:
    """Chooses among the columns that are not `taken` for another role."""

    def __init__(self, sheet: Sheet, taken: Collection[SheetColumn]) -> None:
        self._sheet = sheet
        self._free = [column for column in sheet.columns if column not in taken]
        first, has_header = sheet.columns[:1], sheet.options.header_row != 0
        self._identifiers = [c for c in self._free if is_identifier(c, c in first, has_header)]
        self._usable = [c for c in self._free if not c.is_hidden and c not in self._identifiers]

    def target(self, needs_feature: bool) -> SheetColumn:
        """The last column of numbers or classes."""
        free = self._usable
        usable = [column for column in free if _could_be_target(column)]
        if len(full := [c for c in usable if not _is_sparse(c)]) > needs_feature:
            usable = full
        valued = [column for column in free if column.content in (*_QUANTITIES, Content.DATE)]
        if not usable or (valued == usable[-1:] and needs_feature):
            # The one column of numbers must be x, so a doubtful column after it is y.
            after = free[free.index(valued[0]) + 1 :] if valued else free
            usable += [c for c in after if c.content is Content.EMPTY or 0 < len(c.words) <= 2][:1]
        if not len(self._sheet.lines):
            usable = free
        if not usable:
            raise self._too_few_columns(None)
        return usable[-1]

    def features(self, target: SheetColumn) -> list[SheetColumn]:
        """The columns of numbers or, failing those, the next best kind."""
        others = [column for column in self._usable if column is not target]
        numbers, dates, times, empty = (
            [column for column in others if column.content is content]
            for content in (Content.NUMBER, Content.DATE, Content.TIME, Content.EMPTY)
        )
        categories = [column for column in others if column.is_category]
        months = [column for column in others if column.holds_months]
        kinds = [kind for kind in (numbers, dates[:1], times, categories, months[:1]) if kind]
        for kind in kinds:
            if features := _without_sparse(kind, target):
                return features
        if kinds:
            return [min(kinds[0], key=lambda column: column.gap_count)]
        order = [c for c in self._identifiers if not c.is_hidden and counts_rows(c.values)]
        if not (features := empty or [column for column in order if column is not target][:1]):
            raise self._too_few_columns(target)
        return features

    def notes(self, unused: Sequence[SheetColumn], features: Sequence[SheetColumn]) -> list[str]:
        """Sentences on the columns that were passed over, and on row numbers used as x."""
        reasons: dict[str, list[str]] = {}
        for column in unused:
            reasons.setdefault(self._reason(column), []).append(column.name)
        return [
            *(f"Left out {columns_named(names)}: {reason}." for reason, names in reasons.items()),
            *(
                f"{quoted(column.name)} only numbers the rows, but no other column can be x."
                for column in features
                if column in self._identifiers
            ),
        ]

    def _reason(self, column: SheetColumn) -> str:
        if column.is_hidden:
            return _HIDDEN
        if column in self._identifiers:
            return _IDENTIFIERS
        if column.content is Content.EMPTY:
            return "no values"
        if column.content in (Content.LABEL, Content.TEXT):
            return f"words, {_IF_CHOSEN}" if column.is_category else "text"
        if column.content is Content.NUMBER or _is_sparse(column):
            return _SPARSE
        return f"{column.content}s, {_IF_CHOSEN}"

    def _too_few_columns(self, target: SheetColumn | None) -> InputError:
        if len(self._sheet.columns) < 2:
            found = [f"only {quoted(column.name)}" for column in self._sheet.columns]
            return InputError(
                "A fit needs a column for x and another column for y, but the table has "
                f"{listed(found) or 'no columns'}.",
                "Check the separator and the header row.",
            )
        found = [
            f"{quoted(column.name)} ({self._shortcoming(column)})"
            for column in self._free
            if column is not target
        ]
        role = "y" if target is None else "x"
        return InputError(
            f"No column is suitable as {role}"
            + (f": there is only {listed(found)}." if found else ", as all are in use."),
            "Name the columns to use, or check the separator and the header row.",
        )

    def _shortcoming(self, column: SheetColumn) -> str:
        if column in self._usable and column.content in (Content.LABEL, Content.TEXT):
            return f"text, such as {quoted(column.first_word)}"
        return self._reason(column).removesuffix(f", {_IF_CHOSEN}")


def _is_sparse(column: SheetColumn) -> bool:
    return 2 * column.gap_count > len(column.values) and not column.doubt


def _could_be_target(column: SheetColumn) -> bool:
    if column.content is not Content.LABEL:
        return column.content in _QUANTITIES
    if len(column.words) == 1:
        return truth(column.words[0]) is not None and 2 * column.gap_count < len(column.values)
    if set(map(truth, column.words)) == {True, False}:
        return True
    is_few = column.is_category and len(column.words) <= _MOST_CLASSES
    return is_few and not _is_sparse(column) and not column.holds_months


def _without_sparse(columns: Sequence[SheetColumn], target: SheetColumn) -> list[SheetColumn]:
    """From the fullest column on, take each one that leaves at least half of the target's rows."""
    complete, least = ~target.gaps, (len(target.values) - target.gap_count) / 2
    sparse = []
    for column in sorted(columns, key=lambda column: column.gap_count):
        # A column in doubt has no values yet, and must be asked about.
        if column.gap_count and not column.doubt:
            left = complete & ~column.gaps
            if np.count_nonzero(left) < least:
                sparse.append(column)
            else:
                complete = left
    return [column for column in columns if column not in sparse]
