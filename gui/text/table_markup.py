"""Tables of statistics as LaTeX, and as HTML for a word processor. Users' text stays text."""

import html
import re
from collections.abc import Sequence

from gui.text.csv_tables import inert
from gui.text.summary_tables import Statistic

Columns = Sequence[Statistic]

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_PLAIN_DIGITS = str.maketrans(_SUPERSCRIPTS, "0123456789-")
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
        **{"<": "$<$", ">": "$>$", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"},
        **{"−": "$-$", "×": r"$\times$", "·": r"$\cdot$", "χ": r"$\chi$", "∞": r"$\infty$"},
    }
)


def rows_of(columns: Columns) -> list[Sequence[str]]:
    """The headings first."""
    return list(zip(*((column.name, *column.cells) for column in columns), strict=True))


def as_latex(tables: Sequence[Columns]) -> str:
    blocks = []
    for columns in tables:
        heading, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in rows_of(columns))
        begin = rf"\begin{{tabular}}{{l{'r' * (len(columns) - 1)}}}"
        lines = begin, r"\hline", heading, r"\hline", *rows, r"\hline", r"\end{tabular}"
        blocks.append("\n".join(lines))
    return "\n\n\\medskip\n".join(blocks) + "\n"


def _latex(text: str) -> str:
    text = " ".join(text.split()).translate(_LATEX)
    return re.sub(f"[{_SUPERSCRIPTS}]+", lambda m: f"$^{{{m[0].translate(_PLAIN_DIGITS)}}}$", text)


def as_html(tables: Sequence[Columns]) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        sides = ("left", *["right"] * (len(cells) - 1))
        pairs = zip(sides, map(html.escape, map(inert, cells)), strict=True)
        return "".join(("<tr>", *(f'<{tag} align="{s}">{t}</{tag}>' for s, t in pairs), "</tr>"))

    blocks = (
        '<table border="1" cellspacing="0" cellpadding="4">'
        + "".join(line(row, "td" if at else "th") for at, row in enumerate(rows_of(columns)))
        + "</table>"
        for columns in tables
    )
    return '<meta charset="utf-8">' + "<p></p>".join(blocks)


def as_tab_separated(tables: Sequence[Columns]) -> str:
    blocks = (
        "\n".join("\t".join(inert(" ".join(cell.split())) for cell in row) for row in rows_of(each))
        for each in tables
    )
    return "\n\n".join(blocks) + "\n"
