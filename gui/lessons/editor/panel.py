"""The editor's panel: the lesson's title, its stages, the pages of one stage, and its problems."""

from collections.abc import Iterator
from functools import partial
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QLayout,
    QMenu,
    QScrollArea,
    QStackedWidget,
    QWidget,
)

from gui.board.lessons.format import MAX_TITLE
from gui.board.notation import Notation
from gui.lessons.editor import review
from gui.lessons.editor.board_link import BoardLink
from gui.lessons.editor.board_pages import BoardPage, ControlsPage
from gui.lessons.editor.fields import Line, in_a_row, link, note, say, with_menu
from gui.lessons.editor.lesson_file import LessonFile
from gui.lessons.editor.page import Page
from gui.lessons.editor.prose_field import ProseField
from gui.lessons.editor.question_page import QuestionPage
from gui.lessons.editor.recording_view import RecordingView
from gui.lessons.editor.review import Reviewer
from gui.lessons.editor.stage_list import StageList
from gui.lessons.editor.task_page import TaskPage
from gui.lessons.editor.text_pages import AfterPage, TextPage
from gui.session.guard import guarded
from gui.widgets.basics import box, button, describe
from gui.widgets.theme import Theme

PAGES: dict[str, type[Page]] = {
    review.TEXT: TextPage,
    review.BOARD: BoardPage,
    review.QUESTION: QuestionPage,
    review.TASK: TaskPage,
    review.AFTER: AfterPage,
    review.CONTROLS: ControlsPage,
}
MOST_PROBLEMS = 2


class Owner(Protocol):
    link: BoardLink
    reviewer: Reviewer
    file: LessonFile

    def save(self, choose_name: bool = False) -> bool: ...
    def preview(self) -> None: ...
    def close(self) -> bool: ...


@guarded
class EditorPanel(QStackedWidget):
    def __init__(self, owner: Owner, theme: Theme, page: str) -> None:
        super().__init__()
        self.owner, self.link, self.editing = owner, owner.link, owner.link.editing
        self.page_name = page
        self.title = Line("The lesson’s title", most=MAX_TITLE, example="The lesson’s title")
        self.title.edited.connect(self._retitle)
        self.save = button("Save", role="primary")
        self.save.clicked.connect(lambda: owner.save())
        more = link("More ▾", "More for this lesson")
        with_menu(more, self._list_more)
        close = link("×", "Close the editor", "Close the editor, and get your own board back.")
        close.clicked.connect(lambda: owner.close())
        self.stages = StageList(self.editing, theme, owner.preview)
        self.stages.added.connect(self.begin_typing)

        self.tabs, tabs = QButtonGroup(self), box(None, vertical=False)
        self.pages = {name: kind(self.link, theme) for name, kind in PAGES.items()}
        self.scrolled = QStackedWidget()
        for at, (name, each) in enumerate(self.pages.items()):
            tab = link(name, f"{name} page")
            tab.setProperty("role", "topic")
            tab.setCheckable(True)
            tab.setMinimumWidth(1)
            tab.clicked.connect(partial(self._turn_to, name))
            self.tabs.addButton(tab, at)
            tabs.addWidget(tab)
            area = QScrollArea(widgetResizable=True)
            area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            area.setWidget(each)
            self.scrolled.addWidget(area)
        self.problems = note(role="warning")
        self.problems.setStyleSheet(
            f"font-size: {theme.px(14)}px; padding: {theme.px(6)}px {theme.px(10)}px; "
            f"background: {theme.palette.paper}; border-top: 1px solid {theme.palette.rule}"
        )
        describe(self.problems, "Problems")

        top = box(None, vertical=True, spacing=theme.px(6))
        top.setContentsMargins(theme.px(10), theme.px(6), theme.px(10), theme.px(4))
        top.addLayout(in_a_row(self.title, self.save, more, close))
        top.addWidget(self.stages)
        top.addLayout(tabs)
        rule, whole = QWidget(), QWidget()
        rule.setObjectName("rule")
        rule.setFixedHeight(1)
        rows = box(whole, vertical=True)
        rows.addLayout(top)
        for widget in (rule, self.scrolled, self.problems):
            rows.addWidget(widget, widget is self.scrolled)
        self.recording = RecordingView(self.link, theme)
        self.addWidget(whole)
        self.addWidget(self.recording)

        self.editing.turned.connect(self.load)
        self.editing.changed.connect(self._show_stages)
        for signal in (owner.reviewer.reviewed, self.link.settled, self.link.mode_changed):
            signal.connect(self.refresh)
        self.load()
        self.show_page(page)

    @property
    def page(self) -> Page:
        return self.pages[self.page_name]

    def show_page(self, name: str) -> None:
        self.page_name, at = name, [*PAGES].index(name)
        self.tabs.button(at).setChecked(True)
        self._release_focus(self.scrolled)
        self.scrolled.setCurrentIndex(at)
        self.refresh()

    def begin_typing(self) -> None:
        self.show_page(review.TEXT)
        self.page.fields["title"].setFocus()

    def load(self) -> None:
        self.title.load(self.editing.draft.title)
        for page in self.pages.values():
            page.load(self.editing.stage.values)
        self.refresh()

    def refresh(self) -> None:
        if self.link.is_away:
            return
        if self.currentIndex() != (at := int(self.link.recording is not None)):
            self._release_focus(self)
            self.setCurrentIndex(at)
        if self.link.recording:
            self.recording.refresh()
            return
        reviewed = self.owner.reviewer.latest()[self.editing.index]
        self._show_stages()
        self.page.refresh(reviewed)
        problems = reviewed.problems if reviewed else ()
        ordered = sorted(problems, key=lambda each: each.page != self.page_name)
        lines = (
            each.text if each.page == self.page_name else f"Under {each.page}: {each.text}"
            for each in ordered[:MOST_PROBLEMS]
        )
        say(self.problems, "\n".join(lines))

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Rows are made as they are needed, so Tab's order must be worked out afresh."""
        stops, here = [*_stops(self.currentWidget())], self.focusWidget()
        if here not in stops:
            return super().focusNextPrevChild(forwards)
        following = stops[(stops.index(here) + (1 if forwards else -1)) % len(stops)]
        following.setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def _release_focus(self, part: QWidget) -> None:
        """Or Qt would pass it to a button on the next page, for the space bar to press."""
        focused = self.window().focusWidget()
        if focused is not None and part.isAncestorOf(focused):
            focused.clearFocus()

    def _show_stages(self) -> None:
        """All that must keep up with typing."""
        file = self.owner.file
        self.stages.refresh(self.owner.reviewer.latest())
        is_saved = file.origin is not None and not file.is_modified
        self.save.setText("Saved" if is_saved else "Save")
        self.save.setEnabled(not is_saved)
        describe(self.save, "Save the lesson", f"In {file.path}" if file.origin else "")

    def _turn_to(self, name: str) -> None:
        self.editing.caught_up()
        self.show_page(name)

    def _retitle(self) -> None:
        self.editing.set_for_lesson({"title": self.title.value()}, "Edit the title", "lesson")

    def _list_more(self, menu: QMenu) -> None:
        menu.addAction("Save as…", lambda: self.owner.save(choose_name=True))
        inner, chosen = menu.addMenu("Notation"), self.editing.draft.head.values.get("notation")
        titles = [(None, "The student’s own"), *((n.value, n.menu_title) for n in Notation)]
        for key, title in titles:
            action = inner.addAction(title, partial(self._choose_notation, key))
            action.setCheckable(True)
            action.setChecked(key == chosen)

    def _choose_notation(self, key: str | None) -> None:
        self.editing.set_for_lesson({"notation": key}, "Choose the notation")


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    """The widgets that Tab visits, in the order of their layouts."""
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _stops(item.widget() or item.layout())
    elif part is not None and part.isVisible() and part.isEnabled():
        if isinstance(part, ProseField):
            yield from (part.box, part.insert)
        elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        else:
            yield from _stops(part.widget() if isinstance(part, QScrollArea) else part.layout())
