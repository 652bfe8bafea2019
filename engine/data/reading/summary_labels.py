"""The words that label a total, a mean or another summary, and the statistic that each names."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from engine.data.reading.cells import Grid
from engine.data.reading.words import key
from engine.types import Floats, Indices

Statistic = Callable[[Floats], Any]  # gives one number, or several that would each do

SUM_WORDS = (
    r"(?:grand |sub[- ]?)?tota(?:l|ls|le|lt|les|al|ux)|sum|suma|summe|somme|soma|(?:ins)?gesamt\w*"
    r"|zwischensumme|σ|合计|合計|总计|итого|всего"
)
PLAIN_TOTAL = re.compile(rf"{SUM_WORDS}|.* (?:sub)?total")
TOTAL = re.compile(rf"{PLAIN_TOTAL.pattern}|(?:{SUM_WORDS}|all) .*|all|overall")
MEAN = re.compile(
    r"(?:.* )?(?:means?|averages?|avg|mittelwert|durchschnitt|moyenne|среднее|ø)(?: .*)?"
)
# The first two may follow each group of rows. The others are looked for only under the table.
STATISTICS: dict[re.Pattern[str], Statistic] = {
    TOTAL: lambda v: [v.mean(), len(v)],  # for the columns that it would be senseless to sum
    MEAN: np.mean,
    re.compile(r"(?:.* )?median(?: .*)?"): np.median,
    re.compile(r"min|minimum|lowest"): np.min,
    re.compile(r"max|maximum|highest"): np.max,
    re.compile(r"range"): np.ptp,
    re.compile(r"n|count"): len,
    re.compile(r"s\.?d|std|(?:std?|standard)\.? ?dev(?:iation)?(?:\.[sp])?"): lambda v: np.sqrt(
        _variances(v)
    ),
    re.compile(r"var|variance"): lambda v: _variances(v),
    re.compile(r"sem?|(?:std|standard)\.? ?err(?:or)?"): lambda v: np.sqrt(
        _variances(v)[1] / len(v)
    ),
}
FULL_MARKS = re.compile(
    r"(?:marks? )?out of|(?:points|marks) (?:possible|available)"
    r"|(?:max\.?|maximum|full) (?:marks?|points|score)"
)
_ANY_LABEL = re.compile("|".join(words.pattern for words in (*STATISTICS, FULL_MARKS)))
_AFTER_LABEL = re.compile(r"(?: ?\(.*\))?[.: ]*$")
_EDGE_ROWS = 30
_LONGEST = 80
_MOST_TEXTS = 20_000


def find_labels(grid: Grid, rows: Indices) -> dict[int, str]:
    """For each of the rows that has a label such as Total or Mean, that label."""
    labels: dict[int, str] = {}
    edges = np.append(rows[:_EDGE_ROWS], rows[-_EDGE_ROWS:])
    for cells in reversed(grid.columns):
        if cells.codes is None:
            continue
        codes: Sequence[int] = range(len(cells.texts))
        if len(codes) > _MOST_TEXTS:
            repeated = np.flatnonzero(cells.counts > 1)[:_MOST_TEXTS]
            codes = [code for code in np.append(repeated, cells.codes[edges]).tolist() if code >= 0]
        words = {
            code: _AFTER_LABEL.sub("", key(text))
            for code in codes
            if len(text := cells.texts[code]) <= _LONGEST and not (text[0] + text[-1]).isdigit()
        }
        if words := {code: word for code, word in words.items() if _ANY_LABEL.fullmatch(word)}:
            own = rows[np.isin(cells.codes[rows], list(words))]
            labels.update(zip(own.tolist(), map(words.__getitem__, cells.codes[own]), strict=True))
    return labels


def _variances(values: Floats) -> list[float]:
    """Of a population, and of a sample."""
    return [float(values.var()), float(values.var()) * len(values) / max(len(values) - 1, 1)]
