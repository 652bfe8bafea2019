"""What a user can say about how to read a table, and the question that asks for it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from engine.errors import InputError

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}
NO_CODES = "none"  # as a value of `missing`: every other number is data


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    YEAR_FIRST = "ymd"


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """None leaves the choice to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # one character; a space stands for any run of spaces
    decimal: str | None = None  # "." or ","
    header_row: int | None = None  # as the user's editor numbers it; 0: there is none
    date_order: DateOrder | None = None
    missing: tuple[str, ...] | None = None  # codes for no value: "999", "age=99" or NO_CODES
    keep_rows: tuple[int, ...] = ()  # rows that are data, as the user's editor numbers them
    drop_rows: tuple[int, ...] = ()  # and rows that are not


class Ambiguous(InputError):
    """A question that only the user can answer.

    `option` is the field of `ReadOptions`, or "positive" for that argument of `choose`.
    `answers` maps each answer to words for a button, and `settle` applies one.
    """

    def __init__(
        self, what: str, option: str, answers: Mapping[str, str], remedy: str = ""
    ) -> None:
        spelt = {mark: name for name, mark in DECIMAL_MARKS.items() if option == "decimal"}
        ways = [
            f"--{option.replace('_', '-')} {_as_argument(spelt.get(value, value))} ({meaning})"
            for value, meaning in answers.items()
        ]
        super().__init__(what, remedy or f"Say which with {' or '.join(ways)}.")
        self.option = option
        self.answers = answers

    def settle(self, options: ReadOptions, answer: str) -> ReadOptions:
        """The options to read the table with again."""
        change: dict[str, Any] = {self.option: answer}
        return replace(options, **change)


class AmbiguousCode(Ambiguous):
    """Whether a number stands for no value, in any column or, if `is_local`, only in this one."""

    def __init__(self, what: str, code: str, column: str, is_local: bool) -> None:
        scope = f"{column}=" * is_local
        answers = {scope + code: "no value", scope + NO_CODES: "a real number"}
        super().__init__(what, "missing", answers)
        self._column = column

    def settle(self, options: ReadOptions, answer: str) -> ReadOptions:
        if answer == NO_CODES:  # other columns may hold other codes, which are still to ask about
            answer = f"{self._column}={NO_CODES}"
        return replace(options, missing=(*(options.missing or ()), answer))


class AmbiguousRows(Ambiguous):
    """Whether some rows are totals or data."""

    def __init__(self, what: str, lines: Sequence[int]) -> None:
        drop, keep = (" ".join(f"--{verb}-row {n}" for n in lines) for verb in ("drop", "keep"))
        answers = {"drop": "a total: leave it out", "keep": "data: keep it"}
        if len(lines) > 1:
            answers = {"drop": "totals: leave them out", "keep": "data: keep them"}
        super().__init__(what, "drop_rows", answers, f"Say which with {drop} or {keep}.")
        self.lines = tuple(lines)

    def settle(self, options: ReadOptions, answer: str) -> ReadOptions:
        return with_rows(options, self.lines, are_data=answer == "keep")


def with_rows(options: ReadOptions, lines: Sequence[int], are_data: bool) -> ReadOptions:
    """The options, saying of these rows that they are data or that they are not."""
    keep, drop = (
        tuple(sorted({*old, *lines} if is_wanted else {*old} - {*lines}))
        for old, is_wanted in ((options.keep_rows, are_data), (options.drop_rows, not are_data))
    )
    return replace(options, keep_rows=keep, drop_rows=drop)


def _as_argument(value: str) -> str:
    return value if re.fullmatch(r"[-\w.=]+", value) else f'"{value}"'
