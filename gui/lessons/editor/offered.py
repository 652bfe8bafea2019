"""The controls that a stage can offer, and those that a student needs for its task."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial

from gui.board.board import Board
from gui.board.keys import Offer
from gui.board.lessons.changes import POINT_EDITS, changes_between
from gui.panels.side import SECTIONS
from gui.panels.tabs import TABS
from gui.session.session import Session
from gui.widgets.controls import Applies, Form, Spec, always

# For the controls whose own titles need the rest of the left panel to be understood.
_TITLES = {
    "data": "Load other data",
    "columns": "Choose the features and the target",
    "size": "Number of points",
    "features": "Number of features",
    "groups": "Groups",
    "loss-scale": "Loss as a mean or a sum",
    "start": "Where the solver starts",
    "objective": "Which loss is used",
}
# The controls for a change that has none of its own name. Any one of them will do.
_CONTROLS = {
    **dict.fromkeys(POINT_EDITS, ("points",)),
    **dict.fromkeys(("batch_size", "seed"), ("batches",)),
    "model": ("model", "line-on-classes", "columns"),
    "degree": ("degree", "terms"),
    "loss_scale": ("loss-scale",),
    "split": ("holdout",),
    "threshold": (),  # a view's main slider is there whenever the view is
    "neighbours": (),
}


@dataclass(frozen=True)
class Offered:
    group: str
    title: str
    hint: str = ""
    applies: Applies = always


@cache
def catalogue() -> dict[str, Offered]:
    """By the name that `controls` uses, in the order of the left panel."""
    session = Session()
    found = {str(Offer.POINTS): Offered("Data", "Add, move and erase points")}
    for section, make in SECTIONS.items():
        form = Form(session, Spec(""), partial(make, session))
        for spec in (each.spec for each in form.family() if each.spec.key):
            title = _TITLES.get(spec.key, spec.title)
            found.setdefault(str(spec.key), Offered(section.title, title, spec.hint, spec.applies))
        form.deleteLater()
    session.close()
    session.deleteLater()
    return found | {str(tab.key): Offered("Tabs", tab.title, tab.hint, tab.applies) for tab in TABS}


def missing_controls(controls: Sequence[str], start: Board, end: Board) -> list[str]:
    """Those without which a student cannot get from `start` to `end`."""
    missing: list[str] = []
    for choices in _needs(start, end):
        known = [key for key in choices if key in catalogue()]
        if known and not {*known} & {*controls, *missing}:
            missing.append(next((key for key in known if catalogue()[key].applies(end)), known[0]))
    return missing


def _needs(start: Board, end: Board) -> Iterator[Sequence[str]]:
    for change in changes_between(start, end):
        if change == "recipe" and start.recipe and end.recipe:
            old, new = asdict(start.recipe), asdict(end.recipe)
            yield from (["resample" if k == "seed" else k] for k in new if new[k] != old[k])
        elif change == "columns":
            choosing = ("columns", "features", "line-on-classes", "groups")
            has_same_columns = {*start.roles.columns} == {*end.roles.columns}
            yield ("terms", *choosing) if has_same_columns else (*choosing, "terms")
        else:
            yield _CONTROLS.get(change, (change,))
    yield from ([key] for key in sorted(end.display.shown - start.display.shown))
    if end.display.tab not in (None, start.display.tab):
        yield [str(end.display.tab)]
    if end.pinned != start.pinned and end.pinned:
        yield ["race"]
