"""Pick the columns, the model and the positive class, and make the Dataset."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.data.reading.cells import Cells
from engine.data.reading.extras import rows_named
from engine.data.reading.labels import find_label, positive_of, truth
from engine.data.reading.options import Ambiguous
from engine.data.reading.sheet import Content, Sheet, SheetColumn
from engine.data.reading.words import key, quoted, spell
from engine.data.table import Column, Dataset, Kind, Table
from engine.errors import InputError
from engine.models.model import MODELS, model_for
from engine.numerals import listed
from engine.types import Indices

_IDENTIFIER = re.compile(
    r"(?:.*[ _.-])?id|(?:student|subject|patient|participant|candidate|case|sample|serial|roll|row)"
    r"[ _.-]?(?:id|no\.?|nr\.?|number|#)?|no\.?|nr\.?|#|obs\.?|matrikel\w*"
)


@dataclass(frozen=True, eq=False, slots=True)
class Choice:
    dataset: Dataset
    model: str  # its key
    dropped: Indices  # rows that a fit will not use, as the user's editor numbers them
    file_notes: tuple[str, ...]  # sentences on all else that was left out

    def notes_for(self, rows: object) -> tuple[str, ...]:
        return self.notes

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on all that was left out."""
        if not len(self.dropped):
            return self.file_notes
        return (
            *self.file_notes,
            f"Dropped {len(self.dropped):,} of {len(self.dataset.table):,} rows for a missing or "
            f"unreadable value: {rows_named(self.dropped)}.",
        )


def choose(
    sheet: Sheet,
    x: Sequence[str] | None = None,
    y: str | None = None,
    model: str | None = None,
    positive: str | None = None,
    also: Sequence[str] = (),
) -> Choice:
    """Whatever is None gets its default. Raises Ambiguous if a column in use is in doubt."""
    notes = list(sheet.notes)
    features, target = _columns(sheet, x or (), y, notes)
    _check_used(features, target)
    if model is None:
        classes = positive is not None or target.words or len(target.levels) == 2
        model = model_for(bool(classes)).key
    columns, taken = [], {column.name for column in sheet.columns}
    for column in sheet.columns:
        if column is target and (MODELS[model].classifies or positive is not None or column.words):
            columns.append(_as_classes(column, positive))
            if len(column.labels) > 2:  # one against the rest would lose which class each was
                name = f"{column.name} (all classes)"
                columns += [replace(_as_column(column), name=name)] * (name not in taken)
        else:
            as_classes = column in features and len(column.words) == 1
            columns.append(_as_classes(column, None) if as_classes else _as_column(column))
    incomplete = np.isnan(target.values)
    for column in features:
        incomplete |= np.isnan(column.values)
    dropped = sheet.lines[incomplete]
    names = tuple(column.name for column in features)
    dataset = Dataset(Table(tuple(columns)), names, target.name, sheet.title)
    return Choice(dataset, model, dropped, tuple(notes))


def intended(sheet: Sheet, x: Sequence[str], y: str | None) -> tuple[tuple[str, ...], str | None]:
    """The features and the target that `choose` would try, also where it goes on to refuse."""
    try:
        features, target = _columns(sheet, x, y, [])
    except InputError:
        return tuple(x), y
    return tuple(column.name for column in features), target.name


def _columns(
    sheet: Sheet, x: Sequence[str], y: str | None, notes: list[str]
) -> tuple[list[SheetColumn], SheetColumn]:
    features = [sheet.column(name) for name in x]
    target = _default_target(sheet, features, notes) if y is None else sheet.column(y)
    return features or _default_features(sheet, target, notes), target


def _default_target(sheet: Sheet, features: list[SheetColumn], notes: list[str]) -> SheetColumn:
    """The last column, passing over remarks, names and dates."""
    free = [column for column in sheet.columns if column not in features]
    usable = [column for column in free if _could_be_target(column)]
    valued = [column for column in free if column.content in (Content.NUMBER, Content.DATE)]
    if not usable or (valued == usable[-1:] and not features):
        # The one column of numbers must be x, so a doubtful column after it is y.
        after = free[free.index(valued[0]) + 1 :] if valued else free
        usable += [c for c in after if c.content is Content.EMPTY or 0 < len(c.words) <= 2][:1]
    if not len(sheet.lines):
        usable = free
    if not usable:
        raise _too_few_columns(sheet)
    if passed := [quoted(column.name) for column in free[free.index(usable[-1]) + 1 :]]:
        notes.append(f"Passed over {listed(passed)} for y: no numbers or classes there.")
    return usable[-1]


def _could_be_target(column: SheetColumn) -> bool:
    if column.content is not Content.LABEL:
        return column.content is Content.NUMBER
    filled = int(np.count_nonzero(~np.isnan(column.values)))
    if len(column.words) == 1:
        return truth(column.words[0]) is not None and 2 * filled > len(column.values)
    if set(map(truth, column.words)) == {True, False}:
        return True
    return 2 * filled >= len(column.values) and len(column.words) <= max(2, 2 * filled // 3)


def _default_features(sheet: Sheet, target: SheetColumn, notes: list[str]) -> list[SheetColumn]:
    """The numeric columns, or failing those the next best thing."""
    others = [column for column in sheet.columns if column is not target]
    counter = [column for column in sheet.columns[:1] if column in others and _counts_rows(column)]
    numeric = [c for c in others if c.content is Content.NUMBER and c not in counter]
    dates = [column for column in others if column.content is Content.DATE]
    classes = [column for column in others if len(column.words) == 2]
    empty = [column for column in others if column.content is Content.EMPTY]
    features = numeric or dates[:1] or counter or classes or empty
    if not features:
        raise _too_few_columns(sheet)
    if counter and features is not counter:
        notes.append(f"Passed over {quoted(counter[0].name)} for x: it only numbers the rows.")
    return features


def _counts_rows(column: SheetColumn) -> bool:
    values = column.values
    if column.content is not Content.NUMBER or len(values) < 3:
        return False
    counting = (values - np.arange(len(values)) == values[0]) | np.isnan(values)
    if values[0] in (0, 1) and counting.all():
        return True
    if not _IDENTIFIER.fullmatch(key(column.name)):
        return False
    known = np.sort(values[~np.isnan(values)])
    return bool((known % 1 == 0).all() and np.diff(known).all())


def _too_few_columns(sheet: Sheet) -> InputError:
    found = [f"{quoted(column.name)} ({column.content})" for column in sheet.columns]
    return InputError(
        f"A fit needs a column of numbers for x and another column for y, but the table has "
        f"{listed(found) or 'no columns'}.",
        "Check the separator and the header row, or name the columns to use.",
    )


def _check_used(features: Sequence[SheetColumn], target: SheetColumn) -> None:
    used = [*features, target]
    for column in used:
        name = quoted(column.name)
        if used.count(column) > 1:
            raise InputError(f"The column {name} is chosen twice.", "Use it once, as x or as y.")
        if column.doubt:
            raise column.doubt
        if column.content is Content.TEXT:
            raise InputError(
                f"The column {name} holds text, not numbers, dates or two classes.",
                "Choose another column, or check the separator and the header row.",
            )


def _as_column(column: SheetColumn) -> Column:
    if column.cells is not None:
        return _as_text(column.name, column.cells)
    if len(column.words) == 2:
        return _as_classes(column, None)
    if column.words:
        return Column(column.name, column.values, Kind.TEXT, column.words)
    kind = Kind.DATE if column.content is Content.DATE else Kind.NUMBER
    return Column(column.name, column.values, kind)


def _as_text(name: str, cells: Cells) -> Column:
    numbers, places = np.unique(cells.numbers[cells.plain], return_inverse=True)
    codes = cells.spread(np.arange(len(cells.texts), dtype=np.float64), np.nan)
    codes[cells.plain] = len(cells.texts) + places
    return Column(name, codes, Kind.TEXT, (*cells.texts, *map(spell, numbers.tolist())))


def _as_classes(column: SheetColumn, positive: str | None) -> Column:
    name, labels = quoted(column.name), column.labels
    if np.isnan(column.values).all():
        return Column(column.name, column.values, Kind.CLASS)
    if not labels:
        raise InputError(
            f"The column {name} has too many different values to be classes.",
            "Choose another column for y, or use the linear model.",
        )
    known = listed(list(map(quoted, labels)))
    if positive is None and len(labels) > 2:
        what = f"The column {name} has {len(labels)} classes: {known}."
        raise Ambiguous(what, "positive", {label: f"{label} against the rest" for label in labels})
    if positive is None and len(labels) == 1 and truth(labels[0]) is False:
        return Column(column.name, column.values * 0, Kind.CLASS, (labels[0], f"not {labels[0]}"))
    chosen = positive_of(labels) if positive is None else find_label(positive, labels)
    if chosen is None:
        raise InputError(
            f"The column {name} has no class called {quoted(positive or '')}.",
            f"Its classes are {known}.",
        )
    rest = [label for label in labels if label != chosen]
    values = (column.values == column.levels[labels.index(chosen)]).astype(np.float64)
    values[np.isnan(column.values)] = np.nan
    negative = rest[0] if len(rest) == 1 else f"not {chosen}"
    return Column(column.name, values, Kind.CLASS, (negative, chosen))
