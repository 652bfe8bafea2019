"""Reading a stage's question, and marking an answer to it."""

import re
from typing import Annotated, Any

import msgspec

from engine.data.typed import typed_number
from engine.errors import InputError
from gui.board.lessons.boards import Number
from gui.board.lessons.checks import read_value
from gui.board.lessons.entries import Entries, within
from gui.board.lessons.expressions import evaluate
from gui.board.lessons.lesson import Guess, NumberQuestion, Slip, Tolerance
from gui.board.lessons.moment import Moment
from gui.board.lessons.prose import prose_at
from gui.board.lessons.record import Response

GUESS_KEYS = ("question", "choices", "correct")
NUMBER_KEYS = ("tolerance", "slips")
QUESTION_KEYS = (*GUESS_KEYS, "why", *NUMBER_KEYS)
MAX_TYPED = 40

_Choice = Annotated[str, msgspec.Meta(min_length=1, max_length=40)]
_NEEDS = "A question needs the `question` and what is `correct`: one of its `choices`, or a number."


def read_question(entries: Entries) -> Guess | NumberQuestion | None:
    if not any(key in entries for key in QUESTION_KEYS):
        return None
    for key in ("question", "correct"):
        entries.require(key, _NEEDS)
    return _guess(entries) if "choices" in entries else _number_question(entries)


def _guess(entries: Entries) -> Guess:
    if key := next((key for key in NUMBER_KEYS if key in entries), None):
        raise InputError(f"`{key}` is for a typed number.", "Remove it, or remove `choices`.")
    kind = Annotated[list[_Choice], msgspec.Meta(min_length=2, max_length=5)]
    choices = entries.get("choices", kind, "a list of 2 to 5 texts of up to 40 characters")
    correct = entries.get("correct", str, "one of the choices, in quotes")
    if correct not in choices:
        raise InputError("`correct` is not one of the `choices`.", "Copy it from the list.")
    texts = entries.get("why", dict[str, Any], 'a text for a choice, as why."Yes" = "…"', {})
    with within("`why`"):
        reasons = Entries(texts, choices)
        why = {choice: prose_at(reasons, choice) for choice in texts}
    return Guess(prose_at(entries, "question"), tuple(choices), choices.index(correct), why)


def _number_question(entries: Entries) -> NumberQuestion:
    if "why" in entries:
        raise InputError("`why` explains the `choices`.", "For a typed number, use `slips`.")
    kind = Annotated[list[dict[str, Any]], msgspec.Meta(max_length=10)]
    tables = entries.get("slips", kind, 'a list of up to 10, each as { value = 2, why = "…" }', ())
    with within("`slips`"):
        slips = tuple(_slip(Entries(table, ("value", "why"))) for table in tables)
    correct = _value(entries, "correct")
    return NumberQuestion(prose_at(entries, "question"), correct, _tolerance(entries), slips)


def _slip(entries: Entries) -> Slip:
    for key in ("value", "why"):
        entries.require(key, "A slip needs its `value`, and `why` it is wrong.")
    return Slip(_value(entries, "value"), prose_at(entries, "why"))


def _value(entries: Entries, key: str) -> float | str:
    value: float | str = entries.get(key, Number | str, 'a number, or a measure such as "slope"')
    with within(f"`{key}`"):
        return read_value(value) if isinstance(value, str) else value


def _tolerance(entries: Entries) -> Tolerance:
    wanted = 'a number such as 0.05, or a percentage such as "2%"'
    given = entries.get("tolerance", Annotated[float, msgspec.Meta(ge=0, le=1e100)] | str, wanted)
    if not isinstance(given, str):
        return Tolerance() if given is None else Tolerance(given, is_relative=False)
    if not re.fullmatch(r"[0-9]{1,2}(\.[0-9]+)? ?%", given):
        with within("`tolerance`"):
            raise InputError("This is not what the key holds.", f"Write {wanted}.")
    return Tolerance(float(given[:-1]) / 100)


def marked(question: NumberQuestion, text: str, start: Moment) -> Response:
    """Raises InputError if the text is not a number, or if the question has no answer."""
    text = " ".join(text.split())[:MAX_TYPED]
    typed, right = _typed(text), evaluate(question.correct, start)
    if right is None:
        raise InputError(
            "This question has no answer on these points, so it cannot be marked.",
            "Tell the lesson's author, and go on with Next.",
        )
    if question.tolerance.accepts(typed, right):
        return Response(text, True, typed)
    for slip in question.slips:
        value = evaluate(slip.value, start)
        if value is not None and question.tolerance.accepts(typed, value):
            return Response(text, False, typed, str(slip.value))
    return Response(text, False, typed)


def _typed(text: str) -> float:
    """A number, a fraction such as 2/3, or a percentage."""
    top, slash, bottom = text.partition("/")
    if slash and top.strip() and bottom.strip():
        below = typed_number(bottom)
        if not below or not abs(value := typed_number(top) / below) < 1e300:
            raise InputError(f"“{text}” is not a number.", "Type one such as 0.25 or 1/4.")
        return value
    return typed_number(text)
