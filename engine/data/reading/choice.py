"""Pick the columns, the model and the positive class, and make the Dataset."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.data.reading.conversion import as_classes, as_column, as_numbers, as_used
from engine.data.reading.defaults import Defaults
from engine.data.reading.extras import rows_named
from engine.data.reading.sheet import Content, Sheet, SheetColumn
from engine.data.reading.words import quoted
from engine.data.table import Column, Dataset, Table
from engine.errors import InputError
from engine.models.model import MODELS, model_for
from engine.numerals import count, listed
from engine.types import Indices, Mask

_MOST_COLUMNS_NAMED = 10


@dataclass(frozen=True, eq=False, slots=True)
class Choice:
    dataset: Dataset
    model: str  # its key
    dropped: Indices  # rows that a fit will not use, as the user's editor numbers them
    lines: Indices  # every row of the table, numbered in the same way
    gaps: Mapping[str, Mask]  # for each column that drops rows, which ones
    hidden: Indices  # rows that a fit will use, though the workbook hides them
    guess: str  # a sentence, if the target was not named
    remarks: tuple[str, ...]  # sentences on all else that was left out or recoded

    @property
    def file_notes(self) -> tuple[str, ...]:
        """The notes, without the one on dropped rows."""
        return self._notes(self.hidden, "")

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on all that was guessed or left out."""
        return self.notes_for(np.ones(len(self.lines), np.bool_))

    def notes_for(self, rows: Mask) -> tuple[str, ...]:
        """The notes for a fit to only these rows of the table."""
        hidden = self.hidden[rows[np.searchsorted(self.lines, self.hidden)]]
        dropped = np.count_nonzero(rows[np.searchsorted(self.lines, self.dropped)])
        if not dropped:
            return self._notes(hidden, "")
        places = [
            f"{quoted(name)} in {rows_named(self.lines[own])}"
            for name, gaps in self.gaps.items()
            if (own := gaps & rows).any()
        ]
        if more := places[_MOST_COLUMNS_NAMED:]:
            places[_MOST_COLUMNS_NAMED:] = [count(len(more), "more column")]
        return self._notes(
            hidden,
            f"Dropped {dropped:,} of {count(int(np.count_nonzero(rows)), 'row')} for a missing or "
            f"unreadable value: {'; '.join(places)}.",
        )

    def _notes(self, hidden: Indices, dropped: str) -> tuple[str, ...]:
        unseen = f"The fit includes hidden {rows_named(hidden)}." if len(hidden) else ""
        return tuple(filter(None, (self.guess, *self.remarks, unseen, dropped)))


def choose(
    sheet: Sheet,
    x: Sequence[str] | None = None,
    y: str | None = None,
    model: str | None = None,
    positive: str | None = None,
    also: Sequence[str] = (),
) -> Choice:
    """Whatever is None gets its default. Raises Ambiguous if something in use is in doubt.

    `also` names columns that the fit uses in another role, such as counts or a filter.
    """
    others = [sheet.column(name) for name in also]
    features, target, notes = _columns(sheet, x or (), y, others)
    _check_used(sheet, features, target, others)
    if model is None:
        classes = positive is not None or target.words or len(target.levels) == 2
        model = model_for(bool(classes)).key
    if not x:  # a category with one row in each level would fit any data exactly
        features = [as_numbers(c) if c.holds_months and not c.is_category else c for c in features]
    used = {column.name: [as_used(column)] for column in (*others, *features)}
    used[target.name] = _target_columns(sheet, target, MODELS[model].classifies, positive)
    table = Table(tuple(new for c in sheet.columns for new in used.get(c.name) or [as_column(c)]))
    names = tuple(column.name for column in features)
    gaps = {
        name: own for name in (*names, target.name) if (own := np.isnan(table[name].values)).any()
    }
    incomplete = np.logical_or.reduce([np.zeros(len(table), np.bool_), *gaps.values()])
    if len(table) and incomplete.all():
        raise _every_row_dropped(gaps)
    notes += [f"{quoted(c.name)} is counted in {c.unit}." for c in (*features, target) if c.unit]
    hidden = sheet.hidden_lines[~incomplete[np.searchsorted(sheet.lines, sheet.hidden_lines)]]
    guess = f"No target was named, so {quoted(target.name)} is a guess." if y is None else ""
    dataset = Dataset(table, names, target.name, sheet.title)
    dropped, remarks = sheet.lines[incomplete], (*sheet.notes, *notes)
    return Choice(dataset, model, dropped, sheet.lines, gaps, hidden, guess, remarks)


def intended(
    sheet: Sheet, x: Sequence[str], y: str | None, also: Sequence[str] = ()
) -> tuple[tuple[str, ...], str | None]:
    """The features and the target that `choose` would try, also where it goes on to refuse."""
    try:
        features, target, _ = _columns(sheet, x, y, [sheet.column(name) for name in also])
    except InputError:
        return tuple(x), y
    return tuple(column.name for column in features), target.name


def _columns(
    sheet: Sheet, x: Sequence[str], y: str | None, others: Sequence[SheetColumn]
) -> tuple[list[SheetColumn], SheetColumn, list[str]]:
    """The features, the target, and notes on the columns that the defaults passed over."""
    features = [sheet.column(name) for name in x]
    if features and y is not None:
        return features, sheet.column(y), []
    defaults = Defaults(sheet, [*features, *others])
    target = defaults.target(needs_feature=not x) if y is None else sheet.column(y)
    considered = sheet.columns[sheet.columns.index(target) :] if x else sheet.columns
    features = features or defaults.features(target)
    used = {*features, target, *others}
    unused = [column for column in considered if column not in used]
    return features, target, defaults.notes(unused, features)


def _check_used(
    sheet: Sheet,
    features: Sequence[SheetColumn],
    target: SheetColumn,
    others: Sequence[SheetColumn],
) -> None:
    used = [*features, target]
    for column in used:
        if used.count(column) > 1:
            raise InputError(
                f"The column {quoted(column.name)} is chosen twice.", "Use it once, as x or as y."
            )
    for doubt in (sheet.doubt, *(column.doubt for column in (*used, *others))):
        if doubt:
            raise doubt


def _target_columns(
    sheet: Sheet, target: SheetColumn, classifies: bool, positive: str | None
) -> list[Column]:
    """The target as the model needs it, and a copy if that loses some of its classes."""
    if positive is None and not classifies and target.codes and len(target.words) > 2:
        target = as_numbers(target)
    is_text = len(target.words) > 2 and not target.is_category and positive is None
    if is_text or target.content is Content.TEXT:
        raise InputError(
            f"The column {quoted(target.name)} holds text, such as {quoted(target.first_word)}, "
            "and y needs numbers or a few classes.",
            "Choose another column, or check the separator and the header row.",
        )
    if not (classifies or positive is not None or target.words):
        return [as_column(target)]
    columns, name = [as_classes(target, positive)], f"{target.name} (all classes)"
    if len(target.labels) > 2 and all(column.name != name for column in sheet.columns):
        columns.append(replace(as_column(target), name=name))
    return columns


def _every_row_dropped(gaps: Mapping[str, Mask]) -> InputError:
    if empty := [quoted(name) for name, own in gaps.items() if own.all()]:
        cause = f"there is no readable value in {listed(empty)}"
    else:
        cause = f"no row has a readable value in each of {listed(list(map(quoted, gaps)))}"
    return InputError(
        f"Every row is dropped: {cause}.", "Choose other columns, or fill in the values."
    )
