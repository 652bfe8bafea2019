"""What a user can say about how to read a table, and the question that asks for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from engine.errors import InputError

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}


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
    missing: tuple[str, ...] | None = None  # codes for no value; ("none",) keeps every number
    keep_rows: tuple[int, ...] = ()  # rows that are data, as the user's editor numbers them
    drop_rows: tuple[int, ...] = ()  # and rows that are not


class Ambiguous(InputError):
    """A question that only the user can answer.

    `option` is the field of `ReadOptions`, or "positive" for that argument of `choose`.
    `answers` maps each value that it could take to words for a button.
    """

    def __init__(self, what: str, option: str, answers: Mapping[str, str]) -> None:
        spelt = {mark: name for name, mark in DECIMAL_MARKS.items() if option == "decimal"}
        ways = [
            f"--{option.replace('_', '-')} {spelt.get(value, value)} ({meaning})"
            for value, meaning in answers.items()
        ]
        remedy = f"Say which with {' or '.join(ways)}."
        if option == "positive":
            remedy = "Name one with --positive LABEL to fit it against the rest."
        super().__init__(what, remedy)
        self.option = option
        self.answers = answers
