"""Columns of numbers that only tell the rows apart, such as an index or a student number."""

import re

import numpy as np

from engine.data.reading.sheet import Content, SheetColumn
from engine.data.reading.words import key
from engine.types import Floats

_NUMBER = r"(?:id|no|nr|num|number|nummer|code|#)"
_PERSON = r"(?:student|subject|subj|patient|participant|respondent|candidate)"
_THING = (
    r"(?:case|sample|serial|roll|row|record|obs|observation|ticket|order|invoice|account|customer"
    r"|user|employee|passenger|member|person|registration|reg|ref|reference|phone|item|entry)"
)
# These names settle it. One person may have several rows, so the numbers may repeat.
_IDENTIFIER = re.compile(
    rf"(?:.* )?(?:id|uid|identifier)(?: {_NUMBER})?|id .*|row ?names?|unnamed \d+(?: \d+)?"
    rf"|(?:{_PERSON}|{_THING}) ?{_NUMBER}|{_PERSON}|ticket|matrikel\w*|zip ?code|post(?:al)? ?code"
)
# These could also name a measurement, so no number may repeat.
_IDENTIFIER_IF_DISTINCT = re.compile(rf"{_THING}|no|nr|#|№|s no|sl no|sr no|idx")
# And these must also number the rows, with few gaps.
_ROW_NUMBERS = re.compile(r"index|level 0|number|num|номер|_n")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=I[Dd])|[\s_.:/-]+")
_MOST_SPREAD = 2


def is_identifier(column: SheetColumn, is_first: bool, has_header: bool) -> bool:
    if column.content is not Content.NUMBER:
        return False
    name = key(_WORD_BREAK.sub(" ", column.name))
    is_nameless = is_first and (not column.is_named or column.name == "...1")
    patterns = _IDENTIFIER, _IDENTIFIER_IF_DISTINCT, _ROW_NUMBERS
    named_so, if_distinct, if_dense = (pattern.fullmatch(name) for pattern in patterns)
    if not (is_nameless or named_so or if_distinct or if_dense):
        return False
    known = column.values[~column.gaps]
    if not len(known) or (known % 1).any():
        return False
    if is_nameless and has_header:
        return True
    count = len(np.unique(known))
    if named_so:
        return count > 2 or count == len(known) or name.endswith("id")  # Student may be 0 or 1
    if count < max(len(known), 3):
        return False
    if is_nameless:
        return known.min() in (0, 1) and bool(np.ptp(known) == count - 1)
    return bool(if_distinct or 0 <= known.min() <= known.max() <= _MOST_SPREAD * count)


def counts_rows(values: Floats) -> bool:
    """Whether the numbers go up by one from row to row, so that they can stand for the order."""
    return bool((np.diff(values) == 1).all())
