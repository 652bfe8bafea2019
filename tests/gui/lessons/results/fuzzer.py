"""A seeded fuzzer: folders of damaged results files must be marked or named, and never raise."""

import csv
import io
import json
import random
import re

import msgspec

from engine.data.reading.progress import unwatched
from gui.board.results.marking import mark_folder
from gui.text.csv_tables import csv_pieces
from gui.text.results.reports import REPORTS
from gui.text.results.words import overview, skipped_table
from tests.gui.lessons.results.students import PERSONAL, results

FILES = 12  # in each folder
TEXTS = (
    *("", " ", "=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", "\u2028=1", "＝1", '","=1', ";=1"),
    *("<b>x</b>", "a\nb", "\x1b[2J", "\x00", "\u202eabc", "\u200b", "\ud800", "{0}", "%s"),
    *("王伟", "محمد", "Zoë", "🙂", "x" * 100, "x" * 300, "x" * 5000, "00000000", "Tip", "Guess"),
)
NUMBERS = (0, 1, -1, 2, 1000, 10**9, 10**30, 0.5, -0.0, 1e308, 5e-324, float("nan"), float("inf"))
OTHERS = (None, True, False, [], {}, [[]], {"text": "?"}, {"text": "?", "right": False})
CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


def originals():
    return [
        msgspec.json.encode(work)
        for work in (
            results("Ana", ["No", "Yes"], [11, "1/2", 11.7], tries=3, hints=1, passed=True),
            results("Ana", ["No"]),
            results("Bo", ["=Maybe"], [-3], reveals=1, shown=1),
            results("王伟", ["Yes"], [1, 2], source=PERSONAL, tries=1, passed=True),
        )
    ]


def places(node):
    keys = range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ()
    for key in keys:
        yield node, key
        yield from places(node[key])


def with_values_changed(data, chance):
    tree = json.loads(data)
    for _ in range(chance.randint(1, 3)):
        parent, key = chance.choice(list(places(tree)))
        old, move = parent[key], chance.random()
        if move < 0.15:
            del parent[key]
        elif move < 0.25:
            parent[key] = json.loads(json.dumps(chance.choice(TEXTS + NUMBERS + OTHERS)))
        elif isinstance(old, bool):
            parent[key] = not old
        elif isinstance(old, list):
            parent[key] = old * chance.choice((0, 2, 40))
        elif not isinstance(old, dict):
            parent[key] = chance.choice(TEXTS if isinstance(old, str) else NUMBERS)
    return json.dumps(tree).encode(chance.choice(("utf-8", "utf-8", "utf-8-sig", "utf-16")))


def with_bytes_changed(data, chance):
    at = chance.randrange(len(data))
    filler = chance.choice((b"", chance.randbytes(3), b"[" * 5000, b'"x":' + b"[" * 5000, data))
    return data[:at] + filler + data[at + chance.choice((0, 1, 20, len(data))) :]


def fuzz(folder, seed, sources):
    """Fill an empty folder and mark it. Returns how many of its files could be read."""
    chance = random.Random(seed)
    for number in range(FILES):
        change = with_values_changed if chance.random() < 0.8 else with_bytes_changed
        path = folder / chance.choice(("", "", "a", "a/b")) / f"={number}.fitresults"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(change(chance.choice(sources), chance))
    marked = mark_folder(folder, unwatched)
    read = sum(len(lesson.submissions) for lesson in marked.lessons)
    assert read + sum(each.is_problem for each in marked.skipped) == FILES
    check_table(skipped_table(marked.skipped))
    for lesson in marked.lessons:
        assert lesson.counted and overview(lesson)
        for report in REPORTS.values():
            table = report.table(lesson)
            check_table(table)
            check_csv("".join(csv_pieces(report.columns(lesson), unwatched)), len(table.rows))
    return read


def check_table(table):
    for at, row in enumerate(table.rows):
        assert len(row) == len(table.headings)
        text = "".join(cell.text for cell in row)
        assert "\n" not in text and not CONTROL.search(text + table.describe(at))


def check_csv(text, count):
    text = text.encode().decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC))
    assert len(rows) == count + 1 and len({len(row) for row in rows}) == 1
    for cell in (cell for row in rows for cell in row if isinstance(cell, str)):
        assert not re.match(r"\s*[=+\-@＝]", cell) or re.fullmatch(r"[+-][\d.]+", cell), cell
