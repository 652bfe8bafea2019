"""The manual's links, menu paths and examples are checked against the real thing."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DOCS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
MARKS = "hours;passed\n1,5;no\n2;yes\n3;no\n4,5;yes\n"


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each local link's file and anchor."""
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        yield ((page.parent / file).resolve() if file else page), anchor


def python_examples(page):
    blocks = FENCED.findall(page.read_text(encoding="utf-8"))
    return [code for language, code in blocks if language == "python" and "import " in code]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(DOCS) <= {file for file, _ in links(ROOT / "README.md")}


def test_every_picture_is_used_and_can_be_made_again():
    from tools.pictures import FOLDER, PICTURES

    used = {file.name for page in PAGES for file, _ in links(page) if file.parent == FOLDER}
    assert used == set(PICTURES) == {file.name for file in FOLDER.iterdir()}


@pytest.mark.parametrize("page", [*filter(python_examples, PAGES)], ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path):
    """In a process of their own, since one of them registers a solver."""
    (tmp_path / "marks.csv").write_text(MARKS, encoding="utf-8")
    start = f"import os; import engine; os.chdir({str(tmp_path)!r})"
    source = "\n".join([start, *python_examples(page)])
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-"], input=source.encode(), cwd=ROOT, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
