"""The pages for a stage's board, and for the controls that the student gets."""

from engine.numerals import listed
from gui.board.lessons.boards import PERSONAL
from gui.board.lessons.writing.sections import Values
from gui.lessons.editor.board_link import first_step
from gui.lessons.editor.fields import Number, Option, Tick, Ticks, note
from gui.lessons.editor.offered import catalogue
from gui.lessons.editor.page import Page
from gui.lessons.editor.review import Reviewed
from gui.panels.column_ticks import spare_columns
from gui.text.bidi import left_to_right
from gui.widgets.basics import button, label

_GROUPS = {"Show": "Switches for views"}


class BoardPage(Page):
    def build(self) -> None:
        self.begins = note(role="")
        self.rows.addWidget(self.begins)
        hint = "Use the board that was in the window before you opened the editor."
        self.own = button("Use my own board", hint)
        self.own.clicked.connect(lambda: self.link.use(self.link.session.own[0]))
        self.rows.addWidget(self.own)
        hint = "The class can guess first. The fit appears when the question is answered."
        self.add("hide_fit", Tick("Begin with the fit hidden", hint))

        hint = "For the whole lesson. The numbers are made from the student's name."
        self.personal = Tick("Give each student their own numbers", hint)
        self.personal.edited.connect(self._make_personal)
        self.rows.addWidget(self.personal)
        self.numbers, rows = self.part()
        why = "Generated points are drawn afresh for each student. For others, fill in either box."
        rows.addWidget(note(why))
        self.add("subset", Number("Points for each student", example="All of them"), rows)
        self.add("jitter", Number("Move each point by up to", example="They do not move"), rows)

        self.columns, rows = self.part()
        self.taken, self.spare = note(), Ticks()
        self.spare.edited.connect(lambda: self.link.take_columns(self.spare.value()))
        for widget in (label("Columns", "title"), self.taken, self.spare):
            rows.addWidget(widget)

    def refresh(self, reviewed: Reviewed | None) -> None:
        stage, draft = self.editing.stage, self.editing.draft
        step = first_step(stage)
        where = "the last step" if step is None else f"step {step}"
        self.begins.setText(
            f"The stage begins with the board as you see it, at {where}. Change the points, the "
            "settings, the views or the playhead, or open a file. Other stages keep their boards."
        )
        self.own.setVisible(len(self.link.session.own[0].table) > 0)
        self.personal.load(draft.head.values.get("personal"))
        self.numbers.setVisible(bool(self.personal.value()))
        for key in PERSONAL:
            field = self.fields[key]
            assert isinstance(field, Number)
            inherited = None if key in stage.values else draft.origin(self.editing.index).get(key)
            usual = "All of them" if key == "subset" else "They do not move"
            field.box.setPlaceholderText(f"{inherited}, as before" if inherited else usual)
        spare = spare_columns(self.board())
        names = listed([f"“{name}”" for name in stage.board.table.names])
        words = f"Anyone with the lesson’s file can read {names}." + " Also take:" * bool(spare)
        self.taken.setText(left_to_right(words))
        self.columns.setVisible(not stage.board.drawn)
        self.spare.load(spare_columns(stage.board))
        self.spare.offer([Option(name, left_to_right(name)) for name in spare])

    def _make_personal(self) -> None:
        is_on, editing = self.personal.value(), self.editing
        draft = editing.caught_up().with_head({"personal": is_on})
        for index in range(0 if is_on else len(draft.stages)):
            draft = draft.with_values(index, dict.fromkeys(PERSONAL))
        editing.apply(draft, "Change each student's numbers", index=editing.index)


class ControlsPage(Page):
    def build(self) -> None:
        why = "The student gets only the controls that you tick. Fewer are easier to follow."
        self.rows.addWidget(note(why))
        self.all, self.ticks = Tick("All the controls, as in the usual window"), Ticks()
        for field in (self.all, self.ticks):
            field.edited.connect(self._write)
            self.rows.addWidget(field)

    def load(self, values: Values) -> None:
        controls = values.get("controls", "all")
        self.all.load(controls == "all")
        self.ticks.load(None if controls == "all" else controls)

    def refresh(self, reviewed: Reviewed | None) -> None:
        """Switches that cannot apply to the board, or to that of Show me, are left out."""
        task = reviewed and reviewed.stage.task
        boards = [self.board(), *([task.answer.board] if task else [])]
        order = ("Data", "Model", "Solver", "Tabs")
        options = [
            Option(key, each.title, each.hint, _GROUPS.get(each.group, each.group))
            for key, each in catalogue().items()
            if each.group in order[1:]
            or key in self.ticks.value()
            or any(map(each.applies, boards))
        ]
        options.sort(key=lambda each: (*order, each.group).index(each.group))
        self.ticks.offer(options)
        self.ticks.setVisible(not self.all.value())

    def _write(self) -> None:
        self.ticks.setVisible(not self.all.value())
        controls = "all" if self.all.value() else self.ticks.value()
        self.editing.set({"controls": controls}, "Choose controls")
