"""The specification that a request's formula, references, conditions and counts ask for."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from engine.data.formula import Specification, coding_of
from engine.data.formula.conditions import condition_on, split_condition, typed_value
from engine.data.formula.parsing import column_named, read_formula
from engine.data.formula.sampling import conditions_text, could_be_counts, meeting_conditions
from engine.data.reading import Ambiguous, Choice, Content, Sheet, SheetColumn, choose
from engine.data.reading.identifiers import is_identifier
from engine.data.reading.labels import positive_of
from engine.data.reading.words import columns_named, key, quoted
from engine.data.table import Column, Kind, Table
from engine.errors import InputError
from engine.models.model import MODELS, model_for
from engine.numerals import listed
from gui.board.request import Request

_COUNTS = re.compile(r"freq|frequency|counts?|n")


def check_request(request: Request) -> None:
    """Refuse options that contradict each other."""
    if request.formula is not None and (request.x or request.y):
        raise InputError("--formula already names the columns.", "Leave out --x and --y.")
    if request.counts and request.trials:
        raise InputError("--counts and --trials cannot go together.", "Use one of them.")
    model = MODELS[request.settings.get("model", model_for(classes=True).key)]
    if request.trials and (request.positive is not None or not model.classifies):
        raise InputError(
            "With --trials, y counts successes and the model is logistic.",
            "Leave out --model and --positive.",
        )


def from_sheet(request: Request, sheet: Sheet) -> tuple[Choice, Specification, Mapping[str, Any]]:
    """The columns, what to fit in them, and the settings that follow from that."""
    conditions = [(sheet.column(name), how) for name, how, _ in map(split_condition, request.where)]
    for column, _ in conditions:
        if column.doubt:
            raise column.doubt
    # A column that a condition holds at one value is no use as a feature or as the target.
    also = [column.name for column, comparison in conditions if comparison == "="]
    also += [sheet.column(name).name for name in (request.counts, request.trials) if name]
    x, y, model, formula = request.x, request.y, request.settings.get("model"), None
    if request.formula is not None:
        names = [column.name for column in sheet.columns]
        others = [c.name for c in sheet.columns if _may_be_feature(sheet, c) and c.name not in also]
        formula = read_formula(request.formula, names, others, lambda name: _found(sheet, name))
        x, y = formula.features, formula.response.column
        if formula.trials:
            request = replace(request, trials=formula.trials)
            check_request(request)
            also.append(formula.trials)
    if request.trials or (formula and formula.response.transform and not model):
        model = model_for(classes=False).key  # which keeps the numbers of y
    pair = _two_classes_left(request, sheet, y) if y else ()
    positive = request.positive if request.positive is not None or not pair else positive_of(pair)
    try:
        choice = choose(
            sheet, x, y, model, positive, [name for name in also if name not in (*x, y)]
        )
    except Ambiguous as question:
        if question.option == "positive" and y and has_counts(sheet.column(y)):
            question.remedy += " If it counts successes, name the column of trials with --trials."
        raise
    table, target = choice.dataset.table, choice.dataset.target
    if pair and (chosen := table[target].labels[1]) in pair:
        labels = next(label for label in pair if label != chosen), chosen
        table = table.with_column(replace(table[target], labels=labels))
        choice = replace(choice, dataset=replace(choice.dataset, table=table))
    specification = Specification(choice.dataset.features, target)
    if formula:
        specification = formula.applied_to(specification, table)
        passed = [name for name in names if name not in (*others, *also, *x, target)]
        if formula.has_dot and passed:
            remark = f"The dot leaves out {columns_named(passed)}: identifiers, text or hidden."
            choice = replace(choice, remarks=(*choice.remarks, remark))
    specification = with_row_options(specification, request, table, lambda n: sheet.column(n).name)
    settings: dict[str, Any] = {"model": model_for(True).key if request.trials else choice.model}
    return choice, specification, settings | ({"intercept": formula.intercept} if formula else {})


def _may_be_feature(sheet: Sheet, column: SheetColumn) -> bool:
    """Whether a formula's dot takes this column."""
    is_first, has_header = column is sheet.columns[0], sheet.options.header_row != 0
    is_text = column.content in (Content.LABEL, Content.TEXT) and not column.is_category
    is_unfit = column.is_hidden or is_text or column.content is Content.EMPTY
    return not (is_unfit or is_identifier(column, is_first, has_header))


def counts_on_offer(request: Request, sheet: Sheet) -> str | None:
    """A column whose name and values suggest counts, unless the request has a use for it."""
    if request.counts or request.trials:
        return None
    named = {_found(sheet, name) for name in (*request.x, request.y) if name}
    for column in sheet.columns:
        if _COUNTS.fullmatch(key(column.name)) and column.name not in named and has_counts(column):
            return column.name
    return None


def has_counts(column: SheetColumn) -> bool:
    return column.content is Content.NUMBER and could_be_counts(Column(column.name, column.values))


def _found(sheet: Sheet, name: str) -> str | None:
    with suppress(InputError):
        return sheet.column(name).name
    return None


def _two_classes_left(request: Request, sheet: Sheet, y: str) -> tuple[str, ...]:
    """The classes of a target that has more, if the conditions on it leave just two."""
    words = sheet.column(y).words
    if len(words) < 3:
        return ()
    each = Column(y, np.arange(len(words), dtype=np.float64), Kind.TEXT, words)
    where = tuple(
        condition_on(each, comparison, value)
        for name, comparison, value in map(split_condition, request.where)
        if sheet.column(name) is sheet.column(y)
    )
    left = np.flatnonzero(meeting_conditions(Table((each,)), Specification(where=where)))
    return tuple(words[at] for at in left) if len(left) == 2 else ()


def with_row_options(
    specification: Specification,
    request: Request,
    table: Table,
    named: Callable[[str], str] | None = None,
) -> Specification:
    """Add the request's conditions, counts, trials and references."""

    def column(name: str) -> Column:
        return table[named(name) if named else column_named(name, table.names)]

    for name, comparison, value in map(split_condition, request.where):
        # One class against the rest keeps the target's own classes in another column.
        full = f"{column(name).name} (all classes)"
        condition = condition_on(
            table[full] if full in table.names else column(name), comparison, value
        )
        specification = replace(specification, where=(*specification.where, condition))
    if request.where and len(table) and not meeting_conditions(table, specification).any():
        raise InputError(
            f"No row has {conditions_text(table, specification)}.",
            "A row must meet every condition. To keep several values, use != for the others.",
        )
    if name := request.counts or request.trials or "":
        specification = with_weights(specification, table, column(name).name, bool(request.trials))
    for text in request.references:
        name, equals, level = text.partition("=")
        if not (equals and level.strip()):
            raise InputError(f"{quoted(text)} is not a reference.", "Write it as COLUMN=LEVEL.")
        specification = _with_reference(specification, table, column(name.strip()), level.strip())
    return specification


def with_weights(
    specification: Specification, table: Table, name: str, are_trials: bool
) -> Specification:
    role = "trials" if are_trials else "counts"
    if name in (*specification.features, specification.target):
        raise InputError(
            f"The column {quoted(name)} is in the fit, so it cannot also hold the {role}.",
            "Use it for one of the two.",
        )
    for each in (name, specification.target) if are_trials else (name,):
        if table[each].kind is not Kind.NUMBER:
            raise InputError(f"The column {quoted(each)} does not hold counts.", "Choose another.")
    if are_trials and specification.target_transform:
        raise InputError("With trials, the target counts successes.", "Do not transform it.")
    counts, trials = (None, name) if are_trials else (name, None)
    return replace(specification, counts=counts, trials=trials)


def _with_reference(
    specification: Specification, table: Table, column: Column, text: str
) -> Specification:
    levels = coding_of(table, specification).levels.get(column.name)
    if levels is None:
        raise InputError(
            f"{quoted(column.name)} is not a category in this fit, so it has no reference level.",
            "Make it a feature. For a column of numbers, write C(name) in --formula.",
        )
    if (level := typed_value(column, text)) not in levels:
        known = listed([quoted(column.level_name(each)) for each in levels])
        raise InputError(
            f"No row in the fit has {column.name} = {text}.", f"The levels are {known}."
        )
    return specification.with_reference(column.name, column.level_name(level))
