"""Topics: the views that go together for one part of a course."""

from collections.abc import Callable
from typing import NamedTuple

from gui.board.board import NUMBER_SWITCHES, Board
from gui.views.catalogue import VIEWS, side_views


class Topic(NamedTuple):
    key: str
    title: str
    hint: str
    shows: Callable[[Board], tuple[str, ...]]  # the keys of its views, in order, and its overlays


def _fit(board: Board) -> tuple[str, ...]:
    is_surface = board.is_plane and not board.classifies
    return ("surface", "loss") if is_surface else ("loss", "margins")


def _check(board: Board) -> tuple[str, ...]:
    noise = "calibration" if board.classifies else "qq"
    return "fitted", noise, "leverage", "r-squared", "without-point"


TOPICS = (
    Topic("fit", "Fit", "How well does the fit match the points?", _fit),
    Topic(
        "solve",
        "Solve",
        "How does the solver find the best fit?",
        lambda _: ("landscape", "loss"),
    ),
    Topic(
        "check",
        "Check",
        "Can the fit be trusted? Look at what it misses, and at the points that move it most.",
        _check,
    ),
    Topic(
        "sample",
        "Sample",
        "How different would the fit be with another sample of points?",
        lambda _: ("histogram", "intervals", "sample-fits"),
    ),
    Topic(
        "choose",
        "Choose",
        "Which degree or penalty does best on new points?",
        lambda _: ("cross-validation", "paths", "bias-variance"),
    ),
)


def with_topic(board: Board, topic: Topic) -> Board:
    """It changes no number, so a view that does, such as the split, stays as it is."""
    of_topics = {key for each in TOPICS for key in each.shows(board)}
    replaced = (of_topics | {view.key for view in VIEWS}) - NUMBER_SWITCHES
    keys = topic.shows(board)
    shown = board.display.shown - replaced | set(keys)
    return board.with_display(shown=shown, order=keys, maximised=None, plays="")


def is_current(board: Board, topic: Topic) -> bool:
    return set(side_views(board)) == set(side_views(with_topic(board, topic)))


def keeping_topic(old: Board, new: Board) -> Board:
    """After a change of task or data, the topic that was up has the views that suit the new one."""
    topic = next((each for each in TOPICS if is_current(old, each)), None)
    if topic is None or old.is_guided or is_current(new, topic):
        return new
    return with_topic(new, topic)
