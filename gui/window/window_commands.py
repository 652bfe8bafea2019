"""Commands that move about the window: switches, maximising, and help."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from PySide6.QtCore import Qt

from gui.lessons.player import Lessons
from gui.panels.switches import SWITCHED, switched
from gui.panels.table import TableTab
from gui.panels.view_grid import ViewGrid
from gui.panels.view_header import with_maximised
from gui.views.plotting.view import Pointer, View
from gui.views.topics import TOPICS, Topic, is_current, with_topic
from gui.widgets.commands import Command
from gui.widgets.feature import Feature, Group
from gui.widgets.popover import dismiss_popover
from gui.widgets.shell import Shell
from gui.window import help_dialogs
from gui.window.appearance import Appearance
from gui.window.presenter_commands import presenter_commands
from gui.window.search import SearchDialog


def window_commands(
    window: Shell, appearance: Appearance, lessons: Lessons, view_grid: Callable[[], ViewGrid]
) -> Iterator[Command]:
    session = window.session

    def is_on(feature: type[Feature]) -> bool:
        return feature.is_on(session.board)

    def offered(feature: type[Feature]) -> bool:
        return feature.applies(session.board) and session.board.offers(feature.key)

    def switch(feature: type[Feature]) -> None:
        session.apply(switched(feature, session.board, not is_on(feature)), feature.title)

    for section, group in enumerate(Group):
        for feature in (each for each in SWITCHED if each.group is group):
            is_view = issubclass(feature, View)
            yield Command(
                f"show-{feature.key}",
                feature.title,
                "View/Views" if is_view else "View/On the plot",
                partial(switch, feature),
                hint=feature.hint,
                section=0 if is_view else section,
                enabled=partial(offered, feature),
                checked=partial(is_on, feature),
            )

    def put_up(topic: Topic) -> None:
        session.apply(with_topic(session.board, topic))

    def is_up(topic: Topic) -> bool:
        return is_current(session.board, topic)

    for number, topic in enumerate(TOPICS, start=1):
        yield Command(
            f"topic-{topic.key}",
            topic.title,
            "View/Topic",
            partial(put_up, topic),
            (str(number),),
            topic.hint,
            enabled=lambda: not session.board.is_guided,
            checked=partial(is_up, topic),
        )

    def views() -> list[View]:
        return view_grid().visible()

    def in_hand() -> View:
        focused = [view for view in views() if view.has_focus_ring]
        return next(chain(focused, (view for view in views() if view.underMouse()), views()))

    def maximise() -> None:
        session.apply(with_maximised(session.board, in_hand().key))

    def zoom(factor: float) -> None:
        view = in_hand()
        view.zoom(Pointer(sum(view.ranges[0]) / 2, sum(view.ranges[1]) / 2), factor)

    def next_view() -> None:
        here = next((i for i, view in enumerate(views()) if view.has_focus_ring), -1)
        view = views()[(here + 1) % len(views())]
        view.clearFocus()
        view.setFocus(Qt.FocusReason.TabFocusReason)

    def escape() -> None:
        if dismiss_popover(window):
            return
        if appearance.pen.in_hand:
            appearance.pen.take(False)
        elif appearance.all_controls.is_open:
            appearance.all_controls.close()
        elif session.solving.busy:
            session.cancel_solve()
        elif session.interaction.selection:
            session.interact(selection=(), hover=None)
        elif len(views()) == 1 and session.board.display.maximised:
            session.apply(session.board.with_display(maximised=None))
        else:
            appearance.present(False)

    def type_in() -> None:
        session.apply(session.board.with_display(tab=TableTab.key))
        session.flush()
        for table in window.findChildren(TableTab):
            table.start_typing()

    yield Command(
        "type-in",
        "Type in points",
        "Data",
        type_in,
        ("T",),
        "Open the Table, to type the points' values",
        section=1,
        enabled=lambda: session.board.offers(TableTab.key),
    )
    yield Command("zoom-in", "Zoom in", "View", partial(zoom, 0.8), ("+", "="))
    yield Command("zoom-out", "Zoom out", "View", partial(zoom, 1.25), ("-",))
    view = partial(Command, menu="View", section=4)
    yield view("maximise", "Maximise or restore a view", run=maximise, keys=("M",))
    yield view("next-view", "Go to the next view", run=next_view, keys=("F6", "Alt+Right"))
    yield view("escape", "Cancel, deselect or go back", run=escape, keys=("Esc",))
    yield from presenter_commands(window, appearance, lessons)
    yield Command(
        "shortcuts", "Keys and mouse", "Help", partial(help_dialogs.shortcuts, window), ("F1", "?")
    )
    hint = "Find any command, view, control, example, lesson or term"
    yield Command("find", "Find…", "Help", lambda: SearchDialog(window).open(), ("Ctrl+K",), hint)
    hint = "The meaning of each technical term"
    yield Command("glossary", "Glossary", "Help", partial(help_dialogs.glossary, window), hint=hint)
    yield Command("about", "About Fitboard", "Help", partial(help_dialogs.about, window))
